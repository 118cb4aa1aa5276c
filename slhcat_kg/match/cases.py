"""What the store keeps of each source class, for `explain`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from slhcat_kg.match.candidates import Candidate
from slhcat_kg.match.selection import Choice
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.prediction import Decision, Evidence, Unmapped

_RUNNERS_UP = 3


@dataclass(slots=True)
class Case:
    iri: str
    name: str
    phrases: tuple[str, ...] = ()
    evidence: list[Evidence] = field(default_factory=list)
    decision: Decision | None = None


def cases_of(
    classes: Entities,
    candidates: Sequence[Candidate],
    choices: Iterable[Choice],
) -> list[Case]:
    nothing = Decision.unmapped(Unmapped.NO_EVIDENCE, "no class of the target is alike enough")
    cases = {iri: Case(iri, entity.label, decision=nothing) for iri, entity in classes.items()}
    decided = set()
    for candidate, decision, _ in choices:
        case = cases[candidate.source]
        if case.decision is nothing or (decision.target and case.iri not in decided):
            case.decision = decision
        if decision.target:
            decided.add(case.iri)
        else:
            case.evidence.append(Evidence("selection", candidate.target, 0, decision.reason))
    shown: dict[str, int] = defaultdict(int)
    for candidate in candidates:
        shown[candidate.source] += 1
        if cases[candidate.source].decision is nothing:
            reason = f"the best pair scores only {candidate.score:.2f}: {candidate.reason}"
            cases[candidate.source].decision = Decision.unmapped(Unmapped.NO_EVIDENCE, reason)
        for kind, likeness in (
            candidate.evidence.items() if shown[candidate.source] <= _RUNNERS_UP else ()
        ):
            cases[candidate.source].evidence.append(Evidence(kind, candidate.target, *likeness))
    return list(cases.values())
