"""The paper's methods on the CaLiGraph-layout corpus, with and without the lexicon, in one table.

Usage: python benchmarks/methods.py              run what is missing, then rewrite docs/methods.md
       python benchmarks/methods.py PART...      run only these parts: with, without, bert-base

Results are kept in benchmarks/work/methods; delete that folder to measure again. The parts can run
side by side. The classifiers never train on the benchmark's names, and classify only those.
"""

import copy
import json
import logging
import re
import sys
from dataclasses import asdict, replace

from common import CORPORA, DEV, ROOT, TARGET, WORK
from scipy.stats import binomtest

from slhcat_kg.align.case import Context, Tools
from slhcat_kg.align.paper.method import Learner, classify
from slhcat_kg.align.paper.rules import decide_by_rules, resolve
from slhcat_kg.evaluate.run import judge
from slhcat_kg.evaluate.scores import score
from slhcat_kg.formats.tables.gold import read_gold
from slhcat_kg.model.prediction import Status
from slhcat_kg.model.settings import Configuration, Method, Settings, Training
from slhcat_kg.store.inputs.loading import load_target, temporary_graphs
from slhcat_kg.store.ontology.facts import ontology_in

RESULTS = WORK / "methods"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DISTILBERT = "distilbert/distilbert-base-uncased"
BERT_BASE = Training(max_steps=1000)  # as many as the small model gets; two cores allow no more
ROWS = {  # the method's description, and its accuracy in table 5 of the paper
    "a": ("(a) rules", 0.662),
    "b": ("(b) BERT, root phrases", 0.642),
    "c": ("(c) + NER", 0.723),
    "d": ("(d) + inheritance", 0.743),
    "d-base": ("(d) + inheritance", 0.743),
    "e": ("(e) + WordNet types", 0.723),
    "f": ("(f) prompt", 0.712),
    "g": ("(g) + hint", 0.703),
}
PARTS = {
    "with": (True, [name for name in ROWS if name != "d-base"]),
    "without": (False, [name for name in ROWS if name != "d-base"]),
    "bert-base": (True, ["d-base"]),
}
GOLD = [row for row in read_gold(DEV) if "caligraph_iri" in row.iris]
SCORED = [row.iris["caligraph_iri"] for row in GOLD]


def result_file(name, lexicon):
    return RESULTS / f"{name}-{'with' if lexicon else 'without'}.json"


def settings_for(name, base):
    small = Training(model=DISTILBERT if name in "fg" else MINILM)
    settings = replace(base, training=BERT_BASE if name == "d-base" else small)
    return settings.as_in_paper(Configuration(name[0]))


def with_sources_off(context, settings):
    """The context as the rules would have left it under `settings`, without gathering anew.

    The sources that a configuration switches off depend on none of each other's findings.
    """
    narrowed = copy.copy(context)
    narrowed.settings = settings
    narrowed.cases = dict(context.cases)
    for iri, case in context.cases.items():
        evidence = [found for found in case.evidence if found.source not in settings.without]
        narrowed.cases[iri] = replace(case, evidence=evidence)
        if case.decision.method.startswith(("rule-", Status.NO_EVIDENCE)):
            narrowed.cases[iri].decision = resolve(evidence, context.target, context.tables)
    return narrowed


def measure(context, extra):
    cases = [context.cases[iri] for iri in SCORED]
    links = {case.iri: [case.target] for case in cases if case.target}
    judged = judge(GOLD, links, context.target, DEV)
    return asdict(score(judged, context.target)) | extra


def run_part(lexicon, names):
    names = [name for name in names if not result_file(name, lexicon).exists()]
    if not names:
        return
    base = Settings(without=frozenset() if lexicon else frozenset({"lexicon"}))
    tools = Tools.load(load_target(TARGET), base)
    with temporary_graphs(CORPORA["caligraph-layout"]) as graphs:
        source, ruled = ontology_in(graphs), None
        for name in names:
            settings = settings_for(name, base)
            extra: dict[str, str | int] = {"model": ""}
            if ruled is None:
                ruled = Context(source, tools, settings_for("a", base))
                decide_by_rules(ruled)
            context = with_sources_off(ruled, settings)
            if settings.method in (Method.BERT, Method.PROMPT):
                classifier, steps = Learner(settings, tools).trained(context, set(SCORED))
                classify(classifier, [context.cases[iri] for iri in SCORED])
                extra = {"model": settings.training.model.split("/")[1], "steps": steps}
            result = measure(context, extra)
            result_file(name, lexicon).write_text(json.dumps(result))
            print(name, lexicon, round(result["class_accuracy"], 3), flush=True)


def read_result(name, lexicon):
    path = result_file(name, lexicon)
    return json.loads(path.read_text()) if path.exists() else None


def cells(result):
    if result is None:
        return ["not run", "", ""]
    test = binomtest(result["outcomes"]["correct"], result["class_rows"])
    low, high = test.proportion_ci(method="wilson")
    accuracy = f"**{result['class_accuracy']:.3f}** ({low:.3f}–{high:.3f})"
    return [accuracy, f"{result['macro']['f1']:.3f}", f"{result['soundness']:.3f}"]


def table():
    scores = ["macro F1", "soundness"]
    lines = [
        ["Method", "Model", "Paper", "With the lexicon", *scores, "Without it", *scores],
        ["---"] * 9,
    ]
    for name, (description, published) in ROWS.items():
        results = read_result(name, True), read_result(name, False)
        start = [description, results[0]["model"], str(published)]
        lines.append([*start, *cells(results[0]), *cells(results[1])])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    logging.basicConfig(format="%(message)s")
    logging.getLogger("slhcat_kg").setLevel(logging.INFO)
    RESULTS.mkdir(exist_ok=True)
    for part in sys.argv[1:] or PARTS:
        run_part(*PARTS[part])
    if not sys.argv[1:]:
        page = ROOT / "docs/methods.md"
        between_marks = r"(?s)(?<=<!-- table -->\n).*(?=\n<!-- end of table -->)"
        page.write_text(re.sub(between_marks, table(), page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
