"""The source's classes and edges, whether it is laid out as OWL, CaLiGraph or SKOS."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from sys import intern
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from slhcat_kg.model.hierarchy import Label, Source, Target
from slhcat_kg.model.retirement import holds_retired, is_marked_retired, retired_by_convention
from slhcat_kg.model.vocabulary import BROADER, BUILT_IN, PREFIXES, SUBCLASS_OF, term
from slhcat_kg.store.edges import read_edges
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.labels import choose_labels, read_labels, read_synonyms

_CONCEPT = PREFIXES["skos"] + "Concept"


def read_source(graphs: Graphs, target: Target) -> Source:
    classes: set[str] = set()
    concepts: set[str] = set()
    for iri, kind in graphs.rows("hierarchy/classes"):
        (concepts if kind == _CONCEPT else classes).add(intern(iri))
    restrictions = {iri for (iri,) in graphs.rows("hierarchy/restrictions")}

    excluded = restrictions | target.labels.keys() | target.rejected

    def is_alignable(iri: str) -> bool:
        return iri not in excluded and not iri.startswith(BUILT_IN)

    parents, links = defaultdict(list), defaultdict(set)
    for child, parent, is_broader in read_edges(graphs):
        child, parent = intern(child), intern(parent)  # one string, however many edges
        if not is_alignable(child):
            continue
        kind = concepts if is_broader else classes
        kind.add(child)
        if parent in target:
            links[child].add(parent)
        elif parent != child and is_alignable(parent):
            parents[child].append(parent)
            # An undeclared parent from another site is a link to some other ontology.
            if parent not in kind and urlsplit(parent).netloc == urlsplit(child).netloc:
                kind.add(parent)

    for iri, other in graphs.rows("hierarchy/equivalents"):
        if other in target and is_alignable(iri):
            links[iri].add(other)

    labels = read_labels(graphs, set(filter(is_alignable, classes | concepts)))
    return Source(
        labels=labels,
        parents={child: sorted(labels.keys() & above) for child, above in parents.items()},
        links={child: sorted(linked) for child, linked in links.items()},
        concepts=frozenset(concepts - classes),
        synonyms=read_synonyms(graphs, labels),
        obsolete=retired_among(graphs, labels, parents),
    )


def label_of(graphs: Graphs, iri: str) -> str:
    solutions = graphs.terms("hierarchy/labels", thing=NamedNode(iri))
    return choose_labels(solutions, [iri])[iri].text


def retired_among(
    graphs: Graphs, labels: Mapping[str, Label], parents: Mapping[str, Collection[str]]
) -> frozenset[str]:
    retired = retired_by_convention(((iri, label.text) for iri, label in labels.items()), parents)
    retired.update(iri for (iri,) in graphs.rows("hierarchy/retired"))
    return frozenset(iri for iri in retired if iri in labels)


def is_retired(graphs: Graphs, iri: str) -> bool:
    return (
        any(graphs.rows("hierarchy/retired", **{"class": NamedNode(iri)}))
        or is_marked_retired(iri, label_of(graphs, iri))
        or any(holds_retired(above, label_of(graphs, above)) for above in parents_of(graphs, iri))
    )


def children_of(graphs: Graphs, iri: str) -> dict[str, bool]:
    """Each with whether a subclass axiom says so, and not SKOS alone."""
    rows = read_edges(graphs, parent=NamedNode(iri))
    edges = sorted((child, not is_broader) for child, _, is_broader in rows if child != iri)
    return dict(edges)


def parents_of(graphs: Graphs, iri: str) -> list[str]:
    rows = read_edges(graphs, child=NamedNode(iri))
    return sorted({parent for _, parent, _ in rows if not parent.startswith(BUILT_IN)} - {iri})


def with_edges(graphs: Graphs) -> Graphs:
    return graphs.using(SUBCLASS_OF, BROADER, term("skos:narrower"))


def asserted_ancestors(graphs: Graphs, iri: str) -> Iterator[str]:
    """What a reasoner would put above a class, going by the source's own axioms."""
    with_axioms = graphs.using(SUBCLASS_OF, term("owl:equivalentClass"))
    return (above for _, above in with_axioms.rows("hierarchy/ancestors", start=NamedNode(iri)))
