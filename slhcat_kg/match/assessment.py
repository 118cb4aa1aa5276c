"""How likely given pairs are to be the same thing, and which partners their ends could have."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from slhcat_kg.match.candidates import find_candidates
from slhcat_kg.match.names import NameMatcher
from slhcat_kg.model.entity import Entities

Pair = tuple[str, str]  # the IRIs of an entity of the source and one of the target


class Scored(NamedTuple):
    source: str
    target: str
    probability: float  # that the two are the same thing
    reason: str


class Assessment:
    def __init__(self, scored: Iterable[Scored]) -> None:
        self._pairs: dict[Pair, Scored] = {}
        self._of_source: dict[str, list[Scored]] = defaultdict(list)
        self._of_target: dict[str, list[Scored]] = defaultdict(list)
        for one in sorted(scored, key=lambda one: (-one.probability, one.source, one.target)):
            self._pairs[one.source, one.target] = one
            self._of_source[one.source].append(one)
            self._of_target[one.target].append(one)

    def of_pair(self, source: str, target: str) -> Scored | None:
        """None if an end is retired or missing, or if only one is a property."""
        return self._pairs.get((source, target))

    def of_source(self, iri: str) -> list[Scored]:
        """Its possible partners, the likeliest first."""
        return self._of_source.get(iri, [])

    def of_target(self, iri: str) -> list[Scored]:
        return self._of_target.get(iri, [])


def assess(source: Entities, target: Entities, pairs: Collection[Pair]) -> Assessment:
    """Scores `pairs` and the rivals of their ends, without taking any of them to be right."""
    source, target = ({i: e for i, e in o.items() if not e.obsolete} for o in (source, target))
    found = {
        (c.source, c.target): Scored(c.source, c.target, c.score, c.reason)
        for c in find_candidates(source, target)
    }
    matcher = NameMatcher(source, target)
    for one, other in set(pairs) - found.keys():
        if one in source and other in target:
            found[one, other] = Scored(one, other, *matcher.between(one, other))
    return Assessment(
        s for s in found.values() if source[s.source].is_property == target[s.target].is_property
    )
