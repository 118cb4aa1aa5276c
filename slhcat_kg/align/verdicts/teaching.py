"""Verdicts as labels for the ranker, so that they also mend classes that are no relatives."""

from collections.abc import Callable, Mapping, Sequence

from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Decision, Prediction
from slhcat_kg.model.verdicts import NO_TERM, Ruling
from slhcat_kg.ranking.judge.weighing import Opinion

Teach = Callable[[Mapping[str, str | None], Mapping[str, Decision]], Sequence[Prediction]]


def taught_by(
    ruling: Ruling, opinions: Sequence[Opinion], target: Ontology, predict: Teach, fewest: int
) -> Sequence[Prediction]:
    """The predictions of a second run that knows the accepted classes, if there are `fewest`.

    A model's "none" teaches nothing, as the right class may not have been among its options.
    """
    verdicts = {
        iri: target.deepest(v.object for v in seen if v.object != NO_TERM)
        for iri, accepted in sorted(ruling.accepted.items())
        if (seen := [verdict for verdict in accepted if not verdict.is_unseen])
    }
    judged = {one.iri: one.decision for one in opinions if one.is_followed and one.choice}
    taught = predict(verdicts, judged) if len(verdicts) + len(judged) >= fewest else ()
    return [one for one in taught if one.iri not in judged]
