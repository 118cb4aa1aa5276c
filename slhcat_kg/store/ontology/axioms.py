"""The subclass and disjointness axioms between named classes, and what follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from slhcat_kg.model.entity import Entities
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.structure import Edge
from slhcat_kg.model.vocabulary import SUBCLASS_OF, TYPE
from slhcat_kg.store.graphs import WORK, materialise


def class_edges(mapping: Mapping, entities: Entities) -> list[Edge]:
    """Those of a mapping, if both its ends are classes."""
    ends = (entities.get(iri) for iri in (mapping.subject, mapping.object))
    return mapping.edges if all(end and not end.is_property for end in ends) else []


@dataclass(frozen=True)
class Axioms:
    edges: Sequence[Edge]  # child and parent
    exclusions: Sequence[Sequence[str]]  # the classes of each are disjoint from each other

    @classmethod
    def of(cls, *ontologies: Ontology) -> "Axioms":
        edges = {edge for ontology in ontologies for edge in ontology.subsumptions()}
        exclusions = {tuple(group) for ontology in ontologies for group in ontology.exclusions}
        return cls(sorted(edges), sorted(exclusions))

    def plus(self, edges: Iterable[Edge]) -> "Axioms":
        return Axioms([*self.edges, *edges], self.exclusions)

    @cached_property
    def groups_of(self) -> dict[str, set[int]]:
        """For each class that excludes others, its places in `exclusions`."""
        found = defaultdict(set)
        for number, group in enumerate(self.exclusions):
            for iri in group:
                found[iri].add(number)
        return dict(found)

    def clash_among(self, classes: Iterable[str]) -> Edge | None:
        """Two of them that are disjoint."""
        ordered = sorted(classes)
        for number, one in enumerate(ordered):
            for other in ordered[:number]:
                if not self.groups_of[one].isdisjoint(self.groups_of[other]):
                    return other, one
        return None

    def excluders_above(self) -> dict[str, frozenset[str]]:
        """For each class, those over it that are disjoint from something."""
        found = defaultdict(set)
        for start, classes in self._ask("match/below", self.groups_of).items():
            for iri in classes:
                found[iri].add(start)
        return {iri: frozenset(starts) for iri, starts in found.items()}

    def cycles(self, starts: Iterable[str]) -> set[frozenset[str]]:
        return {frozenset([start, *on]) for start, on in self._ask("match/cycles", starts).items()}

    def _ask(self, query: str, starts: Iterable[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        if marks := [(iri, TYPE.value, WORK + "Start") for iri in starts]:
            graph = materialise("axioms", [*marks, *self._triples()])
            for start, iri in graph.rows(query):
                found[start].append(iri)
        return {start: sorted(classes) for start, classes in found.items()}

    def _triples(self) -> Iterator[tuple[str, str, str]]:
        return ((child, SUBCLASS_OF.value, parent) for child, parent in self.edges)
