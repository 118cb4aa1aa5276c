"""The likeliest classes of each source class, as a table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from slhcat_kg.model.labels import Label
from slhcat_kg.model.prediction import Prediction

COLUMNS = "subject_id", "rank", "object_id", "probability", "subject_label", "object_label"


def candidate_rows(
    predictions: Iterable[Prediction], target_labels: Mapping[str, Label]
) -> Iterator[tuple[Any, ...]]:
    for one in predictions:
        for rank, (target, probability) in enumerate(one.candidates, 1):
            yield one.iri, rank, target, float(probability), one.label, target_labels[target].text
