import json
import shutil
from pathlib import Path

import pytest

from slhcat_kg.evolve import Reading, impact
from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.model import bundled
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import obo_curie
from slhcat_kg.store.inputs.loading import read_mappings
from tests.evolve.worlds import (
    OBO,
    QUICK,
    SSSOM_HEADER,
    command_for,
    obo,
    series,
    sssom,
    step_of,
    table,
)
from tests.helpers import DBO, folder_content, select, shared, turtle

NAMES = ["organ", "heart", "lung", "liver", "kidney", "spleen"]
SOURCE, TARGET = (
    {f"{prefix}:{n}": name + f"; is_a: {prefix}:0" * (n > 0) for n, name in enumerate(NAMES)}
    for prefix in "ST"
)
ROWS = [(f"S:{n}", f"T:{n}") for n in range(1, 6)]
REPLACED = {"T:2": "lung; is_obsolete: true; replaced_by: T:9", "T:9": "pulmo; is_a: T:0"}


def files(target=None, source=None, rows=ROWS, before=None):
    """The new releases differ by `target` and `source`, where None deletes a term."""
    old = TARGET | (before or {})
    return {
        "alignment": sssom("alignment.sssom.tsv", rows),
        "source_old": obo("source-old.obo", SOURCE),
        "source_new": obo("source-new.obo", SOURCE | (source or {})),
        "target_old": obo("target-old.obo", old),
        "target_new": obo("target-new.obo", {t: n for t, n in (old | (target or {})).items() if n}),
    }


def pairs_in(path):
    mappings = read_mappings(Path(path)).asserted
    return sorted((obo_curie(m.subject), obo_curie(m.object)) for m in mappings)


@pytest.mark.parametrize(
    ("change", "reason", "suggestion", "patched_to"),
    [
        (
            REPLACED,
            "object is obsolete, replaced by T:9 (pulmo)",
            "replace the object with T:9",
            "T:9",
        ),
        (
            {"T:2": None, "T:9": "pulmo; alt_id: T:2"},
            "object was merged into T:9 (pulmo)",
            "replace the object with T:9",
            "T:9",
        ),
        (
            REPLACED | {"T:9": "pulmo; is_obsolete: true; replaced_by: T:8", "T:8": "air sac"},
            "object is obsolete, replaced by T:8 (air sac)",
            "replace the object with T:8",
            "T:8",
        ),
        (
            REPLACED | {"T:9": "pulmo; is_obsolete: true; replaced_by: T:2"},
            "object is obsolete",
            "remove the mapping",
            "T:2",
        ),
        (
            REPLACED | {"T:2": REPLACED["T:2"] + "; replaced_by: T:8", "T:8": "air sac"},
            "object is obsolete, replaced by T:8 (air sac) and T:9 (pulmo)",
            "replace the object with T:8 (air sac) or T:9 (pulmo)",
            "T:2",
        ),
        (
            {"T:2": "lung; is_obsolete: true; replaced_by: X:1"},
            "object is obsolete, replaced by X:1",
            "replace the object with X:1, which is not in the new target",
            "T:2",
        ),
        (
            {"T:2": "lung; is_obsolete: true; consider: T:9", "T:9": "pulmo"},
            "object is obsolete",
            "consider T:9 (pulmo) as the object",
            "T:2",
        ),
        ({"T:2": None, "T:9": "Lungs"}, "object was deleted", "consider T:9 (Lungs)", "T:2"),
        (
            {"T:2": None},
            "object was deleted",
            "remove the mapping, or replace the object with its former parent T:0",
            "T:2",
        ),
        (
            {"T:2": "airway; is_a: T:0", "T:9": "lung; is_a: T:2"},
            "T:9 (lung) now matches the subject better",
            "consider T:9 (lung) as the object",
            "T:2",
        ),
        ({"T:2": "airway; is_a: T:0"}, "the ends drifted apart", "check that the mapping", "T:2"),
    ],
)
def test_a_mapping_in_trouble_comes_first_and_only_safe_repairs_are_made(
    change, reason, suggestion, patched_to
):
    impact(**files(change), out="risks.tsv", patched="patched.sssom.tsv")
    first, *others = table("risks.tsv")
    assert (first["subject_id"], first["object_id"], first["subject_label"]) == (
        "S:2",
        "T:2",
        "lung",
    )
    assert first["reason"].startswith(reason)
    assert first["suggestion"].startswith(suggestion)
    assert [(row["reason"], row["suggestion"]) for row in others] == [
        ("neither end changed", "keep")
    ] * 4
    assert float(first["risk"]) > 10 * float(others[0]["risk"])
    assert dict(pairs_in("patched.sssom.tsv")) == dict(ROWS) | {"S:2": patched_to}


