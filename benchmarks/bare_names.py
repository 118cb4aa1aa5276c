"""How well, and how fast, do the classifiers learn from 10,000 names without parents or members?

Usage: python benchmarks/bare_names.py [bert] [prompt]

The names are the benchmark's rows and a seeded sample of the rest of the CaLiGraph-layout corpus.
The benchmark's answers are used for scoring only.
"""

import json
import random
import sys

from common import CORPORA, DEV, TARGET, WORK, timed_command

from slhcat_kg.evaluate import evaluate
from slhcat_kg.formats.mappings import owl
from slhcat_kg.formats.ontologies.rdf_writer import write_turtle
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.store.inputs.loading import load_target, temporary_graphs
from slhcat_kg.store.ontology.facts import ontology_in

NAMES = 10_000
MODELS = {
    "bert": "sentence-transformers/all-MiniLM-L6-v2",
    "prompt": "distilbert/distilbert-base-uncased",
}


def write_names(path):
    ontology = [file for file in CORPORA["caligraph-layout"] if "ontology.nt" in file.name]
    with temporary_graphs(ontology) as graphs:
        labels = ontology_in(graphs).beside(load_target(TARGET)).labels
    scored = {row.iris.get("caligraph_iri") for row in read_gold(DEV)} & labels.keys()
    others = random.Random(0).sample(sorted(labels.keys() - scored), NAMES - len(scored))
    iris = sorted(scored.union(others))
    with path.open("wb") as file:
        write_turtle(file, path, (owl.declaration(iri, labels[iri]) for iri in iris))


def main():
    names = WORK / "bare-names.nt"
    if not names.exists():
        write_names(names)
    for method in sys.argv[1:] or MODELS:
        out, store = WORK / f"bare-{method}.ttl", WORK / f"bare-{method}-store"
        options = ["--method", method, "--model", MODELS[method], "--store", store]
        run = timed_command("align", names, "--target", TARGET, "--out", out, *options)
        accuracy = round(evaluate(out, DEV, target=TARGET).class_accuracy, 3)
        print(json.dumps({"method": method, "class_accuracy": accuracy, **run}), flush=True)


if __name__ == "__main__":
    main()
