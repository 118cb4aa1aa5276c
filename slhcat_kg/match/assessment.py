"""How likely given pairs are to be the same thing, and which partners their ends could have."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from slhcat_kg.match.candidates import find_candidates
from slhcat_kg.match.retrieval import Pair
from slhcat_kg.model.entity import Entities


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
    found = []
    for is_property in False, True:
        ours, theirs = (
            {i: e for i, e in o.items() if e.is_property == is_property and not e.obsolete}
            for o in (source, target)
        )
        if around := [pair for pair in pairs if pair[0] in ours and pair[1] in theirs]:
            found += find_candidates(ours, theirs, around=around)
    return Assessment(Scored(c.source, c.target, c.probability, c.reason) for c in found)
