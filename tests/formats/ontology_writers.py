"""One small ontology, written in each syntax by hand, so that no reader is its own oracle."""

import json
import random
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse, serialize

from slhcat_kg.model.vocabulary import PREFIXES
from tests.helpers import HEADER

OBO = PREFIXES["obo"]
PART_OF = "ZZ_part"
_WORDS = ["lake", "Café", '12" record', "a\\b", "(x)", "#1", "<b>&amp;", "湖", "it's", "_:_:x", "!"]
_TEXTS = {
    "label": "rdfs:label",
    "synonym": "oboInOwl:hasExactSynonym",
    "broad": "oboInOwl:hasBroadSynonym",
    "definition": "obo:IAO_0000115",
}


@dataclass
class Term:
    id: str
    texts: dict
    parents: list = field(default_factory=list)
    wholes: list = field(default_factory=list)
    defined_as: tuple = ()  # a genus, and what it is part of
    successor: str = ""


def random_terms(seed):
    chance, terms = random.Random(seed), []
    for number in range(chance.randint(3, 12)):
        kinds = ["label", *chance.sample(list(_TEXTS)[1:], chance.randint(0, 3))]
        term = Term(f"ZZ_{number}", {k: " ".join(chance.sample(_WORDS, 3)) for k in kinds})
        earlier = [other.id for other in terms]
        if earlier[1:]:
            term.parents = chance.sample(earlier, chance.randint(0, 2))
            term.wholes = chance.sample(earlier, chance.randint(0, 1))
            term.defined_as = tuple(chance.sample(earlier, 2)) if chance.random() < 0.3 else ()
            term.successor = chance.choice(earlier) if chance.random() < 0.2 else ""
        terms.append(term)
    return terms


def as_turtle(terms):
    def some(whole):
        return (
            f"[ a owl:Restriction ; owl:onProperty obo:{PART_OF} ; owl:someValuesFrom obo:{whole} ]"
        )

    lines = [f"obo:{PART_OF} a owl:ObjectProperty ."]
    for t in terms:
        said = ["a owl:Class", *(f"{_TEXTS[k]} {Literal(text)}" for k, text in t.texts.items())]
        said += [f"rdfs:subClassOf obo:{parent}" for parent in t.parents]
        said += [f"rdfs:subClassOf {some(whole)}" for whole in t.wholes]
        if t.defined_as:
            parts = f"obo:{t.defined_as[0]} {some(t.defined_as[1])}"
            said.append(f"owl:equivalentClass [ a owl:Class ; owl:intersectionOf ({parts}) ]")
        if t.successor:
            said.append(f"owl:deprecated true ; obo:IAO_0100001 obo:{t.successor}")
        lines.append(f"obo:{t.id} {' ; '.join(said)} .")
    return HEADER + "\n".join(lines)


def as_rdf(terms, syntax):
    quads = list(parse(as_turtle(terms), RdfFormat.TURTLE))
    if syntax.supports_datasets:
        quads = [Quad(*q.triple, NamedNode(f"urn:graph:{n % 2}")) for n, q in enumerate(quads)]
    return serialize(quads, format=syntax, prefixes=PREFIXES).decode()


def _axioms(terms):
    """As nested tuples, for both of OWL's own syntaxes."""

    def some(whole):
        return "ObjectSomeValuesFrom", ("ObjectProperty", f"obo:{PART_OF}"), named(whole)

    def named(name):
        return "Class", f"obo:{name}"

    def note(term, predicate, value):
        return "AnnotationAssertion", ("AnnotationProperty", predicate), ("IRI", term.id), value

    yield "Declaration", ("ObjectProperty", f"obo:{PART_OF}")
    for t in terms:
        yield "Declaration", named(t.id)
        yield from (note(t, _TEXTS[kind], ("Literal", text)) for kind, text in t.texts.items())
        for parent in [*map(named, t.parents), *map(some, t.wholes)]:
            yield "SubClassOf", named(t.id), parent
        if t.defined_as:
            both = "ObjectIntersectionOf", named(t.defined_as[0]), some(t.defined_as[1])
            yield "EquivalentClasses", named(t.id), both
        if t.successor:
            yield note(t, "owl:deprecated", ("True",))
            yield note(t, "obo:IAO_0100001", ("IRI", t.successor))


