"""Turns a workbook on standard input into JSON, in a process whose memory is limited.

Calamine fills the whole rectangle around a sheet's cells, and copies a shared text into each cell
that uses it. So a tiny file can ask for gigabytes, and a failed allocation ends the process.
"""

import csv
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

MAX_MEMORY = 2**30  # bytes
_TOO_LARGE = 3  # an exit status that Python does not use itself


def _main(max_text: int) -> None:
    import python_calamine as calamine

    if sys.platform != "win32":
        import resource

        for kind, limit in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, MAX_MEMORY):
            with suppress(ValueError, OSError):  # a stricter one is in force
                resource.setrlimit(kind, (limit, limit))
    sheets, size = {}, 0
    shown = calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible
    try:
        book = calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        for name in (one.name for one in book.sheets_metadata if (one.typ, one.visible) == shown):
            texts, numbers = [], []
            for number, text in _lines(_rows(book, name)):
                if (size := size + len(text)) > max_text:
                    sys.exit(_TOO_LARGE)
                texts.append(text)
                numbers.append(number)
            if texts:
                sheets[name] = texts, numbers
    except calamine.CalamineError as error:
        sys.exit(_TOO_LARGE if "limit" in str(error) else str(error))
    sys.stdout.write(json.dumps(sheets))


def _rows(book: Any, name: str) -> Iterator[list[Any]]:
    """From the sheet's first row. A merged cell is repeated in filled rows, except in .ods."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = sorted(sheet.merged_cell_ranges, reverse=True)
    except MergedCellsNotSupported:
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    repeated: list[tuple[int, int, Any]] = []  # the last row, the column and the value
    for index, row in enumerate(sheet.iter_rows(preserve_errors=True) if sheet.start else ()):
        repeated = [cell for cell in repeated if cell[0] >= index]
        while merges and merges[-1][0][0] == index:
            (_, left), (last, _) = merges.pop()
            if 0 <= (column := left - sheet.start[1]) < len(row):
                repeated.append((last, column, row[column]))
        for _, column, value in repeated if row.count("") < len(row) else ():
            row[column] = value
        yield row


def _lines(rows: Iterator[list[Any]]) -> Iterator[tuple[int, str]]:
    """As the sheet would be saved as text, but with only the first of several empty rows."""
    was_filled = False
    for number, row in enumerate(rows, 1):
        if is_filled := row.count("") < len(row):
            csv.writer(line := io.StringIO(), delimiter="\t").writerow(map(_text, row))
            yield number, line.getvalue().removesuffix("\r\n") + "\n"
        elif was_filled:
            yield number, "\n"
        was_filled = is_filled


def _text(cell: Any) -> str:
    """
    >>> [_text(cell) for cell in (12.0, 0.1 + 0.2, 1e15, True)]
    ['12', '0.3', '1000000000000000', 'TRUE']
    """
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(getattr(cell, "value", cell))  # an error has a value such as #N/A


if __name__ == "__main__":
    _main(int(sys.argv[1]))
