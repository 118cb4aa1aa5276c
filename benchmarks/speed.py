"""The figures of docs/speed.md. Keep the machine quiet.

Parts can be named: real, variety, shapes, cluster, tenth, whole. The last two make up the growth.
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

import generate
from common import CORPORA, ROOT, SHARED, TARGET, WORK, show, timed, timed_command
from pyoxigraph import QuerySolutions
from review import fetch, serving

from slhcat_kg.formats.files import checksum
from slhcat_kg.language.parser import _shape
from slhcat_kg.language.resources import spacy_model
from slhcat_kg.language.titles import read_title
from slhcat_kg.store import Store

CLASSES, INSTANCES = 1_060_000, 15_000_000
GB_OF_DISK = 50  # for the whole size: the files, and one store at a time
REAL = CORPORA["caligraph-layout"]
FLOOR = """
import bz2, sys, pyoxigraph as ox
store = ox.Store(sys.argv[1])
for number, name in enumerate(sys.argv[2:]):
    file = {"input": bz2.open(name)} if name.endswith(".bz2") else {"path": name}
    store.bulk_load(**file, format=ox.RdfFormat.N_TRIPLES, to_graph=ox.NamedNode(f"g:{number}"))
"""


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        yield Path(name)


def floor(files):
    """Oxigraph's bulk load and nothing else, into a graph for each file."""
    with scratch() as folder:
        return timed([sys.executable, "-c", FLOOR, folder, *files])


def baseline():
    command = [sys.executable, str(SHARED / "tools/plain-baseline"), spacy_model()]
    return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def align(files, folder, *options, out="mappings.ttl", stages=False):
    places = ["--target", TARGET, "--store", folder / "store", "--out", folder / out]
    return timed_command("align", *files, *places, *options, stages=stages)


def first_row(folder, query):
    with Store(folder / "store").query(query, graphs=["evidence"]) as solutions:
        assert isinstance(solutions, QuerySolutions)
        return next(solutions)[0].value


def cold_run(name, files, folder):
    os.sync()  # so that no earlier write is timed
    lowest, names_per_second = floor(files), baseline()
    run = align(files, folder, stages=True)
    first_query = timed_command("query", "CONSTRUCT {} {}", "--store", folder / "store")
    show(data=name, first_query=first_query)
    classes = int(first_row(folder, "SELECT (COUNT(*) AS ?n) { ?c slhcat:decision ?d }"))
    show(data=name, classes=classes, floor=lowest, plain_baseline=names_per_second)
    times = {
        "times_floor": round(run["seconds"] / lowest["seconds"], 2),
        "times_baseline": round(classes / run["seconds"] / names_per_second, 1),
    }
    show(data=name, cold=run, **times)
    first = checksum(folder / "mappings.ttl")
    rerun = align(files, folder)
    show(data=name, rerun=rerun, same_bytes=checksum(folder / "mappings.ttl") == first)


def questions(name, folder):
    iri = first_row(folder, "SELECT ?c { ?c slhcat:name ?n FILTER CONTAINS(?n, ' in ') } LIMIT 1")
    label = first_row(folder, f"SELECT ?name {{ <{iri}> slhcat:name ?name }}")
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
        show(other_format=align(files, folder, out="mappings.sssom.tsv"))
        rename_ten_classes(folder / "caligraph-ontology.nt.bz2")
        show(ten_changed_classes=align(files, folder, stages=True))
        show(other_threshold=align(files, folder, "--min-confidence", 0.8))


def generated(name, divisor):
    if shutil.disk_usage(WORK).free < GB_OF_DISK * 1e9 / divisor:
        show(data=name, skipped=f"needs {GB_OF_DISK // divisor} GB of free disk")
        return
    with scratch() as folder:
        files = generate.generate(folder, CLASSES // divisor, INSTANCES // divisor)
        cold_run(name, files, folder)
        questions(name, folder)
        with serving("--store", folder / "store", "--decisions", folder / "d.tsv") as address:
            show(**{page: fetch(address + page)[1] for page in ("/", "/queue", "/search?q=lake")})


def tenth():
    generated("tenth", 10)


def whole():
    generated("whole", 1)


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
    parts = {part.__name__: part for part in (real, variety, shapes, cluster, tenth, whole)}
    for name in sys.argv[1:] or parts:
        parts[name]()
