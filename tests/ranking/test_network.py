"""The network's arithmetic, and its weights as data."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from slhcat_kg.ranking import network as module
from slhcat_kg.ranking.network import Examples, Network
from slhcat_kg.ranking.weights import SHIPPED, Weights, shipped


def network_and_examples(seed, names=6):
    """The right candidates are the first, and perhaps the second."""
    chance = np.random.default_rng(seed)
    weights = (chance.normal(size=shape) for shape in [(3, 4), 4, 4, 3])
    network = Network(["a", "b", "c"], chance.normal(size=3), 2.0 ** np.arange(3), *weights)
    is_candidate = np.arange(5) < chance.integers(3, 6, (names, 1))
    is_right = np.arange(5) < chance.integers(1, 3, (names, 1))
    return network, Examples(chance.normal(size=(names, 5, 3)), is_candidate, is_right)


def loss(network, examples):
    found = network.probabilities(examples.features, examples.is_candidate)
    return -np.log((found * examples.is_right).sum(axis=1)).mean()


@pytest.mark.parametrize("seed", range(5))
def test_slopes_are_those_of_the_loss(monkeypatch, seed):
    monkeypatch.setattr(module, "_DROPOUT", 0)
    network, examples = network_and_examples(seed)
    slopes = network._slopes(examples, np.random.default_rng(0))
    assert list(slopes) == ["hidden", "bias", "output", "direct"]
    for name, found in slopes.items():
        for place, slope in np.ndenumerate(found):
            step = np.zeros_like(found)
            step[place] = 1e-6
            up, down = (
                replace(network, **{name: getattr(network, name) + s}) for s in (step, -step)
            )
            difference = (loss(up, examples) - loss(down, examples)) / 2e-6
            assert slope == pytest.approx(difference, abs=1e-5), (name, place)


def test_padding_gets_no_probability():
    network, examples = network_and_examples(0)
    found = network.probabilities(examples.features, examples.is_candidate)
    assert ((found > 0) == examples.is_candidate).all()
    assert_allclose(found.sum(axis=1), 1)


def test_fitting_lowers_the_loss_and_follows_its_seed():
    network, examples = network_and_examples(0, names=50)
    examples.features[examples.is_right, 0] += 3
    one, same, other = (network.fitted([(examples, 16)], 100, 0.05, seed) for seed in (0, 0, 1))
    assert loss(one, examples) < loss(network, examples) / 2
    assert one.as_data() == same.as_data() != other.as_data()


def test_the_shipped_weights_are_written_as_they_are_read():
    shipped().write(Path("again.json"))
    assert Path("again.json").read_bytes() == SHIPPED.read_bytes()
    assert Weights.read(Path("again.json")).calibration.of_belief > 0
