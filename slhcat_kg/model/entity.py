"""All that an ontology says of one entity, free of its syntax, its order and its blank nodes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

_NONE: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Axiom:
    """What is said of an entity beyond its names, parents and named equivalents."""

    text: str  # canonical, with IRIs in angle brackets: "subClassOf (<…/of> some <…/Heart>)"
    mentions: frozenset[str] = _NONE  # the named classes in it
    is_link: bool = True  # false of disjointness, domains and ranges, which make no neighbours


@dataclass(frozen=True, slots=True)
class Entity:
    """A class, a concept or a property."""

    label: str  # English if there is one, and the IRI's local name if there is none at all
    is_property: bool = False
    labels: frozenset[str] = _NONE  # all that are as good as `label`; empty if that is the IRI's
    synonyms: frozenset[str] = _NONE  # English or without a language, and meant as the same thing
    loose_synonyms: frozenset[str] = _NONE  # related, broader or narrower
    translations: frozenset[str] = _NONE  # as "text@language"
    definitions: frozenset[str] = _NONE
    parents: frozenset[str] = _NONE
    equivalents: frozenset[str] = _NONE
    axioms: frozenset[Axiom] = frozenset()
    obsolete: bool = False
    merged: bool = False  # obsolete for the stated reason that it was merged
    replaced_by: frozenset[str] = _NONE
    consider: frozenset[str] = _NONE
    absorbed: frozenset[str] = _NONE  # the IRIs of its alternative identifiers

    @property
    def fillers(self) -> frozenset[str]:
        return _NONE.union(*(axiom.mentions for axiom in self.axioms if axiom.is_link))

    def names(self) -> Iterator[tuple[str, float]]:
        """Each name, with how far it can be trusted to mean this entity and no other."""
        if not self.labels and not re.search(r"\d\d|^\W*\d\W*$", self.label):  # a code is no name
            yield self.label, 1.0
        yield from ((name, 1.0) for name in sorted(self.labels))
        yield from ((name, 0.95) for name in sorted(self.synonyms))
        yield from ((name, 0.9) for name in sorted(self.loose_synonyms))


Entities: TypeAlias = Mapping[str, Entity]  # by IRI, in the order of IRIs
