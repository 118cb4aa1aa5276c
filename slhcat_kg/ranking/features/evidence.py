"""What the sources of evidence propose. A new source needs no code here, only fitted weights.

The reason of these features is the name of their source, since each piece of evidence has its own.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from slhcat_kg.model.prediction import Evidence
from slhcat_kg.ranking.features import Feature, with_descendants
from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.matrices import Dense, Sparse, from_cells
from slhcat_kg.ranking.queries import Queries


def features(queries: Queries, rows: Dense) -> Iterator[Feature]:
    hierarchy = queries.index.hierarchy
    for source, on in by_source([queries.items[row].evidence for row in rows], hierarchy).items():
        yield from with_descendants(source, source, on, hierarchy)
        # A table that knows nearly all of a source's names was made for names like them.
        yield Feature(f"{source} that covers the source", source, on * queries.coverage[source])


def by_source(evidence: Sequence[Sequence[Evidence]], hierarchy: Hierarchy) -> dict[str, Sparse]:
    cells = defaultdict(list)
    for row, some in enumerate(evidence):
        for found in some:
            cells[found.source].append((row, hierarchy.numbers[found.target], found.score))
    shape = len(evidence), hierarchy.width
    return {source: from_cells(cells[source], shape) for source in sorted(cells)}