def test_of_several_partners_the_worse_is_at_risk():
    result = impact(**files(rows=[*ROWS, ("S:2", "T:7")], before={"T:7": "chest"}))
    assert result.mappings[0].mapping.object == OBO + "T_7"
    assert "matches its other partner T:2 (lung) better" in result.mappings[0].reason


def test_a_repair_makes_no_duplicate_and_no_rejected_or_contrary_pair():
    for extra, expected in [
        (("S:2", "T:9"), ["T:9"]),
        (("S:2", "T:9", "skos:exactMatch", "Not"), ["T:2"]),
        (("S:2", "T:9", "skos:broadMatch"), ["T:2", "T:9"]),
    ]:
        impact(**files(REPLACED, rows=[*ROWS, extra]), patched="patched.sssom.tsv")
        assert [t for s, t in pairs_in("patched.sssom.tsv") if s == "S:2"] == expected


def test_patching_keeps_every_other_byte_and_the_input():
    given = files(REPLACED)
    text = (
        f"#mapping_set_id: mine\r\n#curie_map:\r\n#  S: {OBO}S_\r\n#  T: {OBO}T_\r\n"
        "subject_id\tpredicate_id\tobject_id\tobject_label\tMy note\r\n"
        'S:1\tskos:exactMatch\tT:1\theart\t"quoted"\r\n\r\n'
        "S:2\tskos:exactMatch\tT:2\tlung\t=kept as it is\r\n"
    )
    given["alignment"].write_bytes(text.encode())
    impact(**given, patched="patched.tsv")
    before, after = text.split("\r\n"), Path("patched.tsv").read_bytes().decode().split("\r\n")
    assert after.pop(7).startswith("S:2\tskos:exactMatch\tT:9\tpulmo\t=kept as it is\tsemapv:")
    assert after.pop(4).startswith(before.pop(4) + "\tmapping_justification")
    assert after == [line for line in before if not line.startswith("S:2")]
    for output in ("patched", "out", "changes_out"):
        with pytest.raises(InputError, match="is also an input"):
            impact(**given, **{output: given["alignment"]})
    assert given["alignment"].read_bytes() == text.encode()


@pytest.mark.parametrize("into", [".sssom.tsv", ".rdf", ".ttl"])
@pytest.mark.parametrize("suffix", [".sssom.tsv", ".csv", ".rdf", ".ttl", ".owl"])
def test_any_format_is_patched_into_any_other(suffix, into):
    given, path = files(REPLACED), Path("given" + suffix)
    with path.open("wb") as file:
        write_mappings(file, path, read_mappings(given["alignment"]).rows, {})
    result = impact(**given | {"alignment": path}, patched="patched" + into)
    assert len(result.mappings) == 5
    assert dict(pairs_in("patched" + into)) == dict(ROWS) | {"S:2": "T:9"}


def test_the_gate_and_the_changes(cli):
    command = command_for(**files(REPLACED | {"T:7": "far away"}))
    done = cli(*command, "--out", "risks.tsv", "--changes-out", "changes.tsv", "--fail-above", 0.5)
    assert done.status == 1
    assert "the risk of 1 mapping is above 0.5" in done.err
    assert len(table("risks.tsv")) == 5
    changes = {
        row["label"]: (row["distance"], row["needs_attention"]) for row in table("changes.tsv")
    }
    assert changes == {"lung": ("0", "yes"), "pulmo": ("2", "yes"), "far away": ("", "no")}
    done = cli(*command, "--fail-above", 0.999, "--changes-out", "changes.json")
    assert "an end of 1 mapping is retired or missing" in done.err
    assert (done.status, done.out) == (1, Path("risks.tsv").read_text())
    assert json.loads(Path("changes.json").read_text())[-1]["kinds"] == ["added"]


