"""Each command, Python function and page beside release 0.1.0, for docs/speed.md.

Keep the machine quiet. Parts can be named: commands, functions, pages, small, large, or a command.
A comma joins names that must all hold, as in `large,check`. The functions get the large inputs only
where `functions,large` is named.
"""

import bz2
import compileall
import gzip
import json
import re
import shlex
import shutil
import sys
import tempfile
import zlib
from contextlib import chdir
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from common import DATA, DEV, ROOT, TARGET, WORK, python, timed
from review import fetch, form_in, server, slowest_pages


class Job(NamedTuple):
    command: str  # without --store, it works on the store that `align` made
    function: str = ""  # a module of slhcat_kg, and a call in which `empty` is a new store
    note: str = ""

    @property
    def name(self):
        return self.command.split()[0]


ROLES = "source_old", "source_new", "target_old", "target_new"
ALIGN = Job(
    "align {categories} --target {dbpedia} --out mappings.nt",
    "align: align('{categories}'.split(), '{dbpedia}', out='f.nt', store=empty)",
)
IMPACT = Job(
    "impact {alignment_old} --out risks.tsv "
    + " ".join(f"--{role.replace('_', '-')} {{{role}}}" for role in ROLES),
    "evolve: impact('{alignment_old}', store=empty, "
    + ", ".join(f"{role}='{{{role}}}'" for role in ROLES)
    + ")",
)
LOAD = Job("load {dump} --graph dump --store loaded", "store: empty.load(['{dump}'])")
JOBS = [
    Job("--help"),
    Job("--version"),
    ALIGN,
    ALIGN._replace(function="", note="again"),
    Job("suggest {names} --target {dbpedia}", "align: suggest({name_list}, '{dbpedia}')"),
    Job("explain {category}", "align: explain('{category}')"),
    Job(
        "query members --bind class=dbo:Lake",
        "store: with Store().query('members', bindings={{'class': 'dbo:Lake'}}) as r: list(r)",
    ),
    Job("query least-confident", note="the first that needs the annotations"),
    Job("evaluate mappings.nt --gold {gold}", "evaluate: evaluate('mappings.nt', '{gold}')"),
    Job("export --out export.ttl", "align: export(['export.ttl'])"),
    Job("enrich {facts} --out new.nt", "enrich: enrich(['{facts}'], out='new.nt')"),
    Job(
        "match {source} {target} --out matched.sssom.tsv --store empty",
        "match: match('{source}', '{target}', out='matched.sssom.tsv', store=empty)",
    ),
    Job(
        "check {alignment_new} --source {source_new} --target {target_new} --store empty",
        "match: check('{alignment_new}', source='{source_new}', target='{target_new}', "
        "store=empty)",
    ),
    Job(
        "diff {source_old} {source_new} --store empty",
        "evolve: diff('{source_old}', '{source_new}', store=empty)",
    ),
    IMPACT,
    Job(
        "backtest {series} --method auto --store empty",
        "evolve: backtest('{series}', methods=['auto'], store=empty)",
    ),
    LOAD,
    Job("drop dump --store loaded", "store: Store('loaded').drop(['dump'])"),
]
NEW = {"suggest", "enrich", "drop"}  # since 0.1.0
QUICK = {"--help", "--version", "explain", "query"}  # the best of three counts
ONE_IN = {"small": 1000, "large": 10}  # of Wikipedia's categories
SMALL_SERIES = WORK / "small-series"
INPUTS = {
    "small": {
        "old": SMALL_SERIES / "2020-10",
        "new": SMALL_SERIES / "2025-10",
        "series": SMALL_SERIES,
        "source": DATA / "oaei/conference/ontologies/edas.owl",
        "target": DATA / "oaei/conference/ontologies/iasted.owl",
        "dump": DATA / "published/ro.owl.gz",
    },
    "large": {
        "old": DATA / "evolution/mondo-doid/2021-08",
        "new": DATA / "evolution/mondo-doid/2022-08",
        "series": DATA / "evolution/dbpedia-schemaorg",
        "source": DATA / "oaei/largebio-fma-nci/oaei_FMA_small_overlapping_nci.owl.gz",
        "target": DATA / "oaei/largebio-fma-nci/oaei_NCI_small_overlapping_fma.owl.gz",
        "dump": DATA / "wikipedia/categories_lang=en_skos.ttl.bz2",
    },
}
CALLER = """
import json, time
laps = [time.perf_counter()]
from slhcat_kg.{module} import *
from slhcat_kg.store import Store
for number in range({calls}):
    laps.append(time.perf_counter())
    empty = Store(f"empty/{{number}}")
    {call}
laps.append(time.perf_counter())
print(json.dumps([round(end - start, 2) for start, end in zip(laps, laps[1:])]))
"""
ORDERS = cycle([(True, False), (False, True)])  # whether the release goes first alternates


