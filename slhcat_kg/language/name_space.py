"""How alike the names of two entities are, and which entities have names like a given one's."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log, sqrt

from slhcat_kg.language.terms import words_of
from slhcat_kg.model.entity import Entity

_Words = tuple[str, ...]

_NAMES_PER_ENTITY = 40
_NAMES_PER_KEY = 150  # a key that more names share tells too little to be worth following
_SHORTLIST = 12
_REORDERED = 0.99  # the same words in another order
_INEXACT = 0.95  # the most that names with different words can score
ABBREVIATION = 0.6  # the trust in one: it stands for many things, so alone it makes no mapping


class NameSpace:
    """Rare words count for more. Rarity is measured once, over the entities that are given."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        counts: Counter[str] = Counter()
        total = 0
        for entity in entities:
            total += 1
            counts.update({word for name, _ in entity.names() for word in words_of(name)})
        self._counts, self._total = counts, total
        self._vectors: dict[_Words, dict[str, float]] = {}

    def weight(self, word: str) -> float:
        return 1 + log((1 + self._total) / (1 + self._counts[word]))

    def similarity(self, one: Entity, other: Entity) -> float:
        """From 0 to 1: that of the best pair of names, times the trust in each."""
        best, others = 0.0, names_of(other)
        for words, trust in names_of(one).items():
            for other_words, other_trust in others.items():
                if trust * other_trust > best:
                    best = max(best, trust * other_trust * self.between(words, other_words))
        return round(best, 6)

    def between(self, one: _Words, other: _Words) -> float:
        if "".join(one) == "".join(other):
            return 1.0
        if sorted(one) == sorted(other):
            return _REORDERED
        a, b = self._vector(one), self._vector(other)
        return _INEXACT * sum(value * b[key] for key, value in a.items() if key in b)

    def _vector(self, words: _Words) -> dict[str, float]:
        """Of unit length. Whole words and their trigrams weigh the same."""
        if words not in self._vectors:
            vector: dict[str, float] = defaultdict(float)
            for word in dict.fromkeys(words):
                padded, weight = f" {word} ", self.weight(word)
                vector[padded + " "] += weight
                for start in range(len(word)):
                    vector[padded[start : start + 3]] += weight / sqrt(len(word))
            length = sqrt(sum(value * value for value in vector.values()))
            self._vectors[words] = {key: value / length for key, value in vector.items()}
        return self._vectors[words]


class NameIndex:
    """Finds entities through the rare parts of their names, so no search compares all pairs."""

    def __init__(self, space: NameSpace, entities: Mapping[str, Entity]) -> None:
        self._space, self._entities = space, entities
        self._names: list[tuple[str, _Words, float]] = []
        self._postings: dict[str, list[int]] = defaultdict(list)
        self._sizes: list[float] = []
        for iri, entity in entities.items():
            for words, trust in names_of(entity).items():
                keys = list(_keys(words))
                for key in keys:
                    self._postings[key].append(len(self._names))
                self._names.append((iri, words, trust))
                self._sizes.append(sqrt(len(keys)))

    def nearest(self, entity: Entity, limit: int = 3) -> list[tuple[str, float]]:
        """The most alike first, of those that are also classes or also properties."""
        found: dict[str, float] = {}
        for words, trust in names_of(entity).items():
            for number in self._shortlist(words):
                iri, other, other_trust = self._names[number]
                if self._entities[iri].is_property == entity.is_property:
                    score = round(trust * other_trust * self._space.between(words, other), 6)
                    found[iri] = max(score, found.get(iri, 0))
        return sorted(found.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]

    def _shortlist(self, words: _Words) -> Sequence[int]:
        votes: dict[int, float] = defaultdict(float)
        for key in _keys(words):
            numbers = self._postings.get(key, ())
            is_whole = key.startswith("=")
            if is_whole or len(numbers) <= _NAMES_PER_KEY:
                vote = 100 if is_whole else log(1 + len(self._names) / (1 + len(numbers)))
                for number in numbers[:_NAMES_PER_KEY]:
                    votes[number] += vote
        return heapq.nlargest(_SHORTLIST, votes, key=lambda n: votes[n] / self._sizes[n])


@lru_cache(maxsize=50_000)
def names_of(entity: Entity) -> Mapping[_Words, float]:
    """The words of each distinct name, with the trust in it."""
    names: dict[_Words, float] = {}
    for name, trust in entity.names():
        if (words := words_of(name)) and len(names) < _NAMES_PER_ENTITY:
            trust *= ABBREVIATION if trust < 1 and is_abbreviation(name) else 1
            names[words] = max(trust, names.get(words, 0))
    return names


def is_abbreviation(name: str) -> bool:
    """
    >>> [is_abbreviation(name) for name in ("AML", "U.S.", "mRNA", "Ear", "HEART VALVE")]
    [True, True, True, False, False]
    """
    letters = [character for character in name if character.isalpha()]
    capitals = sum(letter.isupper() for letter in letters)
    return len(letters) <= 5 and " " not in name.strip() and capitals * 2 > len(letters)


def _keys(words: _Words) -> Iterator[str]:
    stems = [word[:5] for word in words]
    yield from dict.fromkeys(
        [
            "=" + "".join(words),
            "=" + "".join(sorted(words)),
            *words,
            *(f"{stem}~" for stem in stems),
            *(" ".join(sorted(pair)) for pair in pairwise(stems)),
        ]
    )
