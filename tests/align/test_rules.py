"""The paper's distant supervision."""

import pytest

from slhcat_kg.align import explain
from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.align.lexicon.tables import Tables
from slhcat_kg.align.paper.rules import resolve
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.prediction import Evidence, Status
from tests.helpers import DBO, classes_by_name, iri, shared

PAPER = {
    "American football team in Finland": "AmericanFootballTeam",
    "Collectible card game": "CardGame",
    "Male actor from Saskatchewan": "Actor",
    "20th-century American women politician": "Politician",
    "Joan Baez compilation album": "Album",
    "Recipient of French pardons": "Person",
    "Theatre in the United States": "Theatre",
    "Opera house in Puerto Rico": "Theatre",
}
OPERA = ("Opera house in Puerto Rico", "Theatre in the United States")
AS_PUBLISHED = {"method": "rules", "without": ["lexicon", "hypernyms"]}


@pytest.mark.parametrize("settings", [{}, {"method": "rules"}, AS_PUBLISHED], ids=str)
@pytest.mark.parametrize("target", [None, "data/dbpedia/dbo_2026-08-20.ttl"])
def test_the_papers_examples(aligned, store, settings, target):
    alignment = aligned(PAPER, [OPERA], target=target and shared(target), **settings)
    assert classes_by_name(alignment) == PAPER
    [opera] = explain(OPERA[0], store=store)
    assert ("inheritance" if settings else OPERA[1]) in opera.decision.reason


def test_the_opera_house_is_a_theatre_by_inheritance_alone(aligned):
    without = ["lexicon", "hypernyms", "similarity"]
    assert (
        classes_by_name(aligned(edges=[OPERA], method="rules", without=without))[OPERA[0]]
        == "Theatre"
    )
    without.append("inheritance")
    assert OPERA[0] not in classes_by_name(aligned(edges=[OPERA], method="rules", without=without))


SIBLINGS = [(f"{name} player", "Squad") for name in ("Oslo chess", "Bergen chess", "Zorblax")]
NEEDS_ONE_SOURCE = {
    "exact": ({"names": ["Lake of Peru"]}, "Lake of Peru", "Lake"),
    "lexicon": ({"names": ["1930 death"]}, "1930 death", "Person"),
    "similarity": ({"names": ["Theater of Peru"]}, "Theater of Peru", "Theatre"),
    "wordnet": ({"names": ["Recipient of pardons"]}, "Recipient of pardons", "Person"),
    "hypernyms": ({"names": ["Tarn of Cumbria"]}, "Tarn of Cumbria", "Lake"),
    "inheritance": (
        {"edges": [("Blorp", "Frob")], "extra": f"<{iri('Frob')}> rdfs:subClassOf dbo:Lake ."},
        "Blorp",
        "Lake",
    ),
    "ner": ({"members": {"Blorp": ["John Smith", "Mary Jones", "Helsinki"]}}, "Blorp", "Person"),
}


@pytest.mark.parametrize("source", NEEDS_ONE_SOURCE)
def test_each_source_maps_alone_and_can_be_switched_off(aligned, source):
    given, name, expected = NEEDS_ONE_SOURCE[source]
    alone = aligned(**given, method="rules", without=SOURCES.keys() - {source})
    assert classes_by_name(alone)[name] == expected
    assert not aligned(**given, method="rules", without=SOURCES).mappings


def test_siblings_outrank_a_second_parent(aligned):
    edges = [*SIBLINGS, ("Zorblax player", "Boxer")]
    assert classes_by_name(aligned(edges=edges, **AS_PUBLISHED))["Zorblax player"] == "ChessPlayer"
    without = ["lexicon", "hypernyms", "siblings"]
    assert (
        classes_by_name(aligned(edges=edges, method="rules", without=without))["Zorblax player"]
        == "Boxer"
    )


