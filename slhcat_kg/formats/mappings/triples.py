"""Mappings as OWL or SKOS triples, with their annotations on owl:Axiom nodes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from collections.abc import Mapping as Map
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.formats.mappings.sssom_slots import (
    FIELDS,
    PROPAGATED,
    is_iri,
    slot_of,
    term_of,
    values_in,
)
from slhcat_kg.formats.ontologies.rdf_reader import read_rdf
from slhcat_kg.model.labels import Text
from slhcat_kg.model.mapping import SCOPES, Mapping, MappingSet, Statement
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.model.vocabulary import BUILT_IN, LABEL, TYPE, iri_of, term

PARTS = tuple(term(f"owl:annotated{part}") for part in ("Source", "Property", "Target"))
# A reasoner takes an owl:Axiom node for the axiom itself, so a negation has other terms.
SLOTS = tuple(term(f"sssom:{part}_id") for part in ("subject", "predicate", "object"))
MODIFIER = term("sssom:predicate_modifier")
_CONFIDENCE = term("sssom:confidence")
_JUSTIFICATION = term("sssom:mapping_justification")
_COMMENT = term("rdfs:comment")
_LABELS = term("sssom:subject_label"), term("sssom:object_label")
_NAMES = LABEL, term("skos:prefLabel")
_OF_NODES = {*PARTS, *SLOTS, MODIFIER, _CONFIDENCE, _JUSTIFICATION, _COMMENT, *_LABELS}
_ONLY_INVERTED = frozenset(map(iri_of, ("sssom:superClassOf", "slhcat:superPropertyOf")))
_SETS = term("sssom:MappingSet"), term("owl:Ontology")
_NONE: Map[str, str] = {}

Note = tuple[NamedNode, Any]


def plain_triple(mapping: Mapping) -> Triple:
    return as_written(mapping.turned_round() if mapping.predicate in _ONLY_INVERTED else mapping)


def as_written(mapping: Mapping) -> Triple:
    subject, predicate, value = map(NamedNode, mapping.statement)
    return Triple(subject, predicate, value)


def as_triples(mappings: Iterable[Mapping]) -> Iterator[Triple]:
    for number, mapping in enumerate(mappings):
        triple, notes = plain_triple(mapping), notes_on(mapping)
        if mapping.negated:
            notes += [(MODIFIER, Literal("Not")), *zip(SLOTS, triple, strict=True)]
        else:
            yield triple
            notes = notes and [*axiom_for(triple), *notes]
        yield from (Triple(BlankNode(f"m{number}"), *note) for note in notes)


def axiom_for(triple: Triple) -> list[Note]:
    return [(TYPE, term("owl:Axiom")), *zip(PARTS, triple, strict=True)]


def notes_on(mapping: Mapping) -> list[Note]:
    notes: list[Note] = []
    if mapping.confidence is not None:
        notes.append((_CONFIDENCE, Literal(mapping.confidence)))
    if mapping.justification:
        notes.append((_JUSTIFICATION, NamedNode(mapping.justification)))
    if mapping.comment:
        notes.append((_COMMENT, Literal(mapping.comment)))
    for slot, text in mapping.slots.items():
        values = (NamedNode(v) if is_iri(slot, v) else Literal(v) for v in values_in(slot, text))
        notes += [(NamedNode(term_of(slot)), value) for value in values]
    return notes


def slot_declarations(mappings: Iterable[Mapping]) -> Iterator[Triple]:
    """OWL 2 DL wants each annotation property declared."""
    used = {name for mapping in mappings if mapping.slots for name, _ in notes_on(mapping)}
    for name in sorted(used - {_COMMENT}, key=str):
        yield Triple(name, TYPE, term("owl:AnnotationProperty"))


def read_mapping_triples(path: Path, reading: Reading) -> MappingSet:
    """In a whole ontology, the hierarchy's own edges come along."""
    read = partial(mappings_in, all_slots=reading.all_slots)
    mappings, repairs = read_rdf(path, read, skip_bad_lines=reading.skip_bad_lines)
    return MappingSet(mappings, path=path, skipped_lines=repairs.skipped_lines)


