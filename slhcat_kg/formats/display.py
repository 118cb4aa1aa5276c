"""Text as people are shown it, in a terminal or a spreadsheet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice

from slhcat_kg.model.entity import Entity
from slhcat_kg.model.iris import is_literal, name_from_iri, obo_curie
from slhcat_kg.model.vocabulary import compressed

_ROWS_THAT_SET_WIDTHS = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_START = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.]+([eE][+-]?\d+)?")


def table_lines(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterable[str]:
    """Aligned columns. Long results stream, with widths taken from their first rows."""
    shown = ([printable(cell) for cell in row] for row in rows)
    first = [list(header), *islice(shown, _ROWS_THAT_SET_WIDTHS)]
    widths = [max(len(row[column]) for row in first) for column in range(len(header))]
    first.insert(1, ["-" * width for width in widths])
    for row in chain(first, shown):
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def printable(text: str) -> str:
    r"""Text that cannot move a terminal's cursor.

    >>> print(printable("one\ntwo\x1b[2J"))
    one\ntwo\x1b[2J
    """
    return _CONTROL.sub(lambda match: repr(match.group())[1:-1], text)


def inert(cell: str) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe.

    >>> [inert(cell) for cell in ("=1+1", "-0.5", "=")]
    ["'=1+1", '-0.5', '=']
    """
    text = cell.lstrip("'")  # so that the guard can be told from an apostrophe of the text's own
    runs = len(text) > 1 and _FORMULA_START.match(text) and not _NUMBER.fullmatch(text)
    return f"'{cell}" if runs else cell


def unguarded(cell: str) -> str:
    """
    >>> [unguarded(inert(cell)) for cell in ("=1+1", "'=1+1", "'s-Hertogenbosch")]
    ['=1+1', "'=1+1", "'s-Hertogenbosch"]
    """
    return cell[1:] if cell.startswith("'") and inert(cell[1:]) == cell else cell


def abbreviated(iri: str, prefixes: Mapping[str, str] | None = None) -> str:
    if is_literal(iri):
        return f'"{name_from_iri(iri)}"'
    return obo_curie(iri) or compressed(iri, prefixes or {}) or compressed(iri) or iri


def with_label(iri: str, entity: Entity | None, prefixes: Mapping[str, str]) -> str:
    label = f" ({entity.label})" if entity and entity.labels else ""
    return abbreviated(iri, prefixes) + label
