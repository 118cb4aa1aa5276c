"""Mappings as OWL or SKOS triples, with their annotations on owl:Axiom nodes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.formats.rdf_reader import read_rdf
from slhcat_kg.model.correspondence import SCOPES, Correspondence, Edit, MappingSet, Statement
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.vocabulary import BUILT_IN, LABEL, SUBCLASS_OF, TYPE, iri_of, term

_PARTS = tuple(term(f"owl:annotated{part}") for part in ("Source", "Property", "Target"))
# A reasoner takes an owl:Axiom node for the axiom itself, so a negation has other terms.
_NEGATED_PARTS = tuple(term(f"sssom:{part}_id") for part in ("subject", "predicate", "object"))
_MODIFIER = term("sssom:predicate_modifier")
_CONFIDENCE = term("sssom:confidence")
_JUSTIFICATION = term("sssom:mapping_justification")
_COMMENT = term("rdfs:comment")
_OF_NODES = {*_PARTS, *_NEGATED_PARTS, _MODIFIER, _CONFIDENCE, _JUSTIFICATION, _COMMENT}
_SUPERCLASS_OF = iri_of("sssom:superClassOf")


def plain_triple(mapping: Correspondence) -> Triple:
    subject, predicate, value = map(NamedNode, mapping.statement)
    if mapping.predicate == _SUPERCLASS_OF:
        return Triple(value, SUBCLASS_OF, subject)
    return Triple(subject, predicate, value)


def as_triples(mappings: Iterable[Correspondence]) -> Iterator[Triple]:
    for number, mapping in enumerate(mappings):
        triple, node = plain_triple(mapping), BlankNode(f"m{number}")
        notes: list[tuple[NamedNode, Any]] = []
        if mapping.confidence is not None:
            notes.append((_CONFIDENCE, Literal(mapping.confidence)))
        if mapping.justification:
            notes.append((_JUSTIFICATION, NamedNode(mapping.justification)))
        if mapping.comment:
            notes.append((_COMMENT, Literal(mapping.comment)))
        if mapping.negated:
            notes += [(_MODIFIER, Literal("Not")), *zip(_NEGATED_PARTS, triple, strict=True)]
        else:
            yield triple
            if notes:
                notes = [(TYPE, term("owl:Axiom")), *zip(_PARTS, triple, strict=True), *notes]
        yield from (Triple(node, predicate, value) for predicate, value in notes)


def read_mapping_triples(path: Path, reading: Reading) -> MappingSet:
    """In a whole ontology, the hierarchy's own edges come along."""
    mappings, repairs = read_rdf(path, _mappings_in, skip_bad_lines=reading.skip_bad_lines)
    return MappingSet(mappings, path=path, skipped_lines=repairs.skipped_lines)


def patched_triples(original: MappingSet, edits: Iterable[Edit]) -> list[Triple]:
    """The file's triples, with each edit made to a mapping and to its annotations."""
    assert original.path is not None
    triples: list[Triple] = read_rdf(original.path, list, skip_bad_lines=True)[0]
    changed = {plain_triple(edit.old): edit for edit in edits}
    statements: dict[Any, dict[NamedNode, Any]] = defaultdict(dict)
    declarations = defaultdict(list)
    for subject, predicate, value in triples:
        if predicate in _PARTS:
            statements[subject][predicate] = value
        elif predicate == TYPE and isinstance(subject, NamedNode):
            declarations[subject.value].append(value)
    edited_nodes = {
        node: changed[statement]
        for node, parts in statements.items()
        if (statement := _statement(parts, _PARTS)) in changed
    }

    result = []
    for triple in triples:
        edit = changed.get(triple) or edited_nodes.get(triple.subject)
        if edit is None:
            result.append(triple)
        elif edit.new is None:
            continue
        elif triple in changed:
            result.append(plain_triple(edit.new))
            result.extend(_new_declarations(edit.old, edit.new, declarations))
        else:
            parts = dict(zip(_PARTS, plain_triple(edit.new), strict=True))
            value = parts.get(triple.predicate, triple.object)
            result.append(Triple(triple.subject, triple.predicate, value))
    names: dict[BlankNode, BlankNode] = {}

    def stable(node: Any) -> Any:
        is_blank = isinstance(node, BlankNode)
        return names.setdefault(node, BlankNode(f"b{len(names)}")) if is_blank else node

    return [Triple(*map(stable, triple)) for triple in dict.fromkeys(result)]


def _new_declarations(
    old: Correspondence, new: Correspondence, declarations: dict[str, list[Any]]
) -> Iterator[Triple]:
    """A new end is declared as the old one was, so that the file stays OWL 2 DL."""
    for was, iri, label in (
        (old.subject, new.subject, new.subject_label),
        (old.object, new.object, new.object_label),
    ):
        if was in declarations and iri not in declarations:
            declarations[iri] = declarations[was]
            yield from (Triple(NamedNode(iri), TYPE, kind) for kind in declarations[iri])
            yield Triple(NamedNode(iri), LABEL, Literal(label))


def _mappings_in(triples: Iterator[Triple]) -> list[Correspondence]:
    plain: dict[Statement, None] = {}
    nodes: dict[Any, dict[NamedNode, Any]] = defaultdict(dict)
    labels: dict[str, str] = {}
    for subject, predicate, value in triples:
        if predicate in _OF_NODES:
            nodes[subject][predicate] = value
        elif isinstance(subject, NamedNode):
            if predicate.value in SCOPES and isinstance(value, NamedNode):
                if not value.value.startswith(BUILT_IN):
                    plain[Statement(subject.value, predicate.value, value.value)] = None
            elif predicate == LABEL and isinstance(value, Literal):
                labels.setdefault(subject.value, value.value)

    found = {(statement, False): Correspondence(*statement) for statement in plain}
    for notes in nodes.values():
        negated = _MODIFIER in notes
        triple = _statement(notes, _PARTS) or _statement(notes, _NEGATED_PARTS)
        if triple is None:
            continue
        statement = Statement(*(part.value for part in triple))
        if statement in plain or negated or _NEGATED_PARTS[0] in notes:
            confidence = None
            with suppress(KeyError, ValueError):
                confidence = min(max(float(notes[_CONFIDENCE].value), 0.0), 1.0)
            justification = notes.get(_JUSTIFICATION)
            found[statement, negated] = Correspondence(
                *statement,
                confidence,
                justification.value if isinstance(justification, NamedNode) else None,
                negated,
                comment=notes[_COMMENT].value if _COMMENT in notes else "",
            )
    return [
        replace(m, subject_label=labels.get(m.subject, ""), object_label=labels.get(m.object, ""))
        for m in found.values()
    ]


def _statement(notes: dict[NamedNode, Any], names: Iterable[NamedNode]) -> Triple | None:
    parts = [notes[name] for name in names if isinstance(notes.get(name), NamedNode)]
    return Triple(*parts) if len(parts) == 3 else None
