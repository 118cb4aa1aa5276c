"""Tables with a header row, as spreadsheets save them and people type them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import read_text
from slhcat_kg.model.errors import InputError

_HEADER_WITHIN_LINES = 50


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column name, in lower case with underscores


def read_table(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows below the first line that names all `required` columns."""
    lines = io.StringIO(read_text(path), newline=None).readlines()
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in "\t,;|":
            header = [_column_name(cell) for cell in line.split(separator)]
            if set(required) <= set(header):
                return list(_rows(path, lines, index + 1, header, separator))
    hint = "separate the columns with tabs, commas or semicolons"
    raise InputError(f"no header row names the columns {', '.join(required)}", hint=hint, path=path)


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())


def _rows(
    path: Path, lines: Sequence[str], start: int, header: Sequence[str], separator: str
) -> Iterator[Row]:
    named = [name for name in header if name]
    if len(set(named)) < len(named):
        raise InputError("two columns have the same name", path=path, line=start)
    for number, cells in _records(path, lines, start, separator):
        values = [cell.strip() for cell in cells]
        if any(values[len(header) :]):
            hint = f"put quotes around a value that contains {separator!r}"
            raise InputError("more cells than columns", hint=hint, path=path, line=number)
        if any(values) and [_column_name(value) for value in values] != header:
            values += [""] * (len(header) - len(values))
            yield Row(number, dict(zip(header, values, strict=False)))


def _records(
    path: Path, lines: Sequence[str], start: int, separator: str
) -> list[tuple[int, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return [(start + reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        if separator != "\t":
            line_number = start + reader.line_num
            raise InputError(f"malformed table: {error}", path=path, line=line_number) from error
    # Plain TSV has no quoting: "Weird Al" Yankovic songs stands as it is.
    return [(number, line.split("\t")) for number, line in enumerate(lines[start:], start + 1)]
