"""Bringing a stored graph up to a file that differs from it a little.

Deleting a graph takes eight times as long as loading it, and comparing it about twice as long.
"""

from dataclasses import dataclass
from pathlib import Path

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, Quad, Triple

from slhcat_kg.formats.rdf_reader import Repairs, read_rdf
from slhcat_kg.store.loading import add_triples

_MOST_REMOVED = 0.1
_SAMPLE = 1000  # a graph is read in the order of hashes, so its start shows what the rest is like


@dataclass(frozen=True)
class Patch:
    graph: NamedNode
    path: Path
    removed: list[Quad]
    added: set[int | None]  # by `_key`, since a file may hold tens of millions of triples
    repairs: Repairs

    @classmethod
    def between(
        cls, database: pyoxigraph.Store, graph: NamedNode, path: Path, skip_bad_lines: bool
    ) -> "Patch | None":
        """None if so much has changed that a fresh load is quicker."""
        added, repairs = read_rdf(
            path, lambda triples: set(map(_key, triples)), skip_bad_lines=skip_bad_lines
        )
        removed = []
        for seen, quad in enumerate(database.quads_for_pattern(None, None, None, graph)):
            if (key := _key(quad.triple)) is not None and key in added:
                added.remove(key)
            else:
                removed.append(quad)
                if len(removed) > _MOST_REMOVED * max(seen, _SAMPLE):
                    return None
        return cls(graph, path, removed, set(added), repairs)

    def apply(self, database: pyoxigraph.Store) -> None:
        for quad in self.removed:
            database.remove(quad)
        if self.added:
            read_rdf(
                self.path,
                lambda triples: add_triples(
                    database, self.graph, (t for t in triples if _key(t) in self.added)
                ),
                skip_bad_lines=bool(self.repairs.skipped_lines),
            )


def _key(triple: Triple) -> int | None:
    """Blank nodes get new names on each reading, so all triples that may hold one are replaced."""
    is_blank = type(triple.subject) is BlankNode or type(triple.object) in (BlankNode, Triple)
    return None if is_blank else hash(triple)
