"""What the matcher makes of given equivalences, and of the other partners of their ends."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from slhcat_kg.language.normal_form import conflict, name_key, words_of
from slhcat_kg.match.assessment import assess
from slhcat_kg.match.retrieval import Pair
from slhcat_kg.model.entity import Entities, Entity
from slhcat_kg.model.iris import vocabulary_of

PLAINLY_BETTER = 0.8  # the lead of a rival that is worth a warning
_UNLIKELY = 0.02  # the probability below which a pair is worth one
_DOUBTFUL = 0.25  # below this, a pair is worth one if its names conflict or share no word


class Rival(NamedTuple):
    iri: str
    lead: float  # by how much it is likelier than the present partner


class Audit:
    """Ends with the same label are taken on trust, which saves the matcher most of its work.

    The ends of a pair may be given in either order.
    """

    def __init__(self, source: Entities, target: Entities, pairs: Iterable[Pair]) -> None:
        self._sides = source, target
        self._pairs: dict[Pair, Pair] = {}
        for ends in pairs:
            for one, other in ends, ends[::-1]:
                if one in source and other in target and _differ(source[one], target[other]):
                    self._pairs[other, one] = self._pairs[one, other] = one, other
                    break
        asked = sorted(set(self._pairs.values()))
        self._found = assess(source, target, asked) if asked else None

    def probability(self, one: str, other: str) -> float:
        """That the two are the same thing. It is 1 where nothing speaks against that."""
        pair = self._pairs.get((one, other))
        scored = self._found.of_pair(*pair) if self._found and pair else None
        return scored.probability if scored else 1.0

    def is_unlike(self, one: str, other: str) -> bool:
        if (chance := self.probability(one, other)) >= _DOUBTFUL:
            return False
        ends = zip(self._sides, self._pairs[one, other], strict=True)
        ours, theirs = (side[iri] for side, iri in ends)
        return (
            chance < _UNLIKELY
            or _words(ours).isdisjoint(_words(theirs))
            or conflict(words_of(ours.label), words_of(theirs.label))
        )

    def rivals(self, kept: str, partner: str) -> list[Rival]:
        """The likelier partners of `kept`, the best first."""
        if not self._found or (present := self.probability(kept, partner)) == 1:
            return []
        if self._pairs[kept, partner][0] == kept:
            others = [(s.target, s.probability) for s in self._found.of_source(kept)]
        else:
            others = [(s.source, s.probability) for s in self._found.of_target(kept)]
        return [Rival(iri, chance - present) for iri, chance in others if chance > present]


def without_imports(entities: Entities, imported: Set[str], pairs: Iterable[Pair]) -> Entities:
    """As for `match`, an imported term is no partner, unless some of its vocabulary are mapped."""
    mapped = {vocabulary_of(iri) for pair in pairs for iri in pair if iri in imported}
    return {i: e for i, e in entities.items() if i not in imported or vocabulary_of(i) in mapped}


def _words(entity: Entity) -> set[str]:
    """Of its names in any language."""
    foreign = (text.rpartition("@")[0] for text in entity.translations)
    return {word for name in (*dict(entity.names()), *foreign) for word in words_of(name)}


def _differ(one: Entity, other: Entity) -> bool:
    """An entity that has only a code cannot be judged by its name."""
    if one.obsolete or other.obsolete or not (any(one.names()) and any(other.names())):
        return False
    return name_key(one.label) != name_key(other.label)
