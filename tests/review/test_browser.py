"""What a curator does, in headless Chromium."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from slhcat_kg.formats.mappings.decisions import Decisions
from tests.helpers import EX, links_in, shared, turtle
from tests.review.pages import press

DECISIONS = ("--decisions", "decisions.sssom.tsv")


def test_a_correction_reaches_the_output(server, tab, cli):
    page = tab(server.address)
    page.keyboard.press("/")
    page.keyboard.type("benfica play")
    press(page, "Enter")
    page.get_by_role("link", name="Benfica players").click()
    expect(page.locator("#evidence")).to_contain_text("in the field soccer")
    expect(page.locator("#evidence tr", has_text="runner-up")).to_contain_text("Athlete")
    expect(page.locator(".picture")).to_contain_text("SoccerPlayer")

    page.keyboard.press("c")
    page.keyboard.type("handballp")
    expect(page.locator("datalist option")).to_have_count(1)
    expect(page.locator("datalist option")).to_have_attribute("value", "HandballPlayer")
    assert "did you mean" in page.locator("[name=typed]").evaluate("f => f.validationMessage")
    page.keyboard.type("layer")
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("Corrected to → HandballPlayer")

    assert cli("align", *DECISIONS, "--out", "again.ttl").status == 0
    assert links_in(Path("again.ttl"))["Benfica players"] == "HandballPlayer"
    page.reload()
    expect(page.locator(".result")).to_contain_text("HandballPlayer")


def test_the_queue_by_keyboard(server, tab, verdicts):
    page = tab(f"{server.url}/queue?order=largest&token={server.token}")
    first = page.locator("h1").inner_text()
    press(page, "a")
    accepted, second = verdicts(), page.locator("h1").inner_text()
    assert first.endswith(f" {len(accepted)} classes")
    press(page, "r")
    rejected = verdicts()[len(accepted) :]
    assert re.search(rf"\b{len(rejected)} class(es)?$", second)
    assert {said.split()[0] for _, said in rejected} == {"not"}
    press(page, "j")
    press(page, "1")
    for _ in range(2):
        press(page, "u")
    assert (verdicts(), page.locator("h1").inner_text()) == (accepted, second)
    press(page, "u")
    assert (verdicts(), page.locator("h1").inner_text()) == ([], first)


def test_two_tabs(server, tab, verdicts):
    lakes, albums = (f"{server.url}/class?iri={EX}category/{n}" for n in ("Lakes", "Albums"))
    tab(server.address)
    one, stale, other = tab(lakes), tab(lakes), tab(albums)
    press(one, "r")
    press(other, "a")
    press(stale, "a")
    expect(stale.get_by_role("alert")).to_contain_text("another tab")
    assert verdicts() == [("Lakes", "not Lake"), ("Albums", "Album")]
    one.get_by_role("link", name="Verdicts").click()
    expect(one.locator("h1")).to_contain_text("2 verdicts")
    press(one, "u")
    assert verdicts() == [("Albums", "Album")]


def test_suggestions_are_accepted_and_rejected(serve, tab, cli):
    cli("impact")
    page = tab(serve().address)
    page.get_by_role("link", name="Sweet potatoes").click()
    expect(page.locator("main")).to_contain_text("Suggestion:")
    press(page, "a")
    expect(page.locator("h1")).to_contain_text("Aubergines")
    expect(page.locator(".side", has_text="New release: obsolete")).to_be_visible()
    press(page, "r")
    press(page, "j")
    press(page, "1")
    page.get_by_role("link", name="Peppers").click()
    expect(page.locator("main")).to_contain_text("Suggestion:")
    press(page, "2")  # on second thoughts
    assert cli("impact", *DECISIONS, "--patched", "new.sssom.tsv").status == 0
    found = {
        m.subject_label: m.object_label for m in Decisions.read(Path("new.sssom.tsv")).verdicts
    }
    changed = {name: found[name] for name in ("Sweet potatoes", "Aubergines", "Peppers")}
    assert list(changed.values()) == ["sweet potato", "aubergine", "chilli pepper"]


def test_a_named_query(server, tab):
    page = tab(f"{server.url}/query?token={server.token}")
    page.get_by_role("link", name="members", exact=True).click()
    page.get_by_label("?class").fill("dbo:Volcano")
    press(page, "Control+Enter")
    expect(page.locator("#results")).to_contain_text("Hekla")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert "Katla" in download.value.path().read_text()


def test_another_site_can_neither_read_nor_write(server, tab, verdicts):
    """The other site is a page at another port, without our own policy."""
    form = server.request("/queue").form | {"verdict": "accept"}
    page = tab(server.address)
    page.route("http://127.0.0.1:1024/", lambda route: route.fulfill(body="<p>Elsewhere"))
    page.goto("http://127.0.0.1:1024/")
    read = "url => fetch(url).then(response => response.text(), () => 'refused')"
    assert page.evaluate(read, server.url + "/sparql?query=ASK{}") == "refused"
    fields = "".join(f'<input name="{name}" value="{value}">' for name, value in form.items())
    page.set_content(f'<form method="post" action="{server.url}/queue">{fields}<button>Go')
    page.get_by_role("button").click()
    expect(page.locator("body")).to_contain_text("other sites are refused")
    assert verdicts() == []


@pytest.mark.parametrize("width", [1280, 360])
def test_labels_stay_text_and_pages_fit(serve, tab, cli, width):
    source = shutil.copy(shared("cases/labels-stay-text.ttl"), "source.ttl")
    with Path(source).open("a") as file:
        file.write(":a rdfs:subClassOf :b . :b a :a .")
    bold, report = '<b>Bold</b> & "quoted" album', ("--report", "align.html")
    classes = f"""dbo:Album a owl:Class ; rdfs:label 'album' .
        :x a owl:Class ; rdfs:label '{bold} sets' ."""
    old = turtle(Path("old.ttl"), classes)
    new = turtle(Path("new.ttl"), classes + "dbo:Album dct:isReplacedBy :x .")
    options = "--target", old, "--method", "rules"  # to the ranker, :x is as good as an album
    assert cli("align", source, *options, "--out", "m.ttl", *report).status == 0
    twin = turtle(Path("twin.ttl"), f":y a owl:Class ; rdfs:label '{bold}' .")
    releases = "--source-old", source, "--target-old", old, "--target-new", new
    assert cli("impact", "m.ttl", *releases, "--report", "impact.html").status == 0
    assert (
        cli(
            "match", source, twin, "--out", "n.ttl", "--store", "s", "--report", "match.html"
        ).status
        == 0
    )

    url = (server := serve()).url
    page = tab(f"{url}/class?iri={EX}b&token={server.token}")
    page.set_viewport_size({"width": width, "height": 800})
    press(page, "r")
    pages = [
        *(page.url, f"{url}/", f"{url}/class?iri={EX}a", f"{url}/search?q={quote(bold)}"),
        *(f"{url}/target?iri={EX}x", f"{url}/verdicts", f"{url}/impact", f"{url}/impact/mapping"),
        f"{url}/query?query=" + quote("SELECT * { ?class rdfs:label ?label }"),
        *(Path(f"{name}.html").resolve().as_uri() for name in ("align", "impact", "match")),
    ]
    for address in [*pages, f"{url}/queue"]:
        if address.endswith("/queue"):
            page.goto(pages[0])
            press(page, "u")
        page.goto(address)
        assert bold in page.locator("main").inner_text(), address
        assert page.locator("b").count() == 0, address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
    press(page, "a")
    labels = {v.subject_label for v in Decisions.read(Path(DECISIONS[1])).verdicts}
    assert {bold, "=1+1 album", "Tab\tand\nnewline album"} <= labels
