"""What can go wrong between a curator and the file: Back, reload, stale tabs, quick fingers."""

import re
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from werkzeug.serving import make_server

from slhcat_kg.align import align
from slhcat_kg.evolve import impact
from slhcat_kg.formats.mappings.decisions import Decisions
from slhcat_kg.match import match
from slhcat_kg.model.iris import local_name
from slhcat_kg.review import write_report
from slhcat_kg.store import Store
from tests.align.targets import shop
from tests.evolve.test_impact import REPLACED, files, pairs_in
from tests.evolve.test_patches import GONE
from tests.evolve.worlds import sssom, table
from tests.helpers import DBO, decisions, hierarchy, iri
from tests.review.pages import app_for, press

FILE, PATCHED = Path("decisions.sssom.tsv"), Path("patched.sssom.tsv")
LAKES = [f"Lakes of Land {number}" for number in range(20)]
LARGEST = "/queue?order=largest"
OTHERS = ["Jazz albums", "Pop albums", "Zoos", "Łódź–Tromsø cafés"]
SPLIT = {"T:2": GONE + "T:8; replaced_by: T:9", "T:8": "bellows", "T:9": "lung", "T:7": "Lüfte"}


@pytest.fixture(scope="module")
def site():
    """One server for all tests, which each gives its own store."""
    state = SimpleNamespace(app=None)
    server = make_server("127.0.0.1", 0, lambda *call: state.app(*call), threaded=True)
    state.url = f"http://127.0.0.1:{server.port}"
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield state
    server.shutdown()


@pytest.fixture(scope="module")
def lakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lakes")
    source = hierarchy(folder / "source.ttl", [*LAKES, *OTHERS])
    align(source, store=(store := Store(folder / "store")))
    return store


@pytest.fixture
def start(site, tab, store):
    """Starts reviewing anew, as a restart does, and opens a page."""

    def opened(path, store=store):
        site.app = app_for(store)
        return tab(site.url + path)

    return opened


def click(page, name, within=None):
    with page.expect_navigation():
        (within or page).get_by_role("button", name=name).first.click()


def enter(page, field, text):
    field.fill(text)
    press(page, "Enter")


def except_for(page, name, right):
    enter(page, page.get_by_label(f"The right class for {name}", exact=True), right)


def shown_in(page):
    return page.locator(".entries .name a").all_inner_texts()


def saved():
    rows = Decisions.read(FILE).verdicts
    return [
        (v.subject_label, "not " * v.negated + local_name(v.predicate), v.object_label)
        for v in rows
    ]


def test_a_group_says_what_was_seen_and_goes_as_one_after_a_restart(start, lakes, verdicts):
    page = start(LARGEST, lakes)
    shown = shown_in(page)
    press(page, "a")
    expect(page.get_by_role("status")).to_contain_text("8 of them unseen")
    rows = table(FILE)
    manual = [row["subject_label"] for row in rows if "Manual" in row["mapping_justification"]]
    assert (len(rows), sorted(manual)) == (20, sorted(shown))
    assert all(float(row["confidence"]) < 1 for row in rows if row["subject_label"] not in shown)
    assert "decisions, format 3" in FILE.read_text()

    page = start(f"/class?iri={iri(LAKES[1])}", lakes)
    press(page, "r")
    page = start("/verdicts", lakes)
    expect(page.locator("tbody tr")).to_have_count(2)
    click(page, "Withdraw the group")
    assert verdicts() == [(LAKES[1], "not Lake")]


def test_the_order_and_the_branch_last_through_verdicts_and_back(start, lakes, verdicts):
    def follow(name, within):
        with page.expect_navigation():
            page.get_by_role("navigation", name=within).get_by_role("link", name=name).click()

    page = start("/queue", lakes)
    follow("largest", "Order")
    expect(page.locator("h1")).to_contain_text("20 classes")
    follow("Work", "Branch")
    expect(page.locator("h1")).to_contain_text("albums")
    press(page, "a")
    expect(page.locator("h1")).to_have_text("Nothing is left to review in Work")
    assert sorted(verdicts()) == [("Jazz albums", "Album"), ("Pop albums", "Album")]
    page.go_back()
    expect(page.locator(".choices [aria-current]")).to_have_text(["largest", "Work"])
    follow("all classes", "Branch")
    expect(page.locator("h1")).to_contain_text("20 classes")


