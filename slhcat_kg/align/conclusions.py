"""The ranker's answers as the decisions of a source's classes, each with its reason in words."""

from collections.abc import Sequence
from functools import cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.lexicon.lookup import Entry
from slhcat_kg.align.selection import select
from slhcat_kg.align.settling import is_known_only_by_its_head
from slhcat_kg.align.stated import keep_what_is_stated
from slhcat_kg.model.prediction import Candidate, Decision
from slhcat_kg.ranking.weights import Calibration

_BY_HEAD_AT_MOST = 0.85


class Conclusions:
    def __init__(self, context: Context, calibration: Calibration, lexicon_fits: bool) -> None:
        self._context, self._calibration, self._lexicon_fits = context, calibration, lexicon_fits
        self._shared = cache(lambda candidates: candidates)  # thousands of classes have the same
        self._selected = cache(self._select)

    def draw(self, case: Case, candidates: tuple[Candidate, ...], reasons: Sequence[str]) -> None:
        case.candidates = self._shared(self._refined(case, candidates))
        case.decision = self._selected(case.candidates, self._worded(case, reasons))
        for entry in case.evidence_from("lexicon") if case.target is None else ():
            case.decision = case.decision if entry.target else Decision.following(entry)
        if case.decision.confidence > _BY_HEAD_AT_MOST and self._rests_on_a_guessed_sense(case):
            case.decision = case.decision._replace(confidence=_BY_HEAD_AT_MOST)
        keep_what_is_stated(self._context, case, self._lexicon_fits)

    def _rests_on_a_guessed_sense(self, case: Case) -> bool:
        """The lexicon and WordNet both take "Cordless drivers" for people, and are one mistake."""
        context = self._context
        is_entry = any(case.target == entry.target for entry in case.evidence_from("lexicon"))
        is_alone = not case.evidence_from("inheritance", "inherited-label", "members", "labels")
        return (
            is_entry
            and is_alone
            and not context.is_wikipedia
            and is_known_only_by_its_head(context, case)
        )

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
