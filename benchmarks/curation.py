"""What answers are worth: plays a curator, and a judge, with the gold answers of the seven tasks.

Usage: python benchmarks/curation.py [--only TASK]... [--seed N]

Each task is ranked with weights that were fitted without it. Figures are printed as lines of
JSON, and after a whole run docs/answers.png is drawn anew.
"""

import argparse
import logging
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from statistics import fmean

from common import ROOT, show
from placement import TASKS, left_out_weights, rows_of

from slhcat_kg.align import Judge, align
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.model.settings import Settings
from slhcat_kg.ranking import weights
from slhcat_kg.ranking.queue import first_of
from slhcat_kg.store import Store

ROUNDS, IN_A_ROUND = 4, 50
JUDGE_ERRS, JUDGED_SHARE = 0.1, 0.2


class Curator:
    def __init__(self, task, folder, seed):
        self._task, self._folder, self._seed = task, folder, seed
        self._gold = {row.iris["iri"]: row for row in read_gold(task / "gold.tsv")}

    def figures(self):
        start = self._align()
        first = self._asked({})
        figures = {
            "wrong among all": 1 - self._right(start),
            "wrong in the first 50": 1 - self._right(start, first),
        }

        drawn = random.Random(self._seed).sample(sorted(self._gold), ROUNDS * IN_A_ROUND)
        curves = {"queue": [self._right(start)], "random": [self._right(start)]}
        answered = list(first)
        for _ in range(ROUNDS):
            found = self._align(decisions=self._verdicts(answered))
            curves["queue"].append(self._right(found))
            answered += self._asked(answered)
        figures["written, queue"] = self._right(found, is_written=True)
        for number in range(1, ROUNDS + 1):
            found = self._align(
                settings=Settings(labels=self._labels(drawn[: number * IN_A_ROUND]))
            )
            curves["random"].append(self._right(found))
        others = self._gold.keys() - drawn
        return curves, figures | {
            "written, random": self._right(found, is_written=True),
            "written, at first": self._right(start, is_written=True),
            "others, at first": self._right(start, others),
            "others, with labels": self._right(found, others),
            "judged": self._right(self._align(judge=self._judge(start))),
        }

    def _align(self, **options):
        files = self._task / "source.csv", self._task / "target.ttl.gz"
        store, queue = Store(self._folder / "store"), self._folder / "queue.tsv"
        queue.unlink(missing_ok=True)  # it may hold another run's labels
        found = align(*files, store=store, queue=queue, **options)
        return {one.iri: one for one in found.predictions}

    def _asked(self, answered):
        """The first row of each of the next items. Only the gold rows can be answered."""
        first = {}
        for row in rows_of(self._folder / "queue.tsv", "\t"):
            first.setdefault(row["item"], row["subject_id"])
        return [i for i in first.values() if i in self._gold and i not in answered][:IN_A_ROUND]

    def _right(self, found, iris=None, is_written=False):
        def given(one):
            if is_written or not one.candidates:
                return one.decision.target
            return one.candidates[0].target

        return fmean(given(found[iri]) in self._answers(iri) for iri in iris or self._gold)

    def _answers(self, iri):
        return [self._gold[iri].answer, *self._gold[iri].alternatives]

    def _labels(self, iris):
        rows = [(iri, self._gold[iri].answer) for iri in iris]
        return self._table("labels.tsv", [("iri", "class"), *rows])

    def _verdicts(self, iris):
        rows = [(iri, "rdfs:subClassOf", self._gold[iri].answer) for iri in iris]
        header = "subject_id", "predicate_id", "object_id"
        return self._table("decisions.sssom.tsv", [header, *rows])

    def _table(self, name, rows):
        (path := self._folder / name).write_text("".join("\t".join(row) + "\n" for row in rows))
        return path

    def _judge(self, start):
        """It takes a right option if there is one, and else none. Its errors are random.

        Where the gold table has no row, the ranker's first candidate stands in for the answer.
        """

        def choose(question):
            iri, options = question.subject.iri, [term.iri for term in question.options]
            answers = self._answers(iri) if iri in self._gold else [first_of(start[iri])]
            right = [answer for answer in answers if answer in options]
            chance = random.Random(f"{self._seed} {iri}")
            if chance.random() < JUDGE_ERRS:
                return chance.choice(
                    [option for option in options if option not in right] or [None]
                )
            return next(iter(right), None)

        return Judge("simulated", choose, round(len(start) * JUDGED_SHARE))


def plot(curves, path):
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(figsize=(6, 3.8), layout="constrained")
    for name, label in ("queue", "in the queue's order"), ("random", "at random"):
        answers = range(0, ROUNDS * IN_A_ROUND + 1, IN_A_ROUND)
        axes.plot(answers, curves[name], marker="o", label=label)
    axes.set(xlabel="answers given", ylabel="top-1 over all classes", xticks=answers)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110, metadata={"Software": None})


def measured(task, seed):
    logging.getLogger("slhcat_kg").setLevel(logging.ERROR)
    weights.SHIPPED = left_out_weights(task)
    weights.shipped.cache_clear()
    with tempfile.TemporaryDirectory() as folder:
        curves, figures = Curator(task, Path(folder), seed).figures()
    figures |= {name: values[-1] for name, values in curves.items()}
    show(task=task.name, **{key: round(value, 3) for key, value in figures.items()})
    return curves, figures


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", action="append", metavar="TASK")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tasks = [task for task in TASKS if task.name in (options.only or [task.name])]
    left_out_weights(tasks[0])  # fitted once, if they are not there
    with ProcessPoolExecutor(2) as pool:
        curves, figures = zip(*pool.map(measured, tasks, repeat(options.seed)), strict=True)
    show(task="mean", **{key: round(fmean(some[key] for some in figures), 3) for key in figures[0]})
    if not options.only:
        points = {name: zip(*(some[name] for some in curves), strict=True) for name in curves[0]}
        plot({name: list(map(fmean, p)) for name, p in points.items()}, ROOT / "docs/answers.png")


if __name__ == "__main__":
    main()
