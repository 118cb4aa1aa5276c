"""Candidates as a file, and results as data frames."""

from pathlib import Path

import pandas
import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.model.errors import InputError
from tests.align.targets import by_label, of_target, shop
from tests.evolve.worlds import table
from tests.helpers import decisions, turtle

COLUMNS = ["subject_id", "rank", "object_id", "probability", "subject_label", "object_label"]
SOURCE = "urn:slhcat-kg:source:"


def names(*lines):
    Path("names.csv").write_text("id,name\n" + "".join(f"{n},{t}\n" for n, t in enumerate(lines)))
    return "names.csv"


def ranked(name, path="c.tsv"):
    return [row["object_label"] for row in table(path) if row["subject_label"] == name]


def test_every_class_has_its_ten_likeliest_in_order_mapped_or_not(cli):
    source = names("Goat cheese", "Qzxv")
    done = cli("align", source, "--target", shop(), "--out", "m.ttl", "--candidates", "c.tsv")
    assert "Mapped 1 of 2" in done.out + done.err
    rows = table("c.tsv")
    assert list(rows[0]) == COLUMNS
    assert [(r["subject_id"], r["rank"]) for r in rows] == [
        (SOURCE + subject, str(rank)) for subject in "01" for rank in range(1, 11)
    ]
    assert all(row["object_id"] == of_target(row["object_label"]) for row in rows)
    assert ranked("Goat cheese")[0] == "Cheese"
    for some in rows[:10], rows[10:]:
        chances = [float(row["probability"]) for row in some]
        assert chances == sorted(chances, reverse=True)
        assert 0 < sum(chances) < 1.006  # each is rounded
        assert len({row["object_id"] for row in some}) == 10


@pytest.mark.parametrize("method", ["auto", "rules"])
def test_names_that_need_no_ranking_have_candidates_too(method):
    align(names("Lakes of Peru"), candidates="c.tsv", settings=Settings(method=method))
    assert ranked("Lakes of Peru")[0] == "lake"


def test_labels_and_verdicts_count():
    Path("labels.csv").write_text("name,class\nGoat cheese,Dog_food\n")
    verdicts = decisions(
        (SOURCE + "1", of_target("Drums")), (SOURCE + "2", "Not " + of_target("Printers"))
    )
    source = names("Goat cheese", "Electric guitars", "Laser printers")
    options = {"decisions": verdicts, "candidates": "c.tsv"}
    align(source, shop(), settings=Settings(labels="labels.csv"), **options)
    first = {r["subject_label"]: r for r in table("c.tsv") if r["rank"] == "1"}
    for name, given in ("Goat cheese", "Dog food"), ("Electric guitars", "Drums"):
        assert (first[name]["object_label"], float(first[name]["probability"])) == (given, 1)
    assert ranked("Laser printers")
    assert "Printers" not in ranked("Laser printers")


def test_a_spreadsheet_runs_no_label():
    source = turtle(Path("a.ttl"), ':a a owl:Class ; rdfs:label "=1+1\\tcheese" .')
    target = turtle(Path("b.ttl"), ':b a owl:Class ; rdfs:label "@SUM(cheese)" .')
    align(source, target, candidates="c.tsv")
    assert ranked("'=1+1 cheese") == ["'@SUM(cheese)"]


@pytest.mark.parametrize(
    "options",
    [
        ["--candidates", "names.csv"],
        ["--candidates", "m.sssom.tsv", "--out", "m.sssom.tsv"],
        ["--candidates", "labels.csv", "--labels", "labels.csv"],
        ["--candidates", "c.ttl"],
    ],
)
def test_a_name_that_will_not_do_changes_no_file(cli, options):
    Path("labels.csv").write_text("name,class\nGoat cheese,Cheese\n")
    source, target = names("Goat cheese"), shop()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = cli("align", source, "--target", target, "--out", "m.ttl", *options)
    assert done.status != 0
    assert f"{options[1]}: " in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_rerun_replaces_its_own_table_but_not_its_source():
    align(names("Goat cheese"), shop(), candidates="c.tsv")
    first = Path("c.tsv").read_bytes()
    align(candidates="c.tsv")
    assert Path("c.tsv").read_bytes() == first
    with pytest.raises(InputError, match=r"names\.csv"):
        align(candidates="names.csv")


def test_results_as_data_frames():
    found = align(names("=Goat cheese", "Qzxv"), shop(), candidates="c.tsv")
    cheese, unknown = found.to_pandas().to_dict("records")
    assert cheese.pop("confidence") == found.mappings[0].confidence
    assert cheese.pop("reason")
    assert cheese == {
        "subject_id": SOURCE + "0",
        "subject_label": "=Goat cheese",
        "predicate_id": "http://www.w3.org/2000/01/rdf-schema#subClassOf",
        "object_id": of_target("Cheese"),
        "object_label": "Cheese",
        "status": "predicted",
    }
    assert unknown["status"] == "too little evidence"
    assert pandas.isna([unknown["object_id"], unknown["confidence"]]).all()
    written = pandas.read_csv("c.tsv", sep="\t").replace("'=Goat cheese", "=Goat cheese")
    pandas.testing.assert_frame_equal(found.candidates_to_pandas(), written)


def test_data_frames_go_in_with_their_ids_and_parents(store):
    source = pandas.DataFrame(
        {"id": [7, 8], "name": ["Cheese", "Goat cheese"], "parent": [None, 7]}
    )
    target = pandas.DataFrame({"name": ["Food > Cheese", "Food > Bread", "Instruments > Drums"]})
    found = align(source.set_index("id"), target, store=store)
    assert by_label(found) == {"Cheese": "Cheese", "Goat cheese": "Cheese"}
    assert list(found.to_pandas().subject_id) == [SOURCE + "7", SOURCE + "8"]
