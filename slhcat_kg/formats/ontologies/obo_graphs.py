"""OBO Graphs JSON, as the triples of the OWL that it was made from."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from slhcat_kg.formats.json_files import Json, read_json
from slhcat_kg.formats.ontologies.obo_expressions import Class, combination, rdf_list, restriction
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import URL, escaped, obo_iri
from slhcat_kg.model.vocabulary import BUILT_IN, LABEL, PREFIXES, SUBCLASS_OF, TYPE, expanded, term

_TYPES = {
    "CLASS": "owl:Class",
    "INDIVIDUAL": "owl:NamedIndividual",
    "PROPERTY": "owl:ObjectProperty",
    "OBJECT": "owl:ObjectProperty",
    "ANNOTATION": "owl:AnnotationProperty",
    "DATA": "owl:DatatypeProperty",
}
_EDGES = {
    "is_a": "rdfs:subClassOf",
    "subClassOf": "rdfs:subClassOf",
    "equivalentClass": "owl:equivalentClass",
    "subPropertyOf": "rdfs:subPropertyOf",
    "inverseOf": "owl:inverseOf",
    "type": "rdf:type",
}


def obo_graph_triples(path: Path) -> Iterator[Triple]:
    """The graphs of the document are merged. Provenance is left out, as it is for OBO."""
    graphs = read_json(path)["graphs"]
    try:
        if not any(graph.get("nodes") or graph.get("edges") for graph in graphs):
            raise InputError("the file has no nodes", hint="is it OBO Graphs JSON?", path=path)
        for graph in graphs:
            yield from _described(graph)
            yield from _edges(graph)
            yield from _class_axioms(graph)
            yield from _property_axioms(graph)
    except KeyError as error:
        raise InputError(f"malformed OBO Graphs: {error} is missing", path=path) from error
    except (AttributeError, TypeError, ValueError) as error:
        problem = f"malformed OBO Graphs: a value is of the wrong kind ({error})"
        raise InputError(problem, path=path) from error


def _described(graph: Json) -> Iterator[Triple]:
    if name := graph.get("id"):
        ontology, meta = _iri(name), graph.get("meta") or {}
        yield Triple(ontology, TYPE, term("owl:Ontology"))
        if version := meta.get("version"):
            yield Triple(ontology, term("owl:versionIRI"), _value(version))
        yield from (Triple(ontology, *note) for note in _annotations(meta))
    for node in _all(graph, "nodes"):
        subject = _iri(node["id"])
        if kind := _TYPES.get(node.get("propertyType") or node.get("type")):
            yield Triple(subject, TYPE, term(kind))
        if label := node.get("lbl"):
            yield Triple(subject, LABEL, Literal(label))
        yield from (Triple(subject, *note) for note in _annotations(node.get("meta") or {}))


def _annotations(meta: Json) -> Iterator[tuple[NamedNode, NamedNode | Literal]]:
    if definition := (meta.get("definition") or {}).get("val"):
        yield term("obo:IAO_0000115"), Literal(definition)
    if meta.get("deprecated"):
        yield term("owl:deprecated"), Literal(True)
    yield from ((term("rdfs:comment"), Literal(text)) for text in _all(meta, "comments"))
    yield from ((term("oboInOwl:inSubset"), _value(name)) for name in _all(meta, "subsets"))
    for xref in _all(meta, "xrefs"):
        yield term("oboInOwl:hasDbXref"), Literal(xref.get("val", ""))
    for synonym in _all(meta, "synonyms"):
        scope = synonym.get("pred") or "hasRelatedSynonym"
        yield _iri(scope if ":" in scope else f"oboInOwl:{scope}"), Literal(synonym.get("val", ""))
    for pair in _all(meta, "basicPropertyValues"):
        yield _iri(pair["pred"]), _value(pair.get("val", ""))


def _edges(graph: Json) -> Iterator[Triple]:
    """An edge from a class says "some", unless its predicate is OWL's own or an annotation."""
    nodes = _all(graph, "nodes")
    no_classes = {node["id"] for node in nodes if node.get("type") in ("INDIVIDUAL", "PROPERTY")}
    annotations = {node["id"] for node in nodes if node.get("propertyType") == "ANNOTATION"}
    for edge in _all(graph, "edges"):
        predicate = _iri(_EDGES.get(edge["pred"], edge["pred"]))
        is_plain = edge["sub"] in no_classes or edge["pred"] in annotations
        if is_plain or predicate.value.startswith(BUILT_IN):
            yield Triple(_iri(edge["sub"]), predicate, _iri(edge["obj"]))
        else:
            yield from _restricted(edge, {})


def _restricted(edge: Json, qualifiers: dict[str, str]) -> list[Triple]:
    triples: list[Triple] = []
    parent = restriction(_iri(edge["pred"]), _iri(edge["obj"]), qualifiers, False, triples)
    return [*triples, Triple(_iri(edge["sub"]), SUBCLASS_OF, parent)]


def _class_axioms(graph: Json) -> Iterator[Triple]:
    for group in _all(graph, "equivalentNodesSets"):
        first, *others = map(_iri, group["nodeIds"])
        yield from (Triple(first, term("owl:equivalentClass"), other) for other in others)
    for axiom in _all(graph, "logicalDefinitionAxioms"):
        triples: list[Triple] = []
        subject, parts = _iri(axiom["definedClassId"]), _all(axiom, "restrictions")
        whole = [part for part in parts if part and part.get("propertyId") and part.get("fillerId")]
        operands: list[Class] = list(map(_iri, _all(axiom, "genusIds")))
        for part in whole:
            relation, filler = _iri(part["propertyId"]), _iri(part["fillerId"])
            operands.append(restriction(relation, filler, {}, False, triples))
        if whole != parts:  # a part was too complex for the format, so the rest is only necessary
            triples += [Triple(subject, SUBCLASS_OF, operand) for operand in operands]
        elif operands:
            both = combination("owl:intersectionOf", operands, triples) if operands[1:] else None
            triples.append(Triple(subject, term("owl:equivalentClass"), both or operands[0]))
        yield from triples


def _property_axioms(graph: Json) -> Iterator[Triple]:
    for axiom in _all(graph, "domainRangeAxioms"):
        subject = _iri(axiom["predicateId"])
        for end in "domain", "range":
            for name in _all(axiom, f"{end}ClassIds"):
                yield Triple(subject, term(f"rdfs:{end}"), _iri(name))
        for edge in _all(axiom, "allValuesFromEdges"):
            yield from _restricted(edge, {"all_only": "true"})
    for axiom in _all(graph, "propertyChainAxioms"):
        if steps := list(map(_iri, _all(axiom, "chainPredicateIds"))):
            triples: list[Triple] = []
            chain = rdf_list(steps, triples)
            yield Triple(_iri(axiom["predicateId"]), term("owl:propertyChainAxiom"), chain)
            yield from triples


def _all(holder: Json, key: str) -> list[Any]:
    if not isinstance(values := holder.get(key) or [], list):
        raise TypeError(f"{key} is no list")
    return values


def _value(text: Any) -> NamedNode | Literal:
    """The format does not tell an IRI from text."""
    return _iri(text) if isinstance(text, str) and URL.fullmatch(text) else Literal(text)


@lru_cache(maxsize=2**16)
def _iri(name: str) -> NamedNode:
    """ROBOT writes IRIs, and other tools write OBO's ids."""
    if not re.match(r"urn:|\w+://", name):
        name = expanded(name) or (obo_iri(name) if ":" in name else PREFIXES["obo"] + name)
    return NamedNode(escaped(name))
