"""Where a class lies in the target, and where this run's answers seem to lie."""

from collections.abc import Iterator

import numpy as np

from slhcat_kg.ranking.features import Feature
from slhcat_kg.ranking.matrices import Dense
from slhcat_kg.ranking.queries import Queries

RESIDUAL = "it takes what its siblings leave"


def features(queries: Queries, rows: Dense) -> Iterator[Feature]:
    hierarchy = queries.index.hierarchy
    yield from of_every_round(queries, len(rows))
    yield Feature("leaf", "", hierarchy.is_leaf)
    yield Feature("residual", RESIDUAL, hierarchy.is_residual)
    yield Feature("has a residual child", "", hierarchy.has_residual_child)
    yield Feature("leaf where answers are inner", "", hierarchy.is_leaf * queries.innerness)


def of_every_round(queries: Queries, count: int) -> Iterator[Feature]:
    hierarchy = queries.index.hierarchy
    yield Feature("no class", "", np.arange(hierarchy.width) == hierarchy.none)
    yield Feature("answers are inner", "", np.full((count, 1), queries.innerness))
