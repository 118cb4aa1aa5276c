"""`impact` obeys a curator's verdicts."""

from pathlib import Path

import pytest

from slhcat_kg.evolve import impact
from slhcat_kg.formats.files import checksum
from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.model import bundled
from slhcat_kg.model.iris import local_name
from slhcat_kg.model.mapping import Scope
from slhcat_kg.store.inputs.loading import read_mappings
from tests.helpers import EX, decisions

SHOP, FOOD, SAME = EX + "shop/", EX + "food/", "skos:exactMatch"
OLD, NEW = bundled.EXAMPLE_TARGETS


def assessed(*verdicts, alignment=bundled.EXAMPLE_ALIGNMENT, patched="patched.sssom.tsv"):
    result = impact(
        alignment,
        source_old=bundled.EXAMPLE_SOURCE,
        target_old=OLD,
        target_new=NEW,
        decisions=decisions(*verdicts),
        patched=patched,
    )
    rows = {local_name(row.mapping.subject): row for row in result.mappings}
    left = {local_name(m.subject): m for m in read_mappings(Path(patched)).asserted}
    return result, rows, left


@pytest.mark.parametrize("suffix", ["sssom.tsv", "rdf", "ttl"])
def test_corrections_and_rejections_are_patched_in(suffix):
    alignment = Path(f"alignment.{suffix}")
    with alignment.open("wb") as file:
        write_mappings(file, alignment, read_mappings(bundled.EXAMPLE_ALIGNMENT).rows)
    _, rows, left = assessed(
        (SHOP + "peppers", FOOD + "F13", "skos:narrowMatch"),
        (SHOP + "aubergines", f"not {FOOD}F04", SAME),
        alignment=alignment,
        patched=f"patched.{suffix}",
    )
    assert (left["peppers"].object, left["peppers"].scope) == (FOOD + "F13", Scope.BROADER)
    assert rows.keys() - left.keys() == {"aubergines"}
    assert (rows["aubergines"].risk, rows["aubergines"].suggestion) == (1, "remove the mapping")


def test_a_rejected_pair_is_neither_suggested_nor_repaired_to():
    _, rows, left = assessed(
        (SHOP + "aubergines", f"not {FOOD}F05", SAME), (SHOP + "peppers", f"not {FOOD}F14", SAME)
    )
    assert left["aubergines"].object == FOOD + "F04"
    assert "F05" not in rows["aubergines"].suggestion
    assert [option.object for option in rows["peppers"].options] == [FOOD + "F13"]


def test_each_accepted_pair_is_used_once_or_reported():
    peppers, alignment = SHOP + "peppers", Path("two.sssom.tsv")
    decisions((peppers, FOOD + "F06", SAME), (peppers, FOOD + "F04", SAME), path=alignment)
    result, _, _ = assessed(
        *((peppers, FOOD + new, SAME) for new in ("F05", "F13", "F14")), alignment=alignment
    )
    pairs = {local_name(edit.old.object): local_name(edit.new.object) for edit in result.repairs}
    assert pairs == {"F06": "F13", "F04": "F05"}
    assert [unused.verdict.object for unused in result.unused_verdicts] == [FOOD + "F14"]
    _, _, left = assessed((SHOP + "apples", FOOD + "F13", "skos:relatedMatch"))
    assert left["apples"].object == FOOD + "F02"


def test_an_acceptance_hides_no_later_break():
    _, rows, _ = assessed()
    [yams] = (row.mapping for row in rows.values() if row.subject_label == "Sweet potatoes")
    name = local_name(yams.subject)
    assert assessed((yams.subject, yams.object, SAME))[1][name].risk == 0
    earlier = f"sha256:{checksum(OLD)[:12]}"
    assert assessed((yams.subject, yams.object, SAME, earlier))[1][name].risk > 0.5

    result, rows, left = assessed((SHOP + "aubergines", FOOD + "F04", SAME))
    assert rows["aubergines"].risk > 0.5 and left["aubergines"].object == FOOD + "F05"
    assert [unused.verdict.object for unused in result.unused_verdicts] == [FOOD + "F04"]
