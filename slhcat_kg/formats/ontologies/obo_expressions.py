"""The class expressions that OBO can write. Each function adds its triples to a list."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.model.vocabulary import CLASS, TYPE, term

Class: TypeAlias = NamedNode | BlankNode

_CARDINALITIES = {
    "cardinality": "owl:qualifiedCardinality",
    "minCardinality": "owl:minQualifiedCardinality",
    "maxCardinality": "owl:maxQualifiedCardinality",
}


def restriction(
    relation: NamedNode,
    filler: NamedNode,
    qualifiers: Mapping[str, str],
    is_class_level: bool,
    triples: list[Triple],
) -> BlankNode:
    """The first rule that fits decides, in the order of section 5.3 of the specification."""

    def on_relation(predicate: str, value: Class | Literal) -> BlankNode:
        node = BlankNode()
        triples.append(Triple(node, TYPE, term("owl:Restriction")))
        triples.append(Triple(node, term("owl:onProperty"), relation))
        triples.append(Triple(node, term(predicate), value))
        return node

    counts = {name: int(value) for name, value in qualifiers.items() if name in _CARDINALITIES}
    if "cardinality" in counts:
        counts = {"cardinality": counts["cardinality"]}
    parts = []
    if 0 in (counts.get("cardinality"), counts.get("maxCardinality")):
        others = BlankNode()
        triples += [Triple(others, TYPE, CLASS), Triple(others, term("owl:complementOf"), filler)]
        parts.append(on_relation("owl:allValuesFrom", others))
    elif counts:
        for name, count in counts.items():
            number = Literal(str(count), datatype=term("xsd:nonNegativeInteger"))
            parts.append(on_relation(_CARDINALITIES[name], number))
            triples.append(Triple(parts[-1], term("owl:onClass"), filler))
    elif qualifiers.get("all_only", "").lower() == "true":
        if qualifiers.get("all_some", "").lower() == "true":
            parts.append(on_relation("owl:someValuesFrom", filler))
        parts.append(on_relation("owl:allValuesFrom", filler))
    else:
        return on_relation("owl:hasValue" if is_class_level else "owl:someValuesFrom", filler)
    return combination("owl:intersectionOf", parts, triples) if parts[1:] else parts[0]


def combination(operator: str, operands: Sequence[Class], triples: list[Triple]) -> BlankNode:
    node, members = BlankNode(), rdf_list(operands, triples)
    triples += [Triple(node, TYPE, CLASS), Triple(node, term(operator), members)]
    return node


def rdf_list(members: Sequence[Class], triples: list[Triple]) -> BlankNode:
    cells = [BlankNode() for _ in members]
    rests: list[Class] = [*cells[1:], term("rdf:nil")]
    for cell, member, rest in zip(cells, members, rests, strict=True):
        triples += [Triple(cell, term("rdf:first"), member), Triple(cell, term("rdf:rest"), rest)]
    return cells[0]
