"""Tables with a header row, as spreadsheets save them and people type them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import read_text, text_lines
from slhcat_kg.model.errors import InputError

_HEADER_WITHIN_LINES = 50  # not counting comments
_Records = list[tuple[int, list[str]]]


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
    table = find_table(path, lambda header: set(required) <= set(header))
    if table is None:
        problem = f"no header row names the columns {', '.join(required)}"
        hint = "separate the columns with tabs, commas or semicolons"
        raise InputError(problem, hint=hint, path=path)
    return table


def find_table(path: Path, merit: Callable[[Sequence[str]], int]) -> Table | None:
    """The header is the first line with the most merit, if that is over 0."""
    lines = io.StringIO(read_text(path), newline="").readlines()
    best = max(_possible_headers(lines), key=lambda found: merit(found[1]), default=None)
    if best is None or not merit(best[1]):
        return None
    index, header, separator = best
    records, has_quoting = _records(path, lines, index + 1, separator)
    rows = list(_rows(path, records, index + 1, header, separator))
    return Table(lines, index, header, separator, has_quoting, rows)


def has_column(path: Path, name: str) -> bool:
    return any(name in header for _, header, _ in _possible_headers(text_lines(path)))


def _possible_headers(lines: Iterable[str]) -> Iterator[tuple[int, list[str], str]]:
    candidates = (pair for pair in enumerate(lines) if not re.match(r'"?#(?![\t,;|"])', pair[1]))
    for index, line in islice(candidates, _HEADER_WITHIN_LINES):
        for separator in sorted("\t,;|", key=line.count, reverse=True):
            yield index, [_column_name(cell) for cell in line.split(separator)], separator


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())
    return name.removeprefix("sssom:")


def _rows(
    path: Path, records: _Records, start: int, header: Sequence[str], separator: str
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
    return len(values) == len(header) and all(
        _column_name(value) == name for value, name in zip(values, header, strict=True)
    )


def _records(path: Path, lines: Sequence[str], start: int, separator: str) -> tuple[_Records, bool]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return [(start + reader.line_num, cells) for cells in reader], True
    except csv.Error as error:
        if separator != "\t":
            line_number = start + reader.line_num
            raise InputError(f"malformed table: {error}", path=path, line=line_number) from error
    # Plain TSV has no quoting: "Weird Al" Yankovic songs stands as it is.
    numbered = enumerate(lines[start:], start + 1)
    return [(number, line.rstrip("\r\n").split("\t")) for number, line in numbered], False
