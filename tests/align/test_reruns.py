"""Work is not done twice, and what is recalled is what a fresh run would give."""

import logging
import shutil
from functools import wraps
from pathlib import Path

import pytest

from benchmarks import generate
from slhcat_kg.align import Settings, align, explain, names
from slhcat_kg.align.predictor import Predictor
from slhcat_kg.align.settings import deciding
from slhcat_kg.language import parser
from slhcat_kg.model import bundled, fingerprints
from slhcat_kg.store import Store
from tests.helpers import classes_by_name, decisions, hierarchy, select, turtle

RESULTS = [  # all that is said of classes, what their nodes say, and the nodes that nothing uses
    "SELECT * { ?s ?p ?o FILTER (isIRI(?s) && !isBlank(?o)) }",
    "SELECT ?s ?p ?o { ?s slhcat:decision|slhcat:evidence|^owl:annotatedSource ?n "
    "LATERAL { ?n ?p ?o } }",
    "SELECT ?why { ?n slhcat:reason ?why FILTER NOT EXISTS { ?s ?p ?n } }",
]


@pytest.fixture
def stages(caplog):
    """Aligns, and gives the first word of each stage."""
    caplog.set_level(logging.INFO, "slhcat_kg")

    def run(sources=bundled.EXAMPLE, out="out.ttl", target=None, decisions=None, **settings):
        caplog.clear()
        align(sources, target, out=out, decisions=decisions, settings=Settings(**settings))
        return {message.split()[0] for message in caplog.messages}

    return run


def assert_as_if_fresh(sources=(), target=None, decisions=None, **settings):
    shutil.rmtree("fresh", ignore_errors=True)
    align(
        sources,
        target,
        out="fresh.ttl",
        store=Store("fresh"),
        decisions=decisions,
        settings=Settings(**settings),
    )
    assert Path("out.ttl").read_bytes() == Path("fresh.ttl").read_bytes()
    assert results_in(Store()) == results_in(Store("fresh"))


def results_in(store):
    return [sorted(select(store, query, graphs=["mappings", "evidence"])) for query in RESULTS]


def test_each_rerun_redoes_only_what_it_must(stages):
    assert {"Loaded", "Consulted", "Stored"} <= stages()
    first = explain("Benfica players")
    assert stages(out="out.sssom.tsv") == stages() == {"Recalled", "Wrote"}
    assert_as_if_fresh()
    assert stages(min_confidence=0.92) == {"Recalled", "Stored", "Wrote"}
    assert_as_if_fresh(min_confidence=0.92)
    assert stages() == {"Recalled", "Stored", "Wrote"}
    assert explain("Benfica players") == first


def test_only_newly_accepted_classes_need_new_predictions(stages, store):
    stages()
    lakes, albums = (
        f"http://example.org/category/{name}" for name in ("Lakes_of_Finland", "Albums")
    )
    for verdicts, is_taught in [
        ([(lakes, "River")], True),
        ([(lakes, "River"), (albums, "not Album")], False),
        ([(lakes, "not Lake")], False),
        ([], False),
    ]:
        path = decisions(*verdicts)
        more = stages(decisions=path) ^ {"Recalled", "Applied", "Stored", "Wrote"}
        assert "Ranked" in more if is_taught else not more
        assert_as_if_fresh(decisions=path)
    assert len(store.catalog().snapshots[0].graphs) == 2  # so a new result still deletes nothing


def test_the_models_see_only_what_is_new(stages, monkeypatch):
    source = hierarchy(Path("a.ttl"), ["Large glacial lakes"])
    stages([source], method="rules")  # it parses every name of a small source
    seen, parse = [], parser._parse
    watched = wraps(parse)(lambda shapes: seen.extend(shapes) or parse(shapes))
    monkeypatch.setattr(parser, "_parse", watched)
    stages([hierarchy(source, ["Large glacial lakes", "Small mountain rivers"])], method="rules")
    assert seen == ["Small mountain river"]


def test_no_change_of_an_input_is_missed(stages):
    source = hierarchy(Path("a.ttl"), ["Lakes", "Blorps"])
    lexicon, labels, target = Path("lexicon.tsv"), Path("labels.tsv"), Path("target.ttl")
    changes = [
        (lexicon, "phrase\tclass\nblorp\tdbo:River\n"),
        (lexicon, "phrase\tclass\nblorp\tdbo:Canal\n"),
        (labels, "name\tclass\nLakes\tdbo:Canal\n"),
        (source, source.read_text().replace('"Blorps"', '"Rivers"')),
        (target, None),
    ]
    labels.write_text("name\tclass\nLakes\tdbo:River\n")
    turtle(target, "dbo:Lake a owl:Class . dbo:River a owl:Class . dbo:Canal a owl:Class .")
    for path, text in changes:
        path.write_text(text or path.read_text() + 'dbo:Canal rdfs:label "waterway" .')
        options = {"target": target, "lexicon": lexicon, "labels": labels}
        assert "Recalled" not in stages([source], **options)
        assert_as_if_fresh([source], **options)
    assert "Recalled" not in stages([source], **options, similar=0.5)


