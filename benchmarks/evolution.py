"""The figures of docs/backtest.md. Parts can be named: ranking, backtests, walkers, speed."""

import json
import random
import shutil
import sys
import tempfile
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from statistics import mean

from common import DATA, WORK, timed_command

from slhcat_kg.evolve import Embedding, Forecasting, Walker, backtest, impact
from slhcat_kg.evolve.paper.rdf2vec import graph_of
from slhcat_kg.evolve.paper.walks import walk
from slhcat_kg.evolve.releases import Releases
from slhcat_kg.evolve.risk.methods import Forecaster
from slhcat_kg.evolve.scores import Scores
from slhcat_kg.evolve.step import Step
from slhcat_kg.formats.series import read_series
from slhcat_kg.model.reading import Reading
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings

SERIES = {name: DATA / "evolution" / name for name in ("mondo-doid", "oncotree-doid")}
DBPEDIA = DATA / "evolution/dbpedia-schemaorg"
STORE = Store(WORK / "evolution-store")


def measured_steps():
    for folder in SERIES.values():
        releases = read_series(folder)
        yield from ((folder, old, new) for old, new in pairwise(releases[1:]))


def files_of(old, new):
    return {
        "source_old": old.source,
        "source_new": new.source,
        "target_old": old.target,
        "target_new": new.target,
    }


def ranking():
    for folder, old, new in measured_steps():
        kept = {mapping.statement for mapping in read_mappings(new.alignment).asserted}
        both = files_of(old, new)
        ways = {"both sides": both, "with history": both | {"history": folder}}
        for side in ("source", "target"):
            ways[f"{side} only"] = {key: both[key] for key in both if key.startswith(side)}
        for way, files in ways.items():
            rows = impact(old.alignment, **files, store=STORE).mappings
            removed = [row.mapping.statement not in kept for row in rows]
            scores = Scores.of(removed, [row.risk for row in rows], seed=0)
            print("impact", folder.name, new.name, way, scores, flush=True)


def backtests():
    trials = [t for folder in (*SERIES.values(), DBPEDIA) for t in backtest(folder, store=STORE)]
    (WORK / "backtests.json").write_text(json.dumps(list(map(asdict, trials)), indent=1))
    for part in ("changes", "variants", "mappings"):
        print(f"\n{part}: average precision on each step; means over the first three")
        for method in getattr(trials[0], part):
            steps = [getattr(trial, part)[method] for trial in trials]
            means = (
                mean(getattr(getattr(s, side) if side else s, name) for s in steps[:3])
                for side, name in [
                    *(("", name) for name in ("average_precision", "accuracy")),
                    *(
                        (c, n)
                        for c in ("positive", "negative")
                        for n in ("precision", "recall", "f1")
                    ),
                ]
            )
            values = [*(scores.average_precision for scores in steps), *means]
            print(
                f"| `{method}` |", " | ".join(f"{value:.2f}" for value in values), "|", flush=True
            )


def walkers():
    """Each walker's vectors, on the same steps as `backtest` but without its variants."""
    for folder in reversed(SERIES.values()):
        points = read_series(folder)
        sides = [point.source for point in points], [point.target for point in points]
        with Releases.opened(STORE, *sides, Reading()) as releases:
            labelled_steps = list(releases.labelled_steps(points, Forecasting()))
            cache = releases.transaction.cache
            releases.transaction.publish()
        for point, (past, (present, outcome)) in zip(
            points[2:], pairwise(labelled_steps), strict=True
        ):
            for walker in Walker:
                settings = Forecasting(embedding=Embedding(walker=walker))
                forecaster = Forecaster([past], present, settings, cache)
                for method in ("rdf2vec-lr", "rdf2vec-forest"):
                    scores = Scores.of(outcome.affecting, forecaster.predict(method).changes, 0)
                    print(
                        folder.name,
                        point.name,
                        walker,
                        method,
                        f"{scores.average_precision:.3f}",
                        flush=True,
                    )


def speed():
    old, new = read_series(SERIES["mondo-doid"])[-2:]
    options = [f"--{name.replace('_', '-')}={path}" for name, path in files_of(old, new).items()]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        options += [f"--store={scratch / 'store'}", f"--out={scratch / 'risks.tsv'}"]
        for label, more in ("impact", []), ("with history", [f"--history={SERIES['mondo-doid']}"]):
            print(label, timed_command("impact", old.alignment, *options, *more), flush=True)
            shutil.rmtree(scratch / "store")
        write_mrconso(scratch / "MRCONSO.RRF", 5_000_000)
        options = ["--umls=FMA", "--umls=NCI", f"--store={scratch / 'store'}"]
        print("UMLS", timed_command("load", scratch / "MRCONSO.RRF", *options), flush=True)

    old = read_series(SERIES["oncotree-doid"])[1]  # on Mondo, pyRDF2Vec takes a quarter of an hour
    source, target = load_ontology(old.source).entities, load_ontology(old.target).entities
    graph = graph_of(Step.of([source] * 2, [target] * 2, read_mappings(old.alignment)))
    for walker in Walker:
        walk(graph.of("a", []), Embedding(walker=walker), seed=0)  # so that imports are not timed
        start = time.perf_counter()
        walks = walk(graph, Embedding(walker=walker), seed=0)
        seconds = time.perf_counter() - start
        print(walker, f"{graph.entities:,} entities, {len(walks):,} walks, {seconds:.2f} s")


def write_mrconso(path, lines):
    """Two fifths of the atoms are FMA's or NCI's, far more than in UMLS, and in no order."""
    chance = random.Random(0)
    with path.open("w") as file:
        for atom in range(lines):
            concept, source = chance.randrange(lines // 4), chance.choice(["FMA", "NCI", *"ABC"])
            name = f"structure {chance.getrandbits(64):x} of concept {concept}"
            cells = f"C{concept:07}|ENG|P|L{atom}|PF|S{atom}|Y|A{atom}||||{source}|PT|{concept}"
            file.write(f"{cells}|{name}|0|N||\n")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ranking, backtests, walkers, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
