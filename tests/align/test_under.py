"""Limiting the answers to branches of the target."""

from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.model.errors import InputError
from tests.align.targets import by_label, diseases, shop
from tests.evolve.worlds import OBO, table
from tests.helpers import DBO, classes_by_name


def candidates_of(alignment):
    return {c.target for one in alignment.predictions for c in one.candidates}


@pytest.mark.parametrize("branch", [OBO + "D_9", "D:9", "melanoma", "Melanoma"])
def test_a_branch_by_iri_id_or_label(aligned, branch):
    found = aligned(["Oral mucosal melanoma", "Hypertension"], target=diseases(), under=branch)
    assert by_label(found)["Oral mucosal melanoma"] == "mucosal melanoma"
    assert candidates_of(found) == {OBO + "D_9", OBO + "D_10", OBO + "D_11"}
    assert {m.object for m in found.mappings} <= candidates_of(found)


def test_several_branches(aligned):
    names = ["Goat cheese", "Electric guitars", "Laser printers"]
    found = by_label(aligned(names, target=shop(), under=["Food", "Electronics"]))
    assert list(map(found.get, names)) == ["Cheese", None, "Printers"]


def test_an_unknown_class(aligned):
    with pytest.raises(InputError, match="the target has no class D:99"):
        aligned(["Melanoma"], target=diseases(), under="D:99")


@pytest.mark.parametrize("method", ["auto", "rules"])
def test_it_holds_for_the_lexicon_and_for_the_papers_rules(aligned, dbpedia, method):
    names = ["Lakes of Peru", "Peruvian poets", "Albums", "Museums in Lima"]
    found = aligned(names, under="dbo:NaturalPlace", method=method)
    assert classes_by_name(found) == {"Lakes of Peru": "Lake"}
    assert all(dbpedia.is_under(c, DBO + "NaturalPlace") for c in candidates_of(found))


def test_a_rerun_keeps_the_branch_until_another_is_given(cli):
    Path("names.txt").write_text("Goat cheese\nLaser printers\n")
    for options, expected in [
        (["names.txt", "--target", shop(), "--under", "Food"], "Cheese"),
        ([], "Cheese"),
        (["--under", "Electronics"], "Printers"),
    ]:
        assert cli("align", *options, "--out", "m.sssom.tsv").status == 0
        assert [row["object_label"] for row in table("m.sssom.tsv")] == [expected]


def test_a_users_label_may_lie_outside():
    Path("names.txt").write_text("Goat cheese\nLaser printers\n")
    Path("labels.csv").write_text("name,class\nLaser printers,Printers\n")
    found = align("names.txt", shop(), settings=Settings(under="Food", labels="labels.csv"))
    assert by_label(found) == {"Goat cheese": "Cheese", "Laser printers": "Printers"}
