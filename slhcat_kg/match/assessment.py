"""How likely given pairs are to be the same thing, and which partners their ends could have."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from slhcat_kg.match.candidates import Candidate, best_first, find_candidates
from slhcat_kg.match.retrieval import Pair
from slhcat_kg.model.entity import Entities


class Assessment:
    def __init__(self, candidates: Iterable[Candidate]) -> None:
        self._pairs: dict[Pair, Candidate] = {}
        self._of_source: dict[str, list[Candidate]] = defaultdict(list)
        self._of_target: dict[str, list[Candidate]] = defaultdict(list)
        for one in best_first(candidates):
            self._pairs[one.source, one.target] = one
            self._of_source[one.source].append(one)
            self._of_target[one.target].append(one)

    def of_pair(self, source: str, target: str) -> Candidate | None:
        """None if an end is retired or missing, or if only one is a property."""
        return self._pairs.get((source, target))

    def of_source(self, iri: str) -> list[Candidate]:
        """Its possible partners, the likeliest first."""
        return self._of_source.get(iri, [])

    def of_target(self, iri: str) -> list[Candidate]:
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
    return Assessment(found)
