import random

import pyoxigraph
import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, NamedNode

from slhcat_kg.formats.rdf_reader import load_rdf
from slhcat_kg.store.patch import Patch
from tests.helpers import turtle

GRAPH = NamedNode("urn:graph")
OBJECTS = [":o{n}", '"{n}"@en', "0{n}", '[ :p "{n}" ]', "_:b{n}", "( {n} :o )", "<<( :s :p {n} )>>"]


def loaded(path):
    database = pyoxigraph.Store()
    load_rdf(database, path, GRAPH)
    return database


def canonical(database):
    dataset = Dataset(database)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


@pytest.mark.parametrize("seed", range(10))
def test_a_patched_graph_equals_a_fresh_one(tmp_path, seed):
    chance = random.Random(seed)
    lines = [
        f":s{number} :p {chance.choice(OBJECTS).format(n=chance.randrange(4))} .\n"
        for number in range(24)
    ]
    old, new = (turtle(tmp_path / f"{n}.ttl", "".join(chance.sample(lines, 18))) for n in "ab")
    database = loaded(old)
    Patch.between(database, GRAPH, new, skip_bad_lines=False).apply(database)
    assert canonical(database) == canonical(loaded(new))


def test_a_file_that_has_changed_much_is_not_patched(tmp_path):
    old, new = (
        turtle(tmp_path / f"{name}.ttl", "".join(f":{name} :p {n} ." for n in range(500)))
        for name in "ab"
    )
    assert Patch.between(loaded(old), GRAPH, new, skip_bad_lines=False) is None