def mappings_in(triples: Iterator[Triple], all_slots: bool = False) -> list[Mapping]:
    plain: dict[Statement, None] = {}
    nodes: dict[Any, dict[NamedNode, Any]] = defaultdict(dict)
    texts_of: dict[str, Text] = {}
    others: dict[Any, list[Note]] = defaultdict(list)
    for subject, predicate, value in triples:
        if predicate in _OF_NODES:
            nodes[subject][predicate] = value
            continue
        if all_slots:
            others[subject].append((predicate, value))
        if isinstance(subject, NamedNode):
            if predicate.value in SCOPES and isinstance(value, NamedNode):
                if not value.value.startswith(BUILT_IN):
                    plain[Statement(subject.value, predicate.value, value.value)] = None
            elif predicate in _NAMES and isinstance(value, Literal) and value.value.strip():
                text = Text.of(value.value, value.language, predicate != LABEL)
                texts_of[subject.value] = min(text, texts_of.get(subject.value, text))
    labels = {iri: text.value for iri, text in texts_of.items()}

    found = {(statement, False): Mapping(*statement) for statement in plain}
    annotated = set()
    slots = _slots_of(nodes, others) if all_slots else {}
    for node, notes in nodes.items():
        negated = MODIFIER in notes
        triple = statement_in(notes)
        if triple is None:
            continue
        statement = Statement(*(part.value for part in triple))
        # SSSOM's OWL form has the plain triple of a negated row too.
        if negated and PARTS[0] in notes and statement not in annotated:
            found.pop((statement, False), None)
        if statement in plain or negated or notes.keys() & {SLOTS[0], _JUSTIFICATION}:
            annotated.update([] if negated else [statement])
            confidence = None
            with suppress(KeyError, ValueError):
                confidence = min(max(float(notes[_CONFIDENCE].value), 0.0), 1.0)
            justification = notes.get(_JUSTIFICATION)
            texts = {name: notes[name].value for name in (*_LABELS, _COMMENT) if name in notes}
            found[statement, negated] = Mapping(
                *statement,
                confidence,
                justification.value if isinstance(justification, NamedNode) else None,
                negated,
                subject_label=texts.get(_LABELS[0], ""),
                object_label=texts.get(_LABELS[1], ""),
                comment=texts.get(_COMMENT, ""),
                slots=slots.get(node, _NONE),
            )
    return [
        replace(
            m,
            subject_label=m.subject_label or labels.get(m.subject, ""),
            object_label=m.object_label or labels.get(m.object, ""),
        )
        for m in found.values()
        if NO_TERM not in m.statement
    ]


def _slots_of(nodes: Iterable[Any], said: Map[Any, list[Note]]) -> dict[Any, dict[str, str]]:
    """Of each node, with those that the set gives to all of its rows."""

    def slots(node: Any) -> dict[str, str]:
        values = defaultdict(list)
        for name, value in said.get(node, ()):
            if name != TYPE and isinstance(value, NamedNode | Literal):
                values[slot_of(name.value)].append(value.value)
        return {slot: "|".join(sorted(values[slot])) for slot in sorted(values.keys() - FIELDS)}

    sets = [node for node in said if any((TYPE, kind) in said[node] for kind in _SETS)]
    own = {node: slots(node) for node in nodes if node not in sets}
    unused = set(PROPAGATED).difference(*own.values())
    shared = (
        {k: text for k, text in slots(sets[0]).items() if k in unused} if len(sets) == 1 else {}
    )
    return {node: found | shared for node, found in own.items()}


def statement_in(notes: dict[NamedNode, Any]) -> Triple | None:
    forms = ([notes.get(name) for name in names] for names in (PARTS, SLOTS))
    whole = (parts for parts in forms if all(isinstance(part, NamedNode) for part in parts))
    return next((Triple(*parts) for parts in whole), None)  # type: ignore[arg-type]
