"""Query results in the W3C's formats, and as a table for the terminal."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import islice
from typing import IO, Any, cast

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
)

from slhcat_kg.formats.display import abbreviated, inert, table_lines
from slhcat_kg.model.errors import InputError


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
_TSV_TEXT = re.compile(r'(?<![^\t\n])"((?:[^"\\]|\\.)*+)')
_FOR_TRIPLES = {
    ResultFormat.TABLE: RdfFormat.TURTLE,
    ResultFormat.TTL: RdfFormat.TURTLE,
    ResultFormat.NT: RdfFormat.N_TRIPLES,
    ResultFormat.JSON: RdfFormat.JSON_LD,
    ResultFormat.XML: RdfFormat.RDF_XML,
}


def write_results(
    results: QuerySolutions | QueryBoolean | QueryTriples,
    form: ResultFormat,
    file: IO[bytes],
    verbatim: bool = False,
) -> None:
    """Unless it is `verbatim`, CSV and TSV are for a spreadsheet, and no cell is a formula."""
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
    elif form is ResultFormat.CSV and isinstance(results, QuerySolutions) and not verbatim:
        _write_csv(results, file)
    elif form is ResultFormat.TSV and not verbatim:
        results.serialize(cast(IO[bytes], _InertTsv(file)), QueryResultsFormat.TSV)
    else:
        results.serialize(file, _FOR_SOLUTIONS[form])


def write_negotiated(
    results: QuerySolutions | QueryBoolean | QueryTriples,
    accepted: Sequence[str],
    file: IO[bytes],
    verbatim: bool,
) -> str:
    """In the first of the `accepted` media types that suits them, or else as JSON or Turtle."""
    is_graph = isinstance(results, QueryTriples)
    formats: Mapping[ResultFormat, Any] = _FOR_TRIPLES if is_graph else _FOR_SOLUTIONS
    offered = {syntax.media_type.partition(";")[0]: form for form, syntax in formats.items()}
    offered |= {"application/json": ResultFormat.JSON, "application/xml": ResultFormat.XML}
    default = ResultFormat.TTL if is_graph else ResultFormat.JSON
    form = next((offered[name] for name in accepted if name in offered), default)
    write_results(results, form, file, verbatim)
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


def _shown(term: Any) -> str:
    return abbreviated(term.value) if isinstance(term, NamedNode) else _plain(term)


def _plain(term: Any) -> str:
    if isinstance(term, NamedNode | Literal):
        return term.value
    return "" if term is None else str(term)


def _write_csv(results: QuerySolutions, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(variable.value for variable in results.variables)
    for solution in results:
        writer.writerow(inert(_plain(term)) for term in solution)
    text.detach()


class _InertTsv:
    """The quotes around a literal are no guard, since a spreadsheet takes them off."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._rest = file, bytearray()

    def write(self, data: bytes) -> int:
        lines, end, rest = data.rpartition(b"\n")
        if end:
            text, self._rest = (self._rest + lines + end).decode(), bytearray()
            self._file.write(_TSV_TEXT.sub(lambda cell: '"' + inert(cell[1]), text).encode())
        self._rest += rest
        return len(data)

    def flush(self) -> None:
        self._file.write(self._rest)  # the answer to an ASK has no line end
        self._rest.clear()
