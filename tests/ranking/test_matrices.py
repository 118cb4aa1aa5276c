"""Operations on matrices, against plain loops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from slhcat_kg.ranking import matrices
from slhcat_kg.ranking.features.context import _Pools


@pytest.fixture(params=range(12))
def chance(request):
    return np.random.default_rng(request.param)


def sparse(chance, height=None, width=None):
    """With ties and empty rows."""
    shape = height or chance.integers(1, 9), width or chance.integers(1, 9)
    return (chance.integers(1, 4, shape) * (chance.random(shape) < 0.35)).astype("f4")


def test_building(chance):
    rows = [chance.integers(5, size=chance.integers(6)).tolist() for _ in range(6)]
    counts = [[row.count(column) for column in range(5)] for row in rows]
    assert_array_equal(matrices.incidence(rows, 5).toarray(), counts)

    cells = chance.integers(4, size=(chance.integers(3) * 10, 3)).tolist()
    best = np.zeros((4, 4))
    for row, column, value in cells:
        best[row, column] = max(best[row, column], value)
    assert_array_equal(matrices.from_cells(map(tuple, cells), (4, 4)).toarray(), best)

    values, columns = sparse(chance, 6, 3), np.array([chance.permutation(5)[:3] for _ in rows])
    spread = np.zeros((6, 5))
    for place, value in np.ndenumerate(values):
        spread[place[0], columns[place]] = value
    found = matrices.from_columns(values, columns, 5)
    assert_array_equal(found.toarray(), spread)
    assert found.nnz == np.count_nonzero(spread)


def test_the_greatest_cells_of_each_row(chance):
    dense, count = sparse(chance), chance.integers(1, 5)
    values, columns = matrices.greatest(csr_array(dense), count)
    kept, top = (
        matrices.pruned(csr_array(dense), count).toarray(),
        matrices.top_columns(dense, count),
    )
    for number, row in enumerate(dense):
        best = sorted(np.flatnonzero(row), key=lambda column: -row[column])[:count]
        padding = count - len(best)
        assert columns[number].tolist() == best + [-1] * padding
        assert values[number].tolist() == row[best].tolist() + [0] * padding
        assert kept[number].tolist() == [v * (c in best) for c, v in enumerate(row)]
        assert sorted(row[top[number]]) == sorted(row)[-count:]


def test_scaling(chance):
    dense, unseen = sparse(chance), chance.integers(2)
    factors = chance.random(len(dense))
    scaled = matrices.scaled(csr_array(dense), factors).toarray()
    assert_allclose(scaled, dense * factors[:, None], rtol=1e-5)
    for power in (1, 2):
        rows = [row / ((sum(row**power) + unseen) ** (1 / power) or 1) for row in dense]
        found = matrices.normalised(csr_array(dense), power, unseen).toarray()
        assert_allclose(found, rows, rtol=1e-5)
    assert_allclose(matrices.unit(dense), [r / (sum(r**2) ** 0.5 or 1) for r in dense], rtol=1e-5)
    powers = [np.exp(row) / sum(np.exp(row)) for row in dense]
    assert_allclose(matrices.softmax(dense + 1000), powers, rtol=1e-5)


def test_the_best_of_owners(chance):
    owners = np.sort(chance.integers(5, size=chance.integers(3) * 4))
    scores, at_least = chance.random((3, len(owners))), chance.random((3, 5))
    before, best = at_least.copy(), at_least.copy()
    for (row, column), score in np.ndenumerate(scores):
        best[row, owners[column]] = max(best[row, owners[column]], score)
    assert_array_equal(matrices.best_of_owners(scores, owners, at_least), best)
    assert_array_equal(at_least, before)


def test_numbers_batches_and_samples(chance):
    keys = chance.choice(list("abcdef"), 10).tolist()
    distinct, places = matrices.numbered(keys)
    assert (distinct, [distinct[p] for p in places]) == (list(dict.fromkeys(keys)), keys)

    rows = np.arange(chance.integers(1, 4000))
    batches = list(matrices.in_batches(rows, 10 ** chance.integers(8)))
    assert_array_equal(np.concatenate(batches), rows)

    count, most = chance.integers(30), chance.integers(1, 20)
    sample = matrices.evenly(count, most).tolist()
    assert set(sample) <= set(range(count))
    assert len(sample) == count if count <= most else most / 2 <= len(set(sample)) <= most


def test_a_pool_is_what_the_others_in_a_classs_groups_believe(chance):
    groups, beliefs = sparse(chance, 9), sparse(chance, 9)
    expected = np.zeros_like(beliefs)
    for own, group in zip(*groups.nonzero(), strict=True):
        believers = [one for one in np.flatnonzero(groups[:, group]) if beliefs[one].any()]
        share = groups[own, group] / groups[own].sum()
        for other in set(believers) - {own}:
            expected[own] += share * beliefs[other] / len(believers)
    asked = chance.permutation(9)[:6]
    found = _Pools(csr_array(groups), csr_array(beliefs)).without_own(asked)
    assert_allclose(found.toarray(), expected[asked], atol=1e-5)
