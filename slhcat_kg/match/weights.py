"""The fitted model of `match` that ships in the wheel. scripts/fit_matcher.py makes it."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slhcat_kg.model.bundled import ONTOLOGIES
from slhcat_kg.ranking.matrices import Dense, in_batches
from slhcat_kg.ranking.network import Examples, Network
from slhcat_kg.ranking.weights import write_json

SHIPPED = ONTOLOGIES / "matcher.json"


class Weights(NamedTuple):
    by_name: Network
    in_context: Network

    @classmethod
    def read(cls, path: Path) -> "Weights":
        data = json.loads(path.read_text("utf-8"))
        return cls(*(Network.from_data(data[name]) for name in cls._fields))

    def write(self, path: Path) -> None:
        write_json(path, {name: getattr(self, name).as_data() for name in self._fields})


@cache
def shipped() -> Weights:
    return Weights.read(SHIPPED)


def matrix_of(columns: Mapping[str, Dense], features: Sequence[str]) -> Dense:
    """A feature that has no column is 0."""
    zeros = np.zeros_like(next(iter(columns.values())))
    return np.column_stack([columns.get(name, zeros) for name in features])


def examples_of(features: Dense, is_same: Dense) -> Examples:
    """The network chooses between each pair and "no mapping", which has no features."""
    both = np.stack([features, np.zeros_like(features)], axis=1)
    return Examples(both, np.ones((len(both), 2), bool), np.column_stack([is_same, ~is_same]))


def probabilities(network: Network, columns: Mapping[str, Dense]) -> Dense:
    features = matrix_of(columns, network.features)
    found = np.zeros(len(features))
    for rows in in_batches(np.arange(len(features)), 0):
        batch = examples_of(features[rows], np.zeros(len(rows), bool))
        found[rows] = network.probabilities(batch.features, batch.is_candidate)[:, 0]
    return found
