"""The rows of a taxonomy as people keep it: a name to a line, or a table with a column of names."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.files import format_suffix, text_lines
from slhcat_kg.formats.tables import Table, find_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.progress import log

# For each field, patterns for its column without spaces or underscores, the best first.
_COLUMNS = {
    "name": [
        "name|label",
        "(pref|category|class)(name|label)|names|labels",
        "categor(y|ies)|title|term|class",
    ],
    "id": ["iri|uri", "id|identifier|code|(category|class)id"],
    "parent": ["parent.*(id|iri|uri|code)", "parent.*|broader|superclass|subclassof"],
    "members": ["(member|example|instance)s?"],
    "synonyms": ["(synonym|altlabel)s?"],
}
_LEVEL = r"(main|(sub)*)category\d?|level\d"
_BULLET = re.compile(r"([-*•]|\d{1,3}[.)])\s+")
_PREFIX = re.compile(r":?category\s*:\s*", re.IGNORECASE)


class NameRow(NamedTuple):
    line: int
    name: str
    id: str = ""
    parent: str = ""
    members: str = ""
    synonyms: str = ""


def read_name_rows(path: Path) -> list[NameRow]:
    is_text = format_suffix(path) == ".txt"

    def merit(header: Sequence[str]) -> int:
        """A row of data or a title may hold the word "label" too, but no more such words."""
        columns = _columns(header)
        count = sum(map(len, columns.values())) if "name" in columns else 0
        return count if count > 1 or not is_text else 0

    if table := find_table(path, merit):
        rows = _of_table(table, path)
    elif is_text:
        rows = _of_lines(path)
    else:
        hint = "add a header row, or save a bare list of names as .txt"
        raise InputError("no header row has a column called name or label", hint=hint, path=path)
    rows = [row for row in rows if any(row[1:])]
    return (
        rows[1:]
        if rows and rows[0].name.lower() in ("name", "label") and not any(rows[0][2:])
        else rows
    )


def tidy(name: str) -> str:
    """
    >>> tidy(" Category:Lakes_of  Finland")
    'Lakes of Finland'
    """
    name = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    return name[prefix.end() :] if (prefix := _PREFIX.match(name)) else name


def _columns(header: Sequence[str]) -> dict[str, list[str]]:
    """A name may be spread over columns for its levels: Category, Subcategory."""

    def matching(pattern: str) -> list[str]:
        return [column for column in header if re.fullmatch(pattern, column.replace("_", ""))]

    found = {
        field: columns[:1]
        for field, patterns in _COLUMNS.items()
        if (columns := [column for pattern in patterns for column in matching(pattern)])
    }
    levels = matching(_LEVEL)
    if len(levels) > 1 and set(found.get("name", ())) <= set(levels):
        found["name"] = levels
    return found


def _of_table(table: Table, path: Path) -> list[NameRow]:
    columns = _columns(table.header)
    used = {column for names in columns.values() for column in names}
    if unused := [column for column in table.header if column and column not in used]:
        log.warning("%s: these columns are not read: %s", path.name, ", ".join(map(repr, unused)))
    return [
        NameRow(
            row.line,
            **{
                f: " > ".join(filter(None, map(row.cells.get, names)))
                for f, names in columns.items()
            },
        )
        for row in table.rows
    ]


def _of_lines(path: Path) -> list[NameRow]:
    rows = []
    for number, line in enumerate(text_lines(path), 1):
        name = line.strip()
        name = name[bullet.end() :] if (bullet := _BULLET.match(name)) else name
        if "\t" in name:
            hint = "save the table as .tsv, with a column called name"
            raise InputError("the line has several columns", hint=hint, path=path, line=number)
        if tidy(name) and not name.startswith("# "):
            rows.append(NameRow(number, name))
    return rows
