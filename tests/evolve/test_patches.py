"""A patch is something that a curator would sign, and the gate lets no dead end through."""

import random
import re
from itertools import pairwise
from pathlib import Path

import pytest

from slhcat_kg.evolve import Reading, impact
from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.match import check
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store.inputs.loading import read_mappings
from tests.evolve.test_impact import REPLACED, ROWS, files, pairs_in
from tests.evolve.worlds import OBO, SSSOM_HEADER, command_for, obo, sssom, step_of, table
from tests.helpers import decisions, read_by_sssom_py, shared, turtle

GONE = "gone; is_obsolete: true; replaced_by: "
SIGNED = SSSOM_HEADER + (
    "# mapping_set_id: urn:example:set\n# license: urn:example:licence\n"
    "subject_id\tpredicate_id\tobject_id\tmapping_justification\tauthor_label\tmapping_date"
    "\tconfidence\tcomment\n"
    "S:1\tskos:exactMatch\tT:1\tsemapv:ManualMappingCuration\tOur team\t2020-01-31\t1.0\t\n"
    "S:2\tskos:exactMatch\tT:2\tsemapv:ManualMappingCuration\tOur team\t2020-01-31\t1.0\tsure\n"
)


def new_faults(given, patched):
    """Those that the patch has and its input lacks. A collapsed group may only lose members."""
    releases = {"source": given["source_new"], "target": given["target_new"]}
    before, after = (
        [(f.kind, {f.entity, *f.others * (f.kind == "collapsed")}) for f in check(path, **releases)]
        for path in (given["alignment"], patched)
    )
    return [(k, some) for k, some in after if not any(k == j and some <= was for j, was in before)]


@pytest.mark.parametrize(
    ("target", "source", "rows", "obstacle"),
    [
        ({"T:2": GONE + "T:3"}, {}, ROWS, "T:3 (liver) would be equivalent to S:3 (liver) too"),
        (REPLACED | {"T:3": GONE + "T:9"}, {}, ROWS, "T:9 (pulmo) would be equivalent to"),
        (REPLACED, {}, [*ROWS, ("S:2", "T:0")], "S:2 (lung) would be equivalent to T:0 (organ)"),
        (
            REPLACED | {"T:9": "pulmo; disjoint_from: T:0"},
            {},
            [*ROWS, ("S:0", "T:0")],
            "which are disjoint",
        ),
        (
            REPLACED | {"T:3": "liver; is_a: T:9"},
            {"S:2": "lung; is_a: S:3"},
            ROWS,
            "S:2 (lung) would be the same class as S:3 (liver)",
        ),
    ],
)
def test_a_repair_that_brings_a_fault_is_left_with_the_reason(target, source, rows, obstacle):
    given = files(target, source, rows)
    result = impact(**given, patched="patched.sssom.tsv")
    assert Path("patched.sssom.tsv").read_bytes() == given["alignment"].read_bytes()
    assert obstacle in result.mappings[0].suggestion


def test_twins_that_are_merged_on_both_sides_become_one_row():
    given = files({"T:2": GONE + "T:3"}, {"S:2": GONE + "S:3"})
    impact(**given, patched="patched.sssom.tsv")
    assert pairs_in("patched.sssom.tsv") == [row for row in ROWS if row != ("S:2", "T:2")]


@pytest.mark.parametrize("seed", range(8))
def test_no_patch_has_a_new_fault(seed):
    chance, given = random.Random(seed), {}
    for side, p in ("source", "S"), ("target", "T"):
        terms = {f"{p}:{n}": f"n{n}; is_a: {p}:{chance.randrange(n)}" for n in range(3, 40)}
        terms |= {f"{p}:0": "a", f"{p}:1": f"b; disjoint_from: {p}:0", f"{p}:2": "c"}
        given[f"{side}_old"] = obo(f"{side}-old.obo", terms)
        for n in chance.sample(range(3, 40), 10):
            terms[f"{p}:{n}"] = f"{GONE}{p}:{chance.randrange(40)}"
        given[f"{side}_new"] = obo(f"{side}-new.obo", terms)
    predicates = ["skos:exactMatch"] * 3 + ["skos:broadMatch", "skos:narrowMatch"]
    rows = [
        (*(f"{p}:{chance.randrange(40)}" for p in "ST"), chance.choice(predicates))
        for _ in range(22)
    ]
    given["alignment"] = sssom("alignment.sssom.tsv", rows)
    assert impact(**given, patched="patched.sssom.tsv").repairs
    assert new_faults(given, "patched.sssom.tsv") == []


