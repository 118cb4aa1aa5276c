"""The review queue as a file, and what its answers teach."""

import csv
import re
from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.formats.tables.queue import COLUMNS
from slhcat_kg.model.errors import InputError
from tests.align.targets import SHOP, by_label, of_target, shop, target_with, tree, with_codes
from tests.align.test_candidates import SOURCE, names
from tests.evolve.worlds import table
from tests.helpers import decisions

NAMES = "Goat cheese", "Blue cheese", "Qzxv", "=Reed organs"


def answer(answers, path="q.tsv", separator="\t"):
    rows = table("q.tsv")
    with Path(path).open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(
            row | {"class": answers.get(row["subject_label"], row["class"])} for row in rows
        )
    return Settings(labels=Path(path))


def test_every_class_has_a_row_and_the_doubtful_come_first(cli):
    done = cli("align", names(*NAMES), "--target", shop(), "--out", "m.ttl", "--queue", "q.tsv")
    assert done.status == 0
    rows = table("q.tsv")
    assert list(rows[0])[:4] == ["item", "subject_id", "object_id", "confidence"]
    assert [row["item"] for row in rows] == ["1", "2", "3", "3"]
    assert {row["subject_label"] for row in rows[:2]} == {"Qzxv", "'=Reed organs"}
    assert {(row["object_id"], row["object_label"]) for row in rows[2:]} == {
        (of_target("Cheese"), "Cheese")
    }
    [unmapped] = (row for row in rows if row["subject_label"] == "Qzxv")
    assert (unmapped["object_id"], unmapped["confidence"]) == ("", "")
    assert len(unmapped["candidates"].split(" | ")) == 5


def test_a_queue_with_answers_is_a_table_of_labels():
    align(names(*NAMES), shop(), queue="q.tsv")
    given = {"Goat cheese": "Yes", "Qzxv": "yes", "'=Reed organs": "musical instruments"}
    found = align(settings=answer(given, "answers.csv", ";"), queue="q.tsv")
    assert by_label(found) == dict(
        zip(NAMES, ["Cheese", "Cheese", None, "Musical instruments"], strict=True)
    )
    assert [row["subject_label"] for row in table("q.tsv") if not row["class"]] == ["Blue cheese"]
    assert [row["item"] for row in table("q.tsv")] == ["1", "2", "3", "4"]


def test_a_queue_carries_the_earlier_answers_over():
    Path("own.csv").write_text("name,class\nQzxv,Pianos\nSmoked gizmos,Fruit\n")
    for _ in range(2):  # the second replaces only answers that it writes again
        align(names(*NAMES), shop(), settings=Settings(labels=Path("own.csv")), queue="q.tsv")
    found = align(settings=answer({"Goat cheese": "Bread"}, "second.tsv"), queue="q.tsv")
    assert (by_label(found)["Qzxv"], by_label(found)["Goat cheese"]) == ("Pianos", "Bread")
    assert {row["subject_label"]: row["class"] for row in table("q.tsv") if row["class"]} == {
        "Goat cheese": "Bread",
        "Qzxv": "Pianos",
        "Smoked gizmos": "Fruit",
    }


def test_a_new_queue_does_not_replace_answers():
    align(names(*NAMES), shop(), queue="q.tsv")
    answer({"Qzxv": "none"})
    before = Path("q.tsv").read_bytes()
    for option in "queue", "candidates", "out":
        with pytest.raises(InputError, match=r"q.tsv:\d: has answers"):
            align(**{option: "q.tsv"})
    assert Path("q.tsv").read_bytes() == before
    Path("typed.csv").write_text(",".join(COLUMNS) + "\n1,x:a,,,Tofu,,,Nuts, seeds and pulses\n")
    with pytest.raises(InputError, match=r"typed.csv:2: has answers"):
        align(queue="typed.csv")
    with pytest.raises(InputError, match="another file of this run"):
        align(queue="both.tsv", candidates="both.tsv")


def test_a_label_that_two_classes_have_is_refused():
    target = target_with(["Tools", "Toys"], [])
    text = target.read_text().replace('"Tools"', '"Other"').replace('"Toys"', '"Other"')
    target.write_text(text)
    Path("labels.csv").write_text("name,class\nQzxv,other\n")
    with pytest.raises(InputError, match=r"labels.csv:2: the target has 2 classes called other"):
        align(names("Qzxv"), target, settings=Settings(labels=Path("labels.csv")))


def test_every_name_that_the_queue_offers_can_be_typed_back():
    source, target = names("Qzxv", "Wvvk", "Invoices", "Zzk"), with_codes()
    align(source, target, queue="q.tsv")
    offered = {
        n for r in table("q.tsv") for n in (r["object_label"], *r["candidates"].split(" | "))
    }
    assert {"Other (Tools)", "Other (Toys)"} <= offered
    assert "Other" not in offered
    given = {"Qzxv": "Other (Toys)", "Wvvk": "other  (tools)", "Invoices": "Admin"}
    found = align(settings=answer(given | {"Zzk": "No class"})).predictions
    assert {one.label: one.decision.target for one in found} == {
        "Qzxv": of_target("C4"),
        "Wvvk": of_target("C3"),
        "Invoices": of_target("C5"),
        "Zzk": None,
    }


def test_a_reason_names_a_class_by_its_label_and_not_by_a_code():
    found = align(names("Qzxv", "Wooden toys"), with_codes(), settings=Settings(min_confidence=1))
    for one in found.predictions:
        assert re.search("Tools|Toys|Other|Admin", one.decision.reason)
        assert not re.search(r"C\d", one.decision.reason)


@pytest.mark.parametrize("way", ["labels", "verdicts"])
def test_answers_teach_a_habit_that_no_name_shows(way):
    """This shop keeps whatever is second-hand in one place."""
    goods = [name.lower() for some in SHOP.values() for name in some]
    used, new = ([f"{state} {name}" for name in goods] for state in ("Used", "Cheap"))
    source, target = names(*used, *new), tree(SHOP | {"Basement": ["Corner C"]})
    given = dict.fromkeys(range(14), "Corner C") | {20 + n: goods[n].capitalize() for n in range(8)}

    def first(**options):
        found = {one.label: one for one in align(source, target, **options).predictions}
        return [found[name].candidates[0].target for name in (*used[14:], *new[14:])]

    rows = [(SOURCE + str(number), of_target(name)) for number, name in given.items()]
    if way == "labels":
        Path("l.csv").write_text("iri,class\n" + "".join(f"{s},{o}\n" for s, o in rows))
        taught = first(settings=Settings(labels=Path("l.csv")))
    else:
        taught = first(decisions=decisions(*rows))
    assert of_target("Corner C") not in first()
    assert taught[:6] == [of_target("Corner C")] * 6
    assert taught[6:] == [of_target(name.capitalize()) for name in goods[14:]]
