"""The files, the store and the messages of `enrich`."""

import csv
import json
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from pyoxigraph import parse

from slhcat_kg.enrich import axioms_of, enrich, stored
from slhcat_kg.model.bundled import DBPEDIA, ONTOLOGIES
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.prediction import Status
from slhcat_kg.store.inputs.loading import temporary_graphs
from tests.enrich.worlds import align_as_given, page, short
from tests.helpers import EX, iri, select, shared, turtle

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")


@pytest.fixture
def facts(world):
    world.teach("{} births", "Person", ":born", range(1900, 1905), int)
    world.teach("Writers from {}", "Writer", ":home", ["Oslo", "Lima", "Riga", "Bern"])
    world.category("1950 births", "Person", "Ann")
    world.category("Writers from Oslo", "Writer", "Ann")
    return world.aligned()


def test_the_outputs_and_the_store_hold_the_same_new_triples(cli, facts, store):
    outputs = ["--out", "new.nt", "--out", "new.ttl", "--out", "new.tsv", "--axioms", "axioms.ttl"]
    assert cli("enrich", facts, *outputs).status == 0
    new = set(parse(path="new.nt"))
    assert new == set(parse(path="new.ttl"))
    assert new.isdisjoint([*parse(path=facts), *parse(path="source.ttl")])
    triples = {(q.subject.value, q.predicate.value, q.object.value) for q in new}
    assert (iri("page Ann"), EX + "born", "1950") in triples
    rows = list(csv.DictReader(Path("new.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    [row] = [row for row in rows if row["property"] == EX + "born"]
    assert (len(rows), row["category"]) == (len(new), iri("1950 births"))
    assert row["reason"] == "“{} births” holds in 5 other categories"
    assert select(store, "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", graphs=["enriched"]) == [
        (str(len(new)),)
    ]
    query = "SELECT ?c { ?c rdfs:subClassOf [ owl:hasValue 1950 ] }"
    assert select(store, query, graphs=["axioms"]) == [(iri("1950 births"),)]

    before = [Path(name).read_bytes() for name in outputs[1::2]]
    assert cli("enrich", facts, *outputs).status == 0
    assert [Path(name).read_bytes() for name in outputs[1::2]] == before
    assert select(store, query, graphs=["axioms"]) == [(iri("1950 births"),)]


@pytest.mark.parametrize(
    ("values", "kind"),
    [([":a", ":b", '"c"'], "ObjectProperty"), (['"a"', '"b"', ":c"], "DatatypeProperty")],
)
def test_the_axioms_of_a_property_have_the_values_that_its_type_allows(cli, world, values, kind):
    for name, value in zip("ABC", values, strict=True):
        world.category(name, "Person", f"Member of {name}")
        world.extra += f"""<{iri(name)}> rdfs:subClassOf
            [ a owl:Restriction ; owl:onProperty :home ; owl:hasValue {value} ] ."""
    world.aligned()
    assert "leaves out 1 axiom" in cli("enrich", "--out", "new.nt", "--axioms", "axioms.ttl").err
    said = short([(s.value, p.value, o) for s, p, o, _ in parse(path="axioms.ttl")])
    assert {value for name, _, value in said if name == "home"} == {kind}
    assert {value for _, link, value in said if link == "hasValue"} == {"a", "b"}
    assert sum(quad.predicate.value == EX + "home" for quad in parse(path="new.nt")) == 3


@pytest.fixture
def axioms_with_years(world):
    for link, datatype in (":born", "xsd:gYear"), (":era", ":unit"), (":number", "xsd:integer"):
        world.teach("{} births", "Person", link, range(1900, 1905), f'"{{}}"^^{datatype}'.format)
    enrich(world.aligned(), store=world.store, axioms="years.ttl")
    return Path("years.ttl")


def test_a_value_whose_datatype_owl_lacks_is_an_annotation(axioms_with_years, store):
    values = defaultdict(set)
    for _, link, value, _ in parse(path=axioms_with_years):
        if getattr(value, "value", "") == "1900":
            values[local_name(link.value)].add(local_name(value.datatype.value))
    assert values == {"hasValue": {"integer"}, "value": {"gYear", "unit"}}
    query = 'SELECT ?c { ?c rdfs:subClassOf [ owl:hasValue "1900"^^xsd:gYear ] }'
    assert select(store, query, graphs=["axioms"]) == [(iri("1900 births"),)]


def test_explain_shows_the_axioms_until_the_next_alignment(cli, facts, world):
    enrich(facts, store=world.store)
    assert '"1950"' in cli("explain", "1950 births").out
    [found] = json.loads(cli("explain", "1950 births", "--json").out)
    assert [one["pattern"] for one in found["axioms"]] == ["{} births"]
    world.aligned()
    assert axioms_of(iri("1950 births"), store=world.store) == []
    assert not any(graph.endswith(":enriched") for graph in world.store.catalog().graphs)


def test_axioms_of_a_later_format_are_refused(facts, store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", 2)
        enrich(facts, store=store)
    with pytest.raises(InputError, match="format 2"):
        axioms_of(iri("1950 births"), store=store)


def test_a_rejected_pattern_stays_rejected(cli, facts):
    def properties(*options):
        assert cli("enrich", facts, "--out", "new.nt", *options).status == 0
        return {quad.predicate.value.removeprefix(EX) for quad in parse(path="new.nt")}

    assert {"born", "home"} <= properties()
    assert {"born", "home"} & properties("--reject", "writers from {}=home") == {"born"}
    assert {"born", "home"} & properties() == {"born"}
    Path("mine.csv").write_text("note,property,pattern\nwrong,born,* BIRTHS")
    options = "--rejected", "mine.csv", "--reject", f"Writers *={EX}home"
    assert not {"born", "home"} & properties(*options)
    assert Path("mine.csv").read_text().endswith(f"* BIRTHS\n,{EX}home,Writers *\n")


def test_the_function_and_the_command_keep_one_table_of_rejections(cli, facts, store):
    assert cli("enrich", facts, "--out", "new.nt", "--reject", "writers from {}=home").status == 0
    assert short(enrich(facts, store=store).facts) == {("Ann", "born", "1950")}
    assert not enrich(facts, store=store, reject=[("{} births", "born")]).facts
    assert "and 0 new facts" in cli("enrich", facts, "--out", "new.nt").err


def test_without_facts_it_gives_types_and_says_what_it_needs(cli, facts, store):
    done = cli("enrich", "--out", "new.nt")
    assert "name files of facts" in done.err
    assert {quad.predicate.value[-4:] for quad in parse(path="new.nt")} == {"type"}
    strangers = turtle(Path("strangers.ttl"), ":nobody :born 1900 .")
    assert "No fact is about a member" in cli("enrich", strangers, "--out", "new.nt").err
    store.load(facts, graph="known")
    assert ("Ann", "born", "1950") in short(enrich(store=store, graphs=["known"]).facts)


def test_no_output_replaces_a_loaded_graphs_file_or_rejected_patterns(cli, facts, store):
    assert cli("load", facts).status == 0
    enrich(facts, store=store, rejected="mine.tsv", reject=[("{} births", "born")])
    for path in facts, Path("mine.tsv"):
        before = path.read_bytes()
        with pytest.raises(InputError, match=r"also an input|rejected patterns"):
            enrich(store=store, graphs=[facts.name], out=path)
        assert path.read_bytes() == before


def test_its_own_graphs_are_refused_as_facts(facts, store):
    enrich(facts, store=store)
    with pytest.raises(InputError, match="cannot be its input"):
        enrich(store=store, graphs=["enriched"])


def test_one_rejection_needs_no_list_and_bad_arguments_are_named(facts, store):
    found = enrich(facts, store=store, reject=("{} births", "born"))
    assert short(found.facts) == {("Ann", "home", "Oslo")}
    for bad in "ab", ["a=b"], [("a", "b", "c")], [("a", 1)], [("a", " ")], [("a", "b"), "cd"]:
        with pytest.raises(InputError, match="needs a pattern and a property"):
            enrich(facts, store=store, reject=bad)
    with pytest.raises(InputError, match="“1950 births” is no IRI"):
        axioms_of("1950 births", store=store)


def test_bad_input_changes_nothing(cli, facts, store):
    Path("cut.nt").write_text(f"{page('Ann')} <{EX}born>\n")
    Path("names.txt").write_text("Lakes\n")
    Path("later.tsv").write_text("# slhcat-kg rejected patterns, format 2\npattern\tproperty\n")
    Path("half.tsv").write_text("pattern\tproperty\n{} births\t\n")
    before = store.catalog()
    for arguments, message in [
        (["cut.nt", "--reject", "a=b"], "cut.nt:1"),
        (["names.txt"], "not RDF"),
        (["missing.nt"], "cannot be read"),
        ([facts, "--out", facts], "also an input"),
        (["--out", "source.ttl"], "also an input"),
        (["--axioms", "new.nt"], "two outputs"),
        (["--out", "rejected-patterns.tsv"], "is for rejected patterns"),
        (["--out", "new.pdf"], "no format"),
        (["--axioms", "axioms.tsv"], "no format"),
        (["--rejected", "later.tsv"], "format 2"),
        (["--rejected", "half.tsv"], "half.tsv:2"),
        (["--rejected", "typo.tsv"], "cannot be read"),
        (["--reject", "{} births"], "names no property"),
        (["--store", "other"], "no store"),
    ]:
        done = cli("enrich", "--out", "new.nt", *arguments)
        assert (done.status, message in done.err) == (2, True), done.err
    assert store.catalog() == before
    assert not Path("new.nt").exists()
    assert not Path("rejected-patterns.tsv").exists()


@pytest.fixture
def example_files(store):
    source, label = ONTOLOGIES / "example-members.ttl", "prefLabel"
    names = {q.subject.value: q.object.value for q in parse(path=source) if label in str(q[1])}
    words = {"births": "Person", "players": "SoccerPlayer", "footballers": "SoccerPlayer"}
    words |= {"physicists": "Scientist", "akes": "Lake", "venues": "Stadium", "Stadiums": "Stadium"}
    classes = {
        category: (name, next((words[word] for word in words if word in name), Status.TOPIC))
        for category, name in names.items()
    }
    align_as_given(store, source, classes, DBPEDIA.read_text("utf-8"))
    enrich(ONTOLOGIES / "example-facts.ttl", store=store, out="new.nt", axioms="axioms.owl")
    return [Path("axioms.owl"), Path("new.nt"), ONTOLOGIES / "example-facts.ttl", DBPEDIA]


@needs_java
def test_hermit_finds_the_example_consistent(example_files):
    import owlready2

    def is_consistent(*more):
        with temporary_graphs([*example_files, *more]) as graphs:
            lines = "".join(f"{quad.triple} .\n" for quad in graphs.database)
        Path("all.nt").write_text(lines, "utf-8")
        world = owlready2.World()
        world.get_ontology(Path("all.nt").resolve().as_uri()).load(format="ntriples")
        try:
            owlready2.sync_reasoner_hermit(world, debug=0)
        except owlready2.OwlReadyInconsistentOntologyError:
            return False
        return not list(world.inconsistent_classes())

    assert is_consistent()
    wrong = f"<{EX}page/Albert_Einstein> a <{EX}category/1858_births> ."
    assert not is_consistent(turtle(Path("wrong.ttl"), wrong))


@needs_java
@pytest.mark.skipif(
    not Path("/usr/share/java/owlapi-api.jar").exists(), reason="needs libowlapi-java"
)
def test_proteges_parser_finds_owl_2_dl(example_files, axioms_with_years):
    for path in example_files[0], axioms_with_years:
        command = ["bash", shared("tools/owl-check"), path]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
