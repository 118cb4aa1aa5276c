"""The figures of docs/review.md: how quickly pages answer, and how many errors the queue finds."""

import random
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from html import unescape
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import urlencode
from urllib.request import urlopen

from common import CORPORA, DATA, DEV, ROOT, TARGET, WORK, python, show, timed_command

from slhcat_kg.evaluate.run import judge
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.review.run_index import RunIndex
from slhcat_kg.store import Store

ITEMS = 100
SOURCE = CORPORA["caligraph-layout"]
DBO = "http://dbpedia.org/ontology/"


@contextmanager
def server(*options, release=False):
    """Gives the address, and figures that get the peak memory once the server has stopped."""
    command = [*python(release), "-m", "slhcat_kg", "serve", "--port", "0", *options]
    command += [] if release else ["--no-token"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        address = next(
            found[0] for line in process.stderr if (found := re.search(r"http\S+\d", line))
        )
        figures = {"seconds_to_start": round(time.perf_counter() - start, 2)}
        try:
            yield address, figures
        finally:
            peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            figures["server_peak_gb"] = round(int(peak[1]) * 1024 / 1e9, 2)
            process.terminate()


@contextmanager
def serving(*options):
    with server(*options) as (address, figures):
        yield address
    show(**figures)


def fetch(url, form=None):
    """With a form, the time includes the page that follows it."""
    start = time.perf_counter()
    with urlopen(url, form and urlencode(form).encode()) as response:
        return response.read().decode(), round(time.perf_counter() - start, 3)


def form_in(page):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in reversed(fields)}


def slowest_pages(address, classes):
    """The slowest of each kind, on the first request for each."""
    members = (ROOT / "queries/named/members.rq").read_text()
    asked: dict[str, list[Any]] = {
        "/": [{}],
        "/target": [{"iri": DBO + name} for name in ("Person", "Species", "Lake")],
        "/targets.json": [{"q": "la"}],
        "/search": [{"q": q} for q in ("", "e", "football players", "xyzzy")] + [{"tenth": 9}],
        "/class": [{"iri": iri} for iri in classes],
        "/queue": [{"at": at} for at in (0, 1, 1000)],
        "/verdicts": [{}, {"find": "lake"}],
        "/impact": [{}],
        "/impact/mapping": [{"at": at} for at in range(5)],
        "/query": [{}, {"query": members, "$class": "dbo:Zoo", "graph": "source target mappings"}],
        "/sparql": [{"query": "SELECT * { ?class rdfs:subClassOf ?parent } LIMIT 100"}],
    }
    return {
        path: max(fetch(f"{address}{path}?{urlencode(one)}")[1] for one in arguments)
        for path, arguments in asked.items()
    }


def time_pages(address, run_index, when):
    some = [entry.iri for entry in random.Random(0).sample(run_index.entries, 20)]
    hubs = [run_index.search(name)[0].iri for name in ("person", "film", "album", "player")]
    show(pages=when, **slowest_pages(address, some + hubs))


def accept_items(address):
    page, seconds = fetch(address + "/queue?order=largest")[0], []
    for _ in range(ITEMS):
        page, taken = fetch(address + "/queue", form_in(page) | {"verdict": "accept"})
        seconds.append(taken)
    show(verdicts=ITEMS, slowest=max(seconds), median=sorted(seconds)[ITEMS // 2])


def errors_found(run_index):
    """How often the benchmark's rows are wrong, early in the queue and in all."""
    links = {e.iri: [e.decision.target] * bool(e.decision.target) for e in run_index.entries}
    rows = [row for row in read_gold(DEV) if row.iris.get("caligraph_iri") in links]
    judged = judge(rows, links, run_index.targets.hierarchy, DEV)
    is_wrong = {r.iris["caligraph_iri"]: not j.is_right for r, j in zip(rows, judged, strict=True)}
    items = [group.entries for group in run_index.queue.groups]
    classes = list(chain.from_iterable(items))
    parts = {
        "all": run_index.entries,
        "first tenth of the classes": classes[: len(classes) // 10],
        "first tenth of the items": chain.from_iterable(items[: len(items) // 10]),
    }
    for name, entries in parts.items():
        known = [is_wrong[entry.iri] for entry in entries if entry.iri in is_wrong]
        show(part=name, rows=len(known), wrong=round(fmean(known), 3))


def main(folder):
    store, decisions = ["--store", folder / "store"], folder / "decisions.sssom.tsv"
    align = ["align", *SOURCE, "--target", TARGET, *store, "--out", folder / "mappings.ttl"]
    timed_command(*align)
    old, new = sorted((DATA / "evolution/mondo-doid").glob("20*"))[-2:]
    releases = [
        argument
        for side in ("source", "target")
        for age, release in (("old", old), ("new", new))
        for argument in (f"--{side}-{age}", next(release.glob(f"{side}.*")))
    ]
    timed_command(
        "impact", next(old.glob("alignment.*")), *releases, *store, "--out", folder / "r.tsv"
    )
    with Store(folder / "store").reading() as reader:
        run_index = RunIndex.read(reader)
    errors_found(run_index)

    with serving(*store, "--decisions", decisions) as address:
        time_pages(address, run_index, "without verdicts")
        for entry in run_index.search("basketball player")[:10]:
            page = fetch(f"{address}/class?{urlencode({'iri': entry.iri})}")[0]
            fetch(address + "/class", form_in(page) | {"typed": "Coach"})
        ten = folder / "ten.sssom.tsv"
        ten.write_bytes(decisions.read_bytes())
        accept_items(address)
        time_pages(address, run_index, f"after {ITEMS} items")
        show(decisions_mb=round(decisions.stat().st_size / 1e6, 1))
    show(rerun_with_ten_corrections=timed_command(*align, "--decisions", ten, stages=True))
    show(rerun_with_all_verdicts=timed_command(*align, "--decisions", decisions, stages=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        main(Path(name))
