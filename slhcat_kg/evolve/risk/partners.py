"""Which entities an end could be mapped to, other than the one that it is."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from slhcat_kg.evolve.step import End, Side, Step
from slhcat_kg.language.name_index import NameIndex, names_of
from slhcat_kg.language.normal_form import joined, words_of
from slhcat_kg.language.similarity import Similarity
from slhcat_kg.model.change import Kind
from slhcat_kg.model.entity import Entity
from slhcat_kg.model.iris import vocabulary_of
from slhcat_kg.model.mapping import Scope

NAMING = frozenset({Kind.ADDED, Kind.RENAMED, Kind.SYNONYMS})
_NEAREST = 4
_AFTER_THE_HEAD = re.compile(r"\s(?:of|in|by|from|for|with|on|at|to|about)\s|\s\(|,")


class Partner(NamedTuple):
    iri: str
    similarity: float
    before: float  # the similarity in the old releases, and 0 if either was not there


class Partners:
    def __init__(self, step: Step) -> None:
        self._step = step
        self._indexes: dict[Side, NameIndex] = {}
        self._candidates: dict[tuple[Side, str], list[Partner]] = {}
        self.mapped: dict[str, set[str]] = {}
        self.equal: dict[str, set[str]] = {}
        for mapping in step.mappings:
            if any(end.is_outside for end in step.ends(mapping)):
                continue
            for one, other in (ends := (mapping.subject, mapping.object)), ends[::-1]:
                self.mapped.setdefault(one, set()).add(other)
                if mapping.scope is Scope.EQUAL:
                    self.equal.setdefault(one, set()).add(other)

    @cached_property
    def _similarity(self) -> Similarity:
        return Similarity(entity for side in self._step.sides for entity in side.old.values())

    def compare(self, side: Side, iri: str, other_side: Side, other: str) -> Partner:
        one_now, other_now = side.described(iri), other_side.described(other)
        if one_now is None or other_now is None:
            return Partner(other, 0, 0)
        now = self._similarity.of_entities(one_now, other_now)
        if not (side.was_live(iri) and other_side.was_live(other)):
            return Partner(other, now, 0)
        if iri not in side.changed and other not in other_side.changed:
            return Partner(other, now, now)
        before = self._similarity.of_entities(side.old[iri], other_side.old[other])
        return Partner(other, now, before)

    def equals_beside(self, kept: End, end: End) -> Collection[str]:
        """The equivalents that `kept` has in the ontology of `end`."""
        others = self.equal[kept.iri]
        if end.side.is_given:
            return others
        return [iri for iri in others if vocabulary_of(iri) == end.ontology]

    def candidates(self, side: Side, iri: str) -> list[Partner]:
        """The entities of the other side with the most similar names, the best first."""
        if (side, iri) not in self._candidates:
            other_side, entity = self._step.opposite(side), side.described(iri)
            found = self.nearest(other_side, entity) if entity else []
            self._candidates[side, iri] = [self.compare(side, iri, other_side, o) for o, _ in found]
        return self._candidates[side, iri]

    def nearest(self, side: Side, entity: Entity) -> list[tuple[str, float]]:
        """The most alike first, of those that are also classes or also properties."""
        if side not in self._indexes:
            self._indexes[side] = NameIndex({iri: names_of(e) for iri, e in side.live.items()})
        index = self._indexes[side]
        found: dict[str, float] = {}
        for name in names_of(entity):
            for iri, other in {*index.namesakes(name), *index.alike(name)}:
                best, is_property = found.get(iri, 0), side.live[iri].is_property
                if is_property == entity.is_property and name.trust * other.trust > best:
                    found[iri] = max(best, self._similarity.of_names(name, other))
        return sorted(found.items(), key=lambda pair: (-pair[1], pair[0]))[:_NEAREST]

    def new_kinds_of(self, entity: Entity, side: Side, present: str) -> Iterator[str]:
        """The new classes of `side` whose names end the head of the entity's, the longest first.

        "Stratovolcanoes of Chile" is a kind of Stratovolcano, and "Lakes of Chile" no Country.
        """
        new_names = self._new_names[side]
        head = words_of(_AFTER_THE_HEAD.split(entity.label, maxsplit=1)[0]) if new_names else ()
        for start in range(len(head)):
            key = joined(head[start:])
            if key in _keys_of(side.live[present]):
                return
            yield from new_names.get(key, ())

    @cached_property
    def _new_names(self) -> dict[Side, dict[str, list[str]]]:
        found: dict[Side, dict[str, list[str]]] = {side: {} for side in self._step.sides}
        for side, iri in self._step.changed():
            if (entity := side.live.get(iri)) and not entity.is_property:
                known = _keys_of(side.old[iri]) if side.was_live(iri) else set()
                for key in _keys_of(entity) - known:
                    found[side].setdefault(key, []).append(iri)
        return found


def _keys_of(entity: Entity) -> set[str]:
    return {key for name in names_of(entity) for key in name.keys}
