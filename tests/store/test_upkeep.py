"""Dropping graphs and runs, moving a project, and counting each triple once."""

import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from slhcat_kg.evolve import diff
from slhcat_kg.match import match
from slhcat_kg.model.errors import InputError
from slhcat_kg.store import Store
from slhcat_kg.store.graphs import query_text
from tests.helpers import EX, distances, hierarchy, random_edges, select, turtle

ALL = "SELECT * { ?s ?p ?o }"


def classes(name, *labels):
    stem = Path(name).stem
    body = (f'<{EX}{stem}/{label}> a owl:Class ; rdfs:label "{label}" .' for label in labels)
    return turtle(Path(name), " ".join(body))


def names(store):
    return sorted(iri.rpartition("/")[2].rpartition(":")[2] for iri in store.catalog().graphs)


def test_dropping_a_graph_gives_its_space_back(cli, store):
    store.load(classes("small.ttl", "Lake"))
    store.load(hierarchy(Path("large.ttl"), [f"Class {n}" for n in range(3000)]))
    store.load(hierarchy(Path("later.ttl"), [f"Later {n}" for n in range(1000)]))
    (alone := Store("alone")).load(["small.ttl", "later.ttl"])
    assert store.size() > 2 * alone.size()
    assert "large.ttl" in cli("drop", "large.ttl").err
    assert sorted(select(store, ALL)) == sorted(select(alone, ALL))
    assert store.size() < 1.2 * alone.size()
    assert Path("large.ttl").exists()


def test_a_run_goes_whole_and_goes_with_its_inputs(cli, store):
    target = classes("t.ttl", "Lake")
    for name in "a.ttl", "b.ttl", "c.ttl":
        match(classes(name, "Lake"), target)
    listed = cli("drop").out
    assert "an alignment of c.ttl, t.ttl (the latest)" in listed
    assert cli("drop", "mappings", "missing.ttl").status == 2
    assert names(store).count("mappings") == 3

    store.drop("evidence")
    assert (names(store).count("mappings"), names(store).count("c.ttl")) == (2, 1)
    assert "holds no alignment" in cli("explain", "Lake").err
    store.drop([line.split()[0] for line in listed.splitlines() if "of b.ttl" in line])
    assert len(select(store, "SELECT * { GRAPH ?g { ?c slhcat:name 'lake' } }")) == 1
    store.drop("a.ttl")
    assert names(store) == ["b.ttl", "c.ttl", "t.ttl"]
    assert not [*store.folder.glob("predictions-*"), *store.folder.glob("stage-cache")]

    store.drop(names(store))
    assert select(store, ALL) == select(store, "graphs") == []
    assert match("a.ttl", target).mappings


def test_an_impact_goes_with_a_release(cli, store):
    cli("impact")
    assert cli("drop", "target-old").status == 0
    assert store.catalog().latest_comparison is None
    assert "risks" not in names(store)


def test_graphs_answers_as_counting_would_and_writes_nothing(store):
    match(classes("a.ttl", "Lake", "River", "Zzz"), classes("t.ttl", "Lake", "River"))
    before = store.size()
    listed = select(store, "graphs")
    assert store.size() == before
    assert listed == select(store, query_text("named/graphs") + "# edited")


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_moved_project_loads_nothing_again(cli, monkeypatch, carry, tmp_path):
    Path("old/data").mkdir(parents=True)
    files = [classes(f"old/data/{name}.ttl", "Lake").relative_to("old") for name in ("a", "t")]
    match(*(Path("old", file) for file in files), store=Store("old/slhcat-store"))
    graphs = Store("old/slhcat-store").catalog().graphs.keys()
    carry("old", "new")
    monkeypatch.chdir("new")
    for command in (
        ["load", *files],
        ["match", *files, "--out=m.ttl"],
        ["check", "m.ttl", "--source", files[0], "--target", files[1]],
        ["align", "--out=m.ttl"],
        ["query", "ASK {}", "--graph", files[0]],
    ):
        done = cli(*command)
        assert (done.status, "Loaded a.ttl" in done.err, "Loaded t" in done.err) == (
            0,
            False,
            False,
        )
    assert Store().catalog().graphs.keys() == graphs

    classes("data/a.ttl", "Lake", "Tarn")
    Store().load(files[0])
    assert len(Store().catalog().graphs) == len(graphs) + (carry is shutil.copytree)


def test_a_namesake_elsewhere_takes_no_other_file_s_graph(store):
    for folder, label in ("2023", "Lake"), ("2024", "Tarn"):
        Path(folder).mkdir()
        store.load(classes(f"{folder}/o.ttl", label, "Hill"))
        shutil.rmtree(folder)
    assert names(store) == ["o.ttl"] * 2

    Path("one").mkdir()
    Store("one/store").load(classes("one/o.ttl", "Lake", "Hill"))
    shutil.copytree("one", "two")
    assert diff("one/o.ttl", "two/o.ttl", store=Store("two/store")) == []
    assert len(Store("two/store").catalog().graphs) == 2


