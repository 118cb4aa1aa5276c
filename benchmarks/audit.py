"""How `impact` and `check` find wrong mappings that no release touched. For docs/backtest.md.

One mapping in twenty of a real alignment has its object swapped for a parent, child or sibling.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from common import DATA, WORK, show

from slhcat_kg.evolve import impact
from slhcat_kg.evolve.scores import Scores
from slhcat_kg.formats.mappings.files import write_mappings
from slhcat_kg.match import FaultKind, check
from slhcat_kg.store import Store
from slhcat_kg.store.inputs.loading import load_ontology, read_mappings

TASKS = {
    "mondo-doid": ("evolution/mondo-doid/2022-08", "source.*", "target.*", "alignment.sssom.tsv"),
    "oncotree-doid": ("evolution/oncotree-doid/2025-10", "source.*", "target.*", "alignment.ss*"),
    "anatomy": ("oaei/anatomy", "mouse.*", "human.*", "reference.*"),
    "fma-nci": ("oaei/largebio-fma-nci", "oaei_FMA*", "oaei_NCI*", "reference.*"),
}
STORE = Store(WORK / "evolution-store")


def swapped(mappings, target, seed):
    """The rows, and the pairs among them that are wrong."""
    chance, children = random.Random(seed), defaultdict(set)
    live = {iri: entity for iri, entity in target.items() if not entity.obsolete}
    for iri, entity in live.items():
        for parent in entity.parents:
            children[parent].add(iri)
    rows, pairs, wrong = list(mappings), {(m.subject, m.object) for m in mappings}, set()
    for number in chance.sample(range(len(rows)), len(rows)):
        row = rows[number]
        if len(wrong) < len(rows) // 20 and row.object in live:
            parents = live[row.object].parents & live.keys()
            siblings = {sibling for parent in parents for sibling in children[parent]}
            kinds = [
                sorted(iri for iri in relatives if (row.subject, iri) not in pairs)
                for relatives in (parents, children[row.object], siblings)
            ]
            if kinds := list(filter(None, kinds)):
                rows[number] = replace(row, object=chance.choice(chance.choice(kinds)))
                wrong.add((row.subject, rows[number].object))
    return rows, wrong


def measure(name, path, seed=0):
    folder, *patterns = TASKS[name]
    source, target, alignment = (next((DATA / folder).glob(pattern)) for pattern in patterns)
    right = [m for m in read_mappings(alignment).asserted if m.is_equivalence]
    rows, wrong = swapped(right, load_ontology(target).entities, seed)
    with path.open("wb") as file:
        write_mappings(file, path, rows, {})

    ranked = impact(path, source_old=source, target_old=target, store=STORE).mappings
    is_wrong = [row.mapping.statement[::2] in wrong for row in ranked]
    scores = Scores.of(is_wrong, [row.risk for row in ranked], seed)
    originals = {m.statement for m in right}
    mended = sum(
        any(option.statement in originals for option in row.options)
        for row, was_swapped in zip(ranked, is_wrong, strict=True)
        if was_swapped
    )
    warnings = Counter(
        f"{fault.kind}, {'swapped' if wrong & {ends, ends[::-1]} else 'original'}"
        for fault in check(path, source=source, target=target, audit=True, store=STORE)
        if fault.kind in (FaultKind.BETTER_PARTNER, FaultKind.UNLIKE)
        for ends in [(fault.entity, *fault.others)]
    )
    show(
        task=name,
        mappings=len(rows),
        swapped=len(wrong),
        average_precision=round(scores.average_precision, 2),
        interval=[round(bound, 2) for bound in scores.interval],
        original_suggested=mended,
        warnings=dict(sorted(warnings.items())),
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for task in sys.argv[1:] or TASKS:
            measure(task, Path(scratch, f"{task}.sssom.tsv"))
