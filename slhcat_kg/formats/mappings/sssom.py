"""SSSOM tables: reading published ones, and writing new ones."""

import csv
import io
import math
import re
from collections.abc import Mapping as Map
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from pyoxigraph import NamedNode

from slhcat_kg.formats.display import inert, unguarded
from slhcat_kg.formats.mappings import sssom_metadata as metadata
from slhcat_kg.formats.mappings.prefixes import BUILT_IN_PREFIXES, Abbreviator
from slhcat_kg.formats.tables.reader import Row, Table, parse_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped, is_literal, literal_iri
from slhcat_kg.model.mapping import Mapping, MappingSet, Statement
from slhcat_kg.model.progress import log
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.model.vocabulary import expanded, iri_of

COLUMNS = ("predicate_id", "object_id")  # a table of literals has no subject_id
ENDS = ("subject", "object")
_ABOUT = re.compile(r"(?:^|\|)\s*judges=([^\s|]+) ([^\s|]+) ([^\s|]+)")
_UNSPECIFIED = iri_of("semapv:UnspecifiedMatching")


def read_sssom(path: Path, reading: Reading) -> MappingSet:
    read = rows_of(parse_table(path, COLUMNS), path, reading)
    rows = [row for row in read.rows if NO_TERM not in row.statement]
    if without_a_term := len(read.rows) - len(rows):
        log.info("%s: rows with sssom:NoTermFound map nothing (%d)", path.name, without_a_term)
    mappings: list[Mapping] = []
    of_literals: list[Mapping] = []
    for row in rows:
        (of_literals if is_literal(row.subject) or is_literal(row.object) else mappings).append(row)
    return replace(read, rows=mappings, of_literals=of_literals)


def rows_of(table: Table, path: Path, reading: Reading) -> MappingSet:
    about = metadata_of(table, path)
    prefixes = {**reading.prefixes, **metadata.curie_map(about, path)}
    expand = _Expander(prefixes | BUILT_IN_PREFIXES, metadata.literal_ends(about), path)
    mappings, skipped = [], []
    for row in table.rows:
        try:
            mappings.append(_correspondence(row, table.header, expand))
        except ValueError as error:
            if not reading.skip_bad_lines:
                hint = "mend the row, or pass --skip-bad-lines to go on without it"
                raise InputError(str(error), hint=hint, path=path, line=row.line) from error
            skipped.append(row.line)
    return MappingSet(mappings, prefixes, path, skipped)


def cells_of(mapping: Mapping, short: Abbreviator) -> dict[str, str]:
    """By column. No text is one that a spreadsheet would run."""
    cells = {
        "subject_id": short(mapping.subject),
        "subject_label": inert(mapping.subject_label),
        "predicate_id": short(mapping.predicate),
        "predicate_modifier": "Not" if mapping.negated else "",
        "object_id": short(mapping.object),
        "object_label": inert(mapping.object_label),
        "mapping_justification": short(mapping.justification or _UNSPECIFIED),
        "confidence": "" if mapping.confidence is None else repr(mapping.confidence),
        "comment": inert(mapping.comment),
    }
    return cells | slot_cells(mapping, short)


def slot_cells(mapping: Mapping, short: Abbreviator) -> dict[str, str]:
    return {
        slot: "|".join(map(short, text.split("|"))) if slot == "author_id" else inert(text)
        for slot, text in mapping.slots.items()
    }


def write_sssom(
    file: IO[bytes],
    mappings: Sequence[Mapping],
    prefixes: Map[str, str],
    about: Map[str, Any],
    separator: str = "\t",
) -> None:
    """`about` is the metadata. Only the prefixes and columns that are used are written."""
    short = Abbreviator(prefixes)
    rows = [cells_of(mapping, short) for mapping in mappings]
    required = ["subject_id", "predicate_id", "object_id", "mapping_justification"]
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [name for name in names if any(row.get(name) for row in rows)] or required
    lines = metadata.as_yaml({"curie_map": short.used, **about})
    file.writelines(f"# {line}\n".encode() for line in lines)
    for cells in (columns, *([row.get(name, "") for name in columns] for row in rows)):
        file.write(as_line(cells, separator, "\n").encode())


