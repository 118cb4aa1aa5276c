"""Bringing a stored graph up to a file that differs from it a little.

Deleting a graph takes eight times as long as loading it, and looking up its triples less long.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, Triple

from slhcat_kg.model.vocabulary import term
from slhcat_kg.store.catalog import GraphRecord
from slhcat_kg.store.inputs.loading import add_triples

_MOST_CHANGED = 0.1
_TEXTS = term("xsd:string"), term("rdf:langString")


@dataclass(frozen=True)
class Patch:
    graph: NamedNode
    removed: set[Quad]
    added: list[Quad]  # blank nodes have their final names, as two snapshots may get the patch

    @classmethod
    def between(
        cls, database: pyoxigraph.Store, stored: GraphRecord, triples: Iterator[Triple]
    ) -> "Patch | None":
        """None if so much has changed that a fresh load is quicker."""
        graph, most = NamedNode(stored.iri), _MOST_CHANGED * stored.triples
        kept: set[int] = set()  # as hashes, since a file may hold tens of millions of triples
        added = []
        for triple in triples:
            quad = Quad(triple.subject, triple.predicate, triple.object, graph)
            if _is_stored_as_is(triple) and quad in database:
                kept.add(hash(triple))
            else:
                added.append(triple)
                if len(added) > most:
                    return None
        if (gone := stored.triples - len(kept)) > most:
            return None

        # What has gone was mostly said of the same subjects as what has come.
        subjects = [*{triple.subject for triple in added}, None]
        quads = chain.from_iterable(
            database.quads_for_pattern(subject, None, None, graph) for subject in subjects
        )
        removed: set[Quad] = set()
        for quad in quads if gone else ():
            if hash(quad.triple) not in kept:
                removed.add(quad)
                if len(removed) == gone:
                    break
        add_triples(scratch := pyoxigraph.Store(), graph, added)
        return cls(graph, removed, list(scratch))

    def apply(self, database: pyoxigraph.Store) -> None:
        for quad in self.removed:
            database.remove(quad)
        database.bulk_extend(self.added)


def _is_stored_as_is(triple: Triple) -> bool:
    """Blank nodes get new names on each reading, and numbers and dates a canonical spelling."""
    value = triple.object
    is_plain = type(value) is NamedNode or (type(value) is Literal and value.datatype in _TEXTS)
    return is_plain and type(triple.subject) is NamedNode
