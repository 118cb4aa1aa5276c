"""A class with the classes next to it, few enough to show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pyoxigraph import NamedNode

from slhcat_kg.model.vocabulary import BUILT_IN
from slhcat_kg.store.edges import read_edges
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.source import is_retired, label_of

_SHOWN, _COUNTED = 8, 1000


class Named(NamedTuple):
    iri: str
    label: str


class Some(NamedTuple):
    shown: Sequence[Named]
    others: int
    is_exact: bool  # false where there were too many to count


@dataclass(frozen=True)
class Surroundings:
    centre: Named
    exists: bool
    is_retired: bool
    parents: Some
    children: Some

    @classmethod
    def of(cls, graphs: Graphs, iri: str) -> "Surroundings":
        node = NamedNode(iri)

        def some(column: int, **bound: NamedNode) -> Some:
            rows = [edge[:2] for edge in islice(read_edges(graphs, **bound), _COUNTED)]
            iris = sorted({r[column] for r in rows if not r[column].startswith(BUILT_IN)} - {iri})
            shown = [Named(other, label_of(graphs, other)) for other in iris[:_SHOWN]]
            return Some(shown, len(iris) - len(shown), len(rows) < _COUNTED)

        return cls(
            Named(iri, label_of(graphs, iri)),
            graphs.describes(iri),
            is_retired(graphs, iri),
            some(1, child=node),
            some(0, parent=node),
        )
