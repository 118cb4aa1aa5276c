"""Anyone's mappings, in whichever format they came."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from slhcat_kg.model.vocabulary import iri_of


class Scope(Enum):
    """What the subject is, compared with the object."""

    EQUAL = "equal"
    NARROWER = "narrower"
    BROADER = "broader"
    RELATED = "related"


SCOPES = {
    iri_of(curie): scope
    for scope, curies in {
        Scope.EQUAL: "owl:equivalentClass owl:equivalentProperty owl:sameAs skos:exactMatch "
        "skos:closeMatch semapv:crossSpeciesExactMatch slhcat:undecidedMatch",
        Scope.NARROWER: "rdfs:subClassOf rdfs:subPropertyOf skos:broadMatch "
        "semapv:crossSpeciesBroadMatch",
        Scope.BROADER: "sssom:superClassOf skos:narrowMatch semapv:crossSpeciesNarrowMatch",
        Scope.RELATED: "skos:relatedMatch",
    }.items()
    for curie in curies.split()
}
_NO_AXIOM = frozenset(map(iri_of, ("skos:closeMatch", "slhcat:undecidedMatch")))


class Statement(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, slots=True)
class Correspondence:
    subject: str  # these three are IRIs
    predicate: str
    object: str
    confidence: float | None = None
    justification: str | None = None  # an IRI
    negated: bool = False  # the file says that this does not hold
    subject_label: str = ""
    object_label: str = ""
    comment: str = ""
    versions: tuple[str, ...] = ()  # of the subject's ontology and the object's, where given
    spelling: Statement | None = field(default=None, compare=False)  # where it is not the IRIs
    place: int = field(default=0, compare=False)  # the row's line, or the cell's number

    @property
    def statement(self) -> Statement:
        return Statement(self.subject, self.predicate, self.object)

    @property
    def scope(self) -> Scope:
        return SCOPES.get(self.predicate, Scope.RELATED)

    @property
    def is_equivalence(self) -> bool:
        return self.scope is Scope.EQUAL and self.predicate not in _NO_AXIOM

    @property
    def edges(self) -> list[tuple[str, str]]:
        """Child and parent. SKOS's exact, broad and narrow matches stand for OWL's axioms."""
        up, down = (self.subject, self.object), (self.object, self.subject)
        if self.is_equivalence:
            return [up, down]
        return {Scope.NARROWER: [up], Scope.BROADER: [down]}.get(self.scope, [])


@dataclass(frozen=True)
class MappingSet:
    correspondences: Sequence[Correspondence]
    prefixes: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None
    skipped_lines: Sequence[int] = ()

    @property
    def asserted(self) -> list[Correspondence]:
        return [mapping for mapping in self.correspondences if not mapping.negated]


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one mapping of a file."""

    old: Correspondence
    new: Correspondence | None  # None removes it
