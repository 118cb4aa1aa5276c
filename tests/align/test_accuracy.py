"""Floors under the accuracy of `align`, about 0.005 below what it reaches. Raise them with it."""

import bz2
import csv

import pytest

from slhcat_kg.align import Settings, align
from slhcat_kg.evaluate import evaluate
from slhcat_kg.store import Store
from tests.helpers import shared

GOLD = {"dev": "data/benchmark/categories-dev.tsv", "cyc": "data/benchmark/categories-cyc.tsv"}


def statements(name):
    """Each line of one of Wikipedia's dumps, as subject, predicate and the rest."""
    dump = bz2.decompress(shared(f"data/wikipedia/{name}.bz2").read_bytes())
    return (line.split(b" ", 2) for line in dump.splitlines() if line.startswith(b"<"))


def object_of(statement):
    return statement[2].removesuffix(b" .")


@pytest.fixture(scope="module")
def categories(tmp_path_factory):
    """The categories and lists that have an answer, with their parents and typed members."""
    chosen = set()
    for name in GOLD.values():
        with shared(name).open(encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            chosen |= {f"<{row['wikipedia_iri']}>".encode() for row in rows}
    skos = [*statements("categories_lang=en_skos.ttl"), *statements("list-pages.nt")]
    parents = {object_of(s) for s in skos if s[0] in chosen and s[1].endswith(b"#broader>")}
    sample = [s for s in skos if s[0] in chosen]
    sample += [s for s in skos if s[0] in parents and not s[1].endswith(b"#broader>")]
    members = [s for s in statements("categories_lang=en_articles.ttl") if object_of(s) in chosen]
    pages = {s[0] for s in members}
    types = [s for s in statements("instance-types_lang=en_specific.ttl") if s[0] in pages]
    path = tmp_path_factory.mktemp("categories") / "sample.nt"
    path.write_bytes(b"\n".join(map(b" ".join, sample + members + types)))
    return path, Store(path.with_name("store"))


def below(floors, gold, store):
    """`floors` has one for the overall accuracy, and one for the soundness."""
    scores = evaluate("mappings.nt", gold, store=store)
    reached = {name: getattr(scores, name) for name in ("overall_accuracy", "soundness")}
    return {
        name: (score, floor)
        for (name, score), floor in zip(reached.items(), floors, strict=True)
        if score < floor
    }


@pytest.mark.parametrize(
    ("method", "without", "floors"),
    [
        ("auto", [], {"dev": (0.911, 0.947), "cyc": (0.828, 0.87)}),
        ("rules", [], {"dev": (0.907, 0.946), "cyc": (0.823, 0.87)}),
        ("auto", ["lexicon"], {"dev": (0.675, 0.872), "cyc": (0.72, 0.908)}),
        ("rules", ["lexicon"], {"dev": (0.695, 0.859), "cyc": (0.755, 0.905)}),
    ],
    ids=["auto", "rules", "auto without the lexicon", "rules without the lexicon"],
)
def test_wikipedias_categories_under_dbpedia(categories, method, without, floors):
    (source, store), target = categories, shared("data/dbpedia/dbo_2026-08-20.ttl")
    settings = Settings(method, without=without)
    align(source, target, out="mappings.nt", store=store, settings=settings)
    for name, gold in GOLD.items():
        assert below(floors[name], shared(gold), store) == {}, name


@pytest.mark.parametrize(
    ("task", "floors"),
    [("wikipedia-templates-dbpedia", (0.675, 0.87)), ("umbel-schemaorg", (0.82, 0.94))],
)
def test_other_sources_and_targets(store, task, floors):
    """The shipped weights have seen these answers, so this only guards against faults."""
    folder = shared(f"data/placement/{task}")
    align(folder / "source.csv", folder / "target.ttl.gz", out="mappings.nt", store=store)
    assert below(floors, folder / "gold.tsv", store) == {}
