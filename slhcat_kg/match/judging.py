"""A language model's answers as verdicts on pairs. Unlike a person's, they give way to faults."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Prediction, Status
from slhcat_kg.model.progress import quietly
from slhcat_kg.model.verdicts import Ruling
from slhcat_kg.ranking.judge import Judge
from slhcat_kg.ranking.judge.question import Questions
from slhcat_kg.ranking.judge.rounds import Task, consult
from slhcat_kg.ranking.judge.weighing import Opinion
from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.coherence import Coherence

_SURE = 0.95  # a model errs more often than such a pair does


def judged(
    judge: Judge,
    answers: Path,
    source: Ontology,
    target: Ontology,
    ruling: Ruling,
    predict: Callable[[Ruling], list[Prediction]],
    least_confidence: float,
) -> list[Prediction]:
    first = predict(ruling)
    before = {one.iri: one for one in first}
    sure = {one.iri for one in first if one.decision.confidence >= _SURE}

    def revised(opinions: Sequence[Opinion]) -> list[Prediction]:
        believed = [one for one in opinions if one.is_followed and one.iri not in sure]
        chosen = [one for one in believed if one.choice and one.confidence >= least_confidence]
        accepted = _admitted(chosen, first, ruling, source, target)
        rejected = {one.iri: _refusals(one) for one in believed if not one.choice}
        found, by_class = first, {one.iri: one for one in opinions}
        if accepted or rejected:
            accepted, rejected = {**accepted, **ruling.accepted}, {**rejected, **ruling.rejected}
            with quietly():
                found = predict(replace(ruling, accepted=accepted, rejected=rejected))
        return [
            _signed(p, by_class[p.iri], before[p.iri]) if p.iri in by_class else p for p in found
        ]

    questions = Questions(source, target, wants_equivalent=True)
    task = Task(questions, target.classes, first, ruling.judged, revised)
    return revised(consult(judge, task, answers))


def _refusals(opinion: Opinion) -> Sequence[Mapping]:
    return [Mapping(opinion.iri, Relation.EQUIVALENT, iri, negated=True) for iri in opinion.options]


def _admitted(
    opinions: Sequence[Opinion],
    predictions: Sequence[Prediction],
    ruling: Ruling,
    source: Ontology,
    target: Ontology,
) -> dict[str, Sequence[Mapping]]:
    """The chosen pairs that bring no fault beside the surer pairs, and take none's partner."""
    chosen = {
        one.iri: Mapping(one.iri, Relation.EQUIVALENT, one.choice or "", one.confidence)
        for one in opinions
    }
    others = [
        pair
        for one in predictions
        for pair in one.mappings
        if pair.edges and chosen.get(one.iri, pair).object == pair.object
    ]
    pairs = sorted(
        [*others, *chosen.values()],
        key=lambda pair: (pair.subject not in ruling.accepted, -(pair.confidence or 0)),
    )
    sides = source.whole.classes, target.whole.classes
    edges = [edge for pair in pairs for edge in pair.edges]
    coherence, taken = Coherence(Axioms.of(source, target), sides, edges), set()
    admitted: dict[str, Sequence[Mapping]] = {}
    for pair in pairs:
        if pair.subject in ruling.accepted:
            coherence.add(pair.edges)
        elif pair.object in taken or coherence.admit(pair.edges):
            continue
        taken.update([pair.object] if pair.is_equivalence else [])
        if pair is chosen.get(pair.subject):
            admitted[pair.subject] = [pair]
    return admitted


def _signed(one: Prediction, opinion: Opinion, before: Prediction) -> Prediction:
    """No person has a verdict on a class that has an opinion, so any verdict is the model's."""
    if one.status not in (Status.ACCEPTED, Status.REJECTED):
        return opinion.noted(one)
    signed = opinion.deciding(one._replace(evidence=before.evidence, candidates=before.candidates))
    return signed.deciding(relation=one.decision.relation)