def test_the_nearest_ancestor_wins_and_then_the_deepest(aligned):
    edges = [
        ("Blorp", "Museum"),
        ("Blorp", "Frob"),
        ("Frob", "Lake"),
        ("Zib", "Work"),
        ("Zib", "Album"),
    ]
    found = classes_by_name(aligned(edges=edges, **AS_PUBLISHED))
    assert (found["Blorp"], found["Zib"]) == ("Museum", "Album")


def test_inheritance_ends_on_a_cycle(aligned):
    edges = [("Blorp", "Frob"), ("Frob", "Zib"), ("Zib", "Blorp"), ("Zib", "Zib"), ("Zib", "Lake")]
    assert set(classes_by_name(aligned(edges=edges, **AS_PUBLISHED)).items()) == {
        (name, "Lake") for name in ("Blorp", "Frob", "Zib", "Lake")
    }


def test_a_class_about_its_parents_members_inherits_nothing(aligned):
    alignment = aligned(edges=[("Album sleeves", "Albums")], skos=True, **AS_PUBLISHED)
    assert classes_by_name(alignment).get("Album sleeves") != "Album"


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ({"wordnet": "Person", "similarity": "Award"}, ("Person", "rule-1")),
        ({"wordnet": "Organisation", "similarity": "Family", "ner": "Place"}, ("Family", "rule-2")),
        ({"ner": "Work", "inheritance": "MusicalWork", "similarity": "Album"}, ("Album", "rule-2")),
        ({"ner": "Place", "inheritance": "Album", "similarity": "Album"}, ("Album", "rule-3")),
        ({"ner": "Place", "inheritance": "Album", "similarity": "Film"}, ("Place", "rule-4")),
        ({"inheritance": "Album", "similarity": "Film"}, (None, Status.NO_EVIDENCE)),
    ],
)
def test_rules_1_to_4(dbpedia, votes, expected):
    evidence = [Evidence(source, DBO + name, 0.8, "") for source, name in votes.items()]
    decision = resolve(evidence, dbpedia, Tables.for_target(dbpedia))
    assert (decision.target and local_name(decision.target), decision.method) == expected


def test_topics_and_housekeeping_are_left_out(aligned):
    sets = [f"Glacial lakes of region {number}" for number in range(20)] + ["Ohio Republicans"]
    topics = ["Irrawaddy River", "Ottawa Senators", "1990s in Peru", "Theatre in Peru"]
    admin = ["Lake stubs", "Stub-Class lake articles", "Wikipedia categories named after lakes"]
    alignment = aligned([*sets, *topics, *admin], skos=True)
    assert alignment.unmapped == {iri(name): Status.TOPIC for name in topics} | {
        iri(name): Status.HOUSEKEEPING for name in admin
    }


def test_a_thesaurus_in_the_singular_has_no_topics(aligned):
    assert classes_by_name(aligned(["Lake", "Art museum"], skos=True)) == {
        "Lake": "Lake",
        "Art museum": "Museum",
    }


def test_defective_classes_of_the_real_target_are_never_proposed(aligned):
    target = shared("data/dbpedia/dbo_2026-08-20.ttl")
    found = classes_by_name(
        aligned(
            ["Infrastucture", "Infrastructure in Peru", "Entity", "Revision"],
            target=target,
            without=["lexicon"],
        )
    )
    assert found["Infrastructure in Peru"] == "Infrastructure"
    assert not {"Infrastucture", "prov:Entity", "prov:Revision"} & set(found.values())


def test_capitals_mark_no_names_in_a_thesaurus_in_title_case(aligned):
    names = [f"{first} Albums" for first in ["Jazz", "Rock", *(f"Style{n}" for n in range(20))]]
    assert classes_by_name(aligned(names, skos=True)) == dict.fromkeys(names, "Album")


@pytest.mark.parametrize("method", ["rules", "auto"])
def test_a_compound_follows_wordnet_and_its_parent_against_its_head(aligned, method):
    alignment = aligned(edges=[("Iron horses", "Locomotives")], method=method)
    assert classes_by_name(alignment)["Iron horses"] == "Locomotive"
