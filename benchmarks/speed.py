"""The figures of docs/speed.md. Keep the machine quiet.

Parts can be named: real, three, variety, shapes, cluster, tenth, undecided, whole. The last
takes an hour. Cold runs are timed beside release 0.1.0, unless --alone is given.
"""

import bz2
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import generate
from common import CORPORA, ROOT, TARGET, WORK, release, show, timed, timed_command
from review import fetch, serving

from slhcat_kg.formats.files import checksum
from slhcat_kg.language.parser import _shape
from slhcat_kg.language.resources import cache_folder
from slhcat_kg.language.titles import read_title
from slhcat_kg.store import Store
from slhcat_kg.store.results import stored_predictions

CLASSES, INSTANCES = 1_060_000, 15_000_000
GB_OF_DISK = 50  # for the whole size: the files, and one store at a time
REAL = CORPORA["caligraph-layout"]
FLOOR = """
import bz2, os, sys, pyoxigraph as ox
from concurrent.futures import ThreadPoolExecutor
store = ox.Store(sys.argv[1])
def load(number, name):
    file = {"input": bz2.open(name)} if name.endswith(".bz2") else {"path": name}
    graph = ox.NamedNode(f"g:{number}")
    store.bulk_load(**file, format=ox.RdfFormat.N_TRIPLES, to_graph=graph, lenient=True)
with ThreadPoolExecutor(2) as pool:
    list(pool.map(load, range(99), sorted(sys.argv[2:], key=os.path.getsize, reverse=True)))
"""
THREE_NAMES = "Cordless drills\nStudio potters\nTidal barrages\n"
IS_ALONE = "--alone" in sys.argv


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        yield Path(name)


def floor(files):
    """Oxigraph's bulk load and nothing else: from two threads, and with no IRI checked."""
    with scratch() as folder:
        return timed([sys.executable, "-c", FLOOR, folder, *files])


def align(files, folder, *options, out="mappings.ttl", **how):
    places = ["--target", TARGET, "--store", folder / "store", "--out", folder / out]
    return timed_command("align", *files, *places, *options, **how)


def in_release(files):
    with scratch() as folder:
        os.sync()  # so that no earlier write is timed
        return align(files, folder, release=True)


def cold_run(name, files, folder):
    others = {} if IS_ALONE else {"floor": floor(files), "release": in_release(files)}
    os.sync()
    run = align(files, folder, stages=True)
    times = {f"times_{key}": round(run["seconds"] / others[key]["seconds"], 2) for key in others}
    show(data=name, cold=run, store_gb=round(Store(folder / "store").size() / 1e9, 1))
    show(data=name, **others, **times)
    first = checksum(folder / "mappings.ttl")
    rerun = align(files, folder)
    show(data=name, rerun=rerun, same_bytes=checksum(folder / "mappings.ttl") == first)


def questions(name, folder):
    with Store(folder / "store").reading() as reader, stored_predictions(reader) as stored:
        label, iri = next(pair for pair in stored.names() if " in " in pair[0])
    asked = {"explain": ["explain", label]} | {
        query: ["query", query, "--bind", f"class={about}"]
        for query, about in (("members", iri), ("neighbourhood", iri), ("subclasses", "dbo:Zoo"))
    }
    times = {}
    for question, arguments in asked.items():
        command = [sys.executable, "-m", "slhcat_kg", *arguments, "--store", folder / "store"]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times[question] = round(time.perf_counter() - start, 2)
    show(data=name, **times)


def rename_ten_classes(path):
    opened = bz2.open if path.suffix == ".bz2" else open
    with opened(path, "rb") as file:
        content = file.read()
    with opened(path, "wb") as file:
        file.write(content.replace(b'#label> "', b'#label> "Renamed ', 10))


def real():
    with scratch() as folder:
        files = [Path(shutil.copyfile(path, folder / path.name)) for path in REAL]
        cold_run("real", files, folder)
        questions("real", folder)
        show(first_query=timed_command("query", "CONSTRUCT {} {}", "--store", folder / "store"))
        show(other_format=align(files, folder, out="mappings.sssom.tsv"))
        rename_ten_classes(folder / "caligraph-ontology.nt.bz2")
        show(ten_changed_classes=align(files, folder, stages=True))
        show(other_threshold=align(files, folder, "--min-confidence", 0.8))


def three():
    """The first of our runs starts without the target's index in the user's cache."""
    with scratch() as folder:
        (names := folder / "names.txt").write_text(THREE_NAMES)
        shutil.copytree(cache_folder(), folder / "cache", ignore=shutil.ignore_patterns("targets"))
        with patch.dict(os.environ, SLHCAT_KG_CACHE=str(folder / "cache")):
            for run in "very_first", "later":
                show(**{run: align([names], folder)}, release=in_release([names]))
                shutil.rmtree(folder / "store")


def generated(name, divisor, unknown=generate.UNKNOWN):
    if shutil.disk_usage(WORK).free < GB_OF_DISK * 1e9 / divisor:
        show(data=name, skipped=f"needs {GB_OF_DISK // divisor} GB of free disk")
        return
    with scratch() as folder:
        heads = {"unknown": unknown, "lexicon": release() / "ontologies/lexicon.tsv"}
        files = generate.generate(folder, CLASSES // divisor, INSTANCES // divisor, **heads)
        cold_run(name, files, folder)
        with serving("--store", folder / "store", "--decisions", folder / "d.tsv") as address:
            show(**{page: fetch(address + page)[1] for page in ("/", "/queue", "/search?q=lake")})
        questions(name, folder)


def tenth():
    generated("tenth", 10)


def whole():
    generated("whole", 1)


def undecided():
    """A tenth, whose names leave a fifth of the classes to the ranker."""
    generated("undecided", 10, unknown=0.17)


def variety():
    """How much distinct work as many generated names as real ones hold."""
    with bz2.open(REAL[0].with_name("caligraph-ontology.nt.bz2"), "rt") as lines:
        labels = [line for line in lines if "#label>" in line and "/Restriction" not in line]
    names = [line.split('"')[1] for line in labels]
    made, _ = generate.hierarchy(generate.Names(0, len(names)), len(names))
    for data, some in ("real", names), ("generated", made):
        titles = [read_title(name) for name in some]
        words = {word for name in some for word in name.split()}
        heads, shapes = {title.head for title in titles}, set(map(_shape, titles))
        show(data=data, names=len(some), words=len(words), heads=len(heads), shapes=len(shapes))


def shapes():
    for shape, size in (generate.chain, 10_000), (generate.hub, 100_000), (generate.cycle, 10_000):
        seconds = {}
        for classes in size // 10, size // 2, size:
            with scratch() as folder:
                path = generate.write_ontology(folder / "shape.nt", [], shape(classes))
                seconds[classes] = align([path], folder)["seconds"]
        show(shape=shape.__name__, seconds=seconds)


def cluster():
    """Two workers on this machine: what the cluster costs, since they add no cores."""
    sys.path.append(str(ROOT))
    from tests.clusters import dask_cluster

    with scratch() as folder, dask_cluster(folder, workers=2) as running:
        show(on_a_cluster=align(REAL, folder, "--scheduler", running.address, stages=True))
        shutil.rmtree(folder / "store")
        show(in_one_process=align(REAL, folder, out="alone.ttl"))
        show(same_bytes=checksum(folder / "alone.ttl") == checksum(folder / "mappings.ttl"))


if __name__ == "__main__":
    every = real, three, variety, shapes, cluster, tenth, undecided, whole
    parts = {part.__name__: part for part in every}
    for name in [name for name in sys.argv[1:] if name != "--alone"] or parts:
        parts[name]()
