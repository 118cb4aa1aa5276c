"""The likeliest classes of each source class, as a table."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from slhcat_kg.formats.own_files import require_replaceable
from slhcat_kg.formats.tables.writer import check_table_name
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.labels import Label
from slhcat_kg.model.prediction import Prediction

COLUMNS = "subject_id", "rank", "object_id", "probability", "subject_label", "object_label"


def check_candidates_file(path: Path, others: Sequence[Path]) -> None:
    """Fail now if it could not be written later. `others` are the run's other files."""
    check_table_name(path)
    if path.resolve() in map(Path.resolve, others):
        raise InputError("is also another file of this run", hint="choose another name", path=path)
    require_replaceable(path, others)


def candidate_rows(
    predictions: Iterable[Prediction], target_labels: Mapping[str, Label]
) -> Iterator[tuple[Any, ...]]:
    for one in predictions:
        for rank, (target, probability) in enumerate(one.candidates, 1):
            yield one.iri, rank, target, float(probability), one.label, target_labels[target].text
