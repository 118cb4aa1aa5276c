"""The source's classes, edges and members, whether it is laid out as OWL, CaLiGraph or SKOS."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from slhcat_kg.model.hierarchy import Source, Target
from slhcat_kg.model.vocabulary import BUILT_IN, PREFIXES
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.labels import choose_labels, read_labels, read_synonyms

MEMBERS_PER_CLASS = 50
_CONCEPT = PREFIXES["skos"] + "Concept"


@dataclass(frozen=True)
class Members:
    of_class: dict[str, list[str]]  # a bounded sample, the same on every run
    types: dict[str, list[str]]  # the target classes that members are known to belong to

    @cached_property
    def classes_of(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for iri, members in self.of_class.items():
            for member in members:
                found[member].append(iri)
        return dict(found)


def read_source(graphs: Graphs, target: Target) -> Source:
    classes: set[str] = set()
    concepts: set[str] = set()
    for iri, kind in graphs.rows("hierarchy/classes"):
        (concepts if kind == _CONCEPT else classes).add(iri)
    restrictions = {iri for (iri,) in graphs.rows("hierarchy/restrictions")}

    def is_alignable(iri: str) -> bool:
        foreign = iri in target or iri in target.rejected or iri.startswith(BUILT_IN)
        return not foreign and iri not in restrictions

    parents, links = defaultdict(set), defaultdict(set)
    for child, parent, is_broader in graphs.rows("hierarchy/edges"):
        if not is_alignable(child):
            continue
        kind = concepts if is_broader else classes
        kind.add(child)
        if parent in target:
            links[child].add(parent)
        elif parent != child and is_alignable(parent):
            parents[child].add(parent)
            # An undeclared parent from another site is a link to some other ontology.
            if parent not in kind and urlsplit(parent).netloc == urlsplit(child).netloc:
                kind.add(parent)

    for iri, other in graphs.rows("hierarchy/equivalents"):
        if other in target and is_alignable(iri):
            links[iri].add(other)

    labels = read_labels(graphs, set(filter(is_alignable, classes | concepts)))
    return Source(
        labels=labels,
        parents={child: sorted(above & labels.keys()) for child, above in parents.items()},
        links={child: sorted(linked) for child, linked in links.items()},
        concepts=frozenset(concepts - classes),
        synonyms=read_synonyms(graphs, labels),
        obsolete=frozenset(iri for (iri,) in graphs.rows("hierarchy/retired") if iri in labels),
    )


def read_members(graphs: Graphs, source: Source, target: Target) -> Members:
    of_class: dict[str, list[str]] = defaultdict(list)
    types: dict[str, list[str]] = defaultdict(list)
    shared: dict[str, str] = {}  # one string per member, however many classes it is in
    for member, iri in graphs.rows("hierarchy/memberships"):
        if iri in source.labels:
            sample = of_class[iri]
            if len(sample) < MEMBERS_PER_CLASS and member not in sample:
                sample.append(shared.setdefault(member, member))
        elif iri in target:
            types[member].append(iri)
    return Members(dict(of_class), dict(types))


def label_of(graphs: Graphs, iri: str) -> str:
    solutions = graphs.terms("hierarchy/labels", thing=NamedNode(iri))
    return choose_labels(solutions, [iri])[iri].text


def asserted_ancestors(graphs: Graphs, iri: str) -> set[str]:
    """What a reasoner would put above a class, going by the source's own axioms."""
    return {above for _, above in graphs.rows("hierarchy/ancestors", start=NamedNode(iri))}
