"""What the queue's page says beside an item."""

import re
from pathlib import Path

from slhcat_kg.align import Judge, Settings, align
from slhcat_kg.match import match
from tests.align.targets import of_target, shop, with_codes
from tests.helpers import decisions, hierarchy
from tests.judge.test_match import OURS, THEIRS, sides
from tests.review.pages import client_for


def item_of(store, name):
    client = client_for(store)
    pages = (client.get(f"/queue?at={n}", follow_redirects=True).text for n in range(5))
    return next(page for page in pages if re.search(f"<h1>\\s*{name}", page))


def test_an_item_shows_its_parents_and_tells_namesakes_apart(store):
    source = hierarchy(Path("s.ttl"), [], [("Qzxv", "Attic")])
    align(source, with_codes(), store=store)
    page = item_of(store, "Qzxv")
    assert re.search(r"it is under <a [^>]*>Attic</a>", page)
    assert re.search(rf'{of_target("C3")}"[^>]*>→ Other \(Tools\)', page)
    assert re.search(rf'{of_target("C4")}"[^>]*>→ Other \(Toys\)', page)


def test_only_names_that_the_ranker_can_move_are_said_to_move(store):
    def similar(**options):
        align(
            hierarchy(Path("s.ttl"), ["Qzxv widgets", "Qzxv gadgets"]),
            shop(),
            store=store,
            **options,
        )
        return "these similar names" in item_of(store, "Qzxv gadgets")

    assert similar()
    assert not similar(settings=Settings(without={"labels"}))
    assert not similar(judge=Judge("oracle", lambda question: None))


def test_a_verdict_on_matched_properties_is_not_called_unused(store):
    declared = "x:supplies a owl:ObjectProperty ."
    verdicts = decisions(
        *((OURS + name, THEIRS + name, "owl:equivalentProperty") for name in ("supplies", "gone"))
    )
    match(*sides(declared, declared), store=store, decisions=verdicts)
    assert client_for(store).get("/verdicts").text.count("not in the latest alignment") == 1
