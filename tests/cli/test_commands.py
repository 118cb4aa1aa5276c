import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.model.reading import Reading
from slhcat_kg.store.queries import named_queries
from tests.helpers import folder_content, hierarchy, iri, links_in, shared

AWKWARD = [
    "=1+1 album",
    '<b>Bold</b> & "quoted" album',
    "Tab\tand\nnewline album",
    "[red]} ?s album",
]


@pytest.fixture
def query(cli, example):
    return lambda *arguments: cli("query", *arguments, "--store", example.store.folder)


def test_align_prints_a_summary_and_nothing_else(cli):
    done = cli("align", "--out", "mappings.ttl")
    assert (done.status, done.out) == (0, "")
    assert "of 259 classes" in done.err
    assert "housekeeping" in done.err
    assert links_in(Path("mappings.ttl"))["Benfica players"] == "SoccerPlayer"


def test_another_process_with_another_hash_seed_writes_the_same_bytes(example):
    command = [sys.executable, "-m", "slhcat_kg", "align", "--out=a.ttl", "--out=a.owl"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    assert Path("a.ttl").read_bytes() == example.ttl.read_bytes()
    assert Path("a.owl").read_bytes() == example.owl.read_bytes()


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "slhcat_kg", "align", "--help"],
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "nltk", "numpy", "rdflib", "sklearn", "tqdm"}
    assert all(name in done.stdout for name in SOURCES)


def test_a_loaded_graph_can_be_aligned(cli):
    assert cli("load", hierarchy(Path("a.ttl"), ["Lakes"]), "--graph", "mine").status == 0
    Path("a.ttl").unlink()
    assert cli("align", "--graph", "mine", "--out", "out.nt").status == 0
    assert links_in(Path("out.nt")) == {"Lakes": "Lake"}


def test_select_ask_and_construct_in_standard_formats(query):
    lakes = "SELECT ?c { GRAPH run:mappings { ?c rdfs:subClassOf dbo:Lake } } ORDER BY ?c"
    expected = query(lakes).out.split()[2:]
    assert "http://example.org/category/Lakes_of_Finland" in expected
    for form in ("csv", "tsv", "json", "xml"):
        text = query(lakes, "--format", form).out
        result = rdflib.query.Result.parse(io.BytesIO(text.encode()), format=form)
        assert [str(row[0]) for row in result] == expected
    assert query("ASK { ?c skos:broader [] }", "--graph", "mappings").out == "false\n"
    assert json.loads(query("ASK { ?c skos:broader [] }", "--format=json").out)["boolean"] is True
    triples = query("CONSTRUCT WHERE { ?c rdfs:subClassOf dbo:Lake }").out
    assert len(rdflib.Graph().parse(data=triples, format="ttl")) == len(expected)


@pytest.mark.parametrize(
    ("name", "binding", "expected"),
    [
        ("members", "class=dbo:BodyOfWater", "page/Saimaa"),
        ("subclasses", "class=dbo:Athlete", "Benfica_players"),
        ("mappings-per-class", None, "dbo:Album"),
        ("least-confident", None, "Fleetwood_Mac_members"),
        ("unmapped", None, "Finland_geography_stubs"),
        ("graphs", None, "bundled-example"),
    ],
)
def test_named_queries(query, name, binding, expected):
    assert expected in query(name, *(["--bind", binding] if binding else [])).out


def test_query_alone_lists_the_named_queries(query):
    assert [line.split()[0] for line in query().out.splitlines()[2:]] == list(named_queries())


def test_explain_shows_the_evidence_and_the_rule(cli, example):
    text = cli("explain", "opera houses in puerto rico", "--store", example.store.folder).out
    for part in ("rdfs:subClassOf dbo:Theatre", "Theatres in the United States", "dbo:Building"):
        assert part in text
    done = cli(
        "explain", "http://example.org/category/Jazz", "--json", "--store", example.store.folder
    )
    [found] = json.loads(done.out)
    assert (found["mapping"], found["rule"]) == (None, "topic")


def test_explain_shows_the_runners_up_as_they_were_predicted(cli, example):
    name, store = "Opera houses in Puerto Rico", example.store.folder
    [made] = [one for one in example.alignment.predictions if one.label == name]
    [found] = json.loads(cli("explain", name, "--json", "--store", store).out)
    assert found["candidates"] == [one._asdict() for one in made.candidates]
    best, probability = made.runners_up[0]
    said = f"Runners-up:   dbo:{best.rpartition('/')[2]} {probability:.2f}"
    assert said in cli("explain", name, "--store", store).out


def test_evaluate_prints_scores(cli, example):
    Path("gold.csv").write_text("IRI,Answer\nhttp://example.org/category/Lakes,Lake\n")
    assert "class accuracy    1.000" in cli("evaluate", example.owl, "--gold", "gold.csv").out
    assert json.loads(cli("evaluate", example.nt, "--gold=gold.csv", "--json").out)["rows"] == 1


def test_no_cell_of_tsv_is_a_formula(cli, example):
    def rows(query):
        out = cli("query", query, "--format=tsv", "--store", example.store.folder).out
        return list(csv.reader(io.StringIO(out), delimiter="\t"))

    values = '("=1+1" -5) ("é" "@sum(A1)"@en) ' * 2000  # more than one buffer
    found = rows(f"SELECT ?a ?b {{ VALUES (?a ?b) {{ {values} }} }}")
    assert found[1:] == [["'=1+1", "-5"], ["é", "'@sum(A1)@en"]] * 2000
    assert rows("ASK {}") == [["true"]]