def test_releases_and_results_can_be_queried(store):
    impact(**files(REPLACED), store=store)
    assert select(store, "risks")[0][:2] == (OBO + "S_2", OBO + "T_2")
    near = {row[:3] for row in select(store, "near-changes")}
    assert near == {(OBO + "T_2", "obsoleted", "0"), (OBO + "T_9", "added", "2")}
    parents = "SELECT ?parent { obo:T_2 rdfs:subClassOf ?parent }"
    assert select(store, parents) == []
    assert select(store, parents, graphs=["target-old"]) == [(OBO + "T_0",)]
    impact(**files(), store=store)
    assert select(store, "near-changes") == []


def test_no_changes(cli):
    given = files()
    done = cli(*command_for(**given), "--out=r.tsv", "--patched=p.tsv", "--fail-above=0.1")
    assert done.status == 0
    assert "No changes" in done.err
    assert Path("p.tsv").read_bytes() == given["alignment"].read_bytes()


def test_swapped_sides_give_the_same_result():
    given = files(REPLACED)
    other = {"source": "target", "target": "source"}
    swapped = {other.get(key[:6], key[:6]) + key[6:]: path for key, path in given.items()}
    assert impact(**swapped).mappings == impact(**given).mappings


def test_ends_in_neither_ontology():
    result = impact(**files(rows=[*ROWS, ("S:2", "T:404")]))
    assert result.mappings[0].reason == "object is in neither release of the target"
    assert result.stale == 1
    with pytest.raises(InputError, match=r"no mapping has an end among the .* of the source"):
        impact(**files(rows=[("S:404", "T:404")]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target_new": "source-new.obo"}, "source-new.obo: has no class or property in common"),
        ({"target_old": "alignment.sssom.tsv"}, "holds mappings, where an ontology is wanted"),
        ({"alignment": "source-old.obo"}, "this is an ontology, where mappings are wanted"),
        ({"source_new": "missing.obo"}, "missing.obo: cannot be read"),
        ({"method": "rdf2vec-lr"}, "learns from earlier releases"),
        ({"method": "oracle"}, "no method called 'oracle'"),
        ({"edges": "sibling"}, "no kind of edge called 'sibling'"),
        ({"changes_out": "risks.tsv"}, "is named for two outputs"),
        ({"patched": "patched.xlsx"}, "the extension names no output format"),
        ({"history": "nowhere"}, "nowhere: cannot be read"),
    ],
)
def test_a_fault_is_named_and_changes_nothing(cli, change, message):
    given = files(REPLACED) | {"out": "risks.tsv"}
    Path("risks.tsv").write_text("earlier")
    before = folder_content(Path())
    done = cli(*command_for(**given | change))
    assert done.status == 2
    assert message in done.err
    assert folder_content(Path()) == before


def test_labels_are_no_formulas():
    impact(**files({"T:2": "=1+1\\nx"}), out="risks.tsv", changes_out="changes.tsv")
    assert table("risks.tsv")[0]["object_label"] == "'=1+1 x"
    assert table("changes.tsv")[0]["label"].startswith("'=")


def test_history_teaches_what_curators_do():
    step = step_of(series("past", releases=4), "v3", "v4")
    untaught = impact(**step).mappings[0].risk
    assert impact(**step, history="past").mappings[0].risk > untaught
    for name in ("v2", "v3"):  # these curators keep the mappings of retired classes
        shutil.copy("past/v1/alignment.sssom.tsv", f"past/{name}")
    assert 0.5 < impact(**step, history="past").mappings[0].risk < untaught


@pytest.mark.parametrize("method", ["auto", "rdf2vec-forest"])
def test_a_history_that_runs_on_is_cut_at_the_old_release(method):
    step = step_of(series("past", releases=4), "v2", "v3")
    whole = impact(**step, history="past", method=method, settings=QUICK)
    shutil.copytree("past", "cut", ignore=shutil.ignore_patterns("v3", "v4"))
    assert impact(**step, history="cut", method=method, settings=QUICK) == whole


def test_a_history_with_one_class_of_label():
    step = step_of(series("present"), "v2", "v3")
    series("calm", seed=1, retired=0)
    assert len(impact(**step, history="calm").above(0.5)) == 3
    with pytest.raises(InputError, match="one class of label: no change near a mapping affected"):
        impact(**step, history="calm", method="rdf2vec-lr")


