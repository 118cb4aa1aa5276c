"""The records of a table, where a quote either encloses a cell or is part of its text."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

Record = tuple[int, list[str]]  # its last line and its cells


def read_records(
    path: Path, lines: Sequence[str], start: int, separator: str, width: int
) -> tuple[list[Record], bool]:
    """The records from the index `start` on, and whether the table quotes its cells."""
    records: list[Record] = []
    strays: list[int] = []
    widths = {width, *_plain_widths(lines[start:], separator)}
    has_quoting = start > 0 and lines[start - 1].startswith('"')
    position = start
    while position < len(lines):
        for first, end, cells in _parse(lines, position, separator):
            if cells is None or _swallows(lines[first:end], cells, separator, width, widths):
                position = first + 1
                strays.append(position)
                records.append((position, _with_stray(path, lines, first, separator, widths)))
                break
            has_quoting = has_quoting or end > first + 1 or '"""' in lines[first]
            records.append((end, cells))
            position = end
    if strays and separator == "\t" and not has_quoting:
        # Plain TSV has no quoting: "Weird Al" Yankovic songs stands as it is.
        numbered = enumerate(lines[start:], start + 1)
        return [(number, line.rstrip("\r\n").split("\t")) for number, line in numbered], False
    if strays:
        note = "%s: a quote that encloses no cell is read as text (line %d, %d in all)"
        log.warning(note, path.name, strays[0], len(strays))
    return records, True


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, with their leading spaces.

    >>> split_line('"a, b","c,  d', ",")
    ['a, b', '"c', '  d']
    """
    found = _cell_pattern(separator).findall(line.rstrip("\r\n") + separator)
    return [bare or quoted.replace('""', '"') for quoted, bare in found]


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    end = re.escape(separator)
    return re.compile(rf'(?: *+"((?:[^"]|"")*+)" *+|([^{end}]*+)){end}')


def _plain_widths(lines: Sequence[str], separator: str) -> Iterator[int]:
    """Of the lines that are surely rows. Some tables leave out the empty cells at a row's end."""
    is_enclosed = False
    for line in lines:
        if '"' in line:
            is_enclosed ^= line.count('"') % 2 == 1
        elif not is_enclosed and not line.isspace():
            yield line.count(separator) + 1


def _parse(
    lines: Sequence[str], start: int, separator: str
) -> Iterator[tuple[int, int, list[str] | None]]:
    """Each record's range of lines and its cells, up to one without cells that is no valid CSV."""
    rest = map(lines.__getitem__, range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    first = start
    try:
        for cells in reader:
            yield first, start + reader.line_num, cells
            first = start + reader.line_num
    except csv.Error:
        yield first, first + 1, None


def _with_stray(
    path: Path, lines: Sequence[str], index: int, separator: str, widths: Collection[int]
) -> list[str]:
    cells = split_line(lines[index], separator)
    if separator != "\t" and len(cells) not in widths:
        hint = 'close the quote, and write a quote within a quoted cell as ""'
        problem = "malformed table: a quote is not closed where its cell ends"
        raise InputError(problem, hint=hint, path=path, line=index + 1)
    return cells


def _swallows(
    lines: Sequence[str], cells: Sequence[str], separator: str, width: int, widths: Collection[int]
) -> bool:
    """Whether two stray quotes happen to enclose what are really other cells or rows."""
    if len(lines) == 1:
        return separator == "\t" and len(cells) < width == lines[0].count("\t") + 1
    counts = [len(split_line(line, separator)) for line in lines]
    if counts[0] not in widths or counts[-1] not in widths or max(counts) > width:
        return False
    enclosed = next(cell for cell in cells if "\n" in cell or "\r" in cell)
    # In prose a space follows a comma, and after a digit a quote stands for inches.
    holds_cells = re.search("\t" if separator == "\t" else rf"{re.escape(separator)}\S", enclosed)
    return len(cells) > width or bool(holds_cells) or enclosed[-1].isdigit()
