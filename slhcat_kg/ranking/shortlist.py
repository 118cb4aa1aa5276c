"""The candidates of some queries, with their features."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from slhcat_kg.ranking.features import Feature
from slhcat_kg.ranking.matrices import Dense
from slhcat_kg.ranking.network import Examples, Network


class Shortlist(NamedTuple):
    """Each array has a row for each query. The last candidate is always "no class"."""

    classes: Dense
    is_candidate: Dense  # false of padding
    values: Mapping[str, Dense]
    reasons: Mapping[str, str]

    @classmethod
    def of(cls, classes: Dense, none: int, features: Iterable[Feature]) -> "Shortlist":
        """`classes` is padded with -1."""
        classes = np.column_stack([classes, np.full(len(classes), none)])
        features = list(features)
        values = {feature.name: feature.at(classes.clip(0)).astype("f4") for feature in features}
        return cls(classes.clip(0), classes >= 0, values, {f.name: f.reason for f in features})

    def stacked(self, features: Sequence[str]) -> Dense:
        """A feature that is switched off, or has nothing to say, is 0."""
        zeros = np.zeros(self.classes.shape, "f4")
        return np.stack([self.values.get(name, zeros) for name in features], axis=-1)

    def ranked(self, network: Network) -> tuple[Dense, list[tuple[str, ...]]]:
        """The probabilities, and for each query what weighed most for its first class."""
        features = self.stacked(network.features)
        found = network.probabilities(features, self.is_candidate)
        first = features[np.arange(len(found)), found[:, :-1].argmax(axis=1)]
        is_class = self.is_candidate[:, :-1, None]
        others = (features[:, :-1] * is_class).sum(axis=1) / is_class.sum(axis=1).clip(1)

        said = [self.reasons.get(name, "") for name in network.features]
        reasons = sorted(set(said) - {""})
        is_of = np.array([[one == reason for reason in reasons] for one in said], "f4")
        weights = (network.contributions(first, others) * (first > others)) @ is_of
        order = np.argsort(-weights, axis=1, kind="stable")[:, :2]
        top = np.take_along_axis(weights, order, axis=1)
        order[(top <= 0) | (top < top[:, :1] / 3)] = -1
        return found, [tuple(reasons[n] for n in row if n >= 0) for row in order.tolist()]


def examples_of(
    shortlists: Iterable[Shortlist],
    rows: Dense,
    features: Sequence[str],
    answers: Sequence[Collection[int]],
) -> Examples:
    """Of some rows. Where no answer is listed, "no class" is right: it means none of these."""
    parts = [(some.stacked(features), some.is_candidate, some.classes) for some in shortlists]
    values, is_candidate, classes = (
        np.concatenate(part)[rows] for part in zip(*parts, strict=True)
    )
    found = [
        [c in right for c in row] for row, right in zip(classes.tolist(), answers, strict=True)
    ]
    is_right = np.array(found) & is_candidate
    is_right[:, -1] |= ~is_right.any(axis=1)
    return Examples(values, is_candidate, is_right)
