"""`align` without a SOURCE, and the files that no command may overwrite."""

import json
import shutil
from pathlib import Path

import pytest
import rdflib

from slhcat_kg.align import Settings, align
from slhcat_kg.model.errors import InputError
from tests.helpers import classes_by_name, decisions, hierarchy, iri, links_in, turtle

CLASSES = "dbo:Lake a owl:Class . dbo:River a owl:Class . dbo:Canal a owl:Class ."
FIRST = (
    "align data/source.ttl names.txt --target data/target.ttl --base http://shop.example/ "
    "--lexicon lexicon.tsv --labels labels.tsv --decisions verdicts.tsv --without ner "
    "--min-confidence 0.3 --out mappings.ttl"
)
INPUTS = "data/source.ttl", "data/target.ttl", "lexicon.tsv", "labels.tsv", "verdicts.tsv"
LINKS = {"Lakes": "Lake", "Blorps": "River", "Zorks": "Canal", "Rivers": "Canal", "Canals": "Canal"}


@pytest.fixture
def project(cli, tmp_path, monkeypatch):
    """A project that has been aligned. Gives a function that moves or copies it, and goes there."""
    (tmp_path / "project/data").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    hierarchy(Path("data/source.ttl"), ["Lakes", "Blorps", "Zorks", "Rivers"])
    turtle(Path("data/target.ttl"), CLASSES)
    Path("names.txt").write_text("Canals\n")
    Path("lexicon.tsv").write_text("phrase\tclass\nblorp\tdbo:River\n")
    Path("labels.tsv").write_text("name\tclass\nZorks\tdbo:Canal\n")
    decisions(("Rivers", "Canal"), path=Path("verdicts.tsv"))
    assert cli(*FIRST.split()).status == 0

    def relocate(how, version=2):
        if version == 1:
            as_format_1()
        if how:
            how(tmp_path / "project", tmp_path / "elsewhere")
            monkeypatch.chdir(tmp_path / "elsewhere")

    return relocate


def as_format_1():
    path = Path("slhcat-store/catalog.json")
    content = json.loads(path.read_text())
    del content["latest_run"]["invocation"]
    path.write_text(json.dumps(content | {"format_version": 1}))


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("how", [None, shutil.move, shutil.copytree])
def test_the_latest_alignment_is_run_again_from_the_present_files(cli, project, how, version):
    project(how, version)
    first = Path("mappings.ttl").read_bytes()
    done = cli("align", "--out", "mappings.ttl")
    assert "again: names.txt, data/source.ttl to data/target.ttl, with --decisions" in done.err
    assert Path("mappings.ttl").read_bytes() == first
    assert links_in(Path("mappings.ttl")) == LINKS


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
def test_edited_inputs_are_found_and_never_overwritten(cli, project, how, version):
    project(how, version)
    shutil.copy("data/target.ttl", "renamed.ttl")
    edit("data/source.ttl", '"Lakes"', '"Deep lakes"')
    edit("lexicon.tsv", "River", "Lake")
    for name in (*INPUTS, "renamed.ttl"):
        before = Path(name).read_bytes()
        for command in (["export"], ["align"]):
            assert f"{name}: is also an input" in cli(*command, "--out", name).err
        assert Path(name).read_bytes() == before
    Path("report.html").symlink_to("data/source.ttl")
    assert "is also an input" in cli("align", "--out=m.ttl", "--report=report.html").err

    assert cli("align", "--out", "mappings.ttl").status == 0
    links = links_in(Path("mappings.ttl"))
    assert (links["Deep lakes"], links["Blorps"]) == ("Lake", "Lake")


def test_a_result_may_bear_the_name_of_an_input(cli, project):
    for command in ("export", "align", "export"):
        assert cli(command, "--out", "source.ttl").status == 0


def test_options_given_now_come_first(cli, project):
    done = cli("align", "--out=m.ttl", "--min-confidence=0", "--skos", "--base=http://b.example/")
    assert "--without ner" in done.err
    assert "--min-confidence" not in done.err
    cli("align", "--out=m.ttl")
    assert "<http://b.example/Canals> skos:exactMatch" in Path("m.ttl").read_text()
    cli("align", "--out=m.ttl", "--no-skos")
    assert links_in(Path("m.ttl")) == LINKS


