"""Query results in the W3C's formats, and as a table for the terminal."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import IO, Any

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
)

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.names import obo_curie
from slhcat_kg.model.vocabulary import PREFIXES

_ROWS_THAT_SET_WIDTHS = 1000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_FORMULA_START = re.compile(r"\s*[=+@-]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[\d.]+([eE][+-]?\d+)?")


class ResultFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    XML = "xml"
    TTL = "ttl"
    NT = "nt"


_FOR_SOLUTIONS = {
    ResultFormat.CSV: QueryResultsFormat.CSV,
    ResultFormat.TSV: QueryResultsFormat.TSV,
    ResultFormat.JSON: QueryResultsFormat.JSON,
    ResultFormat.XML: QueryResultsFormat.XML,
}
_FOR_TRIPLES = {
    ResultFormat.TABLE: RdfFormat.TURTLE,
    ResultFormat.TTL: RdfFormat.TURTLE,
    ResultFormat.NT: RdfFormat.N_TRIPLES,
    ResultFormat.JSON: RdfFormat.JSON_LD,
    ResultFormat.XML: RdfFormat.RDF_XML,
}


def write_results(
    results: QuerySolutions | QueryBoolean | QueryTriples, form: ResultFormat, file: IO[bytes]
) -> None:
    if isinstance(results, QueryTriples):
        if form not in _FOR_TRIPLES:
            raise InputError(
                f"triples cannot be written as {form}", hint="use ttl, nt, json or xml"
            )
        results.serialize(file, _FOR_TRIPLES[form])
    elif form is ResultFormat.TABLE:
        if isinstance(results, QueryBoolean):
            file.write(b"true\n" if results else b"false\n")
        else:
            rows = ([_shown(term) for term in solution] for solution in results)
            lines = table_lines([variable.value for variable in results.variables], rows)
            file.writelines(f"{line}\n".encode() for line in lines)
    elif form not in _FOR_SOLUTIONS:
        raise InputError(f"only triples can be written as {form}", hint="use csv, tsv, json or xml")
    elif form is ResultFormat.CSV and isinstance(results, QuerySolutions):
        _write_csv(results, file)
    else:
        results.serialize(file, _FOR_SOLUTIONS[form])


def write_negotiated(
    results: QuerySolutions | QueryBoolean | QueryTriples, accepted: Sequence[str], file: IO[bytes]
) -> str:
    """In the first of the `accepted` media types that suits them, or else as JSON or Turtle."""
    is_graph = isinstance(results, QueryTriples)
    formats: Mapping[ResultFormat, Any] = _FOR_TRIPLES if is_graph else _FOR_SOLUTIONS
    offered = {syntax.media_type.partition(";")[0]: form for form, syntax in formats.items()}
    offered |= {"application/json": ResultFormat.JSON, "application/xml": ResultFormat.XML}
    default = ResultFormat.TTL if is_graph else ResultFormat.JSON
    form = next((offered[name] for name in accepted if name in offered), default)
    write_results(results, form, file)
    return str(formats[form].media_type)


def write_preview(
    results: QuerySolutions | QueryBoolean | QueryTriples, rows: int, file: IO[bytes]
) -> None:
    """JSON: a header, and the first rows. A cell has a text to show, and its IRI if it is one."""
    table: Iterable[Any]
    if isinstance(results, QueryBoolean):
        header, table = ["answer"], [[Literal(bool(results))]]
    elif isinstance(results, QueryTriples):
        header, table = ["subject", "predicate", "object"], results
    else:
        header, table = [variable.value for variable in results.variables], results
    cells = [
        [(_shown(t), t.value if isinstance(t, NamedNode) else None) for t in row]
        for row in islice(table, rows)
    ]
    file.write(json.dumps([header, cells]).encode())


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
    runs = len(cell) > 1 and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell


def abbreviated(iri: str, prefixes: Mapping[str, str] | None = None) -> str:
    if curie := obo_curie(iri):
        return curie
    for prefix, namespace in chain((prefixes or {}).items(), PREFIXES.items()):
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri


def _shown(term: Any) -> str:
    return abbreviated(term.value) if isinstance(term, NamedNode) else _plain(term)


def _plain(term: Any) -> str:
    if isinstance(term, NamedNode | Literal):
        return term.value
    return "" if term is None else str(term)


def _write_csv(results: QuerySolutions, file: IO[bytes]) -> None:
    """The W3C's CSV, except that no cell is a formula."""
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(variable.value for variable in results.variables)
    for solution in results:
        writer.writerow(inert(_plain(term)) for term in solution)
    text.detach()
