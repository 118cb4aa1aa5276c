import numpy as np
import pytest

from slhcat_kg.ranking.features.labels import _Regression


@pytest.mark.parametrize("seed", range(3))
def test_a_labelled_row_hears_what_it_would_without_its_label(seed):
    points = np.random.default_rng(seed).normal(size=(12, 4)).astype("f4")
    labelled = np.array([1, 2, 5, 8, 9, 11])

    def kernel(rows, others):
        return points[rows] @ points[others].T

    weights = _Regression(kernel, labelled).weights(np.arange(12))
    for place, row in enumerate(labelled):
        [alone] = _Regression(kernel, np.delete(labelled, place)).weights(np.array([row]))
        assert weights[row] == pytest.approx(np.insert(alone, place, 0), abs=1e-4)
