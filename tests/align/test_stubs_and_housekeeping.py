"""What belongs to another vocabulary, and what only Wikipedia has."""

from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.prediction import Status
from slhcat_kg.store.inputs.loading import load_target
from tests.helpers import EX, ROOT, classes_by_name, decisions, hierarchy, iri, shared, turtle

OTHER = "https://other.example/"
PREFIXES = f"@prefix o: <{OTHER}> . @prefix geo: <{EX}geo/> .\n"
LABELLED = ':Person a owl:Class ; rdfs:label "Person" . :Lake a owl:Class ; rdfs:label "Lake" . '


def target(body):
    return turtle(Path("target.ttl"), PREFIXES + body)


@pytest.mark.parametrize(
    ("body", "stubs"),
    [
        (LABELLED + "o:Person a owl:Class .", {"Person"}),
        (LABELLED + "geo:Water a owl:Class . :Lake rdfs:subClassOf geo:Water .", {"Water"}),
        (LABELLED + "geo:Mere a owl:Class ; owl:equivalentClass :Lake .", {"Mere"}),
        (
            ":Person rdfs:subClassOf o:Person . o:Person a owl:Class .",
            {"Person"},
        ),
        (LABELLED + ":River a owl:Class . geo:Canal a owl:Class .", set()),
        (LABELLED + 'o:River a owl:Class . o:Canal a owl:Class ; rdfs:label "Canal" .', set()),
        (':Lake a owl:Class ; rdfs:label "Lake" . o:River a owl:Class .', set()),
        (':Lake a owl:Class ; rdfs:label "Lake" . o:Lake a owl:Class .', {"Lake"}),
        (':Lake rdfs:label "Lake" ; rdfs:subClassOf o:Place . o:Place a owl:Class .', set()),
        (LABELLED + "o:River a owl:Class . o:Canal a owl:Class .", set()),
        (":Person a owl:Class . o:Lake a owl:Class .", set()),
        (":Lake a owl:Class ; rdfs:subClassOf o:Place . o:Place a owl:Class .", set()),
        (':Lake a owl:Class . :River a owl:Class . o:Person a owl:Class ; rdfs:label "P" .', set()),
    ],
)
def test_which_classes_are_stubs(body, stubs):
    assert set(map(local_name, load_target(target(body)).stubs)) == stubs


@pytest.mark.parametrize("stub", ["o:Person", "dbo:Person", "dbo:Painter"])
def test_no_stub_is_proposed(aligned, stub):
    ontology = target(f"{LABELLED} {stub} a owl:Class . :Person rdfs:subClassOf {stub} .")
    link = f"{PREFIXES} <{iri('Blorps')}> rdfs:subClassOf {stub} ."
    found = aligned(["Finnish painters", "Persons", "Blorps"], extra=link, target=ontology)
    assert [m.object for m in found.mappings] == [EX + "Person"] * 2


def test_a_curator_may_choose_a_stub():
    source, verdicts = hierarchy(Path("a.ttl"), ["Poets"]), decisions(("Poets", OTHER + "Person"))
    found = align(source, target(LABELLED + "o:Person a owl:Class ."), decisions=verdicts)
    assert [m.object for m in found.mappings] == [OTHER + "Person"]


def test_the_tutorials_shop_goes_to_schema_org_alone():
    schema = shared("data/published/schemaorg-30.0.ttl.gz")
    mappings = align(ROOT / "docs/tutorials/shop-categories.csv", schema).mappings
    assert len(mappings) > 50
    assert [m.object for m in mappings if "//schema.org/" not in m.object] == []


def housekeeping(alignment):
    return {local_name(i) for i, why in alignment.unmapped.items() if why is Status.HOUSEKEEPING}


@pytest.mark.parametrize("skos", [False, True])
def test_other_taxonomies_have_no_housekeeping(aligned, skos):
    names = ["Website templates", "Chicago ticket stubs", "Articles for the home", "Wikipedia"]
    names += ["Naval task force", "Container categories", "Christmas templates"]
    assert housekeeping(aligned(names, members={"Ticket stubs": ["A"]}, skos=skos)) == set()


@pytest.mark.parametrize(
    "line", ["Category:Lake stubs", "Finland stubs", "Poet biography stubs", "Stub-Class articles"]
)
def test_a_list_of_wikipedias_categories_has(line):
    Path("names.txt").write_text(f"Lakes of Finland\nLake templates\n{line}\n")
    assert len(housekeeping(align("names.txt"))) == 2


@pytest.mark.parametrize(
    "namespace", ["http://dbpedia.org/resource/Category:", "http://caligraph.org/ontology/"]
)
def test_wikipedias_iris_speak_only_for_themselves(aligned, namespace):
    found = aligned(["Website templates"], extra=f"<{namespace}Lake_stubs> a owl:Class .")
    assert housekeeping(found) == {"Lake_stubs"}


def test_stubs_that_outnumber_the_targets_own_classes(aligned):
    stubs = "foaf.example/Person foaf.example/Organization bibo.example/Book bibo.example/Film"
    body = ':Lake a owl:Class ; rdfs:label "lake" . :Human a owl:Class ; rdfs:label "human" .'
    body += "".join(f"<http://{name}> a owl:Class ." for name in stubs.split())
    found = aligned(["Books", "Films", "Lakes"], target=turtle(Path("target.ttl"), body))
    assert classes_by_name(found) == {"Lakes": "Lake"}


CATEGORIES = ["Arctic Monkeys", "Transport in Jammu", "Lake templates", "Lakes of Finland"]


@pytest.mark.parametrize(("prefix", "declared"), [("", True), ("Category:", False)])
def test_a_list_that_is_wikipedias_has_topics(prefix, declared):
    Path("names.txt").write_text("\n".join(prefix + name for name in CATEGORIES))
    found = align("names.txt", settings=Settings(wikipedia=declared))
    assert classes_by_name(found) == {"Lakes of Finland": "Lake"}
    assert sorted(found.unmapped.values()) == [Status.HOUSEKEEPING, Status.TOPIC, Status.TOPIC]


def test_a_rerun_keeps_the_declaration_until_it_is_withdrawn(cli):
    Path("names.txt").write_text("\n".join(CATEGORIES))
    for options, is_mammal in [
        (["names.txt", "--wikipedia"], False),
        ([], False),
        (["--no-wikipedia"], True),
    ]:
        cli("align", *options, "--out", "out.nt")
        assert ("/Mammal>" in Path("out.nt").read_text()) == is_mammal


def test_singular_names_stay_sets_where_they_are_the_rule():
    names = [f"Lake of County {number}" for number in range(20)]
    Path("names.txt").write_text("\n".join([*names, "Finland stubs"]))
    assert classes_by_name(align("names.txt")) == dict.fromkeys(names, "Lake")


def test_caligraphs_names_stay_sets_when_declared():
    source = turtle(Path("a.ttl"), "<http://caligraph.org/ontology/Lake_of_Peru> a owl:Class .")
    assert len(align(source, settings=Settings(wikipedia=True)).mappings) == 1
