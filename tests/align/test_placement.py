"""Names under targets that no lexicon was written for."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.align.evidence import SOURCES
from slhcat_kg.align.selection import select
from slhcat_kg.model.prediction import Candidate, Status
from slhcat_kg.ranking.weights import Calibration
from tests.align.targets import (
    SHOP,
    by_label,
    diseases,
    of_target,
    relations,
    shop,
    target_with,
    tree,
)
from tests.helpers import DBO, classes_by_name, decisions, hierarchy, iri, shared

AS_BELIEVED = Calibration(intercept=0, of_belief=1, of_listed=0)


def labels(**classes):
    rows = "".join(f"{name},{of_target(target)}\n" for name, target in classes.items())
    Path("labels.csv").write_text("name,class\n" + rows)
    return Path("labels.csv")


def test_a_label_on_a_parent_holds_for_descendants(aligned):
    edges = [("Zorbles", "Quarbles"), ("Frobs", "Zorbles")]
    assert by_label(aligned(edges=edges, target=shop()))["Frobs"] != "Electronics"
    found = by_label(aligned(edges=edges, target=shop(), labels=labels(Quarbles="Electronics")))
    assert found == dict.fromkeys(["Quarbles", "Zorbles", "Frobs"], "Electronics")


def test_a_parents_label_gives_way_to_an_exact_name_in_another_branch(aligned):
    edges = [("Guitars", "Quarbles")]
    found = aligned(edges=edges, target=shop(), labels=labels(Quarbles="Electronics"))
    assert by_label(found)["Guitars"] != "Electronics"


def test_a_verdict_on_a_parent_holds_for_descendants():
    source = hierarchy(Path("a.ttl"), [], [("Zorbles", "Quarbles"), ("Frobs", "Zorbles")])
    found = align(source, shop(), decisions=decisions(("Quarbles", of_target("Electronics"))))
    assert set(by_label(found).values()) == {"Electronics"}


@pytest.mark.parametrize(
    ("parent", "expected"), [("Computer accessories", "Computer mice"), ("Rodents", "Pet mice")]
)
def test_a_parent_decides_the_sense(aligned, parent, expected):
    target = tree(SHOP | {"Live animals": ["Pet mice", "Hamsters", "Parrots"]})
    found = aligned(edges=[("Mice", parent)], target=target)
    [mice] = [one for one in found.predictions if one.label == "Mice"]
    assert mice.candidates[0].target == of_target(expected)


def test_an_exact_name_is_an_equivalent_and_never_merely_its_ancestor(aligned):
    names = {"Melanoma": "D_9", "Breast Carcinoma": "D_7", "high blood pressure": "D_16"}
    found = relations(aligned(edges=[(name, "Disease") for name in names], target=diseases()))
    assert found == {n: ("equivalentClass", c) for n, c in (names | {"Disease": "D_1"}).items()}


def test_not_even_a_parents_label_makes_an_exact_name_its_ancestor(aligned):
    edges = [("Guitars", "Quarbles")]
    found = aligned(edges=edges, target=shop(), labels=labels(Quarbles="Musical instruments"))
    assert relations(found)["Guitars"] == ("equivalentClass", "Guitars")


def test_a_name_between_siblings_goes_to_their_parent(aligned):
    found = aligned(["Guitars, violins, pianos and drums"], target=shop())
    assert list(by_label(found).values()) == ["Musical instruments"]


@pytest.mark.parametrize(
    ("beliefs", "expected", "confidence"),
    [
        ({"Lake": 0.9, "River": 0.05}, "Lake", 0.9),
        ({"Lake": 0.45, "River": 0.45}, "BodyOfWater", 0.9),
        ({"Lake": 0.3, "River": 0.1, "Volcano": 0.4}, "NaturalPlace", 0.8),
        ({"Lake": 0.45, "Album": 0.45}, None, 0),
        ({"Poet": 0.45, "Company": 0.45}, None, 0),  # Agent would say too little
        ({"Lake": 1.0}, "Lake", 0.99),
        ({}, None, 0),
    ],
)
def test_the_deepest_class_that_is_likely_enough(dbpedia, beliefs, expected, confidence):
    candidates = [Candidate(DBO + name, belief) for name, belief in beliefs.items()]
    found = select(candidates, dbpedia, {DBO + "Agent"}, AS_BELIEVED, "")
    assert (found.target, found.confidence) == (expected and DBO + expected, confidence)


ZORBLES = [f"{colour} zorbles" for colour in ("Red", "Blue", "Green", "Black", "White")]


@pytest.mark.parametrize("teacher", ["labels", "labels on other names", "verdicts"])
def test_answers_teach_classes_that_are_no_relatives(teacher):
    *taught, asked = ZORBLES
    source = hierarchy(Path("a.ttl"), [asked] if "other" in teacher else ZORBLES)
    assert by_label(align(source, shop()))[asked] != "Drums"
    if teacher == "verdicts":
        options = {"decisions": decisions(*((name, of_target("Drums")) for name in taught))}
    else:
        options = {"settings": Settings(labels=labels(**dict.fromkeys(taught, "Drums")))}
    assert by_label(align(source, shop(), **options))[asked] == "Drums"


@pytest.mark.parametrize("without", [*([name] for name in SOURCES), ["learning", *SOURCES]])
def test_any_source_may_be_switched_off(aligned, without):
    edges = [("Electric guitars", "Instruments"), ("Qzxv", "Instruments")]
    found = aligned(edges=edges, target=shop(), without=without)
    [guitars] = [one for one in found.predictions if one.label == "Electric guitars"]
    first = [one.target for one in guitars.candidates[: 2 if without[1:] else 1]]
    assert of_target("Guitars") in first
    assert not {e.source for one in found.predictions for e in one.evidence} & set(without)


@pytest.mark.parametrize(
    ("names", "edges"),
    [
        (["Cheese"], []),
        (["Cheese", "Drums"], []),
        ([], [("Cheese", "Food")]),
        ([], [("Cheese", "Cheese")]),
        (["Drums"], [("Cheese", "Food"), ("Food", "Groceries"), ("Groceries", "Food")]),
        ([name for some in SHOP.values() for name in some], []),
    ],
)
def test_targets_of_any_shape(aligned, names, edges):
    target = target_with(names, edges)
    found = aligned(["Cheese", "Goat cheese"], target=target)
    assert relations(found)["Cheese"] == ("equivalentClass", "Cheese")
    assert {one.candidates[0].target for one in found.predictions} == {of_target("Cheese")}


@pytest.mark.parametrize(
    "edges",
    [[], [("Cheese", "Food")]],
)
def test_a_small_target_takes_no_name_that_is_foreign_to_it(aligned, edges):
    assert aligned(["Tax advisers"], target=target_with(["Cheese"], edges)).mappings == []


def test_cycles_on_both_sides(aligned):
    cycle = [("Cheese", "Food"), ("Food", "Bread"), ("Bread", "Cheese")]
    target = target_with(["Drums", "Printers"], cycle)
    edges = [("Goat cheese", "Soft cheese"), ("Soft cheese", "Goat cheese")]
    assert set(by_label(aligned(edges=edges, target=target)).values()) == {"Cheese"}


ODD = ["?!", "-", "12345", "of the", "🙂", "x" * 5000]


@pytest.mark.parametrize("names", [ODD, ODD[:1]])
@pytest.mark.parametrize("target", [shop, lambda: None])
def test_names_without_words_get_no_class(aligned, names, target):
    found = aligned(names, target=target())
    assert found.unmapped.keys() == set(map(iri, names))


def test_odd_names_on_either_side_spoil_no_others(aligned):
    long = "very old and " * 400 + "goat cheese"
    found = aligned(["Goat cheese", long, *ODD], target=tree(SHOP | {"Other": ODD}))
    assert by_label(found)["Goat cheese"] == "Cheese"
    assert all(0 <= c.probability <= 1 for one in found.predictions for c in one.candidates)


def test_the_same_bytes_from_another_process(cli):
    """With enough labels for the network to be fitted further, and sets in another order."""
    goods = [name for some in SHOP.values() for name in some]
    edges = [(f"{kind} {name}", name) for name in goods for kind in ("Cheap", "Used")]
    source = hierarchy(Path("a.ttl"), [], edges)
    given = labels(**{f"Cheap {name}": name for name in goods})

    def command(name):
        files = ["--out", f"{name}.ttl", "--candidates", f"{name}.tsv", "--store", name]
        return ["align", source, "--target", shop(), "--labels", given, *files]

    assert cli(*command("one")).status == 0
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    subprocess.run(
        [sys.executable, "-m", "slhcat_kg", *command("two")], env=environment, check=True
    )
    for suffix in (".ttl", ".tsv"):
        assert Path("one" + suffix).read_bytes() == Path("two" + suffix).read_bytes()


def case(name):
    return shared("cases/align/" + name)


def test_the_shared_stubs():
    found = align(case("stub-source.txt"), case("stub-target.ttl"))
    assert [m.object for m in found.mappings] == [
        "http://tgt.example/Person",
        "http://tgt.example/Product",
    ]


def test_the_shared_source_with_disjointness(cli):
    assert cli("align", case("disjoint-source.ttl"), "--out", "m.ttl").status == 0
    done = cli("check", "m.ttl", "--source", case("disjoint-source.ttl"), "--reasoner")
    assert done.status == 0, done.out + done.err


def test_the_shared_names_that_are_no_housekeeping():
    found = align(case("not-housekeeping.csv"))
    assert Status.HOUSEKEEPING not in found.unmapped.values()
    assert classes_by_name(found)["Lakes of Finland"] == "Lake"


def test_the_shared_compounds():
    found = {one.label: one.decision for one in align(case("compounds.txt")).predictions}
    for name, wrong in ("Baseball bats", "Mammal"), ("Toy trains", "Train"):
        assert found[name].target != DBO + wrong or found[name].confidence < 0.9


def test_a_compound_is_never_sure_by_its_head_alone(aligned):
    found = aligned(["Cordless Drivers", "Hot dogs", "Lakes of Peru"]).predictions
    assert [one.label for one in found if one.decision.confidence >= 0.9] == ["Lakes of Peru"]


def test_the_shared_diseases():
    found = relations(align(case("diseases.txt"), diseases()))
    pineal = found["Pineal Parenchymal Tumor of Intermediate Differentiation"]
    assert pineal == ("equivalentClass", "D_6")
    assert found["MDS with Excess Blasts"][1] in ("D_12", "D_13")
    assert len(found) == 5
    assert not {target for _, target in found.values()} & {"D_1", "D_2"}


def test_the_shared_products():
    schema = shared("data/published/schemaorg-30.0.ttl.gz")
    found = align(
        case("products.csv"), schema, settings=Settings(labels=case("products-labels.csv"))
    )
    assert list(classes_by_name(found).values()) == ["Product"] * 6
