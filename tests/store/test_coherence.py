"""Admitting mappings one at a time agrees with working out every closure anew."""

import random
from itertools import combinations

import pytest

from slhcat_kg.store.ontology.axioms import Axioms
from slhcat_kg.store.ontology.coherence import Coherence
from tests.helpers import EX, distances


def faults(edges, exclusions, sides):
    above = {iri: {iri, *distances(iri, edges)} for side in sides for iri in side}
    clashes = {iri for iri in above if any(above[iri].issuperset(pair) for pair in exclusions)}
    pairs = (pair for side in sides for pair in combinations(side, 2))
    return clashes | {(a, b) for a, b in pairs if a in above[b] and b in above[a]}


@pytest.mark.parametrize("seed", range(20))
def test_a_mapping_is_refused_exactly_if_it_brings_a_fault(seed):
    chance = random.Random(seed)
    sides = [[f"{EX}{side}{n}" for n in range(12)] for side in "st"]
    edges = [tuple(chance.sample(side, 2)) for side in sides for _ in range(9)]
    exclusions = [chance.sample(side, 2) for side in sides for _ in range(seed % 3)]
    mappings = []
    for _ in range(25):
        one, other = map(chance.choice, sides)
        mappings.append(chance.sample([(one, other), (other, one)], chance.choice([1, 2, 2])))
    proposed = [edge for mapping in mappings for edge in mapping]
    coherence = Coherence(Axioms(list(edges), exclusions), sides, proposed)
    before, outcomes = faults(edges, exclusions, sides), set()
    for mapping in mappings:
        is_sound = faults(edges + mapping, exclusions, sides) == before
        assert (coherence.admit(mapping) is None) == is_sound
        edges += mapping * is_sound
        outcomes.add(is_sound)
    assert outcomes == {True, False}