def test_a_graph_that_is_loaded_anew_is_aligned_anew(store):
    for name in ("Lake", "River"):
        store.load(hierarchy(Path("a.ttl"), [name]), graph="mine")
        assert classes_by_name(align(graphs=["mine"])) == {name: name}


@pytest.mark.parametrize(
    ("changed", "matters"),
    [
        ("model/weights", True),
        ("ontologies/lexicon.tsv", True),
        ("queries/ontology/closure.rq", True),
        ("slhcat_kg/align/evidence/inheritance.py", True),
        ("slhcat_kg/align/paper/classifier.py", True),
        ("slhcat_kg/model/structure.py", True),
        ("slhcat_kg/store/ontology/facts.py", True),
        ("ontologies/risk-weights.toml", False),
        ("slhcat_kg/review/state.py", False),
        ("slhcat_kg/cli/impact.py", False),
        ("slhcat_kg/evolve/diff.py", False),
        ("slhcat_kg/match/run.py", False),
    ],
)
def test_a_key_changes_with_all_that_decides_and_nothing_else(monkeypatch, changed, matters):
    Path("model").mkdir()
    for name in ("PACKAGE", "ONTOLOGIES", "QUERIES"):
        original = getattr(bundled, name)
        copy = shutil.copytree(original, original.name, ignore=shutil.ignore_patterns("*.pyc"))
        monkeypatch.setattr(fingerprints, name, Path(copy))
    monkeypatch.setattr(fingerprints, "_software", fingerprints._software.__wrapped__)

    def key():
        return fingerprints.fingerprint(Predictor.__module__, deciding(Settings(encoder="model")))

    before = key()
    assert Path(changed).exists() or changed == "model/weights"
    with Path(changed).open("a") as file:
        file.write("# more")
    assert (key() != before) == matters


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[::-1]])
def test_a_damaged_cache_is_done_again(stages, store, damage):
    stages()
    first = Path("out.ttl").read_bytes()
    for path in filter(Path.is_file, store.cache.rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    assert "Consulted" in stages()
    assert Path("out.ttl").read_bytes() == first


def test_a_large_source_that_changes_again_and_again(stages, store):
    names, source = [f"Lakes of Land {n}" for n in range(100)], Path("a.ttl")
    filler = "".join(f":s :p :o{n} .\n" for n in range(10_000))
    for version, least in enumerate([0, 0, 0, 0.99, 0.99]):
        hierarchy(source, names, extra=f"{filler} :s :q [ :version {version} ] .")
        assert "Loaded" in stages([source], min_confidence=least)
        assert select(store, "SELECT ?v { [] <http://example.org/version> ?v }") == [
            (str(version),)
        ]


def test_leaving_names_unparsed_changes_no_mapping(tmp_path, monkeypatch):
    lexicon = Path("lexicon.tsv")
    lexicon.write_text(bundled.LEXICON.read_text() + "frozen lake\tdbo:Glacier\n")
    gapped = hierarchy(tmp_path / "gapped.ttl", ["Frozen alpine lakes"])
    files = [generate.generate(tmp_path, 2000, 0)[0], gapped]
    settings = Settings(method="rules", lexicon=lexicon)  # `auto` never parses them all
    parsed = align(files, store=Store("parsed"), settings=settings)
    monkeypatch.setattr(names, "ALL_PARSED_UP_TO", 0)
    assert align(files, settings=settings).mappings == parsed.mappings
    assert classes_by_name(parsed)["Frozen alpine lakes"] == "Glacier"


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (generate.chain, "Lake"),
        (generate.hub, "Village"),
        (generate.cycle, "Album"),
    ],
)
def test_awkward_shapes_inherit(shape, expected):
    edges = shape(300)
    found = classes_by_name(align(generate.write_ontology(Path("a.nt"), [], edges)))
    assert {found.get(child) for child, parent in edges if parent == expected} == {expected}


def test_the_opposite_direction_is_not_recalled(store):
    one = turtle(Path("one.ttl"), ":Lakes a owl:Class .")
    other = turtle(Path("other.ttl"), "dbo:Lake a owl:Class .")
    store.load(one)
    align(graphs=["one.ttl"], target=other)
    expected = align(other, one).mappings
    one.unlink()
    assert align().mappings == expected != []
