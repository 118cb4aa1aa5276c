"""The patched file holds exactly what was decided on the Impact page."""

import json
import random
import re
from html import unescape
from pathlib import Path

import pytest

from slhcat_kg.evolve import Action, impact
from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.match import match
from slhcat_kg.model.iris import obo_curie
from slhcat_kg.review.risk_list import RiskList
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import read_mappings
from tests.evolve.test_impact import REPLACED, ROWS, files, pairs_in
from tests.evolve.test_patches import GONE
from tests.evolve.worlds import OBO, SSSOM_HEADER, command_for, obo, sssom, step_of, table
from tests.helpers import shared
from tests.review.pages import client_for, form_in

FILE, PATCHED = "decisions.sssom.tsv", Path("patched.sssom.tsv")


class Curator:
    def __init__(self, store):
        self.client = client_for(store)
        with store.reading() as reader:
            self.rows = RiskList.read(reader).rows

    def place_of(self, *ends):
        return [tuple(map(obo_curie, row.mapping[::2])) for row in self.rows].index(ends)

    def page(self, at=0):
        return self.client.get(f"/impact/mapping?at={at}", follow_redirects=True).text

    def buttons(self, at):
        """A number stands for accepting that option."""
        page = self.page(at)
        return re.findall(
            r'name="verdict" value="(?:replace (?=\d+"))?(\d+|keep|re[mf]\w+|with\w+)"', page
        ), form_in(page)

    def press(self, at, button):
        buttons, form = self.buttons(at)
        assert button in buttons
        return self.post(
            "/impact/mapping", form | {"verdict": "replace " * button.isdigit() + button}
        )

    def withdraw_from_the_list(self, at):
        forms = re.findall(r"(?s)<form.*?</form>", self.client.get("/verdicts").text)
        own = (form for form in forms if self.rows[at].mapping.key in unescape(form))
        return self.post("/verdicts/withdraw", form_in(next(own)))

    def post(self, path, form):
        response = self.client.post(path, data=form)
        assert response.status_code == 303, response.text
        return next(reversed(self.client.application.jinja_env.globals["journal"].actions), "")


def statements(path):
    return [mapping.statement for mapping in read_mappings(Path(path)).rows]


def tangled(chance):
    """Few classes, so that ends have several mappings and suggestions meet other rows."""
    given = {}
    for side, p in ("source", "S"), ("target", "T"):
        terms = {f"{p}:{n}": f"organ {n % 5}" + f"; is_a: {p}:0" * (n > 0) for n in range(9)}
        given[f"{side}_old"] = obo(f"{side}-old.obo", terms)
        retired = chance.sample(range(1, 9), 3)
        live = [n for n in range(9) if n not in retired]
        for n in retired:
            heirs = chance.sample(live, chance.choice([0, 2, 3]))
            terms[f"{p}:{n}"] = "gone; is_obsolete: true"
            terms[f"{p}:{n}"] += "".join(f"; replaced_by: {p}:{heir}" for heir in heirs)
        given[f"{side}_new"] = obo(f"{side}-new.obo", terms)
    predicates = ["skos:exactMatch"] * 4 + ["skos:broadMatch", "skos:closeMatch"]
    rows = {
        (*(f"{p}:{chance.randrange(9)}" for p in "ST"), chance.choice(predicates)): None
        for _ in range(24)
    }
    return given | {"alignment": sssom("alignment.sssom.tsv", list(rows))}


@pytest.mark.parametrize("seed", range(10))
def test_any_actions_give_what_a_plain_model_of_them_gives(store, seed):
    chance = random.Random(seed)
    given = tangled(chance)
    assert not impact(**given).repairs
    curator, model, history = Curator(store), {}, []  # the model: what each judged row becomes
    for _ in range(40):
        at = chance.randrange(min(8, len(curator.rows)))
        row, (buttons, _) = curator.rows[at], curator.buttons(at)
        if history and chance.random() < 0.15:
            action, model = history.pop()
            curator.post("/undo", {"done": action})
            continue
        button = chance.choice(buttons)
        is_listed = button == "withdraw" and chance.random() < 0.5
        action = curator.withdraw_from_the_list(at) if is_listed else curator.press(at, button)
        history.append((action, dict(model)))
        if button.isdigit():
            model[row.mapping] = row.options[int(button)]
        elif button == "remove":
            model[row.mapping] = None
        elif button != "refuse" or model.get(row.mapping):
            model.pop(row.mapping, None)

    impact(**given, decisions=FILE, patched=PATCHED)
    before, after = statements(given["alignment"]), statements(PATCHED)
    assert sorted(after) == sorted({model.get(row, row) for row in before} - {None})
    lines = given["alignment"].read_text().splitlines()[4:]
    untouched = {line for line, row in zip(lines, before, strict=True) if row not in model}
    assert untouched <= set(PATCHED.read_text().splitlines())


