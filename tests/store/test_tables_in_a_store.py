import json
from pathlib import Path

import pytest

from slhcat_kg.align import align
from slhcat_kg.evolve import impact
from slhcat_kg.formats.kinds import FileKind, kind_of
from slhcat_kg.match import check
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.reading import Reading
from tests.helpers import EX, select, turtle

BASE = Reading.base
GEO = "id,name,parent\n1,Lakes,\n2,Tarns,1\n"
PEOPLE = "id,name,parent\n1,Musicians,\n3,Pianists,1\n"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def labels(store):
    with store.query("SELECT ?class ?label { ?class a owl:Class ; rdfs:label ?label }") as rows:
        return {(row[0].value.removeprefix(BASE), row[1].value) for row in rows}


@pytest.mark.parametrize("graph", [None, "both"])
@pytest.mark.parametrize("names", [("geo.csv", "people.csv"), ("a/list.csv", "b/list.csv")])
def test_tables_whose_ids_collide_keep_their_classes_apart(store, graph, names):
    files = [write(names[0], GEO), write(names[1], PEOPLE), write("c.txt", "Rivers\n")]
    first = store.load(files, graph=graph)
    assert labels(store) == {
        *((f"{names[0]}/1", "Lakes"), (f"{names[0]}/2", "Tarns"), ("Rivers", "Rivers")),
        *((f"{names[1]}/1", "Musicians"), (f"{names[1]}/3", "Pianists")),
    }
    assert store.load(files[::-1], graph=graph) == first


def test_tables_that_agree_on_an_id_share_its_class(store):
    store.load([write("a.csv", GEO), write("b.csv", "id,name,parent\n1,Lakes,\n3,Ponds,1\n")])
    assert labels(store) == {("1", "Lakes"), ("2", "Tarns"), ("3", "Ponds")}


def test_one_id_and_name_under_different_parents_is_two_classes(store):
    store.load([write(f"{n}.csv", f"id,name,parent\n9,Other,{n}\n") for n in ("Men", "Women")])
    assert {("Men.csv/9", "Other"), ("Women.csv/9", "Other")} <= labels(store)


def test_align_maps_both_tables_and_refuses_two_that_were_loaded_without_each_other(store):
    files = [write("geo.csv", GEO), write("people.csv", PEOPLE)]
    store.load(files[0], graph="geo")
    with pytest.raises(InputError, match=r"people\.csv and geo\.csv give .*:1> to different"):
        align(files[1], graphs=["geo"], store=store)
    subjects = {mapping.subject for mapping in align(files, store=store).mappings}
    assert {BASE + "geo.csv/1", BASE + "people.csv/1"} <= subjects


def test_check_and_impact_find_a_tables_own_base_in_the_mappings(store):
    geo, target = write("geo.csv", GEO), write("t.csv", f"iri,name\n{EX}Lake,Lake\n")
    rows = [f"{BASE}{name}/1\tskos:broadMatch\t{EX}Lake\n" for name in ("geo.csv", "people.csv")]
    mappings = write("m.sssom.tsv", "subject_id\tpredicate_id\tobject_id\n" + "".join(rows))
    faults = check(mappings, source=geo, target=target, store=store)
    assert [fault.entity for fault in faults] == [BASE + "people.csv/1"]
    renamed = write("new.csv", GEO.replace("Lakes", "Big lakes"))
    result = impact(mappings, source_old=geo, source_new=renamed, target_old=target, store=store)
    assert BASE + "geo.csv/1" in {change.entity for change in result.changes}


def test_what_an_older_reader_translated_is_loaded_anew_and_rdf_is_not(store):
    turtle(Path("c.ttl"), ":a a owl:Class .")
    files = [write("a.csv", GEO), write("b.obo", "[Term]\nid: X:1\nname: x\n"), Path("c.ttl")]
    before = store.load(files)
    path = store.folder / "catalog.json"
    catalog = json.loads(path.read_text())
    for graph in (g for snapshot in catalog["snapshots"] for g in snapshot["graphs"].values()):
        del graph["files"][0]["reader_version"]
    path.write_text(json.dumps(catalog))
    assert select(store, "SELECT ?class { ?class rdfs:label 'Tarns' }")
    after = store.load(files)
    assert [a.revision == b.revision for a, b in zip(before, after, strict=True)] == [0, 0, 1]
    assert store.load(files) == after


def test_a_name_such_as_object_id_makes_no_file_of_mappings():
    assert kind_of(write("a.txt", "Title\nObject ID\n")) is FileKind.NAMES
    assert kind_of(write("a.csv", "subject_id,object_id\n")) is FileKind.SSSOM
