"""A user's own right answers, as a table."""

from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.tables.reader import read_table
from slhcat_kg.model.errors import InputError


class LabelRow(NamedTuple):
    line: int
    iri: str  # this or the name may be empty
    name: str
    answer: str


def read_own_labels(path: Path) -> list[LabelRow]:
    rows = []
    for line, cells, *_ in read_table(path, ["class"]):
        name = cells.get("name") or cells.get("label", "")
        row = LabelRow(line, cells.get("iri", "").strip("<>"), name, cells["class"])
        if not (row.iri or row.name) or not row.answer:
            hint = "write none as the class of a name that should get no mapping"
            raise InputError(
                "a row needs a name or iri, and a class", hint=hint, path=path, line=line
            )
        rows.append(row)
    if not rows:
        raise InputError("the table has no rows", path=path)
    return rows
