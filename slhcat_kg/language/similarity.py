"""How alike the names of two entities are, by their words and letter trigrams. Needs no model."""

from collections import defaultdict
from collections.abc import Iterable
from math import fsum, hypot, sqrt

from slhcat_kg.language.name_index import Name, WordWeights, names_of
from slhcat_kg.language.normal_form import Words, conflict, unordered
from slhcat_kg.model.entity import Entity

REORDERED = 0.98  # the same words in another order
INEXACT = 0.95  # the most that names with different words can score
_CONFLICTING = 0.5


def capped(score: float, one: Name, other: Name) -> float:
    """Names that conflict are never nearly equal."""
    return _CONFLICTING if score > _CONFLICTING and conflict(one.words, other.words) else score


def trigrams_of(words: Words) -> list[str]:
    return [f" {word} "[start : start + 3] for word in words for start in range(len(word))]


class Similarity:
    """From 0 to 1. Rare words count for more, and rarity is measured over the given entities."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        self._weight = WordWeights(map(names_of, entities))
        self._vectors: dict[Words, dict[str, float]] = {}

    def of_entities(self, one: Entity, other: Entity) -> float:
        """That of their best pair of names."""
        best, others = 0.0, names_of(other)
        for name in names_of(one):
            for other_name in others:
                if name.trust * other_name.trust > best:
                    best = max(best, self.of_names(name, other_name))
        return best

    def of_names(self, one: Name, other: Name) -> float:
        if one.keys & other.keys:
            return round(one.trust * other.trust, 6)
        if unordered(one.words) == unordered(other.words):
            alike = REORDERED
        else:
            a, b = self._vector(one.words), self._vector(other.words)
            alike = INEXACT * fsum([a[key] * b[key] for key in a.keys() & b.keys()])
        return round(one.trust * other.trust * capped(alike, one, other), 6)

    def _vector(self, words: Words) -> dict[str, float]:
        """Of unit length. Whole words and their trigrams weigh the same."""
        if words not in self._vectors:
            vector: dict[str, float] = defaultdict(float)
            for word in dict.fromkeys(words):
                weight = self._weight(word)
                vector[f" {word}  "] += weight
                for trigram in trigrams_of((word,)):
                    vector[trigram] += weight / sqrt(len(word))
            length = hypot(*vector.values())
            self._vectors[words] = {key: value / length for key, value in vector.items()}
        return self._vectors[words]
