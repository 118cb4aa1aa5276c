"""The target's class hierarchy, cleared of the kinds of defect that DBpedia's has."""

import re
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.hierarchy import Label, Target
from slhcat_kg.model.iris import local_name, split_iri
from slhcat_kg.model.reading import TARGET_BASE, Reading
from slhcat_kg.model.retirement import holds_retired
from slhcat_kg.model.vocabulary import BUILT_IN, CLASS, SUBCLASS_OF, TYPE
from slhcat_kg.store.edges import read_edges
from slhcat_kg.store.graphs import Graphs, materialise
from slhcat_kg.store.inputs.loading import temporary_graphs
from slhcat_kg.store.labels import read_labels, read_synonyms
from slhcat_kg.store.source import retired_among
from slhcat_kg.store.stubs import foreign_stubs

_UNEXPANDED_PREFIX = re.compile(r"(prov|foaf|dcterms|dct?|schema|skos|owl|rdfs?|wgs84_pos):")


def read_target(graphs: Graphs, path: Path | None = None) -> Target:
    edges = [(child, parent) for child, parent, _ in read_edges(graphs)]
    declared = {iri for iri, _ in graphs.rows("hierarchy/classes")} | {child for child, _ in edges}
    declared -= {iri for (iri,) in graphs.rows("hierarchy/restrictions")}
    declared = {iri for iri in declared if not iri.startswith(BUILT_IN)}
    if not declared:
        raise InputError("the target has no classes", hint="is this the ontology?", path=path)
    labels = read_labels(graphs, declared)

    by_spelling = {iri.casefold(): iri for iri in labels}
    parents: dict[str, set[str]] = {iri: set() for iri in labels}
    mended = []
    for child, written in edges:
        parent = written if written in labels else by_spelling.get(written.casefold())
        if child in labels and parent and parent != child:
            parents[child].add(parent)
            if parent != written:
                mended.append((child, parent))

    rejected = _misspelt_doubles(labels, parents)
    rejected |= {iri for iri in labels if _UNEXPANDED_PREFIX.match(local_name(iri))}
    undeclared = {child: [parent] for child, parent in edges if holds_retired(parent)}
    rejected |= retired_among(graphs, labels, {**parents, **undeclared})
    # Like owl:Thing, schema.org's root says nothing.
    rejected |= {iri for iri in labels if local_name(iri) == "Thing" and not parents[iri]}
    kept = {iri: label for iri, label in labels.items() if iri not in rejected}
    ancestors = _ancestors(parents)
    return Target(
        labels=kept,
        parents={
            iri: sorted(
                parents[iri].union(*(parents[p] for p in parents[iri] & rejected)) - rejected
            )
            for iri in kept
        },
        ancestors={iri: frozenset(ancestors[iri] - rejected) for iri in kept},
        disjoint=sorted(
            (a, b) for a, b in graphs.rows("hierarchy/disjoint") if a in kept and b in kept
        ),
        mended_edges=sorted(mended),
        rejected=frozenset(rejected),
        synonyms=read_synonyms(graphs, kept),
        stubs=foreign_stubs(graphs),
    )


def load_target(path: Path, reading: Reading | None = None) -> Target:
    """Read a target from its file, without touching the user's store."""
    with temporary_graphs([path], replace(reading or Reading(), base=TARGET_BASE)) as graphs:
        return read_target(graphs, path)


def _misspelt_doubles(labels: Mapping[str, Label], parents: Mapping[str, Set[str]]) -> set[str]:
    """Siblings with one label, where one is spelt as labelled and the other only nearly so."""
    twins = defaultdict(list)
    for iri, label in labels.items():
        twins[_letters(label.text), split_iri(iri)[0], frozenset(parents[iri])].append(iri)
    doubles = set()
    for (labelled, _, _), iris in twins.items():
        spellings = {iri: _letters(local_name(iri)) for iri in iris}
        if labelled in spellings.values():
            doubles |= {iri for iri, name in spellings.items() if _is_near_miss(name, labelled)}
    return doubles


def _is_near_miss(a: str, b: str) -> bool:
    return a != b and SequenceMatcher(None, a, b).ratio() > 0.85


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _ancestors(parents: Mapping[str, Set[str]]) -> dict[str, set[str]]:
    triples = [(iri, TYPE.value, CLASS.value) for iri in parents]
    triples += [(iri, SUBCLASS_OF.value, parent) for iri in parents for parent in parents[iri]]
    ancestors = defaultdict(set)
    for iri, ancestor in materialise("target", triples).rows("hierarchy/closure"):
        ancestors[iri].add(ancestor)
    return ancestors
