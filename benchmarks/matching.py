"""The figures of docs/match.md.

Usage: python benchmarks/matching.py [PART...] [--logmap JAR]

The parts are Anatomy, FMA-NCI, Conference, leaves and members. The default is all of them.
"""

import argparse
import bz2
import gzip
import random
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import cache, partial
from pathlib import Path

from common import DATA, timed_command
from pyoxigraph import Literal, RdfFormat, parse

from slhcat_kg.evaluate.reference import agreement
from slhcat_kg.match import check, match
from slhcat_kg.match.candidates import classes_in
from slhcat_kg.model.iris import local_name, name_from_iri
from slhcat_kg.model.mapping import MappingSet
from slhcat_kg.model.vocabulary import PREFIXES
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
DEALT = {
    "mouse anatomy": OAEI / "anatomy/mouse.owl.gz",
    "NCI": TASKS["FMA-NCI"][0][1],
    "Mondo": DATA / "evolution/mondo-doid/2022-08/source.obo.gz",
}
BANDS = (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)


def ours(source, target, folder):
    out = folder / "out.rdf"
    cost = timed_command("match", source, target, "--out", out, "--store", folder / "store")
    faults = check(out, source=source, target=target, store=Store(folder / "store"))
    return out, cost | {"faults": sum(fault.is_new for fault in faults)}


def logmap(jar, source, target, folder):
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
        jar,
        "MATCHER",
    ]
    start = time.perf_counter()
    command = [*java, *(f"file:{path}" for path in plain), f"{folder}/", "false"]
    subprocess.run(command, check=True, capture_output=True, cwd=Path(jar).parent)
    return folder / "logmap2_mappings.rdf", {"seconds": round(time.perf_counter() - start, 1)}


def measure(name, system):
    """The tasks' own vocabulary, such as oboInOwl's classes, is not scored."""
    found, gold, costs = [], [], []
    for source, target, reference in TASKS[name]:
        subjects, objects = entities_in(source), entities_in(target)
        with tempfile.TemporaryDirectory() as folder:
            out, cost = system(source, target, Path(folder))
            for path, pooled in (out, found), (reference, gold):
                mappings = read_mappings(path).asserted
                pooled += [m for m in mappings if m.subject in subjects and m.object in objects]
        costs.append(cost)
    properties = {
        iri for paths in TASKS[name] for iri, e in entities_in(paths[0]).items() if e.is_property
    }
    print(name, agreement(MappingSet(found), MappingSet(gold)))
    if any(m.subject in properties for m in gold):
        classes = (
            MappingSet([m for m in some if m.subject not in properties]) for some in (found, gold)
        )
        print("  classes alone:", agreement(*classes))
    predicates = {(m.subject, m.object): m.predicate for m in gold}
    for least, most in BANDS:
        band = [m for m in found if least <= (m.confidence or 0) < most]
        said = [predicates.get((m.subject, m.object), "") for m in band]
        right = [bool(predicate) for predicate in said if "undecided" not in predicate]
        print(f"  confidence from {least}: {sum(right)} right of {len(right)}")
    slowest = max(costs, key=lambda cost: cost["seconds"])
    print("  slowest:", slowest, "faults:", sum(c.get("faults", 0) for c in costs), flush=True)


@cache
def entities_in(path):
    return load_ontology(path).entities


def dealt_leaves(name, path):
    """Two copies have all inner classes, and each leaf goes to one. So no leaf has a partner."""
    classes, chance = classes_in(entities_in(path)), random.Random(0)
    inner = {parent for entity in classes.values() for parent in entity.parents} & classes.keys()
    side_of = {iri: chance.choice("ab") for iri in classes if iri not in inner}
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{side}.ttl") for side in "ab"]
        for side, file in zip("ab", files, strict=True):
            kept = {i: e for i, e in classes.items() if side_of.get(i, side) == side}
            file.write_text("".join(as_turtle(kept, side)), "utf-8")
        start = time.process_time()
        mappings = match(files[0], files[1], store=Store(Path(folder, "store"))).mappings
    pairs = [
        (m.is_equivalence, *(i.split("/", 3)[3] for i in (m.subject, m.object))) for m in mappings
    ]
    mapped = {iri for _, *ends in pairs for iri in ends}
    equated = {iri for is_equivalence, *ends in pairs if is_equivalence for iri in ends}
    found = sum(a == b for is_equivalence, a, b in pairs if is_equivalence)
    shares = [len(some - inner) / len(side_of) for some in (equated, mapped)]
    print(
        f"{name}: of {len(side_of):,} leaves, {shares[0]:.2%} get an equivalent and "
        f"{shares[1]:.2%} any mapping; of {len(inner):,} inner classes, {found / len(inner):.2%} "
        f"are found; {time.process_time() - start:.0f} processor seconds",
        flush=True,
    )


def as_turtle(classes, side):
    def node(iri):
        return f"<http://{side}.example.org/{iri}>"

    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
    for iri, entity in classes.items():
        texts = {
            "rdfs:label": entity.labels,
            "oboInOwl:hasExactSynonym": entity.synonyms,
            "oboInOwl:hasRelatedSynonym": entity.loose_synonyms,
            "skos:definition": entity.definitions,
        }
        said = [f"{name} {Literal(text)}" for name in texts for text in sorted(texts[name])]
        said += [f"rdfs:subClassOf {node(p)}" for p in sorted(entity.parents & classes.keys())]
        said += [
            f"rdfs:subClassOf [ owl:onProperty {node('link')} ; owl:someValuesFrom {node(filler)} ]"
            for filler in sorted(entity.fillers & classes.keys())
        ]
        yield f"{node(iri)} {' ; '.join(['a owl:Class', *said])} .\n"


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


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=[*TASKS, "leaves", "members"])
    parser.add_argument("--logmap", metavar="JAR")
    options = parser.parse_args()
    for part in options.parts:
        if part == "leaves":
            for name, path in DEALT.items():
                dealt_leaves(name, path)
        elif part == "members":
            for arguments in (0, 0, 5), (0.2, 0, 5), (0.03, 0.75, 25):
                members_alone(*arguments)
        else:
            measure(part, ours)
            if options.logmap:
                measure(part, partial(logmap, options.logmap))


if __name__ == "__main__":
    main()