def test_umls_is_an_alignment_joined_by_label():
    lines = [
        f"C{n}|ENG|P|L|PF|S|Y|A||||{source}|PT|{source}{n}|{name.title()}|0|N||\n"
        for n, name in enumerate(NAMES)
        for source in ("FMA", "NCI")
    ]
    Path("MRCONSO.RRF").write_text("".join(lines))
    given = files(REPLACED) | {"alignment": "MRCONSO.RRF"}
    impact(**given, reading=Reading(umls=["FMA", "NCI"]), patched="patched.sssom.tsv")
    assert dict(pairs_in("patched.sssom.tsv")) == dict(ROWS) | {"S:0": "T:0", "S:2": "T:9"}


def test_the_output_of_align_with_a_new_dbpedia(example):
    old = bundled.DBPEDIA.read_text("utf-8")
    extra = "dbo:Theatre owl:deprecated true ; dct:isReplacedBy dbo:Playhouse ."
    extra += "dbo:Playhouse a owl:Class ."
    new = turtle(Path("new.ttl"), old + extra)
    result = impact(
        example.ttl,
        source_old=bundled.EXAMPLE,
        target_old=bundled.DBPEDIA,
        target_new=new,
        patched="patched.ttl",
    )
    assert len(result.mappings) == len(example.alignment.mappings)
    assert [row.mapping.object for row in result.above()] == [DBO + "Theatre"] * 4
    before, after = (read_mappings(p).rows for p in (example.ttl, Path("patched.ttl")))
    assert {(m.subject, m.object, m.confidence) for m in after} == {
        (m.subject, DBO + "Playhouse", None)
        if m.object == DBO + "Theatre"
        else (m.subject, m.object, m.confidence)
        for m in before
    }


def test_a_real_step_ranks_better_than_chance():
    folder = shared("data/evolution/oncotree-doid")
    result = impact(**step_of(folder, "2018-12", "2020-10"))
    kept = set(read_mappings(folder / "2020-10/alignment.sssom.tsv").rows)
    kept = {mapping.statement for mapping in kept}
    removed = [row.mapping.statement not in kept for row in result.mappings]
    assert (len(removed), sum(removed)) == (380, 21)
    assert sum(removed[:38]) >= 10


def test_rows_that_differ_in_any_cell_are_all_repaired_and_kept():
    given = files(REPLACED)
    rows = ["S:2\tT:2\tAda", "S:2\tT:2\tBo", "S:2\tT:9\tCy", "T:2\tS:2\tDi"]
    header = SSSOM_HEADER + "subject_id\tobject_id\tnote\tpredicate_id\n"
    text = header + "".join(f"{row}\tskos:exactMatch\n" for row in rows)
    given["alignment"].write_text(text)
    for name, separator in ("patched.tsv", "\t"), ("patched.csv", ","):
        impact(**given, patched=name)
        found = [line.split(separator)[:3] for line in Path(name).read_text().splitlines()[4:]]
        assert found == [row.replace("T:2", "T:9").split("\t") for row in rows]


def test_a_second_replacement_in_the_other_ontology_leaves_the_choice_open():
    assert not impact(**files(REPLACED | {"T:2": REPLACED["T:2"] + "; replaced_by: S:3"})).repairs


def test_a_mapping_to_a_third_ontology_is_left_alone():
    rows = impact(**files(rows=[*ROWS, ("S:2", "http://example.org/lung")])).mappings
    assert {(row.risk, row.suggestion) for row in rows} == {(rows[0].risk, "keep")}
    assert rows[-1].reason == "not assessed, as neither ontology has the object"


def test_a_history_is_cut_at_a_new_release_even_if_the_other_side_differs():
    step = step_of(series("past", releases=4), "v2", "v3")
    shutil.copytree("past", "other")
    for name in ("v2", "v3", "v4"):
        with Path("other", name, "target.obo").open("a") as file:
            file.write("\n[Term]\nid: T:1000\n")
    first = impact(**step, history="other")
    shutil.copy("other/v2/alignment.sssom.tsv", "other/v3")
    assert impact(**step, history="other") == first