@cache
def lines_of(path):
    return [line.split(" ", 2) for line in bz2.decompress(path.read_bytes()).decode().splitlines()]


def write_small_series():
    """OncoTree, and the terms of the Disease Ontology that it was ever mapped to."""
    releases = sorted((DATA / "evolution/oncotree-doid").iterdir())
    alignments = "".join((release / "alignment.sssom.tsv").read_text() for release in releases)
    mapped = {f"id: {curie}" for curie in re.findall(r"DOID:\d+", alignments)}
    for release in releases:
        (folder := SMALL_SERIES / release.name).mkdir(parents=True, exist_ok=True)
        for name in "source.obo.gz", "alignment.sssom.tsv":
            shutil.copyfile(release / name, folder / name)
        frames = gzip.decompress((release / "target.obo.gz").read_bytes()).decode().split("\n\n")
        kept = [f for f in frames if not f.startswith("[Term]") or f.split("\n")[1] in mapped]
        (folder / "target.obo").write_text("\n\n".join(kept))


@cache
def inputs(size):
    """Some of Wikipedia's categories, chosen by a hash, with their members' types and facts."""

    def is_chosen(iri):
        return zlib.crc32(iri.encode()) % ONE_IN[size] == 0

    def write(name, path, keep):
        kept = [triple for triple in lines_of(DATA / path) if keep(triple[0], triple[2][:-2])]
        (folder / f"{size}-{name}.nt").write_text("".join(" ".join(t) + "\n" for t in kept))
        return kept

    folder = Path.cwd()
    skos = write("skos", "wikipedia/categories_lang=en_skos.ttl.bz2", lambda s, _: is_chosen(s))
    path = "wikipedia/categories_lang=en_articles.ttl.bz2"
    members = {triple[0] for triple in write("members", path, lambda _, o: is_chosen(o))}
    path = "wikipedia/instance-types_lang=en_specific.ttl.bz2"
    write("types", path, lambda s, _: s in members)
    write("facts", "facts/facts-known.nt.bz2", lambda s, _: s in members)
    plain = [t for t in skos if re.fullmatch(r'"[\w ]+"@en \.', t[2]) and "'" not in t[0]]
    names = [triple[2].split('"')[1] for triple in plain[::20]]
    releases = {
        f"{role}_{age}": next(INPUTS[size][age].glob(f"{role}.*"))
        for role in ("source", "target", "alignment")
        for age in ("old", "new")
    }
    return (
        INPUTS[size]
        | releases
        | {
            "categories": " ".join(f"../{size}-{name}.nt" for name in ("skos", "members", "types")),
            "facts": f"../{size}-facts.nt",
            "category": plain[0][0][1:-1],
            "classes": [triple[0][1:-1] for triple in plain[:: len(plain) // 20]],
            "names": shlex.join(names),
            "name_list": names,
            "dbpedia": TARGET,
            "gold": DEV,
        }
    )


def run(arguments, size, release, statuses=(0,)):
    """In the folder of one version and size. Gives the figures and what was printed."""
    with chdir(folder_of(size, release)), Path("output").open("w") as output:
        try:
            figures = timed([*python(release), *arguments], output=output, statuses=statuses)
        finally:
            text = Path("output").read_text()
            if sys.exception() or "Traceback" in text:
                sys.exit(f"{shlex.join(arguments)[:500]} failed:\n{text[-2000:]}")
        shutil.rmtree("empty", ignore_errors=True)
    return figures, text


def folder_of(size, release):
    (folder := Path(f"{size}-{'release' if release else 'now'}")).mkdir(exist_ok=True)
    return folder


@cache
def command(job, size, release):
    prepare(job, size, release)
    arguments = ["-m", "slhcat_kg", *shlex.split(job.command.format(**inputs(size)))]
    statuses = (0, 1) if job.name == "check" else (0,)  # published alignments have faults
    times = 3 if job.name in QUICK and not job.note else 1
    runs = [run(arguments, size, release, statuses)[0] for _ in range(times)]
    return list(min(runs, key=lambda figures: figures["seconds"]).values())


def function(job, size, release):
    prepare(job, size, release)
    if job.name == "drop":  # the command may have dropped it already
        command.__wrapped__(LOAD, size, release)
    module, call = job.function.format(**inputs(size)).split(": ", 1)
    script = CALLER.format(module=module, call=call, calls=1 if job.name == "drop" else 2)
    figures, text = run(["-c", script], size, release)
    laps = [*json.loads(text.splitlines()[-1]), None][:3]
    return [*laps, figures["processor_seconds"], figures["peak_gb"]]


def prepare(job, size, release):
    if job.name in ("explain", "query", "evaluate", "export", "enrich") or job.note == "again":
        command(ALIGN, size, release)
    elif job.name == "drop":
        command(LOAD, size, release)
    elif job.name in ("align", "suggest") and not release:
        fill_cache()


@cache
def fill_cache():
    """The target's index is built once for each user, which is not what is timed here."""
    align = ALIGN.command.format(**inputs("small")).split()
    run(["-m", "slhcat_kg", *align, "--store", "empty"], "small", release=False)


def pages(size, release):
    for job in ALIGN, IMPACT:
        command(job, size, release)
    classes = inputs(size)["classes"]
    with chdir(folder_of(size, release)), server(release=release) as (address, figures):
        seconds = slowest_pages(address, classes)
        form = form_in(fetch(address + "/queue")[0]) | {"verdict": "accept"}
        seconds["A verdict, and the next item"] = fetch(address + "/queue", form)[1]
    start, peak = figures.values()
    return {"The start": start} | seconds | {"Peak memory, in GB": peak}


def both(measure, *arguments, is_new=False):
    """The figures of this tree, and those of the release."""
    found = {r: measure(*arguments, r) for r in next(ORDERS) if not (r and is_new)}
    return found[False], found.get(True)


def cell(now, before=None):
    shown = [f"{x:.{1 if x >= 2 else 2}f}" for x in (now, before) if x is not None]
    return "{} ({})".format(*shown) if shown[1:] else "".join(shown)


def table(header, rows):
    for number, row in enumerate(rows):
        for cells in [header, ["---"] * len(header)] * (number == 0) + [row]:
            print("|", " | ".join(cells), "|", flush=True)
    print()


def is_wanted(*tags):
    parts = [set(part.split(",")) for part in sys.argv[1:]] or [set()]
    must_be_named = {"functions", "large"} if {"functions", "large"} <= set(tags) else set()
    return any(must_be_named <= part <= set(tags) for part in parts)


def job_rows(part, measure):
    for job in JOBS:
        sizes = ["small"] if job.name.startswith("-") else list(INPUTS)
        for size in sizes if job.function or part == "commands" else ():
            if is_wanted(part, size, job.name):
                now, before = both(measure, job, size, is_new=job.name in NEW)
                name = f"`{job.name}`" + f", {job.note}" * bool(job.note)
                yield [name, size * bool(sizes[1:]), *map(cell, now, before or [None] * len(now))]


def main():
    compileall.compile_dir(ROOT / "slhcat_kg", quiet=1)  # as pip would
    write_small_series()
    print("The figures of release 0.1.0 are in brackets.\n")
    cost = "Processor seconds", "Peak memory, in GB"
    table(["Command", "Input", "Seconds", *cost], job_rows("commands", command))
    laps = "Import", "First call", "Second call"
    table(["Function", "Input", *laps, *cost], job_rows("functions", function))
    found = {size: both(pages, size) for size in INPUTS if is_wanted("pages", "serve", size)}
    rows = (
        [f"`{page}`" if "/" in page else page, *(cell(a[page], b[page]) for a, b in found.values())]
        for page in next(iter(found.values()), [()])[0]
    )
    table(["Page, in seconds", *(f"{size.capitalize()} input" for size in found)], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(dir=WORK) as name, chdir(name):
        main()
