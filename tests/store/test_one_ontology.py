"""`align`, `match`, `check` and `impact` read one file alike."""

from pathlib import Path

import pytest

from slhcat_kg.align import align
from slhcat_kg.evolve import impact
from slhcat_kg.match import check, match
from tests.helpers import EX, classes_by_name, hierarchy, iri, shared, turtle

NCI = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#"
XL = "http://www.w3.org/2008/05/skos-xl#"
TARGET = f"""
    :T1 a owl:Class ; rdfs:label "kidney" ; <{NCI}P90> "zorble" .
    :T2 a owl:Class ; <{XL}prefLabel> [ <{XL}literalForm> "liver" ] .
    :T3 a owl:Class ; rdfs:label "lake" ; <{NCI}P310> "Retired_Concept" .
    :T4 a owl:Class ; rdfs:label "river" ; rdfs:subClassOf oboInOwl:ObsoleteClass .
    :T5 a owl:Class ; rdfs:label "person" . :T6 a owl:Class ; rdfs:label "place" .
    [] a owl:AllDisjointClasses ; owl:members (:T5 :T6) ."""
NAMES = ["Zorble", "Liver", "Lake", "River", "Person", "Place"]


@pytest.fixture
def files():
    source = hierarchy(Path("source.ttl"), NAMES, [("Person", "Place")])
    return source, turtle(Path("target.ttl"), TARGET)


def alignment(*pairs):
    rows = "".join(f"{iri(name)}\towl:equivalentClass\t{EX}{end}\n" for name, end in pairs)
    Path("m.sssom.tsv").write_text("subject_id\tpredicate_id\tobject_id\n" + rows)
    return "m.sssom.tsv"


@pytest.mark.parametrize("command", [align, match])
def test_aligning_and_matching(files, command):
    found = command(*files)
    classes = classes_by_name(found)
    assert (classes["Zorble"], classes["Liver"]) == ("T1", "T2")
    assert not {"T3", "T4"} & set(classes.values())
    assert len({"Person", "Place"} & classes.keys()) == 1  # both would clash


def test_checking(files):
    pairs = zip(NAMES, ["T1", "T2", "T3", "T4", "T5", "T6"], strict=True)
    faults = check(alignment(*pairs), source=files[0], target=files[1])
    assert {f.entity for f in faults if f.kind == "dangling"} == {EX + "T3", EX + "T4"}
    assert iri("Person") in {fault.entity for fault in faults if fault.kind == "clash"}


def test_impact(files):
    source, target = files
    old = turtle(
        Path("old.ttl"),
        """:T0 a owl:Class ; rdfs:label "zorble" . :T2 a owl:Class ; rdfs:label "liver" .
        :T3 a owl:Class ; rdfs:label "lake" . :T4 a owl:Class ; rdfs:label "river" .
        :T5 a owl:Class ; rdfs:label "person" . :T7 a owl:Class ; rdfs:label "place" .""",
    )
    target.write_text(target.read_text() + ":T7 owl:deprecated true ; obo:IAO_0100001 :T6 .")
    pairs = zip(NAMES, ["T0", "T2", "T3", "T4", "T5", "T7"], strict=True)
    result = impact(alignment(*pairs), source_old=source, target_old=old, target_new=target)
    rows = {row.subject_label: row for row in result.above(0.5)}
    assert rows.keys() == {"Zorble", "Lake", "River", "Place"}
    assert "kidney" in rows["Zorble"].suggestion
    assert "T6" in rows["Place"].suggestion
    assert not result.repairs


def test_names_in_skos_xl_after_loading_a_subtree(store):
    path, expected = shared("cases/align/xl.ttl"), {"Zorbles": "Lake", "Quarbles": "River"}
    assert classes_by_name(align(path)) == expected
    for concept in "c1", "c2":
        store.load_subtree(path, "http://src.example/" + concept)
    assert classes_by_name(align(graphs=["c1", "c2"])) == expected


def test_the_case_of_a_target_with_retired_classes():
    source = hierarchy(Path("source.ttl"), ["Lakes", "Rivers", "Ren"])
    found = align(source, shared("cases/align/retired-target.ttl"))
    assert classes_by_name(found) == {"Ren": "Kidney", "Lakes": "Place", "Rivers": "Place"}