def as_line(cells: Sequence[str], separator: str, newline: str, quoting: bool = True) -> str:
    if not quoting:
        return separator.join(re.sub(r"[\t\r\n]+", " ", cell) for cell in cells) + newline
    text = io.StringIO()
    is_padded = any(cell.startswith(" ") for cell in cells)  # readers drop bare leading spaces
    style: Any = csv.QUOTE_ALL if is_padded else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=style).writerow(cells)
    return text.getvalue().removesuffix("\r\n") + newline


def metadata_of(table: Table, path: Path) -> list[str]:
    embedded = metadata.embedded_lines(table.lines[: table.header_index], table.separator)
    return [*embedded, *metadata.external_lines(path)]


class _Expander:
    def __init__(self, prefixes: Map[str, str], literal_ends: Set[str], path: Path) -> None:
        self._prefixes, self._literal_ends, self._path = prefixes, literal_ends, path

    def end(self, row: Row, end: str) -> str:
        kind = row.cells.get(f"{end}_type", "").lower()
        if kind != "rdfs literal" and (kind or end not in self._literal_ends):
            return self(row, f"{end}_id")
        if not (text := row.cells.get(f"{end}_label")):
            raise ValueError(f"the {end} is a literal, and {end}_label is empty")
        return literal_iri(unguarded(text))

    def authors(self, row: Row) -> str:
        """As IRIs, less those whose prefix is unknown: nothing but a patch repeats them."""
        known = {"http": "http:", "https": "https:", **self._prefixes}
        iris = (expanded(name.strip(), known) for name in row.cells["author_id"].split("|"))
        return "|".join(escaped(iri) for iri in iris if iri)

    def __call__(self, row: Row, column: str) -> str:
        name = row.cells.get(column, "").removeprefix("<").removesuffix(">")
        prefix, colon, local = name.partition(":")
        if not colon:
            raise ValueError(f"{column} is {f'{name!r}, which has no prefix' if name else 'empty'}")
        if iri := expanded(name, self._prefixes):
            name = iri
        elif not local.startswith("//") and prefix != "urn":
            problem = f"{column} uses the undeclared prefix {prefix!r}"
            hint = f"add it to the curie_map in the file's header, or pass --prefix {prefix}=IRI"
            raise InputError(problem, hint=hint, path=self._path, line=row.line)
        try:
            return NamedNode(escaped(name)).value
        except ValueError as error:
            raise ValueError(f"{column} is not a valid IRI: {name}") from error


def _correspondence(row: Row, header: Sequence[str], expand: _Expander) -> Mapping:
    cells, exact = row.cells, dict(zip(header, row.as_written, strict=False))
    modifier = cells.get("predicate_modifier", "")
    if modifier.lower() not in ("", "not"):
        raise ValueError(f"predicate_modifier is {modifier!r}, and can only be Not or empty")
    justified = ":" in cells.get("mapping_justification", "")
    about = _ABOUT.search(cells.get("other", ""))
    slots = {slot: unguarded(cells.get(slot, "")) for slot in ("author_label", "mapping_date")}
    slots["author_id"] = expand.authors(row) if cells.get("author_id") else ""
    return Mapping(
        expand.end(row, "subject"),
        expand(row, "predicate_id"),
        expand.end(row, "object"),
        confidence=_confidence(cells.get("confidence", "")),
        justification=expand(row, "mapping_justification") if justified else None,
        negated=bool(modifier),
        subject_label=unguarded(exact.get("subject_label", "")),
        object_label=unguarded(exact.get("object_label", "")),
        comment=unguarded(cells.get("comment", "")),
        versions=tuple(filter(None, (cells.get(f"{end}_source_version") for end in ENDS))),
        about=Statement(*about.groups()) if about else None,
        slots={slot: text for slot, text in slots.items() if text},
        spelling=Statement(*(cells.get(f"{part}_id", "") for part in Statement._fields)),
        place=row.line,
    )


def _confidence(text: str) -> float | None:
    """Between 0 and 1, a comma can only be a decimal one.

    >>> [_confidence(text) for text in ("0,95", "95%", "")]
    [0.95, 0.95, None]
    """
    if not text:
        return None
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise ValueError(f"confidence is {text!r}, and must be a number from 0 to 1")
    return value