@pytest.mark.parametrize("seed", range(4))
def test_no_triple_counts_twice_and_named_graphs_stay_whole(store, seed):
    chance = random.Random(seed)
    pool = [(f"{EX}s{n}", f"{EX}p{n % 3}", f"{EX}o") for n in range(25)]
    files = {f"g{n}.ttl": chance.sample(pool, chance.randint(1, 12)) for n in range(4)}
    for name, triples in files.items():
        turtle(Path(name), "".join("<{}> <{}> <{}> .".format(*t) for t in triples) + "[] :b 1 .")
    store.load(list(files))
    for chosen in [], chance.sample(list(files), 2):
        found = Counter(
            select(store, "SELECT ?s ?p ?o { ?s ?p ?o FILTER isIRI(?s) }", graphs=chosen)
        )
        assert found == Counter({triple for name in chosen or files for triple in files[name]})
        assert len(select(store, f"SELECT * {{ ?s <{EX}b> 1 }}", graphs=chosen)) == len(
            chosen or files
        )
    both = select(store, "SELECT ?g { ?s ?p ?o GRAPH ?g { ?s ?p ?o } }")
    assert Counter(Path(g).name for (g,) in both) == {n: len(t) + 1 for n, t in files.items()}


@pytest.mark.parametrize(
    ("query", "right"),
    [
        ("SELECT ?o FROM <{g}a> FROM <{g}b> FROM <{g}a> FROM <{g}gone> { ?s ?p ?o }", "123"),
        ("PREFIX my-g: <{g}> SELECT ?o from my-g:b # and\n FROM my-g:c{ ?s ?p ?o }", "234"),
        ("SELECT ?o FROM <{g}a> FROM <{g}b> FROM NAMED <{g}c> { GRAPH ?g { ?s ?p ?o } }", "34"),
        ("SELECT ?o FROM NAMED <{g}c> { ?s ?p ?o }", ""),
        ("PREFIX fromage: <{g}> SELECT ?o { ?s ?p ?o } # FROM <{g}a>", "1234"),
        ('SELECT ?o { ?s ?p ?o BIND ("""\nFROM <{g}a>""" AS ?text) }', "1234"),
    ],
)
def test_graphs_named_with_from_are_merged_too(store, query, right):
    for name, values in ("a", "1, 2"), ("b", "2, 3"), ("c", "3, 4"):
        store.load(turtle(Path(f"{name}.ttl"), f":s :p {values} ."), graph=name)
    rows = select(store, query.replace("{g}", "urn:slhcat-kg:graph:"))
    assert "".join(sorted(value for (value,) in rows)) == right


def test_a_mapping_that_the_source_states_too_counts_once(store):
    source = classes("a.ttl", "Lake")
    source.write_text(source.read_text() + f"<{EX}a/Lake> owl:equivalentClass <{EX}t/Lake> .")
    match(source, classes("t.ttl", "Lake"))
    query = (
        "SELECT ?c { ?s owl:equivalentClass ?o . [] owl:annotatedSource ?s ; sssom:confidence ?c }"
    )
    assert len(select(store, query)) == 1


@pytest.mark.parametrize("seed", range(3))
def test_confident_members_are_those_of_a_plain_traversal(store, seed):
    chance, (nodes, edges) = random.Random(seed), random_edges(seed, edges=30)
    mapped = {
        n: (chance.choice(["Lake", "Place", "Book"]), chance.randrange(11) / 10) for n in nodes
    }
    lines = ["dbo:Lake rdfs:subClassOf dbo:Place .", *(f"<{n}x> a <{n}> ." for n in nodes)]
    lines += [f"<{child}> rdfs:subClassOf <{parent}> ." for child, parent in edges]
    lines += [
        f"<{node}> rdfs:subClassOf dbo:{target} . [] owl:annotatedSource <{node}> ; "
        f"owl:annotatedProperty rdfs:subClassOf ; owl:annotatedTarget dbo:{target} ; "
        f"sssom:confidence {confidence}e0 ."
        for node, (target, confidence) in mapped.items()
    ]
    store.load(turtle(Path("a.ttl"), "\n".join(lines)))
    best = {
        node + "x": max(
            (mapped[n][1] for n in {node, *distances(node, edges)} if mapped[n][0] != "Book"),
            default=0,
        )
        for node in nodes
    }
    for least, given in (0.9, {}), (0.5, {"over": "0.5"}):
        rows = select(store, "confident-members", bindings={"class": "dbo:Place"} | given)
        assert {row[2]: float(row[3]) for row in rows} == {
            m: c for m, c in best.items() if c > least
        }
    for typed in "90%", "0,5", "high":
        with pytest.raises(InputError, match="must be a number"):
            select(store, "confident-members", bindings={"class": "dbo:Place", "over": typed})