def test_no_patch_of_a_real_series_has_a_new_fault():
    folder = shared("data/evolution/oncotree-doid")
    repairs = 0
    for old, new in pairwise(sorted(path.name for path in folder.iterdir())):
        given = step_of(folder, old, new)
        repairs += len(impact(**given, patched="patched.sssom.tsv").repairs)
        assert new_faults(given, "patched.sssom.tsv") == []
    assert repairs


def signed(text=SIGNED):
    given = files(REPLACED)
    given["alignment"].write_text(text)
    given["target_new"].write_text("data-version: 2031-05\n" + given["target_new"].read_text())
    return given


def test_a_repaired_row_is_signed_by_the_tool_and_by_no_person():
    impact(**signed(), patched="patched.sssom.tsv")
    untouched, repaired = table("patched.sssom.tsv")
    assert (untouched["author_label"], untouched["mapping_tool"]) == ("Our team", None)
    assert [repaired[slot] for slot in ("author_label", "mapping_date", "confidence")] == [""] * 3
    assert repaired["mapping_justification"] == "semapv:MappingChaining"
    assert (repaired["mapping_tool"], repaired["object_source_version"]) == ("slhcat-kg", "2031-05")
    assert "S:2 (lung) skos:exactMatch T:2 (lung)" in repaired["comment"]
    assert repaired["comment"].endswith("sure")
    found = [
        (r["object_id"], r["mapping_tool"] or None) for r in read_by_sssom_py("patched.sssom.tsv")
    ]
    assert found == [(OBO + "T_1", None), (OBO + "T_9", "slhcat-kg")]


def test_a_slot_of_the_whole_set_moves_to_the_rows_that_it_is_true_of():
    metadata = (
        "# mapping_tool: LogMap\n# object_source_version: 'v1'\n# mapping_provider: urn:x:y\n"
        "# subject_match_field:\n#   - rdfs:label\n#   - skos:altLabel\n"
    )
    impact(**signed(metadata + SIGNED), patched="patched.sssom.tsv")
    slots = "mapping_tool", "object_source_version", "subject_match_field"
    assert [[row[slot] for slot in slots] for row in table("patched.sssom.tsv")] == [
        ["LogMap", "v1", "rdfs:label|skos:altLabel"],
        ["slhcat-kg", "2031-05", ""],
    ]
    text = Path("patched.sssom.tsv").read_text()
    assert text.count("LogMap") == 1 and "# mapping_provider: urn:x:y" in text
    tools = [row["mapping_tool"] for row in read_by_sssom_py("patched.sssom.tsv")]
    assert tools == ["LogMap", "slhcat-kg"]


def test_a_slot_of_the_whole_set_stays_if_it_is_true_of_a_repair_too():
    impact(**signed("# mapping_tool: slhcat-kg\n" + SIGNED), patched="patched.sssom.tsv")
    assert "mapping_tool" not in table("patched.sssom.tsv")[1]
    assert SIGNED.splitlines()[-2] in Path("patched.sssom.tsv").read_text().splitlines()


