"""Why a mapping is at risk and what to do about it, in a curator's words."""

from collections.abc import Iterator, Mapping, Sequence

from slhcat_kg.evolve.labels import Situation
from slhcat_kg.evolve.repairs import Repair
from slhcat_kg.evolve.replacements import replacement
from slhcat_kg.evolve.signals import Signal
from slhcat_kg.evolve.step import End
from slhcat_kg.evolve.wording import listed, named
from slhcat_kg.model.correspondence import Correspondence, Scope

_MOST_REASONS = 2
_WORTH_SAYING = 0.25  # in log-odds
_WORTH_ACTING_ON = 0.75


class Adviser:
    def __init__(self, situation: Situation, weights: Mapping[str, float]) -> None:
        self._step, self._signals, self._weights = situation.step, situation.signals, weights

    def reason(self, number: int) -> str:
        reasons = dict.fromkeys(s.reason for s in self._weightiest(number, _WORTH_SAYING))
        ends = self._step.ends(self._step.mappings[number])
        if outside := [end.role for end in ends if end.is_outside]:
            return f"not assessed, as neither ontology has the {' or the '.join(outside)}"
        is_touched = any(end.iri in end.side.changed for end in ends)
        calm = "no sign of trouble" if is_touched else "neither end changed"
        return "; ".join(list(reasons)[:_MOST_REASONS]) or calm

    def suggestion(self, number: int, repair: Repair | None) -> str:
        mapping = self._step.mappings[number]
        ends = self._step.ends(mapping)
        if any(end.is_outside for end in ends):
            return "keep"
        if repair:
            return _as_repaired(ends, repair)
        if retired := [end for end in ends if end.iri not in end.side.live]:
            return "; ".join(dict.fromkeys(self._for_retired(mapping, end) for end in retired))
        signals = self._weightiest(number, _WORTH_ACTING_ON)
        for signal in signals:
            if signal.others:
                [end] = (end for end in ends if end.role == signal.role)
                if mapping.scope is not Scope.EQUAL or self._is_matched(mapping, end, signal):
                    return f"consider {listed(end.side, signal.others, 'or')} as the {end.role}"
            if signal.name == "outmatched":
                return "remove the mapping, or make it a broader or narrower one"
        is_doubtful = any(signal.name not in ("several", "unlike") for signal in signals)
        return "check that the mapping still holds" if is_doubtful else "keep"

    def _is_matched(self, mapping: Correspondence, end: End, rival: Signal) -> bool:
        return replacement(self._step, self._signals.partners, mapping, end) in rival.others

    def _weightiest(self, number: int, least: float) -> list[Signal]:
        def weight(signal: Signal) -> float:
            return signal.strength * self._weights[signal.name]

        signals = self._signals.of_mappings[number]
        return sorted((s for s in signals if s.reason and weight(s) >= least), key=weight)[::-1]

    def _for_retired(self, mapping: Correspondence, end: End) -> str:
        side, role = end.side, end.role
        successors = side.successors(end.iri)
        if live := [iri for iri in successors if iri in side.live]:
            return f"replace the {role} with {listed(side, live, 'or')}"
        if elsewhere := [iri for iri in successors if iri not in side]:
            names = listed(side, elsewhere, "or")
            return f"replace the {role} with {names}, which is not in the new {side.name}"
        entity = side.new.get(end.iri)
        if offered := [iri for iri in (entity.consider if entity else ()) if iri in side.live]:
            return f"consider {listed(side, offered, 'or')} as the {role}"
        if alike := replacement(self._step, self._signals.partners, mapping, end):
            return f"consider {named(side, alike)} as the {role}, for its name"
        is_broad = mapping.scope is (Scope.NARROWER if role == "object" else Scope.BROADER)
        if parents := _live_ancestors(end):
            fallback = f"replace the {role} with its former parent {listed(side, parents, 'or')}"
            return fallback if is_broad else f"remove the mapping, or {fallback} as a broader match"
        return "remove the mapping"


def _as_repaired(ends: Sequence[End], repair: Repair) -> str:
    new = " and ".join(_replacements(ends, repair.replacement))
    if repair.obstacle:
        return f"remove the mapping, or replace {new}, but {repair.obstacle}"
    if repair.is_duplicate:
        return f"replace {new}, or remove the mapping, as another row already says that"
    return f"replace {new}"


def _replacements(ends: Sequence[End], new: Correspondence) -> Iterator[str]:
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
