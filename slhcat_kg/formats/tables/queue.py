"""The review queue as a table. With answers in its last column, it is a table of labels."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from slhcat_kg.formats.tables.reader import read_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.labels import Label
from slhcat_kg.model.prediction import Prediction

COLUMNS = (
    *("item", "subject_id", "object_id", "confidence", "subject_label", "object_label"),
    *("candidates", "class"),
)
_CANDIDATES_NAMED = 5


def queue_rows(
    items: Iterable[Sequence[Prediction]], target_labels: Mapping[str, Label]
) -> Iterator[tuple[Any, ...]]:
    for number, entries in enumerate(items, 1):
        for one in entries:
            target, confidence = one.decision.target, float(one.decision.confidence)
            mapped = (confidence, target_labels[target].text) if target else (None, None)
            names = (target_labels[c.target].text for c in one.runners_up[:_CANDIDATES_NAMED])
            yield number, one.iri, target, mapped[0], one.label, mapped[1], " | ".join(names), None


def require_no_answers(path: Path) -> None:
    """A new queue must not replace one that somebody has worked on."""
    rows = []
    with suppress(InputError):  # no such file, or no such table
        rows = read_table(path, ["class"])
    if answered := [row.line for row in rows if row.cells["class"]]:
        hint = "give it to --labels, and write the new queue under another name"
        raise InputError("has answers, which would be lost", hint=hint, path=path, line=answered[0])
