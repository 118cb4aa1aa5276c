"""The records of a table, where a quote either encloses a cell or is part of its text."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from slhcat_kg.formats.files import MAX_TEXT_BYTES
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.model.progress import log

Record = tuple[int, int, list[str]]  # the range of its lines' indexes, and its cells

csv.field_size_limit(MAX_TEXT_BYTES)  # a cell may list thousands of members


def read_records(
    path: Path, lines: Lines, start: int, separator: str, width: int
) -> tuple[list[Record], bool, list[int]]:
    """The records from the index `start` on, whether cells are quoted, and the malformed lines."""
    records: list[Record] = []
    strays: list[int] = []
    malformed: list[int] = []
    widths = {width, *_plain_widths(lines[start:], separator)}
    has_quoting = start > 0 and lines[start - 1].startswith('"')
    position = start
    while position < len(lines):
        for first, end, cells in _parse(lines, position, separator):
            if cells is None or _swallows(lines[first:end], cells, separator, width, widths):
                position, cells = first + 1, split_line(lines[first], separator)
                if separator == "\t" or len(cells) in widths:
                    strays.append(lines.numbers[first])
                    records.append((first, position, cells))
                else:
                    malformed.append(lines.numbers[first])
                break
            has_quoting = has_quoting or end > first + 1 or '"""' in lines[first]
            if any(cells):
                records.append((first, end, cells))
            position = end
    if strays and separator == "\t" and not has_quoting:
        # Plain TSV has no quoting: "Weird Al" Yankovic songs stands as it is.
        plain = enumerate((line.rstrip("\r\n").split("\t") for line in lines[start:]), start)
        return [(index, index + 1, cells) for index, cells in plain], False, []
    if strays:
        note = "%s: a quote that encloses no cell is read as text (line %d, %d in all)"
        log.warning(note, path.name, strays[0], len(strays))
    return records, True, malformed


def split_line(line: str, separator: str) -> list[str]:
    """The cells of one line, with their leading spaces.

    >>> split_line('"a, b","c,  d', ",")
    ['a, b', '"c', '  d']
    """
    found = _cell_pattern(separator).findall(line.rstrip("\r\n") + separator)
    return [bare or quoted.replace('""', '"') for quoted, bare in found]


def as_line(cells: Sequence[str], separator: str, newline: str, quoting: bool = True) -> str:
    if not quoting:
        return separator.join(re.sub(r"[\t\r\n]+", " ", cell) for cell in cells) + newline
    text = io.StringIO()
    is_padded = any(cell.startswith(" ") for cell in cells)  # readers drop bare leading spaces
    style: Any = csv.QUOTE_ALL if is_padded else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, quoting=style).writerow(cells)
    return text.getvalue().removesuffix("\r\n") + newline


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
