"""Anonymous class expressions as canonical text, in which names of blank nodes play no part."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from slhcat_kg.formats.files import MAX_NESTING
from slhcat_kg.model.entity import Axiom
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.vocabulary import term
from slhcat_kg.store.graphs import Graphs

_LONGEST_TEXT = 2000  # past this, a checksum stands for the rest
_WORDS = {
    "onProperty": "",
    "someValuesFrom": "some",
    "allValuesFrom": "only",
    "hasValue": "value",
    "complementOf": "not",
}
_LINKING = ("subClassOf", "equivalentTo", "unionOf", "intersectionOf", "disjointUnionOf")
_OTHER_AXIOMS = ("disjointWith", "domain", "range", "inverseOf", "oneOf")
_NO_CLASS_THERE = ("onProperty", "hasValue", "oneOf", "onDatatype", "onDataRange")
_ANYTHING = {("onClass", term("owl:Thing")), ("onDataRange", term("rdfs:Literal"))}


def _unqualified(parts: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """A count of anything at all is a plain count, however a syntax writes it."""
    if _ANYTHING.isdisjoint(parts):
        return parts
    kept = (part for part in parts if part not in _ANYTHING)
    return [(n.replace("qualifiedC", "c").replace("Qualified", ""), value) for n, value in kept]


class Expressions:
    def __init__(self, graphs: Graphs) -> None:
        self._graphs = graphs
        self._known: dict[BlankNode, tuple[str, frozenset[str]]] = {}

    @cached_property
    def _parts(self) -> dict[BlankNode, list[tuple[str, Any]]]:
        parts = defaultdict(list)
        for node, predicate, value in self._graphs.terms("ontology/expressions"):
            parts[node].append((local_name(predicate.value), value))
        return dict(parts)

    def axioms(
        self, values: Callable[[str], Iterable[tuple[str, Any]]]
    ) -> Iterator[tuple[str, Axiom]]:
        """Each with the entity that it is about. `values` gives the terms of a facet."""
        for facet in *_LINKING, *_OTHER_AXIOMS:
            for iri, value in values(facet):
                if isinstance(value, BlankNode) or facet in _OTHER_AXIOMS:
                    text, classes = self.render(value)
                    yield iri, Axiom(f"{facet} {text}", classes, is_link=facet in _LINKING)
        for (group,) in self._graphs.terms("ontology/disjoint-groups"):
            text, classes = self.render(group)
            axiom = Axiom(f"allDisjoint {text}", classes, is_link=False)
            yield from ((iri, axiom) for iri in classes)
        for entity, part, parent in self._graphs.terms("ontology/general-axioms"):
            (left, some), (right, others) = self.render(part), self.render(parent)
            yield entity.value, Axiom(f"{left} subClassOf {right}", some | others, is_link=False)

    def render(self, node: Any, depth: int = 0) -> tuple[str, frozenset[str]]:
        """The text, and the named classes in it."""
        if isinstance(node, NamedNode):
            return str(node), frozenset([node.value])
        if not isinstance(node, BlankNode):
            return f'"{node.value}"' if isinstance(node, Literal) else str(node), frozenset()
        if depth > MAX_NESTING:
            raise InputError(f"a class expression holds itself, or is over {MAX_NESTING} deep")
        if node not in self._known:
            self._known[node] = self._render_parts(node, depth + 1)
        return self._known[node]

    def members(self, node: Any) -> list[Any]:
        """The items of an RDF list."""
        cells: dict[Any, Any] = {}
        while node not in cells and "first" in (cell := dict(self._parts.get(node, ()))):
            cells[node], node = cell["first"], cell.get("rest")
        return list(cells.values())

    def _render_parts(self, node: BlankNode, depth: int) -> tuple[str, frozenset[str]]:
        if members := self.members(node):
            rendered = [self.render(member, depth) for member in members]
            text = ", ".join(sorted({text for text, _ in rendered}))  # OWL's lists are sets
        else:
            rendered = []
            for name, value in _unqualified(self._parts.get(node, [])):
                text, classes = self.render(value, depth)
                text = f"{_WORDS.get(name, name)} {text}".lstrip()
                rendered.append((text, frozenset() if name in _NO_CLASS_THERE else classes))
            text = " ".join(sorted(text for text, _ in rendered))
        if len(text) > _LONGEST_TEXT:
            text = f"{text[:200]} … {hashlib.sha256(text.encode()).hexdigest()[:16]}"
        return f"({text})", frozenset().union(*(classes for _, classes in rendered))
