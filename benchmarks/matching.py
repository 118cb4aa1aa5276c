"""The figures of docs/match.md. Give the path of LogMap's jar to time it too."""

import bz2
import gzip
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from common import DATA, timed_command
from pyoxigraph import RdfFormat, parse

from slhcat_kg.evaluate.reference import agreement
from slhcat_kg.match import match
from slhcat_kg.match.candidates import classes_in
from slhcat_kg.model.iris import local_name, name_from_iri
from slhcat_kg.model.mapping import MappingSet
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings

OAEI = DATA / "oaei"
CONFERENCE = {path.stem.lower(): path for path in (OAEI / "conference/ontologies").iterdir()}
TASKS = {
    "Anatomy": [[OAEI / "anatomy" / n for n in ("mouse.owl.gz", "human.owl.gz", "reference.rdf")]],
    "FMA-NCI": [sorted((OAEI / "largebio-fma-nci").glob("*.gz"))],
    "Conference": [
        [*(CONFERENCE[name] for name in reference.stem.lower().split("-")), reference]
        for reference in sorted((OAEI / "conference/ra1").iterdir())
    ],
}


def ours(source, target, folder):
    out = folder / "out.rdf"
    return out, timed_command("match", source, target, "--out", out, "--store", folder / "store")


def logmap(source, target, folder):
    plain = [folder / "source.owl", folder / "target.owl"]
    for path, copy in zip((source, target), plain, strict=True):
        copy.write_bytes(
            gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        )
    java = [
        "java",
        "--add-opens",
        "java.base/java.lang=ALL-UNNAMED",
        "-jar",
        sys.argv[1],
        "MATCHER",
    ]
    start = time.perf_counter()
    command = [*java, *(f"file:{path}" for path in plain), f"{folder}/", "false"]
    subprocess.run(command, check=True, capture_output=True, cwd=Path(sys.argv[1]).parent)
    return folder / "logmap2_mappings.rdf", {"seconds": round(time.perf_counter() - start, 1)}


def measure(name, system):
    found, gold, costs = [], [], []
    for source, target, reference in TASKS[name]:
        subjects, objects = (classes_in(load_ontology(path).entities) for path in (source, target))
        with tempfile.TemporaryDirectory() as folder:
            out, cost = system(source, target, Path(folder))
            for path, pooled in (out, found), (reference, gold):
                mappings = read_mappings(path).asserted
                pooled += [m for m in mappings if m.subject in subjects and m.object in objects]
        costs.append(cost)
    scores = agreement(MappingSet(found), MappingSet(gold))
    print(
        name,
        system.__name__,
        scores,
        "slowest:",
        max(costs, key=lambda c: c["seconds"]),
        flush=True,
    )


def members_alone(shared, named=0.0, period=5):
    """DBpedia's classes on two sides, which have a share of their members and names in common.

    In each `period` of classes, one is on each side only.
    """
    members, chance = defaultdict(list), random.Random(0)
    with bz2.open(DATA / "wikipedia/instance-types_lang=en_specific.ttl.bz2") as file:
        for quad in parse(file, RdfFormat.N_TRIPLES, lenient=True):
            members[quad.object.value].append(name_from_iri(quad.subject.value))
    classes = sorted(iri for iri in members if len(members[iri]) >= 40)
    chance.shuffle(classes)
    tables = [["id\tname\tmember"], ["id\tname\tmember"]]
    for number, iri in enumerate(classes):
        is_named = chance.random() < named
        for name in members[iri]:
            for side in (0, 1) if chance.random() < shared else [chance.randrange(2)]:
                if number % period != side:
                    label = local_name(iri) if is_named else 1000 * (side + 1) + number
                    tables[side].append(f"{number}\t{label}\t{name}")
    folder = Path(tempfile.mkdtemp())
    for side, lines in enumerate(tables):
        (folder / f"{side}.tsv").write_text("\n".join(lines), "utf-8")
    mappings = match(folder / "0.tsv", folder / "1.tsv", store=Store(folder / "store")).mappings
    shutil.rmtree(folder)
    right = sum(local_name(m.subject) == local_name(m.object) for m in mappings)
    wanted = sum(number % period > 1 for number in range(len(classes)))
    print(
        f"members alone, {shared:.0%} shared, {named:.0%} named: {wanted} pairs, "
        f"precision {right / len(mappings):.3f}, recall {right / wanted:.3f}, "
        f"F1 {2 * right / (len(mappings) + wanted):.3f}",
        flush=True,
    )


if __name__ == "__main__":
    for arguments in ((0, 0, 5), (0.2, 0, 5), (0.03, 0.75, 25)):
        members_alone(*arguments)
    for task in TASKS:
        for system in [ours, logmap][: len(sys.argv)]:
            measure(task, system)