def test_a_curators_replacement_has_the_author_and_date_of_the_verdict():
    Path("verdicts.tsv").write_text(
        "# curie_map:\n#   team: https://example.org/team/\n"
        "subject_id\tpredicate_id\tobject_id\tauthor_id\tmapping_date\n"
        f"{OBO}S_2\tskos:narrowMatch\t{OBO}T_0\tteam:7\t2031-06-01\n"
    )
    impact(**signed(), decisions="verdicts.tsv", patched="patched.sssom.tsv")
    _, row = table("patched.sssom.tsv")
    assert (row["predicate_id"], row["object_id"]) == ("skos:narrowMatch", "T:0")
    assert (row["author_id"], row["author_label"], row["confidence"]) == ("team:7", "", "")
    assert (row["mapping_date"], "curator's verdict" in row["comment"]) == ("2031-06-01", True)
    assert "team: https://example.org/team/" in Path("patched.sssom.tsv").read_text()


@pytest.mark.parametrize(
    ("suffix", "into"), [("ttl", "ttl"), ("ttl", "tsv"), ("tsv", "ttl"), ("rdf", "rdf")]
)
def test_other_formats_say_who_repaired_a_mapping_too(suffix, into):
    given, path = signed(), Path(f"given.{suffix}")
    with path.open("wb") as file:
        write_mappings(file, path, read_mappings(given["alignment"]).rows)
    impact(**given | {"alignment": path}, patched=f"patched.{into}")
    text = Path(f"patched.{into}").read_text()
    assert "MappingChaining" in text and "retired in release 2031-05" in text
    assert text.count("Our team") <= 1 and text.count("2020-01-31") <= 1
    assert pairs_in(f"patched.{into}") == [("S:1", "T:1"), ("S:2", "T:9")]


@pytest.mark.parametrize(
    ("before", "now", "rows"),
    [
        ({"T:2": "lung; is_obsolete: true"}, {}, ROWS),
        ({}, {"T:2": "OBSOLETE: lung"}, ROWS),
        ({}, {"T:2": "lung; is_a: T:8", "T:8": "obsolete class"}, ROWS),
        ({}, {}, [*ROWS[2:], ("S:2", "T:404")]),
        ({"T:2": "lung; is_obsolete: true"}, {}, [*ROWS[2:], ("http://example.org/lung", "T:2")]),
    ],
)
def test_a_dead_end_fails_the_gate_until_it_is_accepted_knowingly(cli, before, now, rows):
    given = files(now, rows=rows, before=before)
    gate = [*command_for(**given), "--fail-above=0.99"]
    assert cli(*gate).status == 1
    [dead] = (row.mapping for row in impact(**given).failing(0.99))
    unknowing = decisions((dead.subject, dead.object, "skos:exactMatch"))
    assert cli(*gate, "--decisions", unknowing).status == 1


@pytest.mark.parametrize("metadata", ["", "# subject_type: rdfs literal\n"])
def test_rows_about_a_literal_are_assessed_and_repaired(cli, metadata):
    given, kind = files(REPLACED), "" if metadata else "rdfs literal"
    given["alignment"].write_text(
        f"{SSSOM_HEADER}{metadata}subject_label\tsubject_type\tpredicate_id\tobject_id\n"
        f"air bag\t{kind}\tskos:exactMatch\tT:2\nLights_x\t{kind}\tskos:exactMatch\tT:2\n"
        f"ticker\t{kind}\tskos:exactMatch\tT:1\n"
    )
    result = impact(**given, out="risks.tsv", patched="patched.sssom.tsv")
    assert [row.subject_label for row in result.above()] == ["air bag", "Lights_x"]
    assert [row["subject_id"] for row in table("risks.tsv")] == [""] * 3
    assert [row["object_id"] for row in table("patched.sssom.tsv")] == ["T:9", "T:9", "T:1"]
    releases = {"source": given["source_new"], "target": given["target_new"]}
    assert [local_name(f.entity) for f in check(given["alignment"], **releases)] == ["T_2"] * 2
    assert check("patched.sssom.tsv", **releases) == []


@pytest.mark.parametrize("output", ["out", "changes_out", "patched"])
def test_no_output_replaces_a_decisions_file(output):
    path = decisions((OBO + "S_2", OBO + "T_2"))
    with pytest.raises(InputError, match="holds a curator's verdicts"):
        impact(**files(), **{output: path})