def test_labels_stay_text(cli):
    cli("align", hierarchy(Path("a.ttl"), AWKWARD), "--out", "out.ttl", "--out", "out.owl")
    assert links_in(Path("out.ttl")) == links_in(Path("out.owl")) == dict.fromkeys(AWKWARD, "Album")
    labels = ["query", "SELECT ?l { [] rdfs:label ?l }", "--graph", "source"]
    cells = {row[0] for row in csv.reader(io.StringIO(cli(*labels, "--format=csv").out))}
    assert cells == {"l", "'=1+1 album", *AWKWARD[1:]}
    assert len(cli(*labels).out.splitlines()) == 2 + len(AWKWARD)
    assert iri(AWKWARD[3]) in cli("explain", AWKWARD[3]).out


@pytest.mark.parametrize(
    ("name", "options", "classes", "said"),
    [
        ("spaces-in-iris.nt", [], ["Album", "Lake", "River"], "repaired 1 IRI"),
        ("cut-line.nt", ["--skip-bad-lines"], ["Airport", "Lake"], "skipped 1 bad line (line 3)"),
        ("cycle.ttl", [], ["Lake"] * 3, "Mapped 3 of 3"),
        ("saved-on-windows.ttl", [], ["Airport", "Museum"], "Mapped 2 of 2"),
        ("labels-stay-text.ttl", [], ["Album"] * 4, "Mapped 4 of 4"),
    ],
)
def test_shared_cases(cli, name, options, classes, said):
    done = cli("align", shared(f"cases/{name}"), "--out", "out.ttl", *options)
    assert sorted(links_in(Path("out.ttl")).values()) == classes
    assert said in done.err


@pytest.fixture
def earlier_run(cli):
    cli("align", hierarchy(Path("good.ttl"), ["Lakes"]), "--out", "out.ttl")
    Path("empty.ttl").write_text("")
    Path("comments.ttl").write_text("# nothing\n")
    Path("cut.nt").write_text('<a:a> <a:p> "1" .\n<a:a> <a:p> "2\n')
    Path("data.nt").write_text('<a:a> <a:p> "1" .\n')
    Path("bad.rq").write_text("SELECT *\nWHERE { ?s ?p }")
    Path("folder.ttl").mkdir()


FAULTS = {
    "align gone.ttl --out out.ttl": "gone.ttl: cannot be read",
    "align empty.ttl --out out.ttl": "empty.ttl: the file is empty",
    "align comments.ttl --out out.ttl": "comments.ttl: the file holds no triples",
    "align good.ttl cut.nt --out out.ttl": "cut.nt:2: malformed",
    "align data.nt --out out.ttl": "data.nt: the source has no classes",
    "align good.ttl --target data.nt --out out.ttl": "data.nt: the file has no classes",
    "align good.ttl --out out.ttl --out good.ttl/a/b.ttl": "good.ttl/a/b.ttl: cannot be written",
    "align good.ttl --out folder.ttl": "folder.ttl: cannot be written",
    "align good.ttl --out good.ttl": "good.ttl: is also an input",
    "align --graph good.ttl --out good.ttl": "good.ttl: is also an input",
    "load good.ttl comments.ttl --graph both": "comments.ttl: the file holds no triples",
    "query ASK{SERVICE?x{}}": "SERVICE is not supported",
    "align good.ttl --out out.xlsx": "names no output format",
    "align good.ttl --out out.ttl --without magic": "no source of evidence called 'magic'",
    "align good.ttl --out out.ttl --min-confidence 90": "min-confidence must be from 0 to 1",
    "align good.ttl --out out.ttl --save-model m": "trains no model",
    "align good.ttl --out out.ttl --store good.ttl": "good.ttl: the store cannot be written",
    "load cut.nt": "cut.nt:2: malformed",
    "query bad.rq": "bad.rq:2: bad query",
    "query gone.rq": "gone.rq: cannot be read",
    "query membres": "not SPARQL, a file or a named query",
    "query members": "needs a value for ?class",
    "query graphs --graph gone": "no graph called 'gone'",
    "query graphs --store gone": "gone: there is no store here",
    "query DELETE{?s?p?o}WHERE{?s?p?o}": "updates are not allowed",
    "query ASK" + "{" * 5000: "nested over",
    "explain Laces": "no class called 'Laces'",
    "export --out good.ttl": "good.ttl: is also an input",
    "evaluate out.ttl --gold good.ttl": "good.ttl: the file holds no mappings",
}


def test_each_fault_gives_one_message_and_changes_nothing(cli, earlier_run, tmp_path):
    before = folder_content(tmp_path)
    for command, message in FAULTS.items():
        done = cli(*command.split())
        errors = [line for line in done.err.splitlines() if line.startswith("error: ")]
        assert (done.status, done.out, len(errors)) == (2, "", 1), command
        assert message in errors[0], command
        assert folder_content(tmp_path) == before, command


def test_a_locked_store(cli, earlier_run, store):
    with store.transaction([], Reading()):
        done = cli("align", "good.ttl", "--out", "out.ttl")
        assert cli("query", "graphs").status == 0
    assert done.status == 2
    assert done.err.startswith("error: slhcat-store: the store is locked")
