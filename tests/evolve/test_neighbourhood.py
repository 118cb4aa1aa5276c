"""The SPARQL labels, against a plain breadth-first search."""

import random
from collections import defaultdict
from pathlib import Path

import pytest

from slhcat_kg.evolve.risk.neighbourhood import Neighbourhood
from slhcat_kg.evolve.risk.situation import Outcome, Situation
from slhcat_kg.evolve.step import Step
from slhcat_kg.model.entity import Axiom, Entity
from slhcat_kg.model.mapping import Mapping, MappingSet
from slhcat_kg.model.settings import Link
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings
from tests.helpers import EX, random_edges, select, shared, turtle

EXACT = iri_of("skos:exactMatch")


def search(starts, edges, radius):
    around = defaultdict(set)
    for a, b in edges:
        around[a].add(b)
        around[b].add(a)
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for node in queue:
        for other in around[node] if found[node] < radius else ():
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def edges_of(releases, pairs, links):
    edges = list(pairs) if "mapping" in links else []
    for old, new in releases:
        for release in old, new:
            for iri, entity in release.items():
                others = (
                    (entity.parents if "subclass" in links else set())
                    | (entity.equivalents if "equivalence" in links else set())
                    | (entity.fillers if "restriction" in links else set())
                )
                edges += [
                    (iri, other)
                    for other in others
                    if (other in old or other in new)
                    and (release is old or iri not in old or other not in old)
                ]
    return edges


def assert_labels_equal_a_search(source, target, old, new, radius=2, links=frozenset(Link)):
    step = Step.of(source, target, old)
    situation = Situation(step, Neighbourhood(step, radius, links))
    outcome = Outcome.of(situation, step.mappings_in(new))
    before, after = ({(m.subject, m.object) for m in a.rows} for a in (old, new))
    edges = edges_of([source, target], before, links)
    near = search({iri for pair in before for iri in pair}, edges, radius)
    touched = search({iri for pair in before ^ after for iri in pair}, edges, radius)
    assert situation.distances == near
    assert outcome.distances == touched
    labels = dict(zip((iri for _, iri in situation.near), outcome.affecting, strict=True))
    assert labels == {iri: iri in touched for _, iri in step.changed() if iri in near}
    return labels


def random_releases(chance, namespace):
    def entity(size):
        def some(share):
            return frozenset(
                f"{namespace}{chance.randrange(size)}" for _ in "ab" if chance.random() < share
            )

        axioms = frozenset(Axiom(f"some <{iri}>", frozenset([iri])) for iri in some(0.1))
        return Entity("x", parents=some(0.4), equivalents=some(0.05), axioms=axioms)

    old = {f"{namespace}{n}": entity(40) for n in range(40)}
    new = {iri: entity(48) if chance.random() < 0.4 else e for iri, e in old.items()}
    new |= {f"{namespace}{n}": entity(48) for n in range(40, 48)}
    return old, {iri: e for iri, e in new.items() if iri not in old or chance.random() > 0.1}


def random_world(seed):
    chance = random.Random(seed)
    source, target = random_releases(chance, EX + "s/"), random_releases(chance, EX + "t/")
    mappings = [
        Mapping(f"{EX}s/{chance.randrange(40)}", EXACT, f"{EX}t/{chance.randrange(40)}")
        for _ in range(8)
    ]
    return source, target, MappingSet(mappings[:7]), MappingSet(mappings[1:])


@pytest.mark.parametrize("radius", range(5))
@pytest.mark.parametrize("seed", range(6))
def test_labels_on_random_graphs(seed, radius):
    links = frozenset(Link) if seed % 2 else frozenset(random.Random(seed).sample(list(Link), 2))
    assert_labels_equal_a_search(*random_world(seed), radius, links)


def test_labels_on_mondo_and_doid():
    releases = [shared(f"data/evolution/mondo-doid/{name}") for name in ("2019-07", "2020-08")]
    source, target = (
        [load_ontology(folder / f"{side}.obo.gz").entities for folder in releases]
        for side in ("source", "target")
    )
    alignments = [read_mappings(folder / "alignment.sssom.tsv") for folder in releases]
    labels = assert_labels_equal_a_search(source, target, *alignments)
    assert 100 < sum(labels.values()) < len(labels) - 100


@pytest.mark.parametrize("seed", range(4))
def test_the_highest_value_nearby(seed):
    source, target, old, _ = random_world(seed)
    chance, step = random.Random(seed), Step.of(source, target, old)
    values = {iri: chance.random() for iri in chance.sample(sorted(source[0]), 12)}
    edges = edges_of([source, target], [(m.subject, m.object) for m in step.mappings], list(Link))
    expected = {}
    for iri in sorted(values, key=values.get):
        expected |= dict.fromkeys(search([iri], edges, 2), iri)
    assert Neighbourhood(step, 2, Link).highest(values) == expected


@pytest.mark.parametrize("radius", range(1, 5))
def test_totals_are_exact_on_a_tree(radius):
    chance = random.Random(radius)
    parents = {f"{EX}s/{n}": f"{EX}s/{chance.randrange(n)}" for n in range(1, 40)}
    tree = {iri: Entity("x", parents=frozenset([parent])) for iri, parent in parents.items()}
    tree[f"{EX}s/0"], other = Entity("x"), {f"{EX}t/0": Entity("x")}
    alignment = MappingSet([Mapping(f"{EX}s/0", EXACT, f"{EX}t/0")])
    step = Step.of([tree, tree], [other, other], alignment)
    values = {iri: chance.randint(1, 9) for iri in chance.sample(sorted(tree), 10)}
    expected = defaultdict(int)
    for iri, value in values.items():
        for near in search([iri], parents.items(), radius):
            expected[near] += value
    assert Neighbourhood(step, radius, [Link.SUBCLASS]).totals(values) == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_named_query(store, seed):
    names, edges = random_edges(seed, edges=30)
    forms = [
        *(
            "<{}> rdfs:subClassOf <{}>",
            "<{}> owl:equivalentClass <{}>",
            "<{}> skos:broadMatch <{}>",
        ),
        "<{}> rdfs:subClassOf [ owl:someValuesFrom <{}> ]",
    ]
    lines = [forms[number % 4].format(*edge) for number, edge in enumerate(edges)]
    lines += [
        f'<{name}> a owl:Class ; rdfs:subClassOf owl:Thing ; rdfs:label "x"' for name in names
    ]
    store.load(turtle(Path("graph.ttl"), " .\n".join(lines) + " ."))
    for start in names[:10]:
        rows = select(store, "neighbourhood", bindings={"class": start})
        assert {start: 0} | {iri: int(d) for _, iri, d, _ in rows} == search([start], edges, 2)


def test_fma_and_nci_answer_a_neighbourhood_query(store):
    folder = shared("data/oaei/largebio-fma-nci")
    store.load(sorted(folder.glob("*.gz")))
    [mapping, *_] = read_mappings(folder / "reference.rdf.gz").rows
    rows = select(store, "neighbourhood", bindings={"class": mapping.subject})
    distances = {iri: int(distance) for _, iri, distance, _ in rows}
    assert distances[mapping.object] == 1
    assert any("Thesaurus" in iri and distance == 2 for iri, distance in distances.items())
