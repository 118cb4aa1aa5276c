"""SSSOM as JSON and RDF, what a set gives its rows, and patches across formats."""

import gzip
import json
from pathlib import Path

import pytest

from slhcat_kg.evolve import impact
from slhcat_kg.formats.files import read_text
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.vocabulary import PREFIXES
from slhcat_kg.store.inputs.loading import read_mappings
from tests.helpers import EX, select, shared, turtle

OBO, EXACT = PREFIXES["obo"], PREFIXES["skos"] + "exactMatch"
HEAD = "subject_id\tpredicate_id\tobject_id"
TSV = f"""#curie_map:
#  e: {EX}
#mapping_tool: by hand
#mapping_date: 2024-05-01
{HEAD}\tauthor_id\tsubject_category\tticket no.\tconfidence
e:A\tskos:exactMatch\tZ:1\te:ann|e:bo\t=cell\t7\t0.5
e:B\tskos:exactMatch\tZ:2\te:ann\torgan\t8\t0.9
"""
ROW = {"subject_id": "e:A", "predicate_id": "skos:exactMatch", "object_id": "e:B"}


def patched(original, name):
    source = turtle(Path("source.ttl"), ":A a owl:Class . :B a owl:Class .")
    terms = "[Term]\nid: Z:1\n[Term]\nid: Z:3\n[Term]\nid: Z:2\n"
    Path("old.obo").write_text(terms)
    Path("new.obo").write_text(terms + "is_obsolete: true\nreplaced_by: Z:3\n")
    impact(original, source_old=source, target_old="old.obo", target_new="new.obo", patched=name)
    return read_mappings(Path(name), Reading(all_slots=True, prefixes={"Z": OBO + "Z_"})).rows


def written(name, text):
    Path(name).write_text(text)
    return Path(name)


@pytest.mark.parametrize(
    "name", ["m.sssom.tsv", "m.sssom.json", "m-sssom-owl.ttl", "m-sssom-rdf.ttl"]
)
def test_one_set_in_four_forms(name, store):
    path = shared(f"cases/exchange/{name}")
    rows = {(m.subject[-4:], m.object[-4:], m.negated) for m in read_mappings(path).rows}
    assert rows == {("Pond", "Pond", False), ("Cave", "Cave", False), ("Pond", "Hill", True)}
    store.load(path)
    stated = select(store, "SELECT ?o { ?s skos:exactMatch ?o FILTER (?o != sssom:NoTermFound) }")
    assert sorted(iri[-4:] for (iri,) in stated) == ["Cave", "Pond"]


@pytest.mark.parametrize(
    "prefixes",
    [
        {"curie_map": {"e": EX}},
        {"curie_map": [{"prefix_name": "e", "prefix_url": EX}]},
        {"@context": ["https://example.org/context", {"e": {"@id": EX, "@prefix": True}}]},
    ],
)
def test_json_with_a_bad_row(prefixes, caplog):
    rows = [ROW | {"confidence": 0.5, "subject_label": "'=1"}, ROW | {"object_id": "x:1"}, 7]
    path = written("m.json", json.dumps(prefixes | {"mapping_date": "2024", "mappings": rows}))
    with pytest.raises(InputError, match=r"m\.json: mapping 2: .*undeclared prefix 'x'"):
        read_mappings(path)
    [row] = read_mappings(path, Reading(skip_bad_lines=True)).rows
    assert row == Mapping(EX + "A", EXACT, EX + "B", 0.5, subject_label="'=1")
    assert row.slots == {"mapping_date": "2024"}
    assert "skipped 2 bad mappings (mapping 2, 3)" in caplog.text


def test_any_bad_row_of_a_table_can_be_skipped():
    good = "urn:a,skos:exactMatch,urn:b"
    rows = [HEAD.replace("\t", ","), "x:a" + good[5:], good + ",more", f'"{good},', good]
    read = read_mappings(written("m.csv", "\n".join(rows)), Reading(skip_bad_lines=True))
    assert (len(read.rows), read.skipped_lines) == (1, [2, 3, 4])


