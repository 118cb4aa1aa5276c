"""Verdicts as labels for the ranker, so that they also mend classes that are no relatives."""

from collections.abc import Callable, Mapping, Sequence

from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.model.verdicts import NO_TERM, Ruling

MOST_CLASSES = 50_000  # a larger source takes minutes to predict again


def taught_by(
    decisions: Decisions,
    predictions: list[Prediction],
    target: Ontology,
    predict: Callable[[Mapping[str, str | None]], Sequence[Prediction]],
) -> Sequence[Prediction]:
    """The predictions of a second run that knows the accepted classes, if there are any."""
    if len(predictions) > MOST_CLASSES:
        return ()
    ruling = Ruling.of(decisions.verdicts, {one.iri for one in predictions}, target)
    verdicts = {
        iri: target.deepest(v.object for v in seen if v.object != NO_TERM)
        for iri, accepted in sorted(ruling.accepted.items())
        if (seen := [verdict for verdict in accepted if not verdict.is_unseen])
    }
    return predict(verdicts) if verdicts else ()
