"""The edges between named classes, whether OWL or SKOS states them."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from slhcat_kg.store.graphs import Graphs


def read_edges(graphs: Graphs, **bound: NamedNode) -> Iterator[tuple[str, str, bool]]:
    """Child, parent, and whether the edge is SKOS's. `child` or `parent` may be given."""
    for child, parent, is_broader in graphs.terms("hierarchy/edges", **bound):
        # In the query, this test would have the store spell each IRI out twice.
        if isinstance(child, NamedNode) and isinstance(parent, NamedNode):
            yield child.value, parent.value, is_broader is not None
