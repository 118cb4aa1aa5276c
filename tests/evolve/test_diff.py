import json
import random
from pathlib import Path

import pytest
from pyoxigraph import BlankNode, RdfFormat, Triple, parse, serialize

from slhcat_kg.evolve import diff
from slhcat_kg.model.iris import local_name
from tests.evolve.worlds import obo
from tests.helpers import select, shared, turtle

OLD = {
    "T:1": "organ",
    "T:2": "heart; is_a: T:1",
    "T:3": "lung; is_a: T:1",
    "T:4": "cor; is_a: T:1",
    "T:5": "gill; is_a: T:1",
    "T:6": "valve; is_a: T:1; relationship: part_of T:2",
    "T:7": 'liver; is_a: T:1; def: "Makes bile." []',
    "T:8": "kidney; is_a: T:1",
    "T:9": "spleen; is_a: T:1; xref: S:1",
}
NEW = {
    "T:1": "body organ",
    "T:2": "heart; is_a: T:1; alt_id: T:4",
    "T:3": "obsolete lung; is_obsolete: true; replaced_by: T:10",
    "T:6": "valve; is_a: T:1; relationship: part_of T:10",
    "T:7": 'liver; is_a: T:1; def: "Makes bile and stores sugar." []',
    "T:8": 'kidney; is_a: T:7; synonym: "ren" EXACT []',
    "T:9": "spleen; is_a: T:1; xref: S:2",
    "T:10": "pulmo; is_a: T:1",
}
EXPRESSIONS = """
:Wall a owl:Class ; rdfs:subClassOf :Part,
    [ a owl:Restriction ; owl:onProperty :of ; owl:someValuesFrom [ owl:unionOf (%s) ] ],
    [ a owl:Restriction ; owl:onProperty :has ; owl:minCardinality %d ] .
:Part a owl:Class ;
    owl:equivalentClass [ owl:intersectionOf (:Solid [ owl:complementOf :Whole ]) ] .
[] a owl:AllDisjointClasses ; owl:members (:Wall :Part) .
"""


def kinds(changes):
    return [(local_name(change.entity), change.kind) for change in changes]


def test_each_kind_of_change_is_told_and_an_xref_is_none(store):
    changes = diff(obo("old.obo", OLD), obo("new.obo", NEW), store=store)
    assert kinds(changes) == [
        ("T_1", "renamed"),
        ("T_10", "added"),
        ("T_3", "obsoleted"),
        ("T_4", "merged"),
        ("T_5", "deleted"),
        ("T_6", "restrictions"),
        ("T_7", "definition"),
        ("T_8", "moved"),
        ("T_8", "synonyms"),
    ]
    labels = "SELECT ?label { obo:T_1 rdfs:label ?label }"
    assert select(store, labels, graphs=["old.obo"]) == [("organ",)]
    assert select(store, labels, graphs=["new.obo"]) == [("body organ",)]


def test_the_command_prints_text_or_json(cli):
    files = obo("old.obo", OLD), obo("new.obo", NEW)
    done = cli("diff", *files)
    assert 'T:1  body organ\n  renamed       "organ" → "body organ"\n' in done.out
    assert "T:4  cor\n  merged        into T:2\n" in done.out
    assert "9 changes: 1 added, 1 deleted" in done.err
    first = json.loads(cli("diff", *files, "--json").out)[0]
    assert (first["entity"], first["kind"]) == ("http://purl.obolibrary.org/obo/T_1", "renamed")
    assert json.loads(cli("diff", files[0], files[0], "--json").out) == []


@pytest.mark.parametrize("seed", range(3))
def test_syntax_order_and_blank_node_names_are_no_change(seed):
    old = turtle(Path("old.ttl"), EXPRESSIONS % (":House :Shed", 1))
    new = turtle(Path("new.ttl"), EXPRESSIONS % (":Shed :House", 1))
    names = {}
    triples = [
        Triple(
            *(names.setdefault(t, BlankNode()) if isinstance(t, BlankNode) else t for t in q.triple)
        )
        for q in parse(path=new)
    ]
    random.Random(seed).shuffle(triples)
    serialize(triples, "new.nt", RdfFormat.N_TRIPLES)
    assert diff(old, "new.nt") == []


@pytest.mark.parametrize("edit", [(":House :Barn", 1), (":House :Shed", 2)])
def test_a_change_deep_in_an_expression_is_seen(edit):
    old = turtle(Path("old.ttl"), EXPRESSIONS % (":House :Shed", 1))
    assert kinds(diff(old, turtle(Path("new.ttl"), EXPRESSIONS % edit))) == [
        ("Wall", "restrictions")
    ]


def test_the_shared_case_changes_only_the_wall():
    changes = diff(shared("cases/reordered-old.ttl"), shared("cases/reordered-new.ttl"))
    assert {name for name, _ in kinds(changes)} == {"Wall"}


def test_a_parent_in_the_wrong_letter_case_is_no_move():
    body = ":Book a owl:Class . :book a owl:ObjectProperty . :Novel rdfs:subClassOf :%s ."
    assert diff(turtle(Path("a.ttl"), body % "Book"), turtle(Path("b.ttl"), body % "book")) == []
