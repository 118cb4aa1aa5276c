"""How good a prediction was."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from slhcat_kg.evaluate.scores import Averages
from slhcat_kg.model.risk import LIKELY

_RESAMPLES = 200


@dataclass(frozen=True)
class Scores:
    """None stands for what cannot be measured, for want of cases."""

    average_precision: float | None
    interval: tuple[float, float] | None  # holds 95% of the bootstrap's average precisions
    top_tenth: float | None  # the share of the positive cases that the top tenth holds
    accuracy: float | None
    positive: Averages | None  # of affecting changes, or of removed mappings
    negative: Averages | None  # of harmless changes, or of kept mappings

    @classmethod
    def of(cls, answers: Sequence[bool], predicted: Sequence[float], seed: int) -> "Scores":
        if not answers:
            return cls(None, None, None, None, None, None)
        truth, values = np.array(answers), np.array(predicted)
        said = values > LIKELY
        positive, negative = (
            Averages.of(int((given & right).sum()), int(given.sum()), int(right.sum()))
            for given, right in ((said, truth), (~said, ~truth))
        )
        accuracy = float(np.mean(truth == said))
        if not truth.any():
            return cls(None, None, None, accuracy, None, negative)
        return cls(
            _average_precision(truth, values),
            _interval(truth, values, seed),
            _top_tenth(truth, values),
            accuracy,
            positive,
            None if truth.all() else negative,
        )


def _average_precision(truth: NDArray[np.bool_], values: NDArray[np.float64]) -> float:
    """The same as scikit-learn's, without its slow checks of the input."""
    _, ranks = np.unique(-values, return_inverse=True)  # cases that tie share a rank
    found = np.bincount(ranks, truth)
    precisions = found.cumsum() / np.bincount(ranks).cumsum()
    return float((found * precisions).sum() / found.sum())


def _interval(
    truth: NDArray[np.bool_], values: NDArray[np.float64], seed: int
) -> tuple[float, float]:
    chance = np.random.default_rng(seed)
    samples = (chance.integers(len(truth), size=len(truth)) for _ in range(_RESAMPLES))
    found = [_average_precision(truth[s], values[s]) for s in samples if truth[s].any()]
    low, high = np.percentile(found, [2.5, 97.5]).tolist()
    return low, high


def _top_tenth(truth: NDArray[np.bool_], values: NDArray[np.float64]) -> float:
    """Cases that tie for the last places share them, so the order of a file earns nothing."""
    places = -(-len(truth) // 10)
    last = np.sort(values)[-places]
    above, tied = values > last, values == last
    return float((truth[above].sum() + truth[tied].mean() * (places - above.sum())) / truth.sum())
