"""The ranker's answers as the decisions of a source's classes, each with its reason in words."""

from collections.abc import Sequence
from functools import cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.lexicon.lookup import Entry
from slhcat_kg.align.selection import select
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.model.prediction import MAX_CANDIDATES, Candidate, Decision
from slhcat_kg.ranking.features.names import SAME_NAME
from slhcat_kg.ranking.weights import Calibration


class Conclusions:
    def __init__(self, context: Context, calibration: Calibration) -> None:
        self._context, self._calibration = context, calibration
        self._shared = cache(lambda candidates: candidates)  # thousands of classes have the same
        self._selected = cache(self._select)

    def draw(self, case: Case, candidates: tuple[Candidate, ...], reasons: Sequence[str]) -> None:
        case.candidates = self._shared(self._refined(case, candidates))
        case.decision = self._selected(case.candidates, self._worded(case, reasons))
        if case.target is None:
            for entry in case.evidence_from("lexicon"):
                case.decision = case.decision if entry.target else Decision.following(entry)
        elif named := self._namesake_under(case.name, case.target):
            case.candidates = self._in_place_of(case.target, named, case.candidates)
            case.decision = self._selected(case.candidates, SAME_NAME)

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

    def _namesake_under(self, name: str, general: str) -> str | None:
        """What bears the very name of a class is never merely put under one of its ancestors."""
        context = self._context
        named = context.tables.by_name.get(name_key(name), "")
        is_allowed = named in context.answers and "exact" not in context.settings.without
        return named if is_allowed and general in context.target.ancestors[named] else None

    def _refined(self, case: Case, candidates: tuple[Candidate, ...]) -> tuple[Candidate, ...]:
        """The lexicon's rows about classes hold however a class was found: "Fictional gamblers"."""
        lexicon = self._context.lexicon
        if lexicon is None or not candidates:
            return candidates
        entry = lexicon.refine(case.name, Entry(*candidates[0]))
        if entry.cues and entry.target and entry.target in self._context.answers:
            return self._in_place_of(candidates[0].target, entry.target, candidates)
        return candidates

    def _in_place_of(
        self, branch: str, iri: str, candidates: Sequence[Candidate]
    ) -> tuple[Candidate, ...]:
        """One class takes over all the belief in a branch."""
        is_under = self._context.target.is_under
        taken = {c for c, _ in candidates if c == iri or is_under(c, branch)}
        belief = round(sum(p for c, p in candidates if c in taken), 3)
        others = [Candidate(c, 0.0 if c in taken else p) for c, p in candidates if c != iri]
        others.sort(key=lambda one: -one.probability)
        return Candidate(iri, belief), *others[: MAX_CANDIDATES - 1]
