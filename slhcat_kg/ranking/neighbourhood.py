"""Which of a source's classes bear on which: relatives, namesakes and names that are alike."""

from functools import cached_property

import numpy as np

from slhcat_kg.ranking.matrices import (
    Dense,
    Sparse,
    evenly,
    from_columns,
    in_batches,
    incidence,
    normalised,
    numbered,
    top_columns,
)
from slhcat_kg.ranking.queries import Queries
from slhcat_kg.ranking.query import Problem

_NEAREST, _COMPARED = 30, 10_000
_SHARPNESS, _OWN_SHARE = 4, 0.3


class Neighbourhood:
    """`asked` has the class of each ranked row, and `query_of` the query of each."""

    def __init__(self, problem: Problem, queries: Queries, asked: Dense, query_of: Dense) -> None:
        self._problem, self.queries, self.asked, self.query_of = problem, queries, asked, query_of
        self.size = len(problem.parents)

    @cached_property
    def edges(self) -> Sparse:
        """A row for each class, and a column for each parent."""
        return incidence(self._problem.parents, self.size)

    @cached_property
    def parents(self) -> Sparse:
        return normalised(self.edges)

    @cached_property
    def children(self) -> Sparse:
        return normalised(self.edges.T.tocsr(), unseen=1)

    @cached_property
    def heads(self) -> Sparse:
        """A row for each class, and a column for each head noun."""
        distinct, numbers = numbered(self._problem.heads)
        return from_columns(np.ones((self.size, 1)), numbers[:, None], len(distinct))

    @cached_property
    def alike(self) -> Sparse:
        """A row for each query, with the classes whose names are nearest."""
        _, first_rows = np.unique(self.query_of, return_index=True)
        return self._nearest(first_rows[evenly(len(first_rows), _COMPARED)])

    @cached_property
    def rows_with_labels(self) -> Dense:
        """A class that is asked about has an answer only if a person gave it."""
        return np.flatnonzero([number in self._problem.answers for number in self.asked.tolist()])

    @cached_property
    def labelled(self) -> Sparse:
        """The same among the classes that have a label."""
        rows = self.rows_with_labels
        return self._nearest(rows[evenly(len(rows), _COMPARED)])

    def likeness(self, rows: Dense, others: Dense) -> Dense:
        """A kernel between ranked rows, by their meaning, their words and their place."""
        queries, one, other = self.queries, self.query_of[rows], self.query_of[others]
        meaning = sum((v[one] @ v[other].T).clip(0) ** 2 for v in (queries.white, queries.centred))
        words = (queries.words[one] @ queries.words[other].T).toarray()
        return np.asarray((meaning + words + self.kinship(rows, others)) / 3)

    def kinship(self, rows: Dense, others: Dense) -> Dense:
        """A kernel between ranked rows, by how much of their nearest ancestry they share."""
        return np.asarray((self._ancestry[rows] @ self._ancestry[others].T).toarray())

    @cached_property
    def _ancestry(self) -> Sparse:
        own = from_columns(np.ones((len(self.asked), 1)), self.asked[:, None], self.size)
        parents = self.parents[self.asked]
        return normalised(own + parents + parents @ self.parents / 2, 2)

    def _nearest(self, rows: Dense) -> Sparse:
        white, theirs = self.queries.white, self.query_of[rows]
        weights, columns, compared = [], [], white[theirs].T
        for some in in_batches(np.arange(len(white)), len(rows)):
            cosines = white[some] @ compared * (some[:, None] != theirs)
            columns.append(top_columns(cosines, _NEAREST) if len(rows) else cosines.astype(int))
            weights.append(np.take_along_axis(cosines, columns[-1], axis=1).clip(0) ** _SHARPNESS)
        found = from_columns(np.vstack(weights), self.asked[rows][np.vstack(columns)], self.size)
        return normalised(found, unseen=_OWN_SHARE)
