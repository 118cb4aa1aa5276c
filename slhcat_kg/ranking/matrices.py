"""Small operations on dense and sparse matrices, with a row for each thing."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Dense: TypeAlias = NDArray[Any]
Sparse: TypeAlias = csr_array
Key = TypeVar("Key", bound=Hashable)
_TINY = 1e-9
_CELLS_AT_ONCE = 1_500_000


def incidence(rows: Sequence[Sequence[int]], width: int) -> Sparse:
    """Counts how often each row names each column."""
    columns = np.fromiter(chain.from_iterable(rows), np.int32)
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    matrix = csr_array((np.ones(len(columns), "f4"), columns, ends), (len(rows), width))
    matrix.sum_duplicates()
    return matrix


def from_cells(cells: Iterable[tuple[int, int, float]], shape: tuple[int, int]) -> Sparse:
    """Of two values for one cell, the greater holds."""
    table: Dense = np.fromiter(cells, np.dtype(("f8", 3)))
    table = table[np.argsort(-table[:, 2])]
    places, best = np.unique(table[:, :2].astype(np.int64) @ (shape[1], 1), return_index=True)
    rows, columns = np.array(np.divmod(places, shape[1]), np.int32)
    return csr_array((table[best, 2].astype("f4"), (rows, columns)), shape)


def from_columns(values: Dense, columns: Dense, width: int) -> Sparse:
    """Each row of `values` goes to the columns in the same row of `columns`."""
    ends = np.arange(len(values) + 1) * values.shape[1]
    matrix = csr_array((values.astype("f4").ravel(), columns.flatten(), ends), (len(values), width))
    matrix.eliminate_zeros()
    return matrix


def numbered(keys: Iterable[Key]) -> tuple[list[Key], Dense]:
    """The distinct keys in their first order, and the place of each key among them."""
    places: dict[Key, int] = {}
    numbers = np.array([places.setdefault(key, len(places)) for key in keys], np.int32)
    return list(places), numbers


def unit(vectors: Dense) -> Dense:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / lengths.clip(_TINY), "f4")


def scaled(matrix: Sparse, factors: Dense) -> Sparse:
    """Each row times its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return csr_array((data.astype("f4"), matrix.indices, matrix.indptr), matrix.shape)


def normalised(matrix: Sparse, power: int = 1, unseen: Dense | float = 0) -> Sparse:
    """Each row at length 1, as if its powers also had the sum `unseen` in other columns."""
    lengths = (matrix.power(power).sum(axis=1) + unseen) ** (1 / power)
    return scaled(matrix, 1 / lengths.clip(_TINY))


def top_columns(scores: Dense, count: int) -> Dense:
    """In no order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]


def greatest(matrix: Sparse, count: int) -> tuple[Dense, Dense]:
    """The values and columns of each row's greatest cells, in order, padded with 0 and -1."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    ranks = np.arange(len(rows)) - matrix.indptr[rows]
    kept, places = order[ranks < count], (rows[ranks < count], ranks[ranks < count])
    shape = matrix.shape[0], count
    values, columns = np.zeros(shape, "f4"), np.full(shape, -1, np.int32)
    values[places], columns[places] = matrix.data[kept], matrix.indices[kept]
    return values, columns


def pruned(matrix: Sparse, count: int) -> Sparse:
    values, columns = greatest(matrix, count)
    return from_columns(values, columns.clip(0), matrix.shape[1])


def best_of_owners(scores: Dense, owners: Dense, at_least: Dense) -> Dense:
    """Raises each column of `at_least` to the best of those that it owns. `owners` is sorted."""
    if not len(owners):
        return at_least
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    best, columns = at_least.copy(), owners[starts]
    best[:, columns] = np.maximum(best[:, columns], np.maximum.reduceat(scores, starts, axis=1))
    return best


def softmax(scores: Dense) -> Dense:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def in_batches(rows: Dense, width: int) -> Iterator[Dense]:
    """So many at a time that a matrix of this width stays small."""
    size = max(16, _CELLS_AT_ONCE // max(width, 1000))
    return (rows[start : start + size] for start in range(0, len(rows), size))


def evenly(count: int, most: int) -> Dense:
    """A sample of the numbers below `count`."""
    return np.arange(0, count, -(-count // most) or 1)