@pytest.mark.parametrize(
    ("buttons", "partner"),
    [
        (["0"], "T:9"),
        (["keep"], "T:2"),
        (["refuse"], "T:2"),
        (["0", "refuse"], "T:2"),
        (["remove"], None),
        (["remove", "refuse"], None),
        (["remove", "withdraw"], "T:9"),
    ],
)
def test_verdicts_on_a_safe_repair(store, buttons, partner):
    impact(**(given := files(REPLACED)))
    curator = Curator(store)
    for button in buttons:
        curator.press(0, button)
    result = impact(**given, decisions=FILE, patched=PATCHED)
    assert dict(pairs_in(PATCHED)).get("S:2") == partner
    assert bool(result.failing()) == (buttons != ["keep"])
    assert not impact(**given | {"alignment": PATCHED}, decisions=FILE).unused_verdicts
    assert "slhcat-kg decisions, format 2" in Path(FILE).read_text()


def test_a_replacement_that_a_later_release_retires_removes_nothing(store):
    impact(**files(REPLACED))
    Curator(store).press(0, "0")
    later = files(REPLACED | {"T:9": "pulmo; is_obsolete: true"})
    result = impact(**later, decisions=FILE, patched=PATCHED)
    assert (pairs_in(PATCHED), len(result.unused_verdicts)) == (ROWS, 1)


def test_a_verdict_stops_a_repair_that_it_makes_unsafe(store):
    given = files(REPLACED | {"T:3": "liver; is_obsolete: true; consider: T:9"})
    impact(**given)
    curator = Curator(store)
    curator.press(curator.place_of("S:3", "T:3"), "0")
    impact(**given, decisions=FILE, patched=PATCHED)
    assert dict(pairs_in(PATCHED)) == dict(ROWS) | {"S:3": "T:9"}


def test_a_refused_suggestion_does_not_reject_the_pair_elsewhere(store):
    given = files({"T:7": "x; is_obsolete: true; replaced_by: T:2"}, before={"T:7": "x"})
    sssom(given["alignment"], [*ROWS, ("S:2", "T:7")])
    impact(**given)
    Curator(store).press(0, "refuse")
    impact(**given, decisions=FILE, patched=PATCHED)
    assert PATCHED.read_bytes() == given["alignment"].read_bytes()
    assert len(match(given["source_new"], given["target_new"], decisions=FILE).mappings) == 6


def test_a_row_about_a_literal_can_be_judged(store, cli):
    given = files({"T:2": "lung; is_obsolete: true; consider: T:3"})
    given["alignment"].write_text(
        f"{SSSOM_HEADER}subject_label\tsubject_type\tpredicate_id\tobject_id\n"
        "lights / Lüfte\trdfs literal\tskos:exactMatch\tT:2\n"
    )
    impact(**given)
    curator = Curator(store)
    assert "lights / Lüfte ≡ lung" in curator.page()
    curator.press(0, "keep")
    assert cli(*command_for(**given), "--decisions", FILE, "--fail-above=0.5").status == 0
    impact(**given)
    Curator(store).press(0, "0")
    impact(**given, decisions=FILE, patched=PATCHED)
    assert [(r["subject_label"], r["object_id"]) for r in table(PATCHED)] == [
        ("lights / Lüfte", "T:3")
    ]


def test_oncotree(store):
    given = step_of(shared("data/evolution/oncotree-doid"), "2020-10", "2025-10")
    impact(**given, patched=PATCHED)
    unjudged, curator = set(pairs_in(PATCHED)), Curator(store)
    curator.press(curator.place_of("ONCOTREE:AASTR", "DOID:3078"), "0")
    curator.press(curator.place_of("ONCOTREE:CHGL", "DOID:3773"), "refuse")
    impact(**given, decisions=FILE, patched=PATCHED)
    found = set(pairs_in(PATCHED))
    assert unjudged - found == {("ONCOTREE:AASTR", "DOID:3078")}
    assert found - unjudged == {("ONCOTREE:ASTR", "DOID:3078"), ("ONCOTREE:CHGL", "DOID:3773")}


def test_the_row_that_a_curator_chose_passes_the_gate(store):
    split = {"T:2": GONE + "T:8; replaced_by: T:9", "T:8": "bellows", "T:9": "lung"}
    impact(**(given := files(split)))
    Curator(store).press(0, "0")
    impact(**given, decisions=FILE, patched=PATCHED)
    result = impact(**given | {"alignment": PATCHED}, decisions=FILE)
    assert [row.risk for row in result.mappings if row.mapping.object == OBO + "T_8"] == [0]
    assert not result.failing()


