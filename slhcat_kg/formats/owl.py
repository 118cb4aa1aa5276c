"""Mappings and hierarchies as the triples of an OWL 2 DL ontology."""

import hashlib
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pyoxigraph import BlankNode, Literal, NamedNode, Triple, parse

from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.model.correspondence import Correspondence
from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.names import name_from_iri
from slhcat_kg.model.vocabulary import BUILT_IN, CLASS, LABEL, TYPE, term

_AXIOM = term("owl:Axiom")
_SOURCE = term("owl:annotatedSource")
_PROPERTY = term("owl:annotatedProperty")
_TARGET = term("owl:annotatedTarget")
_CONFIDENCE = term("sssom:confidence")
_JUSTIFICATION = term("sssom:mapping_justification")
_METHOD = term("slhcat:method")


def header(kind: str, annotations: Sequence[tuple[str, str]]) -> Iterator[Triple]:
    """The ontology's own description, and the annotation properties that it may use."""
    digest = hashlib.sha256(repr(annotations).encode()).hexdigest()[:16]
    ontology = NamedNode(f"urn:slhcat-kg:{kind}:{digest}")
    yield Triple(ontology, TYPE, term("owl:Ontology"))
    for curie, text in annotations:
        yield Triple(ontology, term(curie), Literal(text))
    for quad in parse(path=ONTOLOGIES / "vocabulary.ttl"):
        yield quad.triple


def declaration(iri: str, label: Label, is_class: bool = True) -> Iterator[Triple]:
    node = NamedNode(iri)
    if is_class:
        yield Triple(node, TYPE, CLASS)
    yield Triple(node, LABEL, Literal(label.text, language=label.language))


def declarations(mappings: Sequence[Correspondence]) -> Iterator[Triple]:
    """Of the ends of anyone's mappings, and of the predicates that are not OWL's own."""
    for predicate in sorted(
        {m.predicate for m in mappings if not m.predicate.startswith(BUILT_IN)}
    ):
        yield Triple(NamedNode(predicate), TYPE, term("owl:AnnotationProperty"))
    ends = {
        iri: label
        for m in mappings
        if not m.predicate.endswith(("Property", "PropertyOf", "sameAs"))
        for iri, label in ((m.subject, m.subject_label), (m.object, m.object_label))
    }
    for iri, label in ends.items():
        yield from declaration(iri, Label(label or name_from_iri(iri)))


def statements(mappings: Iterable[Mapping], skos: bool = False) -> Iterator[Triple]:
    """Each plain triple, then its annotations."""
    for kind in Relation if skos else ():
        yield Triple(NamedNode(kind.in_skos), TYPE, term("owl:AnnotationProperty"))
    for number, mapping in enumerate(mappings):
        subject, target = NamedNode(mapping.subject), NamedNode(mapping.object)
        relation = NamedNode(mapping.relation.in_skos if skos else mapping.relation.value)
        axiom = BlankNode(f"m{number}")
        yield Triple(subject, relation, target)
        yield Triple(axiom, TYPE, _AXIOM)
        yield Triple(axiom, _SOURCE, subject)
        yield Triple(axiom, _PROPERTY, relation)
        yield Triple(axiom, _TARGET, target)
        yield Triple(axiom, _CONFIDENCE, Literal(mapping.confidence))
        yield Triple(axiom, _JUSTIFICATION, justification(mapping.method))
        yield Triple(axiom, _METHOD, Literal(mapping.method))


@cache
def justification(method: str) -> NamedNode:
    table = tomllib.loads((ONTOLOGIES / "justifications.toml").read_text("utf-8"))
    return term(table.get(method, "semapv:CompositeMatching"))
