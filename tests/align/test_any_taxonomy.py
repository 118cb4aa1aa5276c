"""Other people's sources and targets, and the formats that their other tools speak."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from pyoxigraph import parse

from slhcat_kg.align import align, export
from slhcat_kg.evaluate import evaluate
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.store.inputs.loading import read_mappings
from tests.evolve.worlds import obo
from tests.helpers import DBO, EX, ROOT, classes_by_name, iri, select, shared, turtle

VALIDATOR = shutil.which(
    "sssom", path=f"{ROOT / '.venv-sssom/bin'}{os.pathsep}{os.environ['PATH']}"
)


def test_the_shared_spreadsheet(store):
    alignment = align(shared("cases/names-from-a-spreadsheet.csv"), store=store)
    assert classes_by_name(alignment) == {
        "Lakes": "Lake",
        "Lakes of Österbotten": "Lake",
        "Airports; closed": "Airport",
    }
    assert len(select(store, "SELECT * { ?a rdfs:subClassOf ?b }", graphs=["source"])) == 1


def test_synonyms_decide_and_obsolete_classes_are_left():
    terms = {
        "S:1": 'Zorbles; synonym: "glacial lakes" EXACT []',
        "S:2": "Rivers; is_obsolete: true",
    }
    alignment = align(obo("source.obo", terms))
    assert classes_by_name(alignment) == {"Zorbles": "Lake"}
    assert list(alignment.unmapped.values()) == ["obsolete"]


def test_skos_xl_labels():
    label = "<http://www.w3.org/2008/05/skos-xl#"
    body = f':c2 a skos:Concept ; {label}prefLabel> [ {label}literalForm> "Hotels"@en ] .'
    assert classes_by_name(align(turtle(Path("source.ttl"), body))) == {"Hotels": "Hotel"}


def test_a_target_of_ones_own_gains_from_the_lexicon(aligned):
    target = turtle(
        Path("mine.ttl"),
        """
        :Thing a owl:Class . :Human rdfs:subClassOf :Thing . :Movie rdfs:subClassOf :Thing .
        :c7 a owl:Class ; rdfs:label "Waterhole"@en-GB, "Wasser"@de ; skos:altLabel "lake" .
        :Model a owl:Class . :River a owl:Class ; owl:deprecated true .
        """,
    )
    names = [
        "Brazilian footballers",
        "1990s thriller films",
        "Lakes of Peru",
        "Rivers of Peru",
        "Supermodels",
    ]
    found = classes_by_name(aligned(names, target=target))
    assert found.pop("Rivers of Peru", None) != "River"
    assert found == {
        "Brazilian footballers": "Human",
        "1990s thriller films": "Movie",
        "Lakes of Peru": "c7",
        "Supermodels": "Human",
    }


def test_the_tutorial():
    target = shared("data/evolution/dbpedia-schemaorg/2024-06/target.ttl.gz")
    found = classes_by_name(align(ROOT / "docs/tutorials/shop-categories.csv", target))
    page = (ROOT / "docs/tutorials/own-taxonomy.md").read_text("utf-8")
    shown = [line.split("|")[1:3] for line in page.splitlines() if "| `schema:" in line]
    assert len(shown) > 5
    for names, target_class in shown:
        for name in names.split(","):
            assert f"`schema:{found[name.strip()]}`" == target_class.strip(), name


def test_every_format_holds_the_same_mappings_and_labels():
    names = ["m.ttl", "m.sssom.tsv", "m.rdf"]
    alignment = align(shared("cases/labels-stay-text.ttl"), out=names)
    read = read_mappings(Path("m.sssom.tsv")).rows
    assert [replace(row, versions=()) for row in read] == alignment.rows()  # the header has those
    assert {m.subject_label for m in alignment.rows()} >= {
        "=1+1 album",
        "Tab\tand\nnewline album",
    }
    for name in names:
        assert [m.object for m in read_mappings(Path(name)).asserted] == [DBO + "Album"] * 4
    assert read_mappings(Path("m.sssom.tsv")).prefixes.keys() == {
        "example",
        "dbo",
        "rdfs",
        "semapv",
    }


@pytest.mark.skipif(not VALIDATOR, reason="needs the sssom command; `make validator` installs it")
def test_sssom_validates_the_output_and_refuses_a_damaged_copy(example):
    export("m.sssom.tsv", store=example.store)
    text = Path("m.sssom.tsv").read_text("utf-8")
    Path("bad.sssom.tsv").write_text(text.replace("dbo:Lake", "undeclared:Lake"), "utf-8")
    runs = [
        subprocess.Popen([VALIDATOR, "validate", name]) for name in ("m.sssom.tsv", "bad.sssom.tsv")
    ]
    assert [run.wait() == 0 for run in runs] == [True, False]


def test_skos_relations(example):
    example.alignment.write("m.ttl", "m.sssom.tsv", skos=True)
    for name in ("m.ttl", "m.sssom.tsv"):
        mappings = read_mappings(Path(name)).asserted
        assert len(mappings) == len(example.alignment.mappings)
        assert {local_name(m.predicate) for m in mappings} == {"broadMatch", "exactMatch"}


def test_members_get_their_most_specific_types_and_no_disjoint_ones(aligned, store):
    target = turtle(
        Path("target.ttl"),
        ":Lake rdfs:subClassOf :Place . "
        ":Place a owl:Class ; owl:disjointWith :Album . :Album a owl:Class .",
    )
    members = {"Lakes of Peru": ["Titicaca"], "Places": ["Titicaca", "Lima"], "Albums": ["Blue"]}
    members |= {"Lakes of Bolivia": ["Titicaca"], "Jazz albums": ["Titicaca"]}
    aligned(members=members, skos=True, target=target)
    export("all.ttl", store=store, types=True)
    types = {
        (q.subject.value, q.object.value.removeprefix(EX))
        for q in parse(path="all.ttl")
        if q.predicate.value.endswith("#type") and q.object.value.startswith(EX)
    }
    assert types == {
        (iri(f"page {a}"), b)
        for a, b in [("Titicaca", "Lake"), ("Lima", "Place"), ("Blue", "Album")]
    }


def test_a_reference_alignment_as_gold():
    mappings = turtle(
        Path("m.ttl"),
        ":a rdfs:subClassOf dbo:A . :b rdfs:subClassOf dbo:B . :c rdfs:subClassOf dbo:C .",
    )

    def gold(*rows, base=EX):
        lines = "".join(
            f"{row}\n".replace(" ", "\t") for row in ["subject_id predicate_id object_id", *rows]
        )
        Path("gold.tsv").write_text(f"#curie_map:\n#  ex: {base}\n#  dbo: {DBO}\n{lines}")
        return "gold.tsv"

    rows = "ex:a skos:exactMatch dbo:A", "ex:b skos:broadMatch dbo:X"
    scores = evaluate(mappings, gold(*rows))
    assert (scores.precision, scores.recall, scores.f1) == pytest.approx((1 / 3, 1 / 2, 0.4))
    assert (scores.precision_where_judged, scores.other_relation) == (0.5, 1)
    with pytest.raises(InputError, match="its subjects are in another namespace"):
        evaluate(mappings, gold(*rows, base="https://example.org/"))
    with pytest.raises(InputError, match="the sides are swapped"):
        evaluate(mappings, gold("dbo:A skos:exactMatch ex:a"))
