"""Anyone's mappings, in whichever format they came."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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
        Scope.BROADER: "sssom:superClassOf slhcat:superPropertyOf skos:narrowMatch "
        "semapv:crossSpeciesNarrowMatch",
        Scope.RELATED: "skos:relatedMatch",
    }.items()
    for curie in curies.split()
}
_OPPOSITES = [
    ("rdfs:subClassOf", "sssom:superClassOf"),
    ("rdfs:subPropertyOf", "slhcat:superPropertyOf"),
    ("skos:broadMatch", "skos:narrowMatch"),
    ("semapv:crossSpeciesBroadMatch", "semapv:crossSpeciesNarrowMatch"),
]
INVERSES = {iri_of(a): iri_of(b) for pair in _OPPOSITES for a, b in (pair, pair[::-1])}
_FOR_PROPERTIES = {
    iri_of("owl:equivalentClass"): iri_of("owl:equivalentProperty"),
    iri_of("rdfs:subClassOf"): iri_of("rdfs:subPropertyOf"),
    iri_of("sssom:superClassOf"): iri_of("slhcat:superPropertyOf"),
}
_NO_AXIOM = frozenset(map(iri_of, ("skos:closeMatch", "slhcat:undecidedMatch")))


# Who made a mapping, when, how and how surely: SSSOM's slots, and Dublin Core's and PAV's terms.
PROVENANCE = frozenset(
    """author_id author_label creator_id creator_label reviewer_id reviewer_label review_date
    reviewer_agreement mapping_date publication_date confidence mapping_justification match_type
    mapping_tool mapping_tool_id mapping_tool_version mapping_cardinality curation_rule
    curation_rule_text match_string subject_match_field object_match_field subject_preprocessing
    object_preprocessing similarity_score similarity_measure semantic_similarity_score
    semantic_similarity_measure authoredBy creator contributor created date issued modified
    method""".split()  # noqa: SIM905
)


class Statement(NamedTuple):
    subject: str
    predicate: str
    object: str

    @property
    def key(self) -> str:
        return " ".join(self)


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
    about: Statement | None = None  # of a verdict: the row of an alignment that it judges
    slots: Mapping[str, str] = field(default_factory=dict, compare=False)  # more of SSSOM's
    properties: tuple[str, ...] = field(default=(), compare=False)  # the ends' types, if they are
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

    @property
    def key(self) -> str:
        """What a verdict is on: one row of an alignment, or else a class."""
        return self.about.key if self.about else self.subject

    def turned_round(self) -> "Correspondence":
        return replace(
            self,
            subject=self.object,
            predicate=INVERSES.get(self.predicate, self.predicate),
            object=self.subject,
            subject_label=self.object_label,
            object_label=self.subject_label,
        )

    def between_properties(self, types: tuple[str, ...]) -> "Correspondence":
        predicate = _FOR_PROPERTIES.get(self.predicate, self.predicate)
        return replace(self, predicate=predicate, properties=types)


@dataclass(frozen=True)
class MappingSet:
    correspondences: Sequence[Correspondence]
    prefixes: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None
    skipped_lines: Sequence[int] = ()
    of_literals: Sequence[Correspondence] = ()  # rows with text at one end, which is no entity

    @property
    def asserted(self) -> list[Correspondence]:
        return [mapping for mapping in self.correspondences if not mapping.negated]

    @property
    def asserted_of_literals(self) -> list[Correspondence]:
        return [mapping for mapping in self.of_literals if not mapping.negated]


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one mapping of a file."""

    old: Correspondence
    new: Correspondence | None  # None removes it
