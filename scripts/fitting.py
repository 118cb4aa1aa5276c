"""What the scripts that fit weights share."""

from dataclasses import replace

import numpy as np

from slhcat_kg.ranking.network import Network

SEEDS, HIDDEN, STEPS, RATE = 3, 16, 600, 0.01


def mean_of_networks(features, mean, scale, sets):
    """The mean of a few networks, which is one network with all their hidden units."""
    networks = []
    for seed in range(SEEDS):
        chance = np.random.default_rng(seed)
        hidden = chance.normal(0, 0.5 / len(features) ** 0.5, (len(features), HIDDEN))
        start = hidden, np.zeros(HIDDEN), chance.normal(0, 0.1, HIDDEN), np.zeros(len(features))
        network = Network(features, mean, scale, *(part.astype("f4") for part in start))
        networks.append(network.fitted(sets, STEPS, RATE, seed))
    return replace(
        networks[0],
        hidden=np.hstack([network.hidden for network in networks]),
        bias=np.hstack([network.bias for network in networks]),
        output=np.hstack([network.output for network in networks]) / SEEDS,
        direct=np.mean([network.direct for network in networks], axis=0),
    )
