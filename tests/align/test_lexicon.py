from pathlib import Path

import pytest

from slhcat_kg.align.lexicon.lookup import Lexicon
from slhcat_kg.align.lexicon.tables import Tables
from slhcat_kg.formats.tables.lexicon import read_lexicon
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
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
        ("tarn,Lake,95%,", "not a number from 0 to 1"),
        ("tarn,Lake,,@lakes", "no field @lakes"),
        ("tarn,,,", "needs a phrase and a class"),
    ],
)
def test_faulty_rows_are_located(dbpedia, row, message):
    Path("mine.csv").write_text(f"phrase,class,confidence,cues\nloch,Lake\n{row}\n")
    with pytest.raises(InputError, match=rf"mine\.csv:3: .*{message}"):
        Lexicon(Path("mine.csv"), dbpedia, Tables.for_target(dbpedia))