def test_files_that_are_gone_come_from_the_store(cli, project):
    shutil.rmtree("data")
    done = cli("align", "--out", "again.ttl")
    assert "target.ttl from the store" in done.err
    assert links_in(Path("again.ttl")) == LINKS


def test_tables_whose_ids_collide_keep_their_iris():
    Path("a.csv").write_text("id,name\n1,Lakes\n")
    Path("b.csv").write_text("id,name\n1,Poets\n")
    first = align(["a.csv", "b.csv"], base="http://shop.example/")
    assert align().mappings == first.mappings
    Path("a.csv").unlink()
    assert align().mappings == first.mappings


def test_verdicts_that_are_gone_are_not_dropped_in_silence(cli, project):
    Path("verdicts.tsv").rename("other.tsv")
    assert "verdicts.tsv: the latest run used this file" in cli("align", "--out=m.ttl").err
    assert cli("align", "--out=m.ttl", "--decisions=other.tsv").status == 0


def test_in_python_too():
    source = rdflib.Graph().parse(hierarchy(Path("a.ttl"), ["Lakes of Peru"]))
    first = align(source, settings=Settings(method="rules"))
    again = align()
    assert classes_by_name(again) == {"Lakes of Peru": "Lake"}
    assert again.annotations == first.annotations


def test_the_files_of_a_loaded_graph_are_inputs(cli):
    cli("load", hierarchy(Path("a.ttl"), ["Lakes"]), "--graph", "mine")
    edit("a.ttl", "Lakes", "Rivers")
    assert "a.ttl: is also an input" in cli("align", "--graph", "mine", "--out", "a.ttl").err


@pytest.mark.parametrize("version", [1, 2])
def test_a_match_is_run_again_as_a_match(cli, version):
    ours = hierarchy(Path("ours.ttl"), ["Lake", "River"])
    theirs = turtle(Path("theirs.ttl"), CLASSES)
    cli("match", ours, theirs, "--min-confidence=0.8", "--out=m.ttl")
    if version == 1:
        as_format_1()
    verdicts = decisions((iri("River"), "not River"))
    assert cli("align", "--decisions", verdicts, "--out=m.ttl").status == 0
    assert links_in(Path("m.ttl")) == {"Lake": "Lake"}
    assert r"threshold\": 0.8" in Path("m.ttl").read_text()
    assert "`match`, which takes no --method" in cli("align", "--method=rules", "--out=m.ttl").err
    with pytest.raises(InputError, match="latest run is a `match`"):
        align()


@pytest.mark.parametrize("name", ["m.ttl", "m.owl", "m.sssom.tsv", "m.rdf"])
def test_the_example_replaces_only_its_own_result(cli, example, name):
    cli("align", hierarchy(Path("a.ttl"), ["Lakes"]), "--out", name, "--store", "mine")
    mine = Path(name).read_bytes()
    for _store_has_the_example in (False, True):
        assert "would be replaced by the result of the bundled" in cli("align", "--out", name).err
        assert Path(name).read_bytes() == mine
        example.alignment.write(f"example-{name}")
        assert cli("align", "--out", f"example-{name}").status == 0


@pytest.mark.parametrize("command", ["align a.ttl --target b.ttl", "match a.ttl b.ttl"])
def test_a_decisions_file_is_neither_overlooked_nor_overwritten(cli, command):
    hierarchy(Path("a.ttl"), ["Lake"])
    turtle(Path("b.ttl"), CLASSES)
    note = "add --decisions decisions.sssom.tsv"
    assert note not in cli(*command.split(), "--out=m.sssom.tsv").err
    path = decisions(("Lake", "River"))
    assert note in cli(*command.split(), "--out=m.ttl").err
    assert "holds a curator's verdicts" in cli(*command.split(), "--out", path).err
    assert note not in cli(*command.split(), "--out=m.ttl", "--decisions", path).err
    assert note not in cli("align", "--out=m.ttl").err
