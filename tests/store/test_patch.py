import random
from functools import partial

import pyoxigraph
import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, NamedNode

from slhcat_kg.formats.ontologies.rdf_reader import load_rdf, read_rdf
from slhcat_kg.store.catalog import GraphRecord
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


def patch_for(database, path):
    stored = GraphRecord(GRAPH.value, "", len(database), [])
    return read_rdf(path, partial(Patch.between, database, stored))[0]


@pytest.mark.parametrize("seed", range(10))
def test_a_patched_graph_equals_a_fresh_one(tmp_path, seed):
    chance = random.Random(seed)
    lines = [
        f":s{number} :p {chance.choice(OBJECTS).format(n=chance.randrange(4))} .\n"
        for number in range(24)
    ]
    same = "".join(f":s{n % 99} :q :o{n % 900} .\n" for n in range(1000))  # some of them twice
    old, new = (
        turtle(tmp_path / f"{name}.ttl", same + "".join(chance.sample(lines, 18))) for name in "ab"
    )
    database = loaded(old)
    patch_for(database, new).apply(database)
    assert canonical(database) == canonical(loaded(new))


def test_a_file_that_has_changed_much_is_not_patched(tmp_path):
    old, new = (
        turtle(tmp_path / f"{name}.ttl", "".join(f":{name} :p {n} ." for n in range(500)))
        for name in "ab"
    )
    assert patch_for(loaded(old), new) is None
