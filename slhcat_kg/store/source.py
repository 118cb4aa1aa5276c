"""The source's classes and edges, whether it is laid out as OWL, CaLiGraph or SKOS."""

from collections import defaultdict
from collections.abc import Iterator
from sys import intern
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from slhcat_kg.model.hierarchy import Source, Target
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
        obsolete=frozenset(iri for (iri,) in graphs.rows("hierarchy/retired") if iri in labels),
    )


def label_of(graphs: Graphs, iri: str) -> str:
    solutions = graphs.terms("hierarchy/labels", thing=NamedNode(iri))
    return choose_labels(solutions, [iri])[iri].text


def is_retired(graphs: Graphs, iri: str) -> bool:
    return any(graphs.rows("hierarchy/retired", **{"class": NamedNode(iri)}))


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
