"""All that an ontology says of one entity, free of its syntax, its order and its blank nodes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from slhcat_kg.model.mapping import Scope
from slhcat_kg.model.vocabulary import NOT_ENTITIES, iri_of

if TYPE_CHECKING:
    from slhcat_kg.model.ontology import Ontology

_NONE: frozenset[Any] = frozenset()
_TERMS_MERGED = iri_of("obo:IAO_0000227")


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
    broad_synonyms: frozenset[str] = _NONE  # these two are among the loose ones
    narrow_synonyms: frozenset[str] = _NONE
    translations: frozenset[str] = _NONE  # as "text@language"
    language: str = ""  # that of `label`, unless it is English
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


def entities_of(ontology: "Ontology") -> Entities:
    axioms = defaultdict(list)
    for iri, axiom in ontology.facts.axioms():
        axioms[iri].append(axiom)
    replaced, superseded, consider, absorbed, status = map(
        ontology.related, ("replacedBy", "supersededBy", "consider", "alternativeId", "status")
    )

    def entity(iri: str) -> Entity:
        own = ontology.all_labels(iri)
        best = [
            t
            for t in own
            if (t.is_foreign, t.is_secondary) == (own[0].is_foreign, own[0].is_secondary)
        ]
        labels = _frozen(text.value for text in best)
        by_scope = {scope: texts.get(iri, ()) for scope, texts in ontology.scoped_synonyms.items()}
        others = [*own, *(text for texts in by_scope.values() for text in texts)]
        others = [text for text in others if text.value not in labels]
        exact = {text.value for text in (*own, *by_scope[Scope.EQUAL]) if not text.is_foreign}
        loose = {text.value for text in others if not text.is_foreign} - exact
        return Entity(
            label=best[0].value if best else ontology.labels[iri].text,
            is_property=iri in ontology.properties,
            labels=labels,
            synonyms=_frozen(exact - labels),
            loose_synonyms=_frozen(loose),
            broad_synonyms=_frozen(loose.intersection(t.value for t in by_scope[Scope.BROADER])),
            narrow_synonyms=_frozen(loose.intersection(t.value for t in by_scope[Scope.NARROWER])),
            translations=_frozen(f"{t.value}@{t.language}" for t in others if t.is_foreign),
            language=best[0].language if best and best[0].is_foreign else "",
            definitions=_frozen(ontology.definitions.get(iri, ())),
            parents=_frozen(
                p for p in ontology.parents.get(iri, ()) if not p.startswith(NOT_ENTITIES)
            ),
            equivalents=_frozen(ontology.equivalents.get(iri, ())),
            axioms=_frozen(axioms.get(iri, ())),
            obsolete=iri in ontology.retired,
            merged=_TERMS_MERGED in status.get(iri, ()),
            replaced_by=_frozen([*replaced.get(iri, ()), *superseded.get(iri, ())]),
            consider=_frozen(consider.get(iri, ())),
            absorbed=_frozen(absorbed.get(iri, ())),
        )

    return {iri: entity(iri) for iri in sorted(ontology.classes | ontology.properties)}


def _frozen(values: Iterable[Any]) -> frozenset[Any]:
    """Most sets are empty, and an empty set takes as much memory as one of four."""
    return frozenset(values) or _NONE
