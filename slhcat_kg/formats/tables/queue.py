"""The review queue as a table. With answers in its last column, it is a table of labels."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from slhcat_kg.formats.tables.labels import LabelRow
from slhcat_kg.formats.tables.reader import parse_table
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.prediction import Prediction

COLUMNS = (
    *("item", "subject_id", "object_id", "confidence", "subject_label", "object_label"),
    *("candidates", "class"),
)
_CANDIDATES_NAMED = 5


def queue_rows(
    items: Iterable[Sequence[Prediction]], name_of: Callable[[str], str]
) -> Iterator[tuple[Any, ...]]:
    for number, entries in enumerate(items, 1):
        for one in entries:
            target, confidence = one.decision.target, float(one.decision.confidence)
            mapped = (confidence, name_of(target)) if target else (None, None)
            names = (name_of(c.target) for c in one.runners_up[:_CANDIDATES_NAMED])
            yield number, one.iri, target, mapped[0], one.label, mapped[1], " | ".join(names), None


def answered_rows(
    labels: Iterable[LabelRow], names: Mapping[str, str], first_item: int
) -> Iterator[tuple[Any, ...]]:
    """They end a queue, so that it holds the answers of all rounds. `names` are the source's."""
    for item, row in enumerate(labels, first_item):
        iri = row.iri if row.iri in names else None
        yield item, iri, None, None, names.get(row.iri, row.name), None, None, row.answer


def require_no_answers(path: Path, carried_over: Iterable[LabelRow] = ()) -> None:
    """Nothing may replace a table that somebody has worked on. A bad row may hold an answer too."""
    lines: list[int] = []
    try:
        rows = map(LabelRow.of, parse_table(path, ["class"], skipped=lines).rows)
    except InputError:  # no such file, or no such table
        return
    kept = {(key, row.answer) for row in carried_over for key in (row.iri, row.name) if key}
    lines += [r.line for r in rows if r.answer and (r.iri or r.name, r.answer) not in kept]
    if lines:
        hint = "give it to --labels, and write to another file"
        raise InputError("has answers, which would be lost", hint=hint, path=path, line=min(lines))