def test_a_typed_replacement_of_the_subject_overwrites_no_unjudged_row():
    verdicts = decisions(
        (OBO + "S_2", f"not {OBO}T_2", "skos:exactMatch"),
        (OBO + "S_3", OBO + "T_2", "skos:exactMatch"),
    )
    impact(**files(), decisions=verdicts, patched="patched.sssom.tsv")
    assert set(pairs_in("patched.sssom.tsv")) == {*ROWS, ("S:3", "T:2")} - {("S:2", "T:2")}


@pytest.mark.parametrize("predicate", ["skos:narrowMatch", "skos:broadMatch", "skos:closeMatch"])
@pytest.mark.parametrize("ends", [("S_2", "T_2"), ("S_2", "T_0"), ("S_0", "T_2")])
def test_an_accepted_predicate_is_written_as_it_was_given(predicate, ends):
    rejection = [(OBO + "S_2", f"not {OBO}T_2", "skos:exactMatch")] * (ends != ("S_2", "T_2"))
    verdicts = decisions(*rejection, (OBO + ends[0], OBO + ends[1], predicate))
    impact(**files(), decisions=verdicts, patched="patched.sssom.tsv")
    assert table("patched.sssom.tsv")[1]["predicate_id"] == predicate


def stated_in(path):
    rows = read_mappings(Path(path)).rows
    return [f"{'not ' * m.negated}{' '.join(map(local_name, m.statement))}" for m in rows]


@pytest.mark.parametrize(
    ("verdicts", "left"),
    [
        (["exactMatch"], "exactMatch relatedMatch closeMatch"),
        (["relatedMatch"], "exactMatch relatedMatch closeMatch"),
        (["not relatedMatch"], "exactMatch closeMatch"),
        (["not closeMatch"], "exactMatch relatedMatch"),
        (["not exactMatch", "relatedMatch"], "relatedMatch closeMatch"),
        (["not broadMatch"], "exactMatch relatedMatch closeMatch"),
        (["broadMatch"], "broadMatch relatedMatch closeMatch"),
        (["broadMatch", "not closeMatch"], "exactMatch relatedMatch broadMatch"),
    ],
)
def test_a_typed_verdict_judges_one_row_of_its_pair(verdicts, left):
    given = files(rows=[("S:1", "T:1", f"skos:{p}Match") for p in ("exact", "related", "close")])
    said = [verdict.rpartition(" ")[::2] for verdict in verdicts]
    forth = [(OBO + "S_1", f"{no} {OBO}T_1", f"skos:{name}") for no, name in said]
    back = [
        (OBO + "T_1", f"{no} {OBO}S_1", "skos:" + name.replace("broad", "narrow"))
        for no, name in said
    ]
    # The same verdicts, from whichever end, change nothing in a file that obeys them.
    for rows, patched in (back, "once.sssom.tsv"), (forth, "twice.sssom.tsv"):
        impact(**given, decisions=decisions(*rows), patched=patched)
        assert stated_in(patched) == [f"S_1 {name} T_1" for name in left.split()]
        given["alignment"] = patched


def test_an_accepted_pair_overwrites_no_row_to_a_third_ontology():
    given = files(rows=[*ROWS, ("S:2", "http://example.org/lung")])
    verdicts = decisions((OBO + "S_2", OBO + "T_0", "skos:broadMatch"))
    result = impact(**given, decisions=verdicts)
    assert (result.repairs, len(result.unused_verdicts)) == ([], 1)


