"""Both real corpora, end to end: accuracy, and the soundness of the export.

Usage: python benchmarks/corpora.py [--method NAME] [--without NAMES] [--quick] [CORPUS...]

Each figure is printed as a line of JSON. --quick leaves out the export.
"""

import argparse
import shutil

from common import CORPORA, CYC, DEV, TARGET, WORK, show, timed_command

from slhcat_kg.evaluate import evaluate
from slhcat_kg.store import Store

SCORES = ("class_accuracy", "overall_accuracy", "precision", "soundness", "coverage")
SURE = 0.9


def rows(store, query, graphs=(), **bindings):
    with store.query(query, graphs=graphs, bindings=bindings) as solutions:
        return [tuple(term.value for term in solution) for solution in solutions]


def count(store, pattern):
    return int(rows(store, f"SELECT (COUNT(*) AS ?n) {{ {pattern} }}")[0][0])


def measure_accuracy(corpus, store, out):
    for gold in (DEV, CYC) if corpus == "wikipedia" else (DEV,):
        scores = evaluate(out, gold, target=TARGET)
        show(corpus=corpus, gold=gold.name, **{n: round(getattr(scores, n), 3) for n in SCORES})

    sure = WORK / f"{corpus}-sure.nt"
    query = f"""CONSTRUCT {{ ?class rdfs:subClassOf ?target }} {{
        ?axiom sssom:confidence ?confidence FILTER (?confidence >= {SURE}e0)
        LATERAL {{ ?axiom owl:annotatedSource ?class ; owl:annotatedTarget ?target }} }}"""
    with store.query(query, graphs=["mappings"]) as triples:
        triples.serialize(sure)
    with sure.open("rb") as lines:
        share = sum(1 for _ in lines) / count(store, "?axiom sssom:confidence ?confidence")
    precision = evaluate(sure, DEV, target=TARGET).precision
    show(corpus=corpus, sure_share=round(share, 3), sure_precision=round(precision, 3))


def check_export(corpus, store):
    export, copy = WORK / f"{corpus}-export.ttl", Store(WORK / "export-store")
    run = timed_command("export", "--out", export, "--store", store.folder)
    copy.load([export], graph="export")
    before = rows(store, "subsumptions", ["target", "repairs"], namespace="dbo:")
    after = rows(copy, "subsumptions", namespace="dbo:")
    clashes = rows(copy, "disjointness-clashes")
    new = set(after) - set(before)
    show(corpus=corpus, export=run, clashes=len(clashes), subsumptions=len(after), new=len(new))
    shutil.rmtree(copy.folder)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("corpora", nargs="*", default=list(CORPORA))
    parser.add_argument("--method", default="auto")
    parser.add_argument("--without")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    switches = ["--method", options.method, *["--without", options.without] * bool(options.without)]

    for corpus in options.corpora:
        name = f"{corpus}-{options.method}"
        store, out = Store(WORK / f"{name}-store"), WORK / f"{name}.ttl"
        shutil.rmtree(store.folder, ignore_errors=True)
        command = ["align", *CORPORA[corpus], "--target", TARGET, "--store", store.folder]
        cold = timed_command(*command, "--out", out, *switches)
        classes = count(store, "?class slhcat:decision ?decision")
        show(corpus=corpus, classes=classes, **cold)
        measure_accuracy(corpus, store, out)
        if not options.quick:
            check_export(corpus, store)


if __name__ == "__main__":
    main()
