"""A user's own right answers, as a table."""

from pathlib import Path
from typing import NamedTuple

from slhcat_kg.formats.tables.reader import Row, read_table
from slhcat_kg.model.errors import InputError


class LabelRow(NamedTuple):
    line: int
    iri: str  # this or the name may be empty
    name: str
    answer: str

    @classmethod
    def of(cls, row: Row) -> "LabelRow":
        """In a review queue, "yes" accepts the row's mapping."""
        cells = row.cells
        iri = cells.get("iri") or cells.get("subject_id", "")
        name, answer = cells.get("name") or cells.get("label", ""), cells["class"]
        if "object_id" in cells and answer.lower() == "yes":
            answer = cells["object_id"] or "none"
        name = name or ("" if iri else cells.get("subject_label", ""))
        return cls(row.line, iri.strip("<>"), name, answer)


def read_own_labels(path: Path) -> list[LabelRow]:
    """In a review queue, a row may have no answer."""
    rows = []
    for row in read_table(path, ["class"]):
        line, iri, name, answer = label = LabelRow.of(row)
        if (iri or name) and answer:
            rows.append(label)
        elif answer or not {"subject_id", "subject_label"} & row.cells.keys():
            hint = "write none as the class of a name that should get no mapping"
            problem = "a row needs a name or iri, and a class"
            raise InputError(problem, hint=hint, path=path, line=line)
    if not rows:
        raise InputError("the table has no rows with a class", path=path)
    return rows