@pytest.mark.parametrize("seed", [0, 3, 8])
def test_the_page_shows_what_typed_verdicts_do_to_the_patch(store, seed):
    chance = random.Random(seed)
    impact(**(given := tangled(chance)))
    curator = Curator(store)
    meant = sorted({m for row in curator.rows for m in (row.mapping, *row.options)})
    typed = {m[::2]: (*m[::2], m[1], chance.choice(["", "Not"])) for m in chance.sample(meant, 12)}
    sssom(FILE, list(typed.values()))
    edits = {
        e.old.statement: e.new
        for e in impact(**given, decisions=FILE, store=Store("other")).repairs
    }
    for at, row in enumerate(curator.rows):
        page = curator.page(at)
        done = [] if row.mapping not in edits else ["replaced" if edits[row.mapping] else "removed"]
        assert re.findall(r'"tag good">(replaced|removed)', page) == done


def test_the_page_offers_removal_first_where_that_is_advised(store):
    result = impact(**files({"T:2": "lung; is_obsolete: true"}))
    assert [row.action for row in result.mappings] == [Action.REMOVE] + [Action.KEEP] * 4
    page = Curator(store).page()
    assert 'class="good" name="verdict" value="remove"' in page


@pytest.mark.parametrize("modifier", ["Not", None])
def test_the_page_knows_what_the_alignment_rejects(store, modifier):
    own = [("S:2", "T:9", "owl:equivalentClass", "Not")] if modifier else []
    given = files({"T:2": "lung; is_obsolete: true", "T:9": "pulmo"}, rows=[*ROWS, *own])
    impact(**given)
    sssom(FILE, [("S:2", "T:9")])
    is_shown = "replaced by" in Curator(store).client.get("/impact").text
    assert is_shown == bool(impact(**given, decisions=FILE).repairs) == (not modifier)


def test_not_under_a_class_reaches_its_subclasses_in_rows_and_suggestions(store):
    below = {"T:8": "sac", "T:9": "pulmo; is_a: T:8", "T:3": "liver; is_a: T:8"}
    rows = [*ROWS, ("S:3", "T:9", "skos:relatedMatch")]
    impact(**(given := files(REPLACED | below, before=below, rows=rows)))
    sssom(FILE, [(subject, "T:8", "rdfs:subClassOf", "Not") for subject in ("S:2", "S:3")])
    curator = Curator(store)
    assert "0" not in curator.buttons(curator.place_of("S:2", "T:2"))[0]
    result = impact(**given, decisions=FILE, patched=PATCHED)
    assert set(pairs_in(PATCHED)) == {*ROWS, ("S:3", "T:9")} - {("S:3", "T:3")}
    assert not result.unused_verdicts


@pytest.mark.parametrize("suffix", ["sssom.tsv", "sssom.json", "rdf", "ttl"])
def test_both_successors_of_a_split_in_every_format(store, suffix):
    given = files({"T:2": GONE + "T:8; replaced_by: T:9", "T:8": "bellows", "T:9": "lung"})
    alignment = Path(f"alignment.{suffix}")
    if suffix == "sssom.json":
        rows, prefixes = table(given["alignment"]), {p: f"{OBO}{p}_" for p in "ST"}
        alignment.write_text(json.dumps({"curie_map": prefixes, "mappings": rows}))
    elif suffix != "sssom.tsv":
        with alignment.open("wb") as file:
            write_mappings(file, alignment, read_mappings(given["alignment"]).rows)
    impact(**(given := given | {"alignment": alignment}))
    curator = Curator(store)
    curator.post("/impact/mapping", curator.buttons(0)[1] | {"verdict": "replace 0 1"})
    assert "decisions, format 3" in Path(FILE).read_text()
    for patched in {f"patched.{suffix}", "patched.sssom.tsv"}:
        impact(**given, decisions=FILE, patched=patched)
        assert set(pairs_in(patched)) == {*ROWS, ("S:2", "T:8"), ("S:2", "T:9")} - {("S:2", "T:2")}
    assert not impact(**given | {"alignment": patched}, decisions=FILE).unused_verdicts


def test_verdicts_of_a_run_with_one_side_hold_for_that_side(store):
    given = files({"T:2": None, "T:3": None}, source={"S:3": "liver; is_obsolete: true"})
    one_side = {name: path for name, path in given.items() if not name.startswith("source")}
    impact(**one_side, store=store)
    curator = Curator(store)
    page = curator.page()
    assert "The object, " in page
    assert "The subject, " not in page
    for at in range(2):
        curator.press(at, "keep")
    assert curator.client.get("/impact").text.count("kept") == 2
    assert impact(**one_side, decisions=FILE).failing() == []
    failing = impact(**given, decisions=FILE, store=Store("other")).failing()
    assert [obo_curie(row.mapping.subject) for row in failing] == ["S:3"]

    form = curator.buttons(at := curator.place_of("S:2", "T:2"))[1]
    curator.post("/impact/mapping", form | {"verdict": "replace", "object": "organ"})
    assert "replaced by organ" in curator.page(at)
    impact(**one_side, decisions=FILE, patched=PATCHED)
    assert ("S:2", "T:0") in pairs_in(PATCHED)
