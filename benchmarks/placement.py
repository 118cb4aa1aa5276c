"""`auto` on the seven placement tasks, each with weights that were fitted without it.

Usage: python benchmarks/placement.py [--text2term PYTHON] [--suggest]

Each figure is printed as a line of JSON, and docs/calibration.png is drawn anew. PYTHON is the
interpreter of an environment that has text2term. --suggest also times `suggest` against Mondo.
The weights are kept in benchmarks/work/left-out; delete that folder to fit them again.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

import numpy as np
import rdflib
from common import DATA, ROOT, WORK, show, timed, timed_command

from slhcat_kg.align import suggest
from slhcat_kg.evaluate.run import judge
from slhcat_kg.formats.files import open_input
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.language.resources import cache_folder
from slhcat_kg.store.inputs.loading import load_target, read_mappings

TASKS = sorted((DATA / "placement").glob("*/"))
WEIGHTS = WORK / "left-out"
MONDO = DATA / "evolution/mondo-doid/2022-08/source.obo.gz"
SURE = 0.9
WITH_WEIGHTS = """
import pathlib, sys
from slhcat_kg import cli
from slhcat_kg.ranking import weights
weights.SHIPPED = pathlib.Path(sys.argv[1])
cli.main(sys.argv[2:])
"""
TEXT2TERM = """
import json, sys, text2term
ids, names = json.load(open(sys.argv[1]))
found = text2term.map_terms(names, sys.argv[2], source_terms_ids=ids, max_mappings=1, min_score=0)
json.dump(dict(zip(found["Source Term ID"], found["Mapped Term IRI"])), open(sys.argv[1], "w"))
"""


def left_out_weights(task):
    if not WEIGHTS.is_dir():
        script = ROOT / "scripts/fit_ranker.py"
        subprocess.run([sys.executable, script, "--each-left-out", WEIGHTS], check=True)
    return WEIGHTS / f"{task.name}.json"


def aligned(task, store, source="source.csv", *options):
    """The scores, and each written mapping's confidence with its truth."""
    out, table = store.with_name("mappings.sssom.tsv"), store.with_name("candidates.tsv")
    files = [task / source, "--target", task / "target.ttl.gz", "--out", out, "--candidates", table]
    command = [sys.executable, "-c", WITH_WEIGHTS, left_out_weights(task), "align", *files]
    cost = timed([*command, "--store", store, *options])

    ranked = defaultdict(list)
    for row in rows_of(table, "\t"):
        ranked[row["subject_id"]].append(row["object_id"])
    gold, target = read_gold(task / "gold.tsv"), load_target(task / "target.ttl.gz")
    written = {mapping.subject: mapping for mapping in read_mappings(out).asserted}
    judged = judge(gold, {iri: [m.object] for iri, m in written.items()}, target, task)
    truths = [
        (written[row.iris["iri"]].confidence, one.is_sound(target))
        for row, one in zip(gold, judged, strict=True)
        if one.predicted
    ]
    scores = {f"top-{count}": share_right(task, ranked, count) for count in (1, 10)}
    scores["exact"] = fmean(one.is_right for one in judged)
    scores["soundness"] = fmean(is_true for _, is_true in truths)
    if sure := [is_true for confidence, is_true in truths if confidence >= SURE]:
        scores["sure"] = fmean(sure)
    return scores | {"written": len(truths) / len(gold)} | cost, truths


def share_right(task, ranked, count):
    rows = read_gold(task / "gold.tsv")
    first = (ranked.get(row.iris["iri"], [])[:count] for row in rows)
    return fmean(
        bool({r.answer, *r.alternatives} & set(f)) for r, f in zip(rows, first, strict=True)
    )


def text2term(python, task, scratch):
    rows, names, target = (
        rows_of(task / "source.csv", ","),
        scratch / "names",
        scratch / "target.owl",
    )
    names.write_text(json.dumps([[row[column] for row in rows] for column in ("id", "name")]))
    with open_input(task / "target.ttl.gz") as file:
        rdflib.Graph().parse(data=file.read(), format="turtle").serialize(target, "xml")
    subprocess.run(
        [python, "-c", TEXT2TERM, names, target], check=True, capture_output=True, cwd=scratch
    )
    return share_right(task, {iri: [c] for iri, c in json.loads(names.read_text()).items()}, 1)


def rows_of(path, separator):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def forget_indexes():
    shutil.rmtree(cache_folder() / "targets", ignore_errors=True)


def time_suggestions():
    names = [row["name"] for row in rows_of(DATA / "placement/icd9-ccs/source.csv", ",")[:60]]
    command = ["suggest", *names[:10], "--target", MONDO, "--top", "1"]
    show(suggest="first", **timed_command(*command))
    show(suggest="cached", **timed_command(*command))
    seconds = []
    for name in names[10:]:
        start = time.perf_counter()
        suggest(name, MONDO)
        seconds.append(time.perf_counter() - start)
    show(suggest="one name in Python", milliseconds=round(1000 * median(seconds)))
    start = time.perf_counter()
    suggest(names[10:], MONDO)
    show(suggest="each of fifty in Python", milliseconds=round(20 * (time.perf_counter() - start)))


def plot(truths_by_task, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    axes.plot([0.6, 1], [0.6, 1], color="black", linestyle=":", label="confidence = truth")
    for name, truths in truths_by_task.items():
        confidences, are_true = np.array(truths).T
        bins = np.digitize(confidences, [0.7, 0.8, 0.9, 0.95])
        kept = [bins == number for number in range(5) if (bins == number).sum() >= 20]
        points = ([values[rows].mean() for rows in kept] for values in (confidences, are_true))
        axes.plot(*points, marker=".", label=name)
    axes.set(xlabel="confidence", ylabel="share of the mappings that are true")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", fontsize="small")
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--text2term", metavar="PYTHON")
    parser.add_argument("--suggest", action="store_true")
    options, results, truths = parser.parse_args(), [], {}

    for task in TASKS:
        with tempfile.TemporaryDirectory() as name:
            store = Path(name, "store")
            forget_indexes()
            scores, truths[task.name] = aligned(task, store)
            fixed, _ = aligned(task, store, "source.csv", "--without", "learning")
            scores["top-1 without learning"] = fixed["top-1"]
            if options.text2term:
                scores["text2term"] = text2term(options.text2term, task, Path(name))
            results.append(scores)
            show(task=task.name, **{key: round(value, 3) for key, value in scores.items()})
            if (task / "source-de.csv").exists():
                german, _ = aligned(task, store, "source-de.csv", "--language", "de")
                show(task=f"{task.name}, German", **{k: round(v, 3) for k, v in german.items()})
    means = {key: fmean(some[key] for some in results if key in some) for key in results[0]}
    show(task="mean", **{key: round(value, 3) for key, value in means.items()})
    plot(truths, ROOT / "docs/calibration.png")
    if options.suggest:
        time_suggestions()


if __name__ == "__main__":
    main()
