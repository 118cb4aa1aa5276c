"""What the inputs plainly state of a class, which a doubtful ranking does not take away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.problem import synonyms_of
from slhcat_kg.language.name_index import is_abbreviation
from slhcat_kg.model.prediction import Decision, Evidence, Status, led_by

_STATED, _SHOWN, _STRONG = 0.8, 0.7, 0.9
# The least score of each, and the confidence that a ranking needs to contradict it.
_PLAIN_EVIDENCE = {
    "inheritance": (1.0, 0.0),
    "hypernyms": (0.85, 0.0),
    "same-head": (_SHOWN, 0.0),
    "members": (_SHOWN, _STRONG),
}


class _Claim(NamedTuple):
    decision: Decision
    contradicted_at: float = 0


def keep_what_is_stated(context: Context, case: Case, lexicon_fits: bool) -> None:
    """A class is never left without, or merely above, what is stated of it."""
    is_under = context.target.is_under
    for claim in chain(_shown(case) if lexicon_fits else (), _stated(context, case)):
        own, stated = case.decision, claim.decision.target or ""
        assert own is not None
        if own.target is None:
            gives_way = own.status is Status.NO_EVIDENCE or claim.contradicted_at > 0
        else:
            is_weaker = is_under(stated, own.target) or own.confidence < claim.contradicted_at
            gives_way = is_weaker and not is_under(own.target, stated)
        if gives_way:
            case.decision, case.candidates = claim.decision, led_by(claim.decision, case.candidates)


def _stated(context: Context, case: Case) -> Iterator[_Claim]:
    without, named = context.settings.without, context.tables.named
    if "exact" not in without:
        for name in case.name, *filterfalse(is_abbreviation, synonyms_of(context, case)):
            if (iri := named(name)) in context.answers:
                yield _Claim(Decision(iri, _STATED, "exact", f'"{name}" is a name of the class'))
    has_its_name = case.target is not None and case.target == named(case.name)
    for found in () if has_its_name else case.evidence_from("inherited-label"):
        yield _Claim(Decision(found.target, _STATED, "inheritance", found.reason), _STRONG)
    if "inheritance" not in without:
        for iri in filter(context.answers.__contains__, context.links.get(case.iri, ())):
            yield _Claim(Decision(iri, _STATED, "inheritance", "the source's own link"), 1)


def _shown(case: Case) -> Iterator[_Claim]:
    """The names that a fitting lexicon leaves have rare heads, which the encoder hardly knows."""
    for source, (least, contradicted_at) in _PLAIN_EVIDENCE.items():
        plain = [e for e in case.evidence_from(source) if e.target and e.score >= least]
        for found in plain[:1] if len(plain) == 1 or source == "members" else ():
            yield _Claim(Decision(found.target, _SHOWN, source, found.reason), contradicted_at)


def share_by_head(cases: Sequence[Case]) -> None:
    """What members plainly show of two classes with a rare head holds for those without members."""
    shown: dict[str, list[str | None]] = defaultdict(list)
    for case in cases:
        plain = (e.target for e in case.evidence_from("members") if e.score >= _SHOWN)
        shown[case.title.head] += islice(plain, 1)
    agreed = {head for head, found in shown.items() if found[1:] and len(set(found)) == 1}
    for case in cases:
        found = shown[case.title.head]
        if case.title.head in agreed and not case.evidence_from("members"):
            reason = f'the members of {len(found)} classes with the head "{case.title.head}"'
            case.evidence.append(Evidence("same-head", found[0], _SHOWN, reason))
