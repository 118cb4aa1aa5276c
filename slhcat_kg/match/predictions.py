"""From two ontologies to a prediction for each class of the first."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from slhcat_kg.formats.display import printable
from slhcat_kg.match.candidates import Candidate, find_candidates
from slhcat_kg.match.members import member_names
from slhcat_kg.match.selection import select
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.labels import Label
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.prediction import Decision, Evidence, Prediction, Status, candidates_from
from slhcat_kg.model.progress import log, stage
from slhcat_kg.model.settings import Matching
from slhcat_kg.model.verdicts import Ruling
from slhcat_kg.store.ontology.axioms import Axioms

Choice = tuple[Candidate, Decision]

_RUNNERS_UP = 3
_CLASHES_SHOWN = 10


def predict(
    source: Ontology, target: Ontology, settings: Matching, ruling: Ruling
) -> list[Prediction]:
    def label(iri: str) -> str:
        return (source.labels.get(iri) or target.labels.get(iri) or Label(name_from_iri(iri))).text

    with stage("Compared names, members and hierarchies"):
        ours, theirs = (
            {i: e for i, e in o.entities.items() if o.owns(i)} for o in (source, target)
        )
        members = member_names(source, ours), member_names(target, theirs)
        candidates = find_candidates(ours, theirs, members, ruling)
    with stage("Chose among the candidates"):
        sides = source.whole.classes, target.whole.classes
        choices = list(
            select(candidates, Axioms.of(source, target), sides, settings, label, ruling)
        )
    _report_clashes(choices, label)

    candidates_of, choices_of = defaultdict(list), defaultdict(list)
    for candidate in candidates:
        candidates_of[candidate.source].append(candidate)
    for choice in choices:
        choices_of[choice[0].source].append(choice)
    return [
        _prediction(iri, name, candidates_of[iri], choices_of[iri])
        for iri, name in source.labels.items()
        if iri in ours or choices_of[iri]
    ]


def _prediction(
    iri: str, label: Label, candidates: Sequence[Candidate], choices: Sequence[Choice]
) -> Prediction:
    chosen = [decision for _, decision in choices if decision.target]
    chosen.sort(key=lambda decision: decision.relation is Relation.CLOSE)
    refused = [(candidate, decision) for candidate, decision in choices if not decision.target]
    evidence = [Evidence("selection", c.target, 0, decision.reason) for c, decision in refused]
    for candidate in candidates[:_RUNNERS_UP]:
        evidence += [Evidence(kind, candidate.target, *e) for kind, e in candidate.evidence.items()]
    reason = "no class of the target is alike enough"
    if candidates:
        reason = f"the best pair scores only {candidates[0].score:.2f}: {candidates[0].reason}"
    nothing = refused[0][1] if refused else Decision.unmapped(Status.NO_EVIDENCE, reason)
    decision, *also = chosen or [nothing]
    ranked = candidates_from(evidence, decision)
    return Prediction(iri, label.text, decision, evidence, (), label.language, also, None, ranked)


def _report_clashes(choices: Sequence[Choice], label: Callable[[str], str]) -> None:
    clashes = [(c, decision) for c, decision in choices if decision.status == Status.CLASH]
    for c, decision in clashes[:_CLASHES_SHOWN]:
        pair = f"{label(c.source)} = {label(c.target)}"
        log.info("Left out %s", printable(f"{pair}: {decision.reason}"))
    if len(clashes) > _CLASHES_SHOWN:
        log.info("… and %d more, which `explain` shows", len(clashes) - _CLASHES_SHOWN)
