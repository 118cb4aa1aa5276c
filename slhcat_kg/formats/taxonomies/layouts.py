"""Whether a file of names is a table or a list, and its rows either way."""

from collections.abc import Sequence
from pathlib import Path

from slhcat_kg.formats.compression import format_suffix
from slhcat_kg.formats.tables.lines import Lines
from slhcat_kg.formats.tables.reader import Header, possible_headers, read_lines, table_below
from slhcat_kg.formats.taxonomies.bare_tables import ids_and_paths, staircase_as_outline
from slhcat_kg.formats.taxonomies.columns import columns_of
from slhcat_kg.formats.taxonomies.outlines import rows_of_lines
from slhcat_kg.formats.taxonomies.paths import with_leading_ids, with_paths
from slhcat_kg.formats.taxonomies.rows import NameRow
from slhcat_kg.formats.taxonomies.tables import rows_of_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log, quietly

_SAMPLE = 200  # lines


def read_name_rows(path: Path) -> list[NameRow]:
    lines, suffix = read_lines(path, _merit), format_suffix(path)
    is_text = suffix in (".txt", ".md")
    lines = lines.rewritten("\n" if line.startswith("```") else line for line in lines)  # Markdown
    if rows := ids_and_paths(lines, path):
        return rows
    header = _header(lines, is_text)
    has_one_column = not is_text and (header is None or len(header.columns) == 1)
    if has_one_column and (outline := staircase_as_outline(lines)):
        start = header.line_index + 1 if header and not any(outline[: header.line_index]) else 0
        lines = lines.rewritten([""] * start + outline[start:])
    elif header:
        return _of_table(header, lines, path)
    elif not is_text:
        hint = "add a header row, or save a bare list of names as .txt"
        raise InputError("no header row has a column called name or label", hint=hint, path=path)
    rows = rows_of_lines(lines, path, is_markdown=suffix == ".md")
    return with_paths(with_leading_ids(rows, lines[:_SAMPLE]))


def _merit(sheet: Lines) -> int:
    """A sheet of notes may have a cell that says "Title", but hardly more of a header."""
    if header := _header(sheet, is_text=False):
        return columns_of(header.columns).merit()
    with quietly():
        return 2 * bool(ids_and_paths(sheet, Path()) or staircase_as_outline(sheet))


def _header(lines: Sequence[str], is_text: bool) -> Header | None:
    """The first of the lines with the most merit."""
    best, best_merit = None, (False, 0)
    for header in possible_headers(lines):
        merit = columns_of(header.columns[:_SAMPLE]).merit()  # a cell's members are no columns
        if merit > is_text:
            is_borne_out = _has_rows(header, lines)
            is_possible = is_borne_out or not (is_text or header.line_index)
            if is_possible and (is_borne_out, merit) > best_merit:
                best, best_merit = header, (is_borne_out, merit)
    return best


def _has_rows(header: Header, lines: Sequence[str]) -> bool:
    """In a list of names, "Name, ID" is followed by few lines with a comma."""
    index, columns, separator = header
    if len(columns) == 1:
        return True
    above = [line for line in lines[:index] if line.strip() and not line.startswith("#")]
    if not above and f"{separator} " not in lines[index]:
        return True
    below = [separator in line for line in lines[index + 1 : index + _SAMPLE] if line.strip()]
    if f"{separator} " in lines[index]:
        return 2 * sum(below) > len(below)
    return any(below) or not lines[index - 1].strip(f"{separator} \r\n")


def _of_table(header: Header, lines: Lines, path: Path) -> list[NameRow]:
    table = table_below(header, lines, path)
    if len(header.columns) == 1:
        if any(line.strip() and not line.startswith("#") for line in lines[: header.line_index]):
            note = "%s: line %d is read as the header, and the lines above it as a title"
            log.warning(note, path.name, lines.numbers[header.line_index])
        first = [row.as_written[0].strip().lower() for row in table.rows[:1]]
        if {*first} & {"name", "label"} and header.columns[0] not in ("name", "label"):
            del table.rows[0]  # the header was a title
    return rows_of_table(table, path)
