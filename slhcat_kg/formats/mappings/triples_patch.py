"""Editing some mappings of a user's RDF file, and leaving its other triples as they are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.formats.mappings.triples import (
    MODIFIER,
    PARTS,
    SLOTS,
    as_written,
    axiom_for,
    mappings_in,
    notes_on,
    plain_triple,
    slot_declarations,
    statement_in,
)
from slhcat_kg.formats.ontologies.rdf_reader import read_rdf
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.mapping import PROVENANCE, Edit, Mapping, MappingSet
from slhcat_kg.model.vocabulary import BUILT_IN, LABEL, TYPE, term

_RESTATED = {"subject_label", "object_label", "predicate_label"}


def patched_triples(original: MappingSet, edits: Sequence[Edit]) -> list[Triple]:
    """The file's triples, with each edit made to a mapping and to its annotations."""
    assert original.path is not None
    triples: list[Triple] = read_rdf(original.path, list, skip_bad_lines=True)[0]
    changed = {as_written(edit.old): edit for edit in edits}
    for row in mappings_in(iter(triples)):
        # A file may state a mapping between properties with a predicate for classes.
        retyped = as_written(row.between_properties(()))
        if not row.negated and retyped in changed and changed[retyped].old.properties:
            changed[as_written(row)] = changed.pop(retyped)
    said: dict[Any, dict[NamedNode, Any]] = defaultdict(dict)
    declarations = defaultdict(list)
    for subject, predicate, value in triples:
        if predicate in (*PARTS, *SLOTS, MODIFIER):
            said[subject][predicate] = value
        elif predicate == TYPE and isinstance(subject, NamedNode):
            declarations[subject.value].append(value)
    nodes = defaultdict(list)  # those that describe each edited mapping
    for node, parts in said.items():
        if (triple := statement_in(parts)) in changed and MODIFIER not in parts:
            nodes[triple].append(node)

    present = set(map(as_written, original.asserted)) - changed.keys()
    plain = changed.keys() & triples
    added: list[Triple] = []
    restated: dict[Any, set[str]] = {}  # for each node that stays, the annotations that go
    for old, edit, row in ((o, e, row) for o, e in changed.items() for row in e.replacements):
        new = (as_written if row.predicate == edit.old.predicate else plain_triple)(row)
        if new not in present:
            present.add(new)
            node = nodes[old].pop() if nodes[old] else BlankNode()
            ends = zip((*PARTS, *SLOTS), (*new, *new), strict=True)
            notes = [(name, iri) for name, iri in ends if name in said[node]] or axiom_for(new)
            notes += notes_on(row)
            restated[node] = {local_name(name.value) for name, _ in notes} | PROVENANCE | _RESTATED
            added += [new] * (old in plain) + [Triple(node, *note) for note in notes]
            added += _new_declarations(edit.old, row, new.predicate, declarations)
    gone = {node for alike in nodes.values() for node in alike}
    kept = [
        triple
        for triple in triples
        if triple not in changed
        and gone.isdisjoint([triple.subject, triple.object])
        and local_name(triple.predicate.value) not in restated.get(triple.subject, ())
    ]
    added += slot_declarations(row for edit in edits for row in edit.replacements)
    return _with_stable_blank_nodes(list(dict.fromkeys([*kept, *added])))


def _new_declarations(
    old: Mapping, new: Mapping, predicate: NamedNode, declarations: dict[str, list[Any]]
) -> Iterator[Triple]:
    """A new end is declared as the old one was, so that the file stays OWL 2 DL."""
    if not predicate.value.startswith(BUILT_IN) and predicate.value not in declarations:
        yield Triple(predicate, TYPE, term("owl:AnnotationProperty"))
    for was, iri, label in (
        (old.subject, new.subject, new.subject_label),
        (old.object, new.object, new.object_label),
    ):
        if was in declarations and iri not in declarations:
            declarations[iri] = declarations[was]
            yield from (Triple(NamedNode(iri), TYPE, kind) for kind in declarations[iri])
            yield Triple(NamedNode(iri), LABEL, Literal(label))


def _with_stable_blank_nodes(triples: list[Triple]) -> list[Triple]:
    names: dict[BlankNode, BlankNode] = {}

    def stable(node: Any) -> Any:
        is_blank = isinstance(node, BlankNode)
        return names.setdefault(node, BlankNode(f"b{len(names)}")) if is_blank else node

    return [Triple(*map(stable, triple)) for triple in triples]
