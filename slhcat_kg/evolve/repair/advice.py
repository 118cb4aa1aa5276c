"""Why a mapping is at risk and what to do about it, in a curator's words."""

from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Mapping as Map
from dataclasses import replace
from typing import NamedTuple

from slhcat_kg.evolve.repair.curation import Curation
from slhcat_kg.evolve.repair.repairs import Repair, moved
from slhcat_kg.evolve.repair.replacements import replacement
from slhcat_kg.evolve.risk.signals import Signal
from slhcat_kg.evolve.risk.situation import Situation
from slhcat_kg.evolve.step import End
from slhcat_kg.evolve.wording import listed, named
from slhcat_kg.formats.display import abbreviated
from slhcat_kg.model.mapping import Mapping, Scope
from slhcat_kg.model.risk import KEEP, REMOVE
from slhcat_kg.model.vocabulary import iri_of

_MOST_REASONS = 2
_WORTH_SAYING = 0.25  # in log-odds
_WORTH_ACTING_ON = 0.75
_CONSIDER = "consider {names} as the {role}"
_LOOSER = {  # what a mapping becomes when this end gives way to its parent
    "object": (Scope.NARROWER, iri_of("skos:broadMatch")),
    "subject": (Scope.BROADER, iri_of("skos:narrowMatch")),
}


class Advice(NamedTuple):
    text: str
    options: Sequence[Mapping] = ()  # mappings to put in its place


class Adviser:
    """It never proposes a pair that the curator has refused."""

    def __init__(self, situation: Situation, weights: Map[str, float], curation: Curation) -> None:
        self._step, self._signals, self._weights = situation.step, situation.signals, weights
        self._curation = curation

    def reason(self, number: int) -> str:
        reasons = dict.fromkeys(s.reason for s in self._weightiest(number, _WORTH_SAYING))
        ends = self._step.ends(self._step.mappings[number])
        outside = [end.role for end in ends if end.is_outside and not end.is_literal]
        if outside and not reasons:
            return f"not assessed, as neither ontology has the {' or the '.join(outside)}"
        is_touched = any(end.iri in end.side.changed for end in ends)
        calm = "no sign of trouble" if is_touched else "neither end changed"
        return "; ".join(list(reasons)[:_MOST_REASONS]) or calm

    def suggestion(self, number: int, repair: Repair | None) -> Advice:
        mapping = self._step.mappings[number]
        ends = self._step.ends(mapping)
        if repair:
            return Advice(as_repaired(ends, repair), [repair.replacement])
        if retired := [end for end in ends if end.is_dead]:
            each = [self._for_retired(mapping, end) for end in retired]
            both = Advice("; ".join(dict.fromkeys(advice.text for advice in each)))
            return each[0] if len(each) == 1 else both
        signals = self._weightiest(number, _WORTH_ACTING_ON)
        for signal in signals:
            if signal.others:
                [end] = (end for end in ends if end.role == signal.role)
                if (
                    mapping.scope is not Scope.EQUAL or self._is_matched(mapping, end, signal)
                ) and (advice := self._offer(_CONSIDER, mapping, end, signal.others)):
                    return advice
            if signal.name == "outmatched":
                return Advice(f"{REMOVE}, or make it a broader or narrower one")
        is_doubtful = any(signal.name not in ("several", "unlike") for signal in signals)
        return Advice("check that the mapping still holds" if is_doubtful else KEEP)

    def _is_matched(self, mapping: Mapping, end: End, rival: Signal) -> bool:
        return replacement(self._step, self._signals.partners, mapping, end) in rival.others

    def _weightiest(self, number: int, least: float) -> list[Signal]:
        def weight(signal: Signal) -> float:
            return signal.strength * self._weights[signal.name]

        signals = self._signals.of_mappings[number]
        return sorted((s for s in signals if s.reason and weight(s) >= least), key=weight)[::-1]

    def _for_retired(self, mapping: Mapping, end: End) -> Advice:
        side, role = end.side, end.role
        successors = side.successors(end.iri)
        if advice := self._offer("replace the {role} with {names}", mapping, end, successors):
            return advice
        if elsewhere := [iri for iri in successors if iri not in side]:
            names = listed(side, elsewhere, "or")
            return Advice(f"replace the {role} with {names}, which is not in the new {side.name}")
        entity = side.new.get(end.iri)
        if advice := self._offer(_CONSIDER, mapping, end, entity.consider if entity else ()):
            return advice
        alike = replacement(self._step, self._signals.partners, mapping, end)
        if advice := self._offer(f"{_CONSIDER}, for its name", mapping, end, filter(None, [alike])):
            return advice
        wording = "replace the {role} with its former parent {names}"
        scope, predicate = _LOOSER[role]
        if mapping.scope is not scope:
            wording = f"{REMOVE}, or {wording} as a broader match"
        looser = predicate if mapping.scope is not scope else None
        return self._offer(wording, mapping, end, _live_ancestors(end), looser) or Advice(REMOVE)

    def _offer(
        self,
        wording: str,
        mapping: Mapping,
        end: End,
        iris: Iterable[str],
        predicate: str | None = None,
    ) -> Advice | None:
        model = replace(mapping, predicate=predicate or mapping.predicate)
        options = {iri: moved(model, end, iri) for iri in sorted(iris) if iri in end.side.live}
        allowed = {i: new for i, new in options.items() if not self._curation.refuses(mapping, new)}
        text = wording.format(role=end.role, names=listed(end.side, allowed, "or"))
        return Advice(text, list(allowed.values())) if allowed else None


def as_repaired(ends: Sequence[End], repair: Repair) -> str:
    relation = f"the predicate with {abbreviated(repair.replacement.predicate)}"
    new = " and ".join(_replacements(ends, repair.replacement)) or relation
    if repair.obstacle:
        return f"{REMOVE}, or replace {new}, but {repair.obstacle}"
    if repair.is_duplicate:
        return f"replace {new}, or remove the mapping, as another row already says that"
    return f"replace {new}"


def _replacements(ends: Sequence[End], new: Mapping) -> Iterator[str]:
    for end in ends:
        if (iri := getattr(new, end.role)) != end.iri:
            yield f"the {end.role} with {named(end.side, iri)}"


def _live_ancestors(end: End) -> set[str]:
    """The nearest that are still in use."""
    level = seen = {end.iri}
    while level and not any(iri in end.side.live for iri in level):
        old = end.side.old
        level = {parent for iri in level if iri in old for parent in old[iri].parents} - seen
        seen = seen | level
    return {iri for iri in level if iri in end.side.live}
