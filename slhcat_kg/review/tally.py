"""The counts that an overview and a report show of an alignment."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

BINS = 10


@dataclass(frozen=True)
class Tally:
    classes: int
    confidences: Sequence[int]  # of mappings, by tenths
    methods: Counter[str]
    targets: Counter[str]
    unmapped: Counter[str]  # classes, by the reason

    @classmethod
    def of(
        cls, classes: int, mappings: Mapping[tuple[str, float, str], int], unmapped: Counter[str]
    ) -> "Tally":
        """`mappings` counts those with one target, confidence and method."""
        methods: Counter[str] = Counter()
        targets: Counter[str] = Counter()
        for (target, _, method), count in mappings.items():
            methods[method] += count
            targets[target] += count
        spread = histogram((confidence, count) for (_, confidence, _), count in mappings.items())
        return cls(classes, spread, methods, targets, unmapped)

    @property
    def mapped(self) -> int:
        return self.classes - self.unmapped.total()


def histogram(counted: Iterable[tuple[float, int]]) -> list[int]:
    """
    >>> histogram([(0.0, 1), (0.3, 2), (0.7, 1), (0.95, 4), (1.0, 1)])
    [1, 0, 0, 2, 0, 0, 0, 1, 0, 5]
    """
    bins = [0] * BINS
    for value, count in counted:
        bins[bin_of(value)] += count
    return bins


def bin_of(value: float) -> int:
    return min(int(value * BINS + 1e-9), BINS - 1)