def test_a_complex_cell_can_be_skipped(caplog):
    ends = '<entity1 r:resource="urn:a"/>', "<entity1><Class><and/></Class></entity1>"
    cells = "".join(f'<map><Cell>{e}<entity2 r:resource="urn:b"/></Cell></map>' for e in ends)
    namespace = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
    root = f'r:RDF xmlns="{namespace}" xmlns:r="{PREFIXES["rdf"]}"'
    path = written("m.rdf", f"<{root}><Alignment>{cells}</Alignment></r:RDF>")
    with pytest.raises(InputError, match="cell 2"):
        read_mappings(path)
    assert len(read_mappings(path, Reading(skip_bad_lines=True)).rows) == 1
    assert "skipped 1 bad cell (cell 2)" in caplog.text


def test_obo_prefixes_are_those_that_the_ontologies_show(store):
    path = written("m.sssom.tsv", f"{HEAD}\nZz:1\tskos:exactMatch\tzz:9\n")
    with pytest.raises(InputError, match="undeclared prefix 'Zz'"):
        store.load([path, written("y.obo", "[Term]\nid: Y:1\n")])
    store.load([path, written("z.obo", "[Term]\nid: Zz:1\n")])
    assert select(store, "SELECT ?s ?o { ?s skos:exactMatch ?o }") == [(OBO + "Zz_1", OBO + "Zz_9")]


def test_the_version_of_a_set_stays_with_its_verdicts():
    text = f"#object_source_version: v1\n{HEAD}\nurn:a\tskos:exactMatch\turn:b\n"
    sheet = VerdictSheet.read(path := written("d.sssom.tsv", text))
    new = Mapping("urn:c", EXACT, "urn:d", versions=("v2", "v3"))
    path.write_bytes(sheet.with_verdicts({new.key: [new]}).content)
    assert [v.versions for v in Decisions.read(path).verdicts] == [("v1",), ("v2", "v3")]


@pytest.mark.parametrize("names", ["p.ttl p.tsv", "p.owl.gz p.csv.zip", "p.rdf p.nt.xz"])
def test_a_patch_keeps_every_column_in_any_format(names):
    original = written("m.sssom.tsv", TSV)
    for name in names.split():
        same, moved = sorted(patched(original, name), key=lambda row: row.subject)
        kept = {"author_id": f"{EX}ann|{EX}bo", "subject_category": "=cell", "ticket_no_": "7"}
        assert same.slots == kept | {"mapping_tool": "by hand", "mapping_date": "2024-05-01"}
        assert (same.confidence, moved.object) == (0.5, OBO + "Z_3")
        assert (moved.slots["subject_category"], moved.slots["ticket_no_"]) == ("organ", "8")
        assert not {"author_id", "mapping_date"} & moved.slots.keys()
        original = Path(name)


def test_a_patch_keeps_compression_and_the_rows_that_it_does_not_change():
    Path("m.sssom.tsv.gz").write_bytes(gzip.compress(TSV.replace("#mapping_", "#was_").encode()))
    patched("m.sssom.tsv.gz", "p.sssom.tsv.gz")
    assert TSV.splitlines()[5] in gzip.decompress(Path("p.sssom.tsv.gz").read_bytes()).decode()


def test_json_is_patched_with_the_metadata_of_a_file_beside_it():
    rows = [ROW | {"object_id": "Z:1"}, ROW | {"subject_id": "e:B", "object_id": "Z:2"}]
    written("m.yml", "mapping_tool: by hand\n")
    original = written("m.json", json.dumps({"curie_map": {"e": EX}, "mappings": rows}))
    tools = [row.slots["mapping_tool"] for row in patched(original, "p.json")]
    assert tools == ["by hand", "slhcat-kg"]


def test_json_is_patched_as_json_or_as_a_table():
    same = ROW | {"object_id": "Z:1", "author_label": ["Ann", "Bo"], "confidence": 0.5}
    old = ROW | {"subject_id": "e:B", "object_id": "Z:2", "confidence": 0.5, "ticket": 8}
    about = {"@context": {"e": EX}, "license": "urn:free", "mapping_tool": "by hand"}
    original = written("m.json", json.dumps(about | {"mappings": [same, old]}))
    as_json, as_table = patched(original, "p.json"), patched(original, "p.tsv")
    assert [(m, m.slots) for m in as_json] == [(m, m.slots) for m in as_table]
    document = json.loads(read_text(Path("p.json")))
    first, second = document["mappings"]
    assert (first, document["license"]) == (same | {"mapping_tool": "by hand"}, "urn:free")
    assert (second["object_id"], second["ticket"], "confidence" in second) == ("Z:3", 8, False)
