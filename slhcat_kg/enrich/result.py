"""What `enrich` finds."""

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pyoxigraph import Literal, NamedNode, Triple

from slhcat_kg.formats.display import abbreviated
from slhcat_kg.formats.ontologies.rdf_writer import to_rdflib

if TYPE_CHECKING:
    import rdflib


class PropertyAxiom(NamedTuple):
    """Every member of the category has this value for the property."""

    category: str
    property: str
    value: NamedNode | Literal
    confidence: float
    basis: str  # pattern, implied, shared, stated or inherited
    pattern: str  # which rejects it: that of its name, or else the name itself
    reason: str
    is_tendency: bool = False  # likely enough for facts, but not to be said of every member

    @builtins.property
    def shown_value(self) -> str:
        value = self.value
        return f'"{value.value}"' if isinstance(value, Literal) else abbreviated(value.value)


class NewTriple(NamedTuple):
    subject: str
    property: str
    value: NamedNode | Literal
    confidence: float
    category: str  # the one that says so with most confidence
    reason: str

    def as_triple(self) -> Triple:
        return Triple(NamedNode(self.subject), NamedNode(self.property), self.value)


@dataclass(frozen=True)
class Enrichment:
    types: Sequence[NewTriple]
    facts: Sequence[NewTriple]
    axioms: Sequence[PropertyAxiom]
    tendencies: Sequence[PropertyAxiom]  # only those that gave a fact
    members: int
    described: int  # members that the inputs have facts about
    misfits: int  # memberships that gave nothing, since the member does not belong
    rejected: int  # axioms that the rejected patterns would have given

    def to_graph(self) -> "rdflib.Graph":
        """The new types and facts."""
        return to_rdflib(one.as_triple() for one in (*self.types, *self.facts))
