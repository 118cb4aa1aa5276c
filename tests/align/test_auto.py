import random
from pathlib import Path

import pytest

from slhcat_kg.align import explain
from slhcat_kg.align.evidence.spelling import guess_by_spelling
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.prediction import Status
from tests.helpers import classes_by_name, iri

BARE = {
    "1030 deaths": "Person",
    "F.C. Porto players": "SoccerPlayer",
    "Tennessee Volunteers football players": "AmericanFootballPlayer",
    "Gaelic football players": "GaelicGamesPlayer",
    "Sitar players": "Instrumentalist",
    "Olympic medalists for the United States": "Athlete",
    "Olympic medalists in table tennis": "TableTennisPlayer",
    "Sportspeople from Cape Town": "Athlete",
    "Members of the Parliament of Peru": "MemberOfParliament",
    "Presidents of Oslo University": "Person",
    "Fictional gamblers": "FictionalCharacter",
    "Fictional necromancers": "FictionalCharacter",
    "Cities and towns in Leh": "Settlement",
    "Canals and lakes of Peru": "BodyOfWater",
    "Archbishops of Lima": "ChristianBishop",  # the bundled release has no Archbishop
    "List of Fawlty Towers episodes": "TelevisionEpisode",
    "Games": "Game",
    "Atari games": "VideoGame",
    "Actors who played fictional detectives": "Actor",
    "Non-fictional writers": "Writer",
    "List of former countries": "HistoricalCountry",
    "Countries of the former Soviet Union": "Country",
    "Star Trek: Voyager novels": "Novel",
    "Books about Wikipedia": "Book",
    "C.D. Feirense players": "SoccerPlayer",
    "European Athletics Championships medalists": "AthleticsPlayer",
}


def test_a_few_bare_names_get_good_answers(aligned):
    alignment = aligned([*BARE, "1987 establishments in Peru", "Films and actors", "Qzxv"])
    assert classes_by_name(alignment) == BARE
    assert alignment.unmapped == {
        iri("1987 establishments in Peru"): Status.NO_CLASS,
        iri("Films and actors"): Status.NO_CLASS,
        iri("Qzxv"): Status.NO_EVIDENCE,
    }


KINDS = {"Tarns of Cumbria": "Lake", "Koalas": "Mammal"}


def test_wordnet_gives_an_unknown_head_its_first_candidate(aligned):
    found = aligned(KINDS).predictions
    assert {one.label: local_name(one.candidates[0].target) for one in found} == KINDS


def test_wordnet_places_an_unknown_head(aligned):
    assert classes_by_name(aligned(KINDS)) == KINDS


PLAYERS = "Zorblax players"


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ({"members": {PLAYERS: ["Al", "Bo"], "Cuban baseball players": ["Al", "Bo"]}}, "members"),
        (
            {"members": {PLAYERS: ["Al"]}, "extra": f"<{iri('page Al')}> a dbo:BaseballPlayer ."},
            "members",
        ),
        (
            {
                "edges": [(PLAYERS, "Frobnitz players"), ("Frobnitz players", "Baseball in Cuba")],
                "skos": True,
            },
            "ancestors",
        ),
        ({"names": [PLAYERS, "Zorblax baseball seasons"]}, "namesakes"),
        ({"names": [PLAYERS], "edges": [("Zorblax", "Baseball teams in Cuba")]}, "namesakes"),
    ],
)
def test_context_tells_the_sport(aligned, store, given, origin):
    assert classes_by_name(aligned(**given))[PLAYERS] == "BaseballPlayer"
    assert origin in explain(PLAYERS, store=store)[0].decision.reason
    assert classes_by_name(aligned(**given, without=["field", "members"]))[PLAYERS] == "Athlete"


def test_a_footballer_among_the_members_does_not_make_a_class_of_footballers(aligned):
    members = {
        "People from Lima": ["Al"],
        "Peruvian coaches": ["Al"],
        "Peruvian footballers": ["Al"],
    }
    found = classes_by_name(aligned(members=members))
    assert (found["People from Lima"], found["Peruvian coaches"]) == ("Person", "Coach")


def test_members_teach_an_unknown_head_to_classes_without_any(aligned):
    lakes = {f"Blorps of region {n}": [f"Water {n}{k}" for k in "abcde"] for n in range(2)}
    members = lakes | {"Lakes": [title for titles in lakes.values() for title in titles]}
    assert set(classes_by_name(aligned(["Blorps of Peru"], members=members)).items()) == {
        (name, "Lake") for name in ["Blorps of Peru", *members]
    }


def test_many_typed_members_outweigh_a_parent(aligned):
    members = {"Zorbles": [f"Water {number}" for number in range(130)]}
    types = "".join(f"<{iri('page ' + title)}> a dbo:Canal ." for title in members["Zorbles"])
    edges = [("Zorbles", "Rivers")]
    found = aligned(edges=edges, members=members, extra=types, skos=True, wikipedia=True)
    assert classes_by_name(found).get("Zorbles") == "Canal"


def test_spelling_is_learnt_only_from_enough_names():
    chance = random.Random(0)
    towns = ["".join(chance.choices("abcdefgh", k=6)) for _ in range(150)]
    known = [(f"{t} Rovers", "soccer") for t in towns] + [(f"{t} Sox", "baseball") for t in towns]
    guesses = guess_by_spelling(known, [], ["Lima Rovers", "Lima Sox"])
    assert [label for label, _ in guesses] == ["soccer", "baseball"]
    assert guess_by_spelling(known[140:160], [], ["Lima Rovers"]) == []


def test_min_confidence_trades_coverage(aligned):
    alignment = aligned(["Lakes", PLAYERS], min_confidence=0.9)
    assert classes_by_name(alignment) == {"Lakes": "Lake"}
    assert alignment.unmapped == {iri(PLAYERS): Status.LOW_CONFIDENCE}


def test_own_labels_are_final_and_teach_other_names(aligned):
    Path("labels.csv").write_text(
        "Name;Class\nlakes of peru;Canal\nBlorps of Chile;dbo:River\n"
        "Oslo tarns;Bay\nBergen tarns;Bay\nRed stars;Actor\nBlue stars;Actor\nMuseums;none\n"
    )
    names = ["Lakes of Peru", "Lakes of Chile", "Blorps of Peru", "Green stars", "Museums"]
    assert classes_by_name(aligned(names, labels=Path("labels.csv"))) == {
        "Lakes of Peru": "Canal",
        "Lakes of Chile": "Lake",  # one label is an exception
        "Blorps of Peru": "River",
        "Green stars": "Actor",
    }


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,class\nLakes,Laek\n", r"labels\.csv:2: the target has no class Laek"),
        ("name,class\nLakes,Lake\nLakes,River\n", r"labels\.csv:3: an earlier row"),
        ("iri,class\nhttp://example.org/gone,Lake\n", "the source has no class"),
    ],
)
def test_faulty_labels(aligned, table, message):
    Path("labels.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        aligned(["Lakes"], labels=Path("labels.csv"))
