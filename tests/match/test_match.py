import random
from pathlib import Path

import pytest

from slhcat_kg.align import explain
from slhcat_kg.evaluate import evaluate
from slhcat_kg.match import check, match
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Relation
from tests.helpers import select, shared, turtle
from tests.match.worlds import PREFIXES, matched, ontology, relations


@pytest.mark.parametrize(
    ("one", "other", "is_match"),
    [
        ("trainstation", "Train Station", True),
        ("sportsteam", "SportsTeam", True),
        ("placesofworship", "Places of worship", True),
        ("musicartist", "musical artist", True),
        ("Tumours of the lung", "lung_tumor", True),
        ("renal artery", "kidney artery", True),
        ("movie", "film", True),
        ("third rib", "rib III", True),
        ("rib 3 of the left side of the thorax", "rib 4 of the left side of the thorax", False),
        ("rib 1 2", "rib 12", False),
        ("afferent nerve", "efferent nerve", False),
        ("left lung", "right lung", False),
        ("paper", "regular paper", False),
        ("ALL", "ALL", False),
    ],
)
def test_names(one, other, is_match):
    found = matched({"a": one, "x": "zebra"}, {"b": other, "y": "quartz"})
    assert found == ({("a", "b")} if is_match else set())


def test_synonyms_count_but_an_abbreviation_needs_support():
    source = {"a": "hepar", "b": "acute myeloid leukemia < c", "c": "cancer"}
    target = {"a": "liver", "b": "angiomyolipoma", "c": "cancer"}
    extra = 's:a skos:altLabel "liver" . s:b skos:altLabel "AML" .', 't:b skos:altLabel "AML" .'
    assert matched(source, target, extra) == {("a", "a"), ("c", "c")}


def test_the_hierarchies_tell_namesakes_apart():
    classes = {"body": "body", "music": "instrument", "o1": "organ < body", "o2": "organ < music"}
    assert matched(classes, classes) == {(name, name) for name in classes}


@pytest.mark.parametrize("suffix", ["sssom.tsv", "rdf", "ttl", "owl"])
def test_a_near_tie_is_only_close_and_passes_the_check(suffix):
    source = ontology("s", {"a": "liver"})
    target = ontology("t", {"c": "liver", "b": "hepar"}, 't:b skos:altLabel "liver" .')
    found = match(source, target, out=f"m.{suffix}")
    assert relations(found) == {("a", "c"): Relation.EQUIVALENT, ("a", "b"): Relation.CLOSE}
    assert explain("liver")[0].decision.relation is Relation.EQUIVALENT
    assert check(f"m.{suffix}", source=source, target=target) == []
    reference = turtle(Path("ref.ttl"), PREFIXES + "s:a owl:equivalentClass t:b, t:c .")
    assert evaluate(f"m.{suffix}", reference).f1 == 1


def test_crossed_hierarchies_collapse_nothing():
    source = ontology("s", {"a": "tissue", "b": "cortex < a"})
    target = ontology("t", {"a": "tissue < b", "b": "cortex"})
    assert set(relations(match(source, target)).values()) == {Relation.EQUIVALENT, Relation.CLOSE}


def test_nearly_tied_partners_are_kept_unless_one_to_one():
    source, target = {"a": "liver"}, {"b": "liver", "c": "hepar"}
    extra = "", 't:c skos:altLabel "liver" .'
    assert matched(source, target, extra) == {("a", "b"), ("a", "c")}
    assert matched(source, target, extra, one_to_one=True) == {("a", "b")}


def test_another_head_is_no_near_tie():
    assert matched({"a": "sports team"}, {"b": "sports team", "c": "team sport"}) == {("a", "b")}


