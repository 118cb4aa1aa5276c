"""The ranker's answers as the decisions of a source's classes, each with its reason in words."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import filterfalse

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.lexicon.lookup import Entry
from slhcat_kg.align.problem import synonyms_of
from slhcat_kg.align.selection import select
from slhcat_kg.language.name_index import is_abbreviation
from slhcat_kg.model.prediction import Candidate, Decision, Status, led_by
from slhcat_kg.ranking.weights import Calibration

_STATED, _STRONG = 0.8, 0.9


class Conclusions:
    def __init__(self, context: Context, calibration: Calibration) -> None:
        self._context, self._calibration = context, calibration
        self._shared = cache(lambda candidates: candidates)  # thousands of classes have the same
        self._selected = cache(self._select)

    def draw(self, case: Case, candidates: tuple[Candidate, ...], reasons: Sequence[str]) -> None:
        case.candidates = self._shared(self._refined(case, candidates))
        case.decision = self._selected(case.candidates, self._worded(case, reasons))
        for entry in case.evidence_from("lexicon") if case.target is None else ():
            case.decision = case.decision if entry.target else Decision.following(entry)
        for stated, overrules_below in self._stated(case):
            if self._gives_way(case.decision, stated.target or "", overrules_below):
                case.decision, case.candidates = stated, led_by(stated, case.candidates)

    def _stated(self, case: Case) -> Iterator[tuple[Decision, float]]:
        """What the inputs themselves say, each with the confidence that it takes to differ."""
        context = self._context
        if "exact" not in context.settings.without:
            for name in case.name, *filterfalse(is_abbreviation, synonyms_of(context, case)):
                if (iri := context.tables.named(name)) in context.answers:
                    yield Decision(iri, _STATED, "exact", f'"{name}" is a name of the class'), 0
        for found in case.evidence_from("inherited-label"):
            yield Decision(found.target, _STATED, "inheritance", found.reason), _STRONG
        if "inheritance" not in context.settings.without:
            for iri in filter(context.answers.__contains__, context.links.get(case.iri, ())):
                yield Decision(iri, _STATED, "inheritance", "the source's own link"), 1

    def _gives_way(self, decision: Decision, stated: str, overrules_below: float) -> bool:
        """A class is never left without, or merely above, what is stated of it."""
        is_under = self._context.target.is_under
        if decision.target is None:
            return decision.status is Status.NO_EVIDENCE or overrules_below > 0
        if is_under(decision.target, stated):
            return False
        return is_under(stated, decision.target) or decision.confidence < overrules_below

    def _select(self, candidates: Sequence[Candidate], reason: str) -> Decision:
        target, too_broad = self._context.target, self._context.tables.too_broad
        return select(candidates, target, too_broad, self._calibration, reason)

    def _worded(self, case: Case, reasons: Sequence[str]) -> str:
        """Where a reason is the name of a source of evidence, what that source said."""
        first, said = case.candidates[0].target if case.candidates else "", []
        for reason in reasons:
            evidence = case.evidence_from(reason)
            for_it = (e for e in evidence if self._context.target.is_under(first, e.target or ""))
            said += [found.reason for found in for_it][:1] if evidence else [reason]
        return "; ".join(dict.fromkeys(said)) or "it is the likeliest class"

    def _refined(self, case: Case, candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        """The lexicon's rows about classes hold however a class was found: "Fictional gamblers"."""
        lexicon = self._context.lexicon
        if lexicon is None or not candidates:
            return candidates
        entry = lexicon.refine(case.name, Entry(*candidates[0]))
        if not (entry.cues and entry.target and entry.target in self._context.answers):
            return candidates
        others = [one for one in candidates[1:] if one.target != entry.target]
        belief = sum(one.probability for one in candidates if one not in others)
        return Candidate(entry.target, round(belief, 3)), *others
