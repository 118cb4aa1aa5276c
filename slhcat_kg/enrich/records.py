"""How a kind of claim has fared in the categories that have facts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from slhcat_kg.enrich.names import Pattern
from slhcat_kg.enrich.values import ANY
from slhcat_kg.model.iris import vocabulary_of

_vocabulary_of = cache(vocabulary_of)
_MIN_MEMBERS = 2  # that bear out a qualifier


@dataclass(slots=True)
class Record:
    """No category counts for more than one, however large it is."""

    agreeing: float = 0
    weight: float = 0
    categories: int = 0  # in which a member agrees
    members: int = 0  # that agree

    def add(self, having: int, known: int) -> None:
        self.agreeing += having / (known + 1)
        self.weight += known / (known + 1)
        self.categories += having > 0
        self.members += having

    def without(self, having: int, known: int) -> "Record":
        """A category is no evidence for itself."""
        agreeing, weight = having / (known + 1), known / (known + 1)
        rest = max(self.weight - weight, 0)
        categories = self.categories - (having > 0)
        return Record(self.agreeing - agreeing, rest, categories, self.members - having)

    def agreement(self, otherwise: float) -> float:
        """The share to expect. `otherwise` counts as one more category."""
        return (self.agreeing + otherwise) / (self.weight + 1)


class Qualifiers:
    """The words that leave a frame's meaning alone. "Young" may, and "fictional" may not."""

    def __init__(self) -> None:
        self._members: Counter[tuple[str, str, str]] = Counter()

    def add(self, pattern: Pattern, iri: str, having: int) -> None:
        for word in pattern.qualifiers if having else ():
            self._members[word, pattern.frame, iri] += having

    def are_shown(self, pattern: Pattern, iri: str) -> bool:
        """Whether the property has held in the pattern's frame with each of its qualifiers."""
        counts = (self._members[word, pattern.frame, iri] for word in pattern.qualifiers)
        return all(count >= _MIN_MEMBERS for count in counts)


class Coverage:
    """How many members of some categories have a property at all.

    Agreement does not show this. The few "People of Irish descent" who have a military rank
    may well agree on one. Each vocabulary is counted apart, since it may describe other members.
    """

    def __init__(self, counts: Mapping[str, Mapping[str, Mapping[str, int]]]) -> None:
        self._counts = counts
        self._described = cache(self._described_in)

    def of(self, iri: str, categories: Iterable[str]) -> float:
        """All, where the vocabulary is used only in restrictions."""
        record, vocabulary = Record(), _vocabulary_of(iri)
        for category in categories:
            if described := self._described(category).get(vocabulary):
                counts = self._counts[category].get(iri)
                record.add(counts[ANY] if counts else 0, described)
        return record.agreeing / record.weight if record.weight else 1

    def _described_in(self, category: str) -> dict[str, int]:
        """By vocabulary, the members that have its commonest property."""
        most: dict[str, int] = {}
        for iri, counts in self._counts.get(category, {}).items():
            most[_vocabulary_of(iri)] = max(most.get(_vocabulary_of(iri), 0), counts[ANY])
        return most
