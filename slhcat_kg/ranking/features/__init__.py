"""What the ranker weighs. Each module yields features, and the fitted model gives their weights."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.matrices import Dense, Sparse

FLOOR = 0.01  # a belief below this hardly counts


class Feature(NamedTuple):
    name: str
    reason: str  # what a high value says for a class, to a curator; empty if nothing
    # An array for the queries, the classes or their pairs, which may be sparse; or a function
    # of the candidates.
    values: Any
    is_relative: bool = False  # only the distance from the query's best class counts
    proposes: bool = False  # the classes that it speaks for become candidates

    def at(self, candidates: Dense) -> Dense:
        values = self.values
        if callable(values):
            return np.asarray(values(candidates))
        if issparse(values):
            rows = np.repeat(np.arange(len(candidates)), candidates.shape[1])
            found = values[rows, candidates.ravel()] if values.nnz else np.zeros(len(rows))
            return np.asarray(found).reshape(candidates.shape)
        if values.ndim == 1:
            return np.asarray(values[candidates])
        if values.shape[1] == 1:
            return np.broadcast_to(values, candidates.shape)
        found = np.take_along_axis(values, candidates, axis=1)
        if self.is_relative:
            is_class = candidates < values.shape[1] - 1
            return np.asarray((found - values[:, :-1].max(axis=1, keepdims=True)) * is_class)
        return np.asarray(found)


def with_descendants(name: str, reason: str, on: Sparse, hierarchy: Hierarchy) -> Iterator[Feature]:
    """What speaks for a class also says something about those below it."""
    yield Feature(name, reason, on, proposes=True)
    yield Feature(f"{name}, below", reason, (on @ hierarchy.descendants).minimum(1))


def logarithm(beliefs: Sparse) -> Sparse:
    """Zero stays zero."""
    return (beliefs / FLOOR).log1p()
