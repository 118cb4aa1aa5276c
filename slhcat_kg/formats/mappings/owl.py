"""Mappings and hierarchies as the statements, in Turtle, of an OWL 2 DL ontology."""

import hashlib
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pyoxigraph import Literal, NamedNode, parse

from slhcat_kg.formats.mappings.triples import plain_triple
from slhcat_kg.formats.ontologies.rdf_writer import in_turtle
from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.iris import name_from_iri
from slhcat_kg.model.labels import Label
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Decision
from slhcat_kg.model.vocabulary import BUILT_IN, CLASS, term


def header(kind: str, annotations: Sequence[tuple[str, str]]) -> Iterator[str]:
    """The ontology's own description, and the annotation properties that it may use."""
    digest = hashlib.sha256(repr(annotations).encode()).hexdigest()[:16]
    said = "".join(f" ;\n\t{curie} {Literal(text)}" for curie, text in annotations)
    yield f"<urn:slhcat-kg:{kind}:{digest}> a owl:Ontology{said} .\n"
    for quad in parse(path=ONTOLOGIES / "vocabulary.ttl"):
        terms = (in_turtle(t.value) if isinstance(t, NamedNode) else str(t) for t in quad.triple)
        yield " ".join(terms) + " .\n"


def declaration(iri: str, label: Label, is_class: bool = True) -> str:
    kind = "a owl:Class ;\n\t" if is_class else ""
    return f"{in_turtle(iri)} {kind}rdfs:label {Literal(label.text, language=label.language)} .\n"


def edge(subject: str, curie: str, value: str) -> str:
    return f"{in_turtle(subject)} {curie} {in_turtle(value)} .\n"


def disjointness(classes: Sequence[str]) -> Iterator[str]:
    if len(classes) == 2:
        yield edge(classes[0], "owl:disjointWith", classes[1])
    elif len(classes) > 2:
        yield f"[] a owl:AllDisjointClasses ; owl:members ({' '.join(map(in_turtle, classes))}) .\n"


def declarations(mappings: Sequence[Mapping]) -> Iterator[str]:
    """Of the ends of anyone's mappings, and of the predicates that are not OWL's own."""
    used = {plain_triple(mapping).predicate.value for mapping in mappings}
    yield from _annotation_properties(sorted(iri for iri in used if not iri.startswith(BUILT_IN)))
    ends = {}
    for m in mappings:
        is_other = m.predicate.endswith(("Property", "PropertyOf", "sameAs", "#type"))
        types = m.properties or [CLASS.value] * (0 if is_other else 2)
        labels = m.subject_label, m.object_label
        for iri, kind, label in zip((m.subject, m.object), types, labels, strict=False):
            ends[iri] = kind, label or name_from_iri(iri)
    for iri, (kind, label) in ends.items():
        yield edge(iri, "a", kind) + declaration(iri, Label(label), is_class=False)


def statements(mapped: Sequence[tuple[str, Decision]], skos: bool = False) -> Iterator[str]:
    """Each plain triple, then its annotations."""

    @cache
    def written(kind: Relation, iri: str, confidence: float, method: str) -> tuple[str, str]:
        relation, target = in_turtle(kind.in_skos if skos else kind.value), in_turtle(iri)
        annotations = (
            f"owl:annotatedProperty {relation}",
            f"owl:annotatedTarget {target}",
            f'sssom:confidence "{Literal(round(confidence, 3)).value}"^^xsd:double',
            f"sssom:mapping_justification {in_turtle(justification(method).value)}",
            f"slhcat:method {Literal(method)}",
        )
        return f"{relation} {target}", " ;\n\t".join(annotations)

    used = {decision.relation for _, decision in mapped}
    in_skos = (kind for kind in Relation if kind in used and (skos or kind is Relation.CLOSE))
    yield from _annotation_properties(dict.fromkeys(kind.in_skos for kind in in_skos))
    for number, (iri, one) in enumerate(mapped):
        subject = in_turtle(iri)
        link, annotations = written(one.relation, one.target, one.confidence, one.method)
        yield (
            f"{subject} {link} .\n"
            f"_:m{number} a owl:Axiom ;\n\towl:annotatedSource {subject} ;\n\t{annotations} .\n"
        )


def _annotation_properties(iris: Iterable[str]) -> Iterator[str]:
    return (f"{in_turtle(iri)} a owl:AnnotationProperty .\n" for iri in iris)


@cache
def justification(method: str) -> NamedNode:
    table = tomllib.loads((ONTOLOGIES / "justifications.toml").read_text("utf-8"))
    return term(table.get(method, "semapv:CompositeMatching"))
