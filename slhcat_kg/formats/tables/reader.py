"""Tables with a header row, as spreadsheets save them and people type them."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.files import read_text
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.formats.tables.numbers import number_in
from slhcat_kg.formats.tables.quoting import Record, read_records, split_line
from slhcat_kg.formats.tables.workbooks import WORKBOOK_SUFFIXES, read_workbook
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

_HEADER_WITHIN_LINES = 50  # not counting comments
_RULE = re.compile(r"[-–—]*|```\w*")  # a row of dashes, or Markdown's fence
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum):?")
_OF_A_CLASS = re.compile(r"parent.*|broader|(.*_)?(id|code|level|depth)")  # columns


class Header(NamedTuple):
    line_index: int
    columns: Sequence[str]
    separator: str


class Row(NamedTuple):
    line: int  # the last, if a cell holds a line break
    cells: dict[str, str]  # by column name, in lower case with underscores
    span: slice  # of the table's lines
    as_written: Sequence[str]


class Table(NamedTuple):
    lines: Lines  # the whole file, or one sheet
    header_index: int
    header: Sequence[str]
    separator: str
    has_quoting: bool
    rows: list[Row]

    @property
    def header_as_written(self) -> list[str]:
        return next(csv.reader([self.lines[self.header_index]], delimiter=self.separator))

    @property
    def newline(self) -> str:
        return "\r\n" if self.lines[self.header_index].endswith("\r\n") else "\n"


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all `required` columns."""
    return parse_table(path, required).rows


def parse_table(path: Path, required: Sequence[str], skipped: list[int] | None = None) -> Table:
    """A bad row is an error, unless there is a list to note its line in."""

    def header_in(lines: Lines) -> Header | None:
        return next((h for h in possible_headers(lines) if {*required} <= {*h.columns}), None)

    lines = read_lines(path, lambda lines: header_in(lines) is not None)
    if header := header_in(lines):
        return table_below(header, lines, path, skipped)
    problem = f"no header row names the columns {', '.join(required)}"
    hint = "separate the columns with tabs, commas or semicolons"
    raise InputError(problem, hint=hint, path=path)


def read_sheets(path: Path) -> dict[str, Lines]:
    """A text file is one sheet."""
    if format_suffix(path) in WORKBOOK_SUFFIXES:
        return read_workbook(path)
    return {"": Lines.of(read_text(path))}


def read_lines(path: Path, merit: Callable[[Lines], int]) -> Lines:
    """Of a workbook, those of the sheet with the most merit."""
    sheets = read_sheets(path)
    merits = {name: merit(lines) if len(sheets) > 1 else 0 for name, lines in sheets.items()}
    best, *tied = (name for name in sheets if merits[name] == max(merits.values()))
    if tied and merits[best]:
        problem = f"the sheets {', '.join(map(repr, [best, *tied]))} could each be the table"
        raise InputError(problem, hint="hide all but one, or save each on its own", path=path)
    if merits[best]:
        others = ", ".join(repr(name) for name in sheets if name != best)
        log.warning("%s: the sheet %r is read, and not %s", path.name, best, others)
    return sheets[best]


def table_below(
    header: Header, lines: Lines, path: Path, skipped: list[int] | None = None
) -> Table:
    index, columns, separator = header
    named = [name for name in columns if name]
    if len(set(named)) < len(named):
        raise InputError("two columns have the same name", path=path, line=lines.numbers[index])
    records, has_quoting, unclosed = read_records(path, lines, index + 1, separator, len(columns))
    rows, overlong = _rows(records, lines.numbers, columns)
    if rows[2:] and _is_total(rows[-1], rows[:-1]):
        log.warning("%s: line %d is a total, and is not read", path.name, rows.pop().line)
    if skipped is not None:
        skipped += sorted(unclosed + overlong)
    elif unclosed:
        hint = 'close the quote, and write a quote within a quoted cell as ""'
        problem = "malformed table: a quote is not closed where its cell ends"
        raise InputError(problem, hint=hint, path=path, line=unclosed[0])
    elif overlong:
        hint = f"put quotes around a value that contains {separator!r}"
        raise InputError("more cells than columns", hint=hint, path=path, line=overlong[0])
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
    records: Iterable[Record], numbers: Sequence[int], header: Sequence[str]
) -> tuple[list[Row], list[int]]:
    """Also the lines of those that have more cells than there are columns."""
    rows, overlong = [], []
    for first, end, cells in records:
        values = [cell.strip() for cell in cells]
        if any(values[len(header) :]):
            overlong.append(numbers[end - 1])
        elif not _RULE.fullmatch("".join(values)) and not _repeats(header, values):
            values += [""] * (len(header) - len(values))
            by_column = dict(zip(header, values, strict=False))
            rows.append(Row(numbers[end - 1], by_column, slice(first, end), cells))
    return rows, overlong


def _is_total(last: Row, others: Sequence[Row]) -> bool:
    """A class may be called Total, so the row must hold a column's sum, and no id or parent."""

    def is_sum(column: str) -> bool:
        parts = [n for row in others if (n := number_in(row.cells[column])) and math.isfinite(n)]
        return len(parts) > 1 and math.isclose(number_in(last.cells[column]), sum(parts))

    first = next(filter(None, map(str.strip, last.as_written)))
    rest = [column for column, cell in last.cells.items() if cell not in ("", first)]
    is_class = any(map(_OF_A_CLASS.fullmatch, rest))
    return bool(_TOTAL.fullmatch(first)) and not is_class and any(map(is_sum, rest))


def _repeats(header: Sequence[str], values: Sequence[str]) -> bool:
    if len(header) == 1:  # one word is no sure sign: a class may be called Name
        return values[0] == header[0]
    return len(values) == len(header) and all(
        _column_name(value) == name for value, name in zip(values, header, strict=True)
    )
