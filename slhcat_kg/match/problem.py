"""Two ontologies, the pairs that are worth scoring, and the features of those for each round."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeAlias

import numpy as np

from slhcat_kg.match.comparison import Comparison, Vocabulary
from slhcat_kg.match.doubts import is_doubtful
from slhcat_kg.match.features import wording
from slhcat_kg.match.features.context import Context, Rivals
from slhcat_kg.match.members import MemberNames, alike_in_members
from slhcat_kg.match.names import names_in
from slhcat_kg.match.retrieval import Pair, alike_in_name, best_of, synonymous
from slhcat_kg.match.side import Side
from slhcat_kg.model.entity import Entities
from slhcat_kg.ranking.matrices import Dense

Rows: TypeAlias = Iterable[Iterable[tuple[str, float]]]  # the features of each pair

_SETTLED = 0.9
_CONTRADICTED = 0.1


class Problem:
    def __init__(
        self,
        source: Entities,
        target: Entities,
        members: tuple[MemberNames, MemberNames] = ({}, {}),
        around: Collection[Pair] | None = None,
    ) -> None:
        """With `around`, those pairs are scored in any case, and only their ends are looked for."""
        wanted = None if around is None else {iri for pair in around for iri in pair}
        names = names_in(source, target)
        self.vocabulary = Vocabulary(names)
        seen = alike_in_name(names, self.vocabulary, wanted)
        settled = {iri for pair in seen if seen[pair].score >= _SETTLED for iri in pair}
        self.by_members = alike_in_members(*members, settled)
        self.synonymous = synonymous(names)
        self.pairs = sorted({*seen, *self.by_members, *self.synonymous, *(around or ())})
        self.comparisons: dict[Pair, Comparison] = {}
        for pair in self.pairs:
            ours, theirs = names[0][pair[0]], names[1][pair[1]]
            if best := best_of(ours, theirs, self.vocabulary, seen.get(pair)):
                self.comparisons[pair] = best
        self.sides = (
            Side(source, names[0], {pair[0] for pair in self.pairs}),
            Side(target, names[1], {pair[1] for pair in self.pairs}),
        )

    def by_name(self) -> Rows:
        rivals = Rivals({pair: best.score for pair, best in self.comparisons.items()})
        for pair in self.pairs:
            row: list[tuple[str, float]] = []
            if best := self.comparisons.get(pair):
                row += wording.of_names(best, self._ends(pair), self.vocabulary)
                if not best.is_equal:
                    row.append(("synonyms in WordNet", self.synonymous.get(pair, 0)))
            row += rivals.features("name", pair, best.score if best else 0)
            if pair in self.by_members:
                row.append(("members alike", self.by_members[pair].score))
            yield row

    def of_labels(self, pair: Pair) -> Comparison:
        """Of two entities that have names."""
        return self.vocabulary.compare(*(side.names[iri][0] for side, iri in self._ends(pair)))

    def ceilings(self) -> Dense:
        """The most that each pair can get, whatever else speaks for it."""
        found = np.ones(len(self.pairs))
        for number, pair in enumerate(self.pairs):
            if (best := self.comparisons.get(pair)) and wording.contradict(best, self._ends(pair)):
                found[number] = _CONTRADICTED
        return found

    def is_doubtful(self, pair: Pair) -> bool:
        best = None if pair in self.by_members else self.comparisons.get(pair)
        return bool(best and is_doubtful(best, self._ends(pair), self.vocabulary))

    def context(self, beliefs: Mapping[Pair, float], known: Mapping[Pair, float]) -> Context:
        differences = {
            pair: frozenset(best.left if any(best.left) else best.difference)
            for pair, best in self.comparisons.items()
            if any(best.difference)
        }
        return Context(self.sides, beliefs, known, differences)

    def _ends(self, pair: Pair) -> tuple[wording.End, wording.End]:
        return (self.sides[0], pair[0]), (self.sides[1], pair[1])
