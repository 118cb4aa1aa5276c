"""The classes of mapped ancestors, found by a property path in the store."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.language.titles import Title
from slhcat_kg.language.words import singular
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.model.vocabulary import TYPE
from slhcat_kg.store.graphs import WORK, materialise

_FROM = {1: "a parent", 2: "two steps up", 3: "three steps up", 4: "four or more steps up"}


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    waiting = {case.iri: case for case in cases}
    edges, nearest = [], {}
    for case in cases:
        for target in context.links.get(case.iri, ()):
            edges.append((case.iri, target))
            nearest[case.iri, target] = "the source's own link"
        for parent in context.parents(case):
            above = parent.iri if parent.iri in waiting else parent.target
            is_axiom = case.iri not in context.source.concepts
            if above and passes_down(parent.title, case.title, is_axiom):
                edges.append((case.iri, above))
                nearest.setdefault((case.iri, above), f'its parent "{parent.name}"')
    found = inherited(edges, {above for _, above in edges} - waiting.keys())
    for (iri, target), steps in sorted(found.items()):
        reason = f"inherited from {nearest.get((iri, target), _FROM[steps])}"
        yield waiting[iri], Evidence("inheritance", target, round(1 / steps, 2), reason)


def inherited(
    edges: Iterable[tuple[str, str]], starts: Iterable[str]
) -> Mapping[tuple[str, str], int]:
    """For each node and each of `starts` above it, the steps between them, counted up to four."""
    triples = [(child, WORK + "under", parent) for child, parent in edges]
    triples += [(start, TYPE.value, WORK + "Start") for start in starts]
    rows = materialise("inheritance", triples).rows("align/inheritance")
    return {(node, start): int(steps) for node, start, steps in rows}


def passes_down(parent: Title, child: Title, is_subclass_axiom: bool) -> bool:
    """Whether an edge looks like subsumption, which "Album covers" under "Albums" does not."""
    if parent.head == child.head:
        return True
    if parent.head in map(singular, [*child.modifiers, *child.tail.split()]):
        return False
    return is_subclass_axiom or wordnet.may_be_alike(parent.head, child.head)
