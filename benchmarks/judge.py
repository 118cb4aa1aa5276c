"""How often a language model chooses the right class, beside the ranker, on the placement tasks.

Usage: python benchmarks/judge.py URL MODEL [--names N]

The model gets the questions that `align --judge` would put, for N random gold rows of each task.
An unreadable reply counts as wrong, and so does "none". Each figure is printed as a line of JSON.
Run placement.py first, which fits the weights that leave each task out.
"""

import argparse
import random
from statistics import fmean

from common import WORK, show
from placement import TASKS, WEIGHTS

from slhcat_kg.align import Judge, align
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.ranking import weights
from slhcat_kg.ranking.judge import UnreadableError
from slhcat_kg.ranking.judge.question import Questions, shuffled
from slhcat_kg.store import Store


def scores_on(task, judge, count):
    weights.SHIPPED = WEIGHTS / f"{task.name}.json"
    weights.shipped.cache_clear()
    store = Store(WORK / "judge" / task.name)
    found = align(task / "source.csv", task / "target.ttl.gz", store=store).predictions
    predictions, rows = {one.iri: one for one in found}, []
    with store.reading() as reader:
        source, target = reader.ontology("source"), reader.ontology("target").in_use
        questions = Questions(source.beside(target), target, wants_equivalent=False)
        for row in random.Random(0).sample(read_gold(task / "gold.tsv"), count):
            one, right = predictions[row.iris["iri"]], {row.answer, *row.alternatives}
            options = [candidate.target for candidate in one.candidates]
            question = questions.about(one.iri, one.label, shuffled(options, one.label, 0))
            try:
                choice, is_readable = judge.choose(question), True
            except UnreadableError:
                choice, is_readable = None, False
            rows.append(
                {
                    "model": choice in right,
                    "ranker": not right.isdisjoint(options[:1]),
                    "listed": not right.isdisjoint(options),
                    "guessing": len(right.intersection(options)) / (len(options) + 1),
                    "unreadable": not is_readable,
                }
            )
    return means_of(rows)


def means_of(rows):
    return {name: round(fmean(row[name] for row in rows), 3) for name in rows[0]}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("url")
    parser.add_argument("model")
    parser.add_argument("--names", type=int, default=30)
    options, results = parser.parse_args(), []
    judge = Judge.at(options.url, options.model)
    for task in TASKS:
        results.append(scores_on(task, judge, options.names))
        show(task=task.name, **results[-1])
    show(task="mean", **means_of(results))


if __name__ == "__main__":
    main()