def test_an_item_says_what_else_its_verdict_may_move(start, store):
    edges = [("Pocket gizmos", "Qzxv gadgets")]
    align(hierarchy(Path("s.ttl"), ["Qzxv widgets", "Zoos"], edges), shop(), store=store)
    page = start("/queue")
    while "Qzxv gadgets" not in shown_in(page):
        press(page, "j")
    similar, below = page.locator("#moves p").all_inner_texts()
    assert "Qzxv widgets" in similar
    assert "Zoos" not in similar
    assert below.endswith("Pocket gizmos.")


def test_back_and_reload_keep_the_item_and_undo_the_last_verdict(start, lakes, verdicts):
    page = start(f"{LARGEST}&at=1", lakes)
    except_for(page, "Jazz albums", "Song")  # the item shrinks, and so moves in the queue
    assert shown_in(page) == ["Jazz albums", "Pop albums"]
    page.go_back()
    page.reload()
    expect(page.locator("tr", has_text="Jazz albums")).to_contain_text("→ Song")
    press(page, "a")
    assert dict(verdicts()) == {"Jazz albums": "Song", "Pop albums": "Album"}

    page.go_back()
    expect(page.locator("h1")).to_contain_text("judged")
    page.keyboard.press("a")
    press(page, "u")
    expect(page.get_by_role("status")).to_contain_text("Undone: Accepted → Album for “Pop albums”")
    assert dict(verdicts()) == {"Jazz albums": "Song"}
    page.reload()
    expect(page.get_by_role("status")).not_to_contain_text("Undone")
    press(page, "u")
    assert verdicts() == []


def test_a_stale_tab_judges_only_what_it_showed(start, tab, lakes, verdicts):
    one = start(LARGEST, lakes)
    before = shown_in(one)
    except_for(one, before[0], "River")
    assert shown_in(one)[:12] == before
    stale = tab(one.url)
    shown = shown_in(stale)
    press(one, "u")
    except_for(one, before[1], "Canal")
    press(stale, "a")
    judged = dict(verdicts())
    assert (before[0] in judged, judged[before[1]], len(judged)) == (False, "Canal", 19)
    seen = {v.subject_label for v in Decisions.read(FILE).verdicts if not v.is_unseen}
    assert seen == set(shown[1:])
    one.reload()
    expect(one.get_by_role("status")).to_contain_text("Corrected to → Canal")


def test_keys_typed_during_a_load_give_no_verdict(start, lakes, verdicts):
    page = start(LARGEST, lakes)
    key = "key => document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    with page.expect_navigation():  # on the page that is leaving
        page.evaluate(f"['j', 'a'].forEach({key})")
    expect(page.locator("h1")).to_contain_text("albums")

    page.keyboard.press("Escape")
    page.add_init_script(  # on the page that is coming, while the clock stands still
        f"""document.onreadystatechange = () =>
            document.readyState == 'interactive' && ({key})('a');
        Date.now = () => window.now ?? 1e12;"""
    )
    page.reload()
    page.keyboard.type("ar1")  # the rest of the word
    page.evaluate("window.now = 2e12")
    assert verdicts() == []
    press(page, "r")
    assert verdicts() == [("Jazz albums", "not Album"), ("Pop albums", "not Album")]


def matched(**options):
    Path("a.csv").write_text("name,parent\nPerson,\nAuthor,Person\nFilms,\n")
    Path("b.csv").write_text("name,parent\nperson,\nauthor,person\nfilm,\nfilms,\n")
    found = match("a.csv", "b.csv", **options)
    names = {end: label.text for end, label in found.labels.items()}
    return {(names[m.subject], m.relation.name, names[m.object]) for m in found.mappings}


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(text)
    press(page, "Enter")


