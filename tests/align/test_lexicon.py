from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.align.lexicon.lookup import Lexicon
from slhcat_kg.align.lexicon.tables import Tables
from slhcat_kg.formats.tables.lexicon import read_lexicon
from slhcat_kg.language.parser import unparsed_phrases
from slhcat_kg.language.titles import read_title
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.store.inputs.loading import load_target
from tests.helpers import classes_by_name, shared, turtle


def test_every_class_of_the_bundled_lexicon_is_in_dbpedia():
    target = load_target(shared("data/dbpedia/dbo_2026-08-20.ttl"))
    named = {name for row in read_lexicon(bundled.LEXICON) for name in row.classes}
    assert len(named) > 100
    assert [name for name in named if not target.find(name)] == []


def test_a_users_lexicon_replaces_the_bundled_one(aligned):
    Path("mine.csv").write_text(
        "Phrase,Class,Cues\nblorp,River,long|Andes\nblorp,lake\nmuseum,none\n"
    )
    names = ["Blorps of the Andes", "Round blorps", "Museums", "Oslo alumni"]
    found = classes_by_name(
        aligned(names, lexicon=Path("mine.csv"), without=["wordnet", "hypernyms", "neighbours"])
    )
    assert found == {"Blorps of the Andes": "River", "Round blorps": "Lake"}


def test_the_bundled_lexicon_says_nothing_about_another_target(aligned, tmp_path):
    target = turtle(tmp_path / "target.ttl", ":Establishment a owl:Class . :Person a owl:Class .")
    found = classes_by_name(aligned(["1987 establishments", "Lakes"], target=target))
    assert found == {"1987 establishments": "Establishment"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("tarn,Laek,,", "the target has no class Laek"),
        ("tarn,dbo:Laek,,", "the target has no class dbo:Laek"),
        ("tarn,Lake,95,", "not a number from 0 to 1"),
        ("tarn,Lake,,@lakes", "no field @lakes"),
        ("tarn,Lake,,/(/", "no regular expression"),
        ("tarn,,,", "needs a phrase and a class"),
    ],
)
def test_faulty_rows_are_located(dbpedia, row, message):
    Path("mine.csv").write_text(f"phrase,class,confidence,cues\nloch,Lake\n{row}\n")
    with pytest.raises(InputError, match=rf"mine\.csv:3: .*{message}"):
        Lexicon(Path("mine.csv"), dbpedia, Tables.for_target(dbpedia))


def test_a_cue_between_slashes_is_a_regular_expression(aligned):
    Path("mine.csv").write_text("phrase,class,cues\nblorp,River,/of (1\\d|20)$/\nblorp,Lake\n")
    found = aligned(["Blorps of 17", "Blorps of 20", "Blorps of 21"], lexicon=Path("mine.csv"))
    assert list(classes_by_name(found).values()) == ["River", "River", "Lake"]


@pytest.fixture(scope="module")
def lexicon(dbpedia):
    return Lexicon(None, dbpedia, Tables.for_target(dbpedia))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("State leaders in 812", "Monarch"),
        ("State leaders in 1987", "Person"),
        ("Oslo Owls head baseball coaches", "CollegeCoach"),
        ("South Korean baseball coaches", "Coach"),
        ("Football players from Oslo", "SoccerPlayer"),
        ("Oslo Owls football players", "AmericanFootballPlayer"),
        ("Oslo Hurricanes football seasons", "NCAATeamSeason"),
        ("Arctic hurricane seasons", None),
        ("Nomadic peoples of Peru", "EthnicGroup"),
        ("People of Andean peoples descent", "Person"),
        ("Email worms", "Software"),
        ("Families of molluscs", "Mollusca"),
        ("Fox family", "Family"),
        ("Cyprinidae", "Fish"),
        ("Cypriniformes", "Fish"),
        ("Rosales", "FloweringPlant"),
        ("Bovini", "Mammal"),
        ("Salticidae of Peru", "Arachnid"),
        ("Blorpidae", "Animal"),
        ("Blorpomycetaceae", "Fungus"),
        ("Blorpobacterales", "Bacteria"),
        ("Pinus", "Conifer"),
        ("Rosaceae genera", "FloweringPlant"),
        ("List of Amanita species", "Fungus"),
        ("Endemic species of Turkey", "Species"),
        ("Morales", None),
        ("Bellini", None),
        ("Database APIs", None),
        ("Reggio Emilia", None),
    ],
)
def test_the_sense_of_a_head(lexicon, name, expected):
    entry = lexicon.look_up(name, unparsed_phrases(read_title(name)))
    assert (entry and entry.target and local_name(entry.target)) == expected


@pytest.mark.parametrize("method", ["auto", "rules"])
def test_a_taxon_among_wikipedias_categories_is_no_topic(method):
    Path("names.txt").write_text("Percidae\nFagales\nManizales\nPercidae stubs\n")
    found = align("names.txt", settings=Settings(method, wikipedia=True))
    assert classes_by_name(found) == {"Percidae": "Fish", "Fagales": "FloweringPlant"}
