"""How a kind of claim has fared in the categories that have facts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from slhcat_kg.enrich.values import ANY
from slhcat_kg.model.iris import vocabulary_of

_vocabulary_of = cache(vocabulary_of)


@dataclass(slots=True)
class Record:
    """No category counts for more than one, however large it is."""

    agreeing: float = 0
    weight: float = 0
    categories: int = 0  # in which a member agrees

    def add(self, having: int, known: int) -> None:
        self.agreeing += having / (known + 1)
        self.weight += known / (known + 1)
        self.categories += having > 0

    def without(self, having: int, known: int) -> "Record":
        """A category is no evidence for itself."""
        agreeing, weight = having / (known + 1), known / (known + 1)
        rest = max(self.weight - weight, 0)
        return Record(self.agreeing - agreeing, rest, self.categories - (having > 0))

    def agreement(self, otherwise: float) -> float:
        """The share to expect. `otherwise` counts as one more category."""
        return (self.agreeing + otherwise) / (self.weight + 1)


class Coverage:
    """How many members of some categories have a property at all.

    Agreement does not show this. The few "People of Irish descent" who have a military rank
    may well agree on one. Each vocabulary is counted apart, since it may describe other members.
    """

    def __init__(self) -> None:
        self._shares: dict[str, float] = {}

    @staticmethod
    def of_category(counts: Mapping[str, Mapping[str, int]]) -> dict[str, float]:
        """For each property and vocabulary, what to `add`."""
        most: dict[str, int] = {}
        for iri, some in counts.items():
            most[_vocabulary_of(iri)] = max(most.get(_vocabulary_of(iri), 0), some[ANY])
        shares = {iri: some[ANY] / (most[_vocabulary_of(iri)] + 1) for iri, some in counts.items()}
        return shares | {vocabulary: n / (n + 1) for vocabulary, n in most.items()}

    def add(self, shares: Mapping[str, float]) -> None:
        own = self._shares
        for key, share in shares.items():
            own[key] = own.get(key, 0) + share

    def of(self, iri: str) -> float:
        """All, where the vocabulary is used only in restrictions."""
        whole = self._shares.get(_vocabulary_of(iri))
        return self._shares.get(iri, 0) / whole if whole else 1