def as_functional(terms):
    def written(node):
        match node:
            case ("True",):
                return '"true"^^xsd:boolean'
            case ("Literal", text):
                return str(Literal(text))
            case ("IRI", name):
                return f"<{OBO}{name}>"
            case ("Declaration", (kind, name)):
                return f"Declaration({kind}({name}))"
            case (_, str(name)):
                return name
        return f"{node[0]}({' '.join(map(written, node[1:]))})"

    prefixes = "".join(f"Prefix({name}:=<{PREFIXES[name]}>)\n" for name in ("obo", "oboInOwl"))
    axioms = "\n".join(map(written, _axioms(terms)))
    return f"{prefixes}Ontology(<{OBO}zz.owl>\n# (a comment\n{axioms}\n)"


def as_owl_xml(terms):
    def written(node):
        match node:
            case ("True",):
                return f'<Literal datatypeIRI="{PREFIXES["xsd"]}boolean">true</Literal>'
            case ("Literal" | "IRI" as tag, text):
                return f"<{tag}>{escape(text)}</{tag}>"
            case (kind, str(name)):
                return f'<{kind} abbreviatedIRI="{name}"/>'
        return f"<{node[0]}>{''.join(map(written, node[1:]))}</{node[0]}>"

    prefixes = {"": "http://example.org/other#", **PREFIXES}
    lines = [f'<Prefix name="{name}" IRI="{iri}"/>' for name, iri in prefixes.items()]
    body = "\n".join([*lines, *map(written, _axioms(terms))])
    return f'<Ontology xmlns="{PREFIXES["owl"]}" xml:base="{OBO}">\n{body}\n</Ontology>'


def as_obo(terms):
    forms = {"label": "name: {}", "definition": 'def: "{}" []'}
    forms |= {"synonym": 'synonym: "{}" EXACT []', "broad": 'synonym: "{}" BROAD []'}
    lines = ["format-version: 1.2"]
    for t in terms:
        links = [f"is_a: {parent}" for parent in t.parents]
        links += [f"relationship: {PART_OF} {whole}" for whole in t.wholes]
        if t.defined_as:
            genus, whole = t.defined_as
            links += [f"intersection_of: {genus}", f"intersection_of: {PART_OF} {whole}"]
        links += ["is_obsolete: true", f"replaced_by: {t.successor}"] * bool(t.successor)
        lines += ["[Term]", f"id: {t.id}", *links]
        for kind, text in t.texts.items():
            lines.append(forms[kind].format("".join("\\" * (c in '"\\!') + c for c in text)))
    return "\n".join([*lines, "[Typedef]", f"id: {PART_OF}\n"]).replace("ZZ_", "ZZ:")


def as_obo_graphs(terms):
    nodes, edges, definitions = [{"id": OBO + PART_OF, "type": "PROPERTY"}], [], []
    for t in terms:
        scopes = {"synonym": "hasExactSynonym", "broad": "hasBroadSynonym"}
        meta = {
            "synonyms": [{"pred": scopes[k], "val": t.texts[k]} for k in scopes if k in t.texts]
        }
        if "definition" in t.texts:
            meta["definition"] = {"val": t.texts["definition"]}
        if t.successor:
            pair = {"pred": OBO + "IAO_0100001", "val": OBO + t.successor}
            meta |= {"deprecated": True, "basicPropertyValues": [pair]}
        nodes.append({"id": OBO + t.id, "lbl": t.texts["label"], "type": "CLASS", "meta": meta})
        for predicate, others in ("is_a", t.parents), (OBO + PART_OF, t.wholes):
            edges += [{"sub": OBO + t.id, "pred": predicate, "obj": OBO + o} for o in others]
        if t.defined_as:
            genus, whole = (OBO + name for name in t.defined_as)
            parts = [{"propertyId": OBO + PART_OF, "fillerId": whole}]
            definitions.append(
                {"definedClassId": OBO + t.id, "genusIds": [genus], "restrictions": parts}
            )
    graph = {"nodes": nodes, "edges": edges, "logicalDefinitionAxioms": definitions}
    return json.dumps({"graphs": [graph]})