def open_class(page, name):
    search(page, name)
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def test_the_curator_chooses_the_relation_and_loses_nothing_unseen(start):
    before = matched()
    assert {relation for name, relation, _ in before if name == "Films"} == {"EQUIVALENT", "CLOSE"}
    page = start("/")
    open_class(page, "Films")
    press(page, "a")
    assert matched(decisions=FILE, store=Store("other")) == before

    open_class(page, "Author")
    press(page, "s")
    assert saved()[1:] == [("Author", "subClassOf", "author")]
    enter(page, page.get_by_label("The right class"), "person")
    assert ("Author", "subClassOf", "person") in saved()
    assert ("Person", "EQUIVALENT", "person") in matched(decisions=FILE, store=Store("other"))

    page.get_by_label("Relation").select_option("EQUIVALENT")
    enter(page, page.get_by_label("The right class"), "person")
    expect(page.get_by_role("alert")).to_contain_text("drops “Person” ≡ person")
    press(page, "y")
    assert ("Author", "equivalentClass", "person") in saved()
    open_class(page, "Person")
    press(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("contradicts the verdict “Author” ≡ person")


def test_a_rejection_that_denies_an_accepted_class_is_refused(start, lakes, verdicts):
    decisions((DBO + "ArtistDiscography", iri("Zoos"), "skos:narrowMatch"))
    page = start(f"/class?iri={iri('Zoos')}", lakes)
    expect(page.locator("main")).to_contain_text("Verdict: → ArtistDiscography")
    press(page, "a")
    assert verdicts() == [("Zoos", "Zoo")]
    Path("b.csv").write_text("name,parent\nzoo,\naquarium,zoo\n")
    align(hierarchy(Path("a.ttl"), ["Small zoos"]), "b.csv")
    page = start("/queue")
    enter(page, page.get_by_label("The right class"), "aquarium")
    open_class(page, "Small zoos")
    press(page, "r")
    expect(page.get_by_role("alert")).to_contain_text("contradicts")


def test_both_successors_any_term_and_a_change_of_mind(start):
    impact(**(given := files(SPLIT)))

    def patched():
        impact(**given, decisions=FILE, patched=PATCHED)
        return [
            (r["predicate_id"], r["object_id"]) for r in table(PATCHED) if r["subject_id"] == "S:2"
        ]

    page = start("/impact/mapping")
    address = page.url
    expect(page.locator("main")).to_contain_text("S:2 skos:exactMatch T:2")
    expect(page.locator("main")).to_contain_text("unchanged if skipped")
    page.get_by_label("Relation").first.select_option(label="← skos:narrowMatch")
    click(page, "Accept both")
    assert patched() == [("skos:narrowMatch", "T:8"), ("skos:narrowMatch", "T:9")]

    page.goto(address)
    expect(page.locator(".tag.good")).to_contain_text("bellows (T:8), as skos:narrowMatch and lung")
    press(page, "s")
    assert patched() == [("skos:exactMatch", "T:2")]
    page.goto(address.partition("/mapping")[0])
    page.get_by_role("link", name="lung ≡ lung").click()
    expect(page.get_by_role("button", name="Accept bellows")).to_be_visible()
    page.locator("#other select").select_option(label="≈ skos:closeMatch")
    page.get_by_label("Another object").fill("luf")
    expect(page.locator("#objects option")).to_have_text("T:7")
    enter(page, page.get_by_label("Another object"), "lufte")
    page.go_back()
    page.get_by_label("Another object").fill("")
    click(page, "Add lung")
    assert patched() == [("skos:closeMatch", "T:7"), ("skos:exactMatch", "T:9")]


def test_impact_alone_is_searched_and_shows_typed_verdicts(start):
    impact(**(given := files(REPLACED)))
    page = start("/impact")
    expect(page.locator("tbody")).to_contain_text("patched if skipped")
    sssom(FILE, [("T:9", "S:2", "skos:narrowMatch"), ("S:3", "T:3", "skos:exactMatch", "Not")])
    page.reload()
    expect(page.locator(".tag.good")).to_have_text("replaced by pulmo (T:9), as skos:broadMatch")

    page.get_by_role("link", name="Verdicts").click()
    expect(page.locator("tr", has_text="pulmo")).to_contain_text("← lung")
    enter(page, page.get_by_label("Find verdicts"), "LIVER")
    expect(page.locator("tbody tr")).to_have_text([re.compile("not ≡ liver")])
    page.keyboard.press("Escape")
    search(page, "kidney")  # it is not at risk
    press(page, "Enter")
    press(page, "x")
    impact(**given, decisions=FILE, patched=PATCHED)
    assert [subject for subject, _ in pairs_in(PATCHED)] == ["S:1", "S:2", "S:5"]


def test_search_ignores_accents_and_dashes_and_takes_iris(start, lakes):
    page = start("/", lakes)
    search(page, "lodz-tromso cafes")
    assert shown_in(page) == [OTHERS[-1]]
    search(page, f"<{DBO}Lake>")
    expect(page.locator(".cloud a").first).to_have_text("Lake")


def test_the_query_page_after_both_kinds_of_run(start):
    given = files(REPLACED, source={"S:7": "zzyzx"})
    match(given["source_new"], given["target_old"])
    impact(**given)
    page = start("/query?name=unmapped")

    def answer(text=None):
        if text:
            page.get_by_label("SPARQL").fill(text)
        click(page, "Run")
        return page.locator("#results").inner_text()

    assert "S:7" in answer()
    page.get_by_role("link", name="members", exact=True).click()
    assert "pulmo" in answer("# Bind:  ?class\nSELECT * { T:9 rdfs:label ?class }")
    assert re.search(r"(?s)line 2.*did you mean SELECT.*SELCT \*", answer("\nSELCT * { ?a ?b ?c }"))


def test_the_alignments_own_prefixes_name_terms_everywhere(start, cli):
    cli("impact")
    page = start("/search?q=food:F06")
    expect(page.locator("tbody code")).to_have_text("shop:peppers skos:exactMatch food:F06")
    assert "bell pepper" in cli("query", "SELECT * { food:F13 ?says ?what }").out


def test_reports_name_their_inputs_and_split_no_word(tab):
    given = files(REPLACED)
    sssom(FILE, [("S:3", "T:3", "skos:exactMatch", "Not")])
    write_report(impact(**given, decisions=FILE), "impact.html")
    Path("a.txt").write_text("Otorhinolaryngological organisations\n")
    write_report(
        match(
            "a.txt",
            given["target_old"],
            decisions=decisions(
                (
                    "urn:slhcat-kg:source:Otorhinolaryngological_organisations",
                    "http://purl.obolibrary.org/obo/T_1",
                )
            ),
        ),
        "match.html",
    )
    split = """() => {
        const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
        for (let node; (node = texts.nextNode()); )
            for (const word of node.data.matchAll(/[A-Za-z]+/g)) {
                const range = new Range();
                range.setStart(node, word.index);
                range.setEnd(node, word.index + word[0].length);
                if (range.getClientRects().length > 1) found.push(word[0]);
            }
        return found;
    }"""
    page = tab(Path("match.html").resolve().as_uri())
    page.set_viewport_size({"width": 320, "height": 800})
    expect(page.locator(".inputs")).to_contain_text("a.txt, sha256:")
    expect(page.locator(".list")).to_contain_text("Otorhinolaryngological")
    assert page.evaluate(split) == []
    page.goto(Path("impact.html").resolve().as_uri())
    expect(page.locator(".inputs")).to_contain_text("target-new.obo, sha256:")
    tiles = [" ".join(text.split()) for text in page.locator(".tile").all_inner_texts()]
    assert tiles[1:4] == [
        "1 with a safe repair",
        "0 replaced by a verdict",
        "1 removed by a verdict",
    ]
    assert page.evaluate(split) == []
