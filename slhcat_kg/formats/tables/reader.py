"""Tables with a header row, as spreadsheets save them and people type them."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import read_text
from slhcat_kg.formats.tables.quoting import Record, read_records, split_line
from slhcat_kg.model.errors import InputError

_HEADER_WITHIN_LINES = 50  # not counting comments


class Header(NamedTuple):
    line_index: int
    columns: Sequence[str]
    separator: str


class Row(NamedTuple):
    line: int  # the last, if a cell holds a line break
    cells: dict[str, str]  # by column name, in lower case with underscores
    first_line: int
    as_written: Sequence[str]


class Table(NamedTuple):
    lines: Sequence[str]  # the whole file
    header_index: int
    header: Sequence[str]
    separator: str
    has_quoting: bool
    rows: list[Row]


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all `required` columns."""
    return parse_table(path, required).rows


def parse_table(path: Path, required: Sequence[str]) -> Table:
    lines = read_lines(path)
    for header in possible_headers(lines):
        if set(required) <= set(header.columns):
            return table_below(header, lines, path)
    problem = f"no header row names the columns {', '.join(required)}"
    hint = "separate the columns with tabs, commas or semicolons"
    raise InputError(problem, hint=hint, path=path)


def read_lines(path: Path) -> list[str]:
    return io.StringIO(read_text(path), newline="").readlines()


def table_below(header: Header, lines: Sequence[str], path: Path) -> Table:
    index, columns, separator = header
    records, has_quoting = read_records(path, lines, index + 1, separator, len(columns))
    rows = list(_rows(path, records, index + 1, columns, separator))
    return Table(lines, index, columns, separator, has_quoting, rows)


def possible_headers(lines: Iterable[str]) -> Iterator[Header]:
    """The first lines, each split in every way, the likeliest first."""
    candidates = (pair for pair in enumerate(lines) if not re.match(r'"?#(?![\t,;|"])', pair[1]))
    for index, line in islice(candidates, _HEADER_WITHIN_LINES):
        for separator in sorted("\t,;|", key=line.count, reverse=True):
            yield Header(index, list(map(_column_name, split_line(line, separator))), separator)


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())
    return name.removeprefix("sssom:")


def _rows(
    path: Path, records: Iterable[Record], start: int, header: Sequence[str], separator: str
) -> Iterator[Row]:
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        raise InputError("two columns have the same name", path=path, line=start)
    for number, cells in records:
        values = [cell.strip() for cell in cells]
        if any(values[len(header) :]):
            hint = f"put quotes around a value that contains {separator!r}"
            raise InputError("more cells than columns", hint=hint, path=path, line=number)
        if any(values) and not _repeats(header, values):
            values += [""] * (len(header) - len(values))
            yield Row(number, dict(zip(header, values, strict=False)), start + 1, cells)
        start = number


def _repeats(header: Sequence[str], values: Sequence[str]) -> bool:
    if len(header) == 1:  # one word is no sure sign: a class may be called Name
        return values[0] == header[0]
    return len(values) == len(header) and all(
        _column_name(value) == name for value, name in zip(values, header, strict=True)
    )
