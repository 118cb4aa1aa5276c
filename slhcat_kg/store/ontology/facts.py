"""A release's entities, whether it is written in OWL, RDFS, SKOS or OBO."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from slhcat_kg.model.entity import Axiom, Entities, Entity
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import escaped, name_from_iri, obo_iri
from slhcat_kg.model.retirement import retired_by_convention
from slhcat_kg.model.vocabulary import BUILT_IN, iri_of
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.labels import FOREIGN, language_rank
from slhcat_kg.store.ontology.expressions import Expressions

_NOT_ENTITIES = (*BUILT_IN, iri_of("oboInOwl:"))
_TERMS_MERGED = iri_of("obo:IAO_0000227")
_LINKING = ("subClassOf", "equivalentTo", "unionOf", "intersectionOf", "disjointUnionOf")
_OTHER_AXIOMS = ("disjointWith", "domain", "range", "inverseOf", "oneOf")
_NONE: frozenset[Any] = frozenset()

_Facets = dict[str, list[Any]]


def read_ontology(graphs: Graphs, path: Path | None = None) -> Entities:
    restrictions = {iri for (iri,) in graphs.rows("hierarchy/restrictions")}
    is_property: dict[str, bool] = {}
    for iri, sort in graphs.rows("ontology/entities"):
        if iri not in restrictions and not iri.startswith(_NOT_ENTITIES):
            is_property[iri] = is_property.get(iri, True) and sort == "property"
    if not is_property:
        hint = "is this the ontology?"
        raise InputError("the file declares no classes or properties", hint=hint, path=path)

    facets: dict[str, _Facets] = {iri: {} for iri in sorted(is_property)}
    for query in ("ontology/texts", "ontology/facts"):
        for entity, facet, value in graphs.terms(query):
            if (known := facets.get(entity.value)) is not None:
                known.setdefault(facet.value, []).append(value)
    _mend_letter_case(facets, is_property)
    parents = {
        iri: {parent.value for parent in known.get("subClassOf", ()) if type(parent) is NamedNode}
        for iri, known in facets.items()
    }
    expressions = Expressions(graphs)
    groups = defaultdict(list)
    try:
        for (group,) in graphs.terms("ontology/disjoint-groups"):
            text, classes = expressions.render(group)
            for iri in classes:
                groups[iri].append(Axiom(f"allDisjoint {text}", classes, is_link=False))
        for entity, part, parent in graphs.terms("ontology/general-axioms"):
            (left, some), (right, others) = expressions.render(part), expressions.render(parent)
            axiom = Axiom(f"{left} subClassOf {right}", some | others, is_link=False)
            groups[entity.value].append(axiom)
        entities = {
            iri: _entity(iri, is_property[iri], facets.pop(iri), expressions, groups.get(iri, ()))
            for iri in list(facets)
        }
    except InputError as error:
        raise InputError(error.problem, path=path) from error
    retired = retired_by_convention(((iri, e.label) for iri, e in entities.items()), parents)
    return entities | {
        iri: replace(entities[iri], obsolete=True) for iri in retired & parents.keys()
    }


def _mend_letter_case(facets: dict[str, _Facets], is_property: dict[str, bool]) -> None:
    """Some releases of DBpedia put Novel under book, which is a property or nothing."""
    classes = {iri.casefold(): iri for iri in facets if not is_property[iri]}
    for iri, known in facets.items():
        for number, parent in enumerate(() if is_property[iri] else known.get("subClassOf", ())):
            if is_property.get(parent.value, True) and parent.value.casefold() in classes:
                known["subClassOf"][number] = NamedNode(classes[parent.value.casefold()])


def _entity(
    iri: str, is_property: bool, facets: _Facets, expressions: Expressions, more: Iterable[Axiom]
) -> Entity:
    def texts(*names: str) -> list[Literal]:
        values = (value for name in names for value in facets.get(name, ()))
        return [value for value in values if isinstance(value, Literal) and value.value.strip()]

    def iris(*names: str) -> frozenset[str]:
        found = {_reference(value) for name in names for value in facets.get(name, ())}
        return _frozen(found - {iri, ""})

    own, preferred = texts("preferred", "label"), texts("preferred")
    labels = _english(preferred) or _english(own) or _frozen({t.value for t in preferred or own})
    best = min(
        (text for text in own if text.value in labels),
        key=lambda text: (language_rank(text.language), text.value),
        default=Literal(name_from_iri(iri)),
    )
    synonyms = _english(own + texts("synonym")) - labels
    parents, reasons = iris("subClassOf"), [value.value for value in facets.get("reason", ())]
    return Entity(
        label=best.value,
        is_property=is_property,
        labels=labels,
        synonyms=synonyms or _NONE,
        loose_synonyms=_english(texts("loose")) - labels - synonyms or _NONE,
        translations=_frozen(
            {
                f"{text.value}@{text.language}"
                for text in own + texts("synonym", "loose")
                if language_rank(text.language) == FOREIGN and text.value not in labels
            }
        ),
        definitions=_frozen(
            {" ".join(t.value.split()) for t in texts("definition") or texts("comment")}
        ),
        parents=_frozen({parent for parent in parents if not parent.startswith(_NOT_ENTITIES)}),
        equivalents=iris("equivalentTo"),
        axioms=_frozen({*more, *_axioms(facets, expressions)}),
        obsolete=any(t.value.lower() in ("true", "1") for t in texts("deprecated"))
        or "supersededBy" in facets
        or "Retired_Concept" in reasons,
        merged=_TERMS_MERGED in reasons,
        replaced_by=iris("replacedBy", "supersededBy"),
        consider=iris("consider"),
        absorbed=iris("absorbed"),
    )


def _axioms(facets: _Facets, expressions: Expressions) -> Iterator[Axiom]:
    for facet, values in facets.items():
        for value in values if facet in _LINKING or facet in _OTHER_AXIOMS else ():
            if isinstance(value, BlankNode) or facet in _OTHER_AXIOMS:
                text, classes = expressions.render(value)
                yield Axiom(f"{facet} {text}", classes, is_link=facet in _LINKING)


def _reference(value: Any) -> str:
    """OBO ontologies often name another term in text, as DOID:4 or DOID_4."""
    if isinstance(value, NamedNode):
        return value.value
    if not isinstance(value, Literal):
        return ""
    text = value.value.strip()
    if re.fullmatch(r"https?://[\w.-]+/[!-~]*", text):
        return escaped(text)
    return escaped(obo_iri(text)) if re.fullmatch(r"[A-Za-z][\w.-]*[:_][ -~]+", text) else ""


def _english(texts: Iterable[Literal]) -> frozenset[str]:
    return _frozen({text.value for text in texts if language_rank(text.language) < FOREIGN})


def _frozen(values: Collection[Any]) -> frozenset[Any]:
    """Most sets are empty, and an empty set takes as much memory as one of four."""
    return frozenset(values) if values else _NONE
