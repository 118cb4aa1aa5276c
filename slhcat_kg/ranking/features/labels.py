"""What the labelled names say of the others, by kernel ridge regression.

A label says where similar names belong. It also shows how the shipped model errs: if that put a
labelled name in the wrong branch, it probably did so with similar names, whatever their class.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from slhcat_kg.ranking.features import Feature, logarithm
from slhcat_kg.ranking.matrices import Dense, Sparse, from_columns, top_columns
from slhcat_kg.ranking.neighbourhood import Neighbourhood

_RIDGE, _PROPOSED = 1.0, 8
_SCALE = 5  # brings the errors to about the size of other features


class Labels:
    """`given` and `expected` have a row for each of `rows`: its label, and what was ranked."""

    def __init__(self, around: Neighbourhood, rows: Dense, given: Sparse, expected: Sparse) -> None:
        self._index, self._given, self._errors = around.queries.index, given, given - expected
        self._regressions = {
            "similar names": _Regression(around.likeness, rows),
            "relatives": _Regression(around.kinship, rows),
        }

    def features(self, rows: Dense) -> Iterator[Feature]:
        branches, descriptions = self._index.hierarchy.branches, self._index.vectors.descriptions
        for kind, regression in self._regressions.items():
            weights, reason = regression.weights(rows), f"the labels of {kind} point there"
            votes = (weights @ self._given).clip(0)
            best = top_columns(votes, _PROPOSED)
            likely = from_columns(np.take_along_axis(votes, best, axis=1), best, votes.shape[1])
            yield Feature(f"labels of {kind}", reason, logarithm(likely), proposes=True)
            errors = _SCALE * weights @ self._errors
            yield Feature(f"errors on {kind}", reason, errors)
            yield Feature(f"errors on {kind}, by branch", reason, errors @ branches @ branches.T)
            direction = _SCALE * weights @ self._errors_in_meaning
            yield Feature(f"errors on {kind}, by meaning", reason, direction @ descriptions.T)

    @cached_property
    def _errors_in_meaning(self) -> Dense:
        return np.asarray(self._errors @ self._index.vectors.descriptions)


class _Regression:
    def __init__(self, kernel: Callable[[Dense, Dense], Dense], labelled: Dense) -> None:
        """`labelled` is sorted."""
        self._kernel, self._labelled = kernel, labelled
        ridge = _RIDGE * np.eye(len(labelled), dtype="f4")
        self._inverse = np.linalg.inv(kernel(labelled, labelled) + ridge)

    def weights(self, rows: Dense) -> Dense:
        """How much each label counts for each row. A labelled row does not hear from itself."""
        weights = self._kernel(rows, self._labelled) @ self._inverse
        is_labelled = np.isin(rows, self._labelled)
        own = np.searchsorted(self._labelled, rows[is_labelled])
        left_out = -self._inverse[own] / self._inverse[own, own][:, None]
        left_out[np.arange(len(own)), own] = 0
        weights[is_labelled] = left_out
        return np.asarray(weights)
