from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from slhcat_kg.evolve import Embedding, Walker, impact
from slhcat_kg.evolve.paper.classifiers import classify
from slhcat_kg.evolve.paper.rdf2vec import Space
from slhcat_kg.evolve.paper.walks import Graph, Sentences, walk
from slhcat_kg.evolve.risk.neighbourhood import Neighbourhood
from slhcat_kg.evolve.risk.situation import Situation
from slhcat_kg.evolve.step import Step
from slhcat_kg.model.settings import FORECASTING_METHODS, PAPER_PREFIX, Link
from slhcat_kg.store.cache import Cache
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings
from tests.evolve.worlds import QUICK, obo, series, sssom, step_of
from tests.helpers import random_edges


@pytest.fixture(params=list(Walker))
def walker(request):
    if request.param is Walker.PYRDF2VEC:
        pytest.importorskip("pyrdf2vec", reason="`make install` adds pyRDF2Vec")
    return request.param


@pytest.mark.parametrize("seed", range(3))
def test_walks_follow_edges_and_repeat_with_their_seed(walker, seed):
    names, edges = random_edges(seed)
    triples = {(a, "pq"[number % 2], b) for number, (a, b) in enumerate(edges)}
    graph, embedding = Graph.of(names, triples), Embedding(walk_length=4, walker=walker)
    walks = list(Sentences(graph, walk(graph, embedding, seed)))
    assert {words[0] for words in walks} == set(names)
    assert len(set(map(tuple, walks))) > 2 * len(names)
    assert max(map(len, walks)) == 9
    assert all(tuple(w[n : n + 3]) in triples for w in walks for n in range(0, len(w) - 1, 2))
    assert list(Sentences(graph, walk(graph, embedding, seed))) == walks
    assert sorted(Sentences(graph, walk(graph, embedding, seed + 1))) != sorted(walks)


def test_every_edge_is_as_likely_as_its_siblings():
    triples = [(f"s{n}", "p", f"o{m}") for n in range(3000) for m in range(3)]
    graph = Graph.of([], triples)
    walks = walk(graph, Embedding(walks=1), seed=0)
    assert np.bincount(walks[:, 2][walks[:, 2] >= 0]) == pytest.approx([1000] * 3, rel=0.1)


def situation(new_source):
    source = {"S:0": "a", "S:1": "b; is_a: S:0", "S:2": "c; is_a: S:0"}
    releases = [
        load_ontology(obo("s.obo", terms)).entities for terms in (source, source | new_source)
    ]
    target = load_ontology(obo("t.obo", {"T:0": "a"})).entities
    step = Step.of(releases, [target, target], read_mappings(sssom("a.tsv", [("S:0", "T:0")])))
    return Situation(step, Neighbourhood(step, 3, Link))


def test_an_added_class_has_the_mean_of_its_old_neighbours():
    renamed = {"S:1": "x; is_a: S:0", "S:2": "y; is_a: S:0"}
    present = situation(renamed | {"S:3": "z; is_a: S:1; is_a: S:2", "S:4": "w; is_a: S:3"})
    one, two, added, below = Space(present.step, QUICK, Cache(Path("cache"))).of_changes(present)
    assert one.shape == (16,)
    assert not np.allclose(one, two)
    assert np.allclose(added, (one + two) / 2)
    assert np.allclose(below, added)


def test_vectors_are_cached_by_content_and_survive_a_damaged_file(caplog):
    caplog.set_level("INFO", "slhcat_kg")
    present, cache = situation({"S:1": "x; is_a: S:0"}), Cache(Path("cache"))
    first = Space(present.step, QUICK, cache).of_changes(present)
    assert "Recalled the vectors" not in caplog.text
    Space(situation({"S:9": "new; is_a: S:0"}).step, QUICK, cache)
    assert "Recalled the vectors" in caplog.text
    for file in filter(Path.is_file, cache.folder.rglob("*")):
        file.write_bytes(file.read_bytes()[:150])
    assert np.array_equal(Space(present.step, QUICK, cache).of_changes(present), first)
    other = Space(present.step, replace(QUICK, seed=1), cache).of_changes(present)
    assert not np.array_equal(other, first)


@pytest.mark.parametrize("method", [m for m in FORECASTING_METHODS if m.startswith(PAPER_PREFIX)])
def test_each_classifier_tells_two_clouds_apart(method):
    labels = [False, True] * 30
    points = np.random.default_rng(0).normal(size=(60, 8)) + 4 * np.array(labels)[:, None]
    scores = classify(method.removeprefix(PAPER_PREFIX), points[:40], labels[:40], points[40:], 0)
    assert [score > 0.5 for score in scores] == labels[40:]
    assert 0 <= min(scores) <= max(scores) <= 1


def test_impact_with_a_classifier_and_either_walker(walker):
    settings = replace(QUICK, embedding=replace(QUICK.embedding, walker=walker))
    step = step_of(series("past"), "v2", "v3")
    result = impact(**step, history="past", method="rdf2vec-cart", settings=settings)
    assert len(result.mappings) == 27
    assert "the classifier suspects the change to" in result.mappings[0].reason
