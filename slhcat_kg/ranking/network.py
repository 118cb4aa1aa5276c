"""The model: one hidden layer scores each candidate, and a softmax gives their probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from slhcat_kg.ranking.matrices import Dense, softmax

_DROPOUT, _DECAY = 0.1, 1.0
_PARAMETERS = "hidden", "bias", "output", "direct"


class Examples(NamedTuple):
    """Each array has a row for each name, and a column for each of its candidates."""

    features: Dense
    is_candidate: Dense  # false of padding
    is_right: Dense


@dataclass(frozen=True)
class Network:
    features: Sequence[str]
    mean: Dense
    scale: Dense
    hidden: Dense
    bias: Dense
    output: Dense
    direct: Dense  # past the hidden layer

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Network":
        rows = np.array(list(data["features"].values()), "f4")
        bias, output = np.array([data["bias"], data["output"]], "f4")
        return cls(
            list(data["features"]), rows[:, 0], rows[:, 1], rows[:, 3:], bias, output, rows[:, 2]
        )

    def as_data(self) -> dict[str, Any]:
        rows = np.column_stack([self.mean, self.scale, self.direct, self.hidden])
        rows, bias, output = (
            a.astype("f8").round(4).tolist() for a in (rows, self.bias, self.output)
        )
        return {
            "features": dict(zip(self.features, rows, strict=True)),
            "bias": bias,
            "output": output,
        }

    def probabilities(self, features: Dense, is_candidate: Dense) -> Dense:
        return self._forward((features - self.mean) / self.scale, is_candidate)[1]

    def contributions(self, one: Dense, others: Dense) -> Dense:
        """For each row, about how much each feature puts one candidate ahead of the others."""
        is_active = ((one + others) / 2 - self.mean) / self.scale @ self.hidden + self.bias > 0
        slopes = (is_active * self.output) @ self.hidden.T + self.direct
        return np.asarray(slopes * (one - others) / self.scale)

    def fitted(
        self, sets: Sequence[tuple[Examples, int]], steps: int, rate: float, seed: int
    ) -> "Network":
        """By Adam, on so many examples of each set in a step. Weights decay to where they began."""
        chance, network = np.random.default_rng(seed), self
        first = {name: np.zeros_like(getattr(self, name)) for name in _PARAMETERS}
        second = dict(first)
        for step in range(1, steps + 1):
            drawn = [(some, chance.integers(len(some.features), size=size)) for some, size in sets]
            batch = Examples(
                *(np.concatenate([s[part][rows] for s, rows in drawn]) for part in range(3))
            )
            size, changed = rate * min(1, 2 * (1 - step / steps)), {}
            for name, slope in network._slopes(batch, chance).items():
                first[name] = 0.9 * first[name] + 0.1 * slope
                second[name] = 0.99 * second[name] + 0.01 * slope**2
                move = (
                    first[name]
                    / (1 - 0.9**step)
                    / (np.sqrt(second[name] / (1 - 0.99**step)) + 1e-8)
                )
                now = getattr(network, name)
                changed[name] = now - size * (move + _DECAY * (now - getattr(self, name)))
            network = replace(network, **changed)
        return network

    def _forward(self, inputs: Dense, is_candidate: Dense) -> tuple[Dense, Dense]:
        flat = inputs.reshape(-1, inputs.shape[-1])
        hidden = np.maximum(flat @ self.hidden + self.bias, 0)
        scores = (hidden @ self.output + flat @ self.direct).reshape(is_candidate.shape)
        return hidden, softmax(np.where(is_candidate, scores, -np.inf))

    def _slopes(self, batch: Examples, chance: np.random.Generator) -> dict[str, Dense]:
        """Of the negative logarithm of the probability that the right candidates have together."""
        is_kept = chance.random((len(batch.features), 1, len(self.mean))) > _DROPOUT
        inputs = (batch.features - self.mean) * (is_kept / (1 - _DROPOUT) / self.scale).astype("f4")
        hidden, found = self._forward(inputs, batch.is_candidate)
        wanted = (found + 1e-12) * batch.is_right
        errors = ((found - wanted / wanted.sum(axis=1, keepdims=True)) / len(found)).ravel()
        flat, below = inputs.reshape(len(errors), -1), errors[:, None] * self.output * (hidden > 0)
        slopes = flat.T @ below, below.sum(axis=0), errors @ hidden, errors @ flat
        return dict(zip(_PARAMETERS, slopes, strict=True))