def test_members_match_classes_whose_names_differ():
    chance = random.Random(0)
    things = [["".join(chance.choices("bcdfgklmnprst", k=7)) for _ in range(60)] for _ in range(4)]

    def members(side, kinds, start):
        return "".join(
            f'{side}:m{name} a {side}:k{kind} ; rdfs:label "{name}" .'
            for kind in kinds
            for name in things[kind][start : start + 40]
        )

    source, target = (
        {"k0": "zorble", "k1": "quux", "k2": "frob"},
        {"k0": "wug", "k1": "blick", "k3": "dax"},
    )
    found = matched(source, target, (members("s", [0, 1, 2], 0), members("t", [0, 1, 3], 20)))
    assert found == {("k0", "k0"), ("k1", "k1")}


def test_a_clash_is_left_out_with_its_reason(cli, store):
    source = {"p": "person", "a": "author < p", "c": "chair < p"}
    target = {"p": "person", "a": "author < p", "f": "furniture", "c": "chair < f"}
    files = ontology("s", source), ontology("t", target, "t:p owl:disjointWith t:f .")
    done = cli("match", *files, "--out", "m.sssom.tsv", "--out", "m.rdf", "--out", "m.ttl")
    assert 'Left out chair = chair: with it, "chair" would lie under' in done.err
    assert "Mapped 2 of 3 classes" in done.err
    [chair] = explain("chair", store=store)
    assert (chair.mappings, chair.status) == ([], "clashes with disjointness")
    assert len(select(store, "SELECT * { ?a owl:equivalentClass ?b }")) == 2
    assert evaluate("m.sssom.tsv", "m.rdf").f1 == evaluate("m.rdf", "m.ttl").f1 == 1
    assert cli("export", "--out", "all.ttl").status == 0


@pytest.mark.parametrize("seed", range(6))
def test_no_result_has_a_new_fault(seed):
    chance = random.Random(seed)
    names = ["".join(chance.choices("bcdfgklmnprst", k=8)) for _ in range(25)]
    files = []
    for side in "st":
        chance.shuffle(names)
        classes = {
            f"c{n}": name + f" < c{chance.randrange(n or 1)}" * (n > 3)
            for n, name in enumerate(names)
        }
        extra = f"[] a owl:AllDisjointClasses ; owl:members ({side}:c0 {side}:c1 {side}:c2) ."
        files.append(ontology(side, classes, extra))
    assert 5 < len(match(*files, out="m.ttl").mappings) < 25
    faults = check("m.ttl", source=files[0], target=files[1])
    assert faults == []


def test_two_lists_and_the_same_bytes_twice():
    Path("a.txt").write_text("Lakes\nRivers\n")
    Path("b.txt").write_text("Lakes\nPeaks\n")
    for name in ("one.ttl", "two.ttl"):
        [mapping] = match("a.txt", "b.txt", out=name).mappings
    assert (mapping.subject, mapping.object) == (
        "urn:slhcat-kg:source:Lakes",
        "urn:slhcat-kg:target:Lakes",
    )
    assert Path("one.ttl").read_bytes() == Path("two.ttl").read_bytes()


def test_an_ontology_is_not_matched_with_itself():
    path = ontology("s", {"a": "liver"})
    with pytest.raises(InputError, match="the target has these very classes"):
        match(path, path)


def test_anatomy():
    folder = shared("data/oaei/anatomy")
    match(folder / "mouse.owl.gz", folder / "human.owl.gz", out="m.rdf")
    assert evaluate("m.rdf", folder / "reference.rdf").f1 >= 0.92
    faults = check("m.rdf", source=folder / "mouse.owl.gz", target=folder / "human.owl.gz")
    assert [fault for fault in faults if fault.is_new] == []


def test_no_class_is_taken_for_a_misspelt_double():
    names = ["C programming", "C++ programming", "Blood group AB+", "Blood group AB-", "Thing"]
    for name in ("ours.txt", "theirs.txt"):
        Path(name).write_text("\n".join(names))
    found = match("ours.txt", "theirs.txt")
    pairs = {(found.labels[m.subject].text, found.labels[m.object].text) for m in found.mappings}
    assert pairs == {(name, name) for name in names}
