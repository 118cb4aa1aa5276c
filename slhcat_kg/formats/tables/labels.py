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
    """In a review queue, a row may have no answer, and "yes" accepts its mapping."""
    rows = []
    for line, cells, *_ in read_table(path, ["class"]):
        iri = cells.get("iri") or cells.get("subject_id", "")
        name, answer = cells.get("name") or cells.get("label", ""), cells["class"]
        if is_queue := {"subject_id", "object_id"} <= cells.keys():
            answer = (cells["object_id"] or "none") if answer.lower() == "yes" else answer
        if (iri or name) and answer:
            rows.append(LabelRow(line, iri.strip("<>"), name, answer))
        elif answer or not is_queue:
            hint = "write none as the class of a name that should get no mapping"
            problem = "a row needs a name or iri, and a class"
            raise InputError(problem, hint=hint, path=path, line=line)
    if not rows:
        raise InputError("the table has no rows with a class", path=path)
    return rows