@pytest.mark.parametrize("target", [REPLACED, REPLACED | {"T:2": GONE + "T:9; replaced_by: T:0"}])
@pytest.mark.parametrize("other", ["", f"judges={OBO}S_2 {iri_of('skos:exactMatch')} {OBO}T_2"])
def test_no_patch_asserts_what_the_alignment_negates(target, other):
    given = files(target, rows=[*ROWS, ("S:2", "T:9", "owl:equivalentClass", "Not")])
    offered = [option.object for option in impact(**given).mappings[0].options]
    assert OBO + "T_9" not in offered
    Path("verdicts.tsv").write_text(
        f"{SSSOM_HEADER}subject_id\tpredicate_id\tobject_id\tother\n"
        f"S:2\tskos:exactMatch\tT:9\t{other}\n"
    )
    [unused] = impact(**given, decisions="verdicts.tsv", patched="patched.tsv").unused_verdicts
    assert "with Not (line 10)" in unused.why
    assert Path("patched.tsv").read_bytes() == given["alignment"].read_bytes()


def test_the_summary_tells_verdicts_from_safe_repairs(cli):
    verdicts = decisions(*((f"{OBO}S_{n}", f"not {OBO}T_{n}", "skos:exactMatch") for n in (3, 4)))
    said = cli(*command_for(**files(REPLACED), decisions=verdicts)).err
    assert re.findall(r"(?:Safe repairs|by verdicts): +(\d)", said) == ["1", "2"]


@pytest.mark.parametrize("predicate", ["skos:exactMatch", "sssom:superClassOf"])
@pytest.mark.parametrize(
    "forms",
    [
        "{plain}",
        "[] {slots} .",
        "{plain} [] {slots} .",
        "{plain} [] {axiom} .",
        "{plain} [] {axiom} ; {slots} .",
        "{plain} [] {axiom} . [] {slots} .",
    ],
)
def test_an_rdf_mapping_is_repaired_in_every_form(predicate, forms):
    subject, value = f"<{OBO}S_2>", f"<{OBO}T_2>"
    body = forms.format(
        plain=f"{subject} {predicate} {value} .",
        slots=f"sssom:subject_id {subject}; sssom:predicate_id {predicate}; "
        f"sssom:object_id {value}",
        axiom=f"a owl:Axiom; owl:annotatedSource {subject}; owl:annotatedProperty {predicate}; "
        f"owl:annotatedTarget {value}",
    )
    path = turtle(Path("given.ttl"), f"@prefix sssom: <https://w3id.org/sssom/> . {body}")
    impact(**files(REPLACED) | {"alignment": path}, patched="patched.ttl")
    assert stated_in("patched.ttl") == [f"S_2 {predicate.partition(':')[2]} T_9"]
    assert "T_2" not in Path("patched.ttl").read_text()


@pytest.mark.parametrize("base", ["urn:slhcat-kg:source:", "http://example.org/shop/"])
@pytest.mark.parametrize("missing", ["Food/Nuts/Hazel", "Drinks/Tea", "Food/Fruit/Fig/Dried"])
def test_a_path_that_the_source_lacks_is_a_dead_end(base, missing):
    Path("shop.txt").write_text("Food > Fruit > Apple\n")
    subjects = [base + "Food/Fruit/Apple", base + missing, "http://example.org/other/Tea"]
    path = sssom("shop.sssom.tsv", [(iri, f"T:{n}") for n, iri in enumerate(subjects)])
    target = files()["target_old"]
    result = impact(path, source_old="shop.txt", target_old=target, reading=Reading(base=base))
    assert [row.mapping.subject for row in result.failing(1)] == [base + missing]


def test_properties_that_a_file_maps_as_classes_are_repaired():
    source = turtle(Path("s.ttl"), ":has a owl:ObjectProperty .")
    old = turtle(Path("old.ttl"), ":owns a owl:ObjectProperty .")
    retired = ":owns a owl:ObjectProperty ; owl:deprecated true ; obo:IAO_0100001 :holds ."
    new = turtle(Path("new.ttl"), f"{retired} :holds a owl:ObjectProperty .")
    path = turtle(Path("given.ttl"), ":has owl:equivalentClass :owns .")
    impact(path, source_old=source, target_old=old, target_new=new, patched="patched.ttl")
    [row] = read_mappings(Path("patched.ttl")).rows
    assert row.object.endswith("/holds")
