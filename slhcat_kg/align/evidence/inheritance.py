"""The classes of mapped ancestors, found by a property path in the store."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.language.titles import Title
from slhcat_kg.language.words import singular
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.model.vocabulary import TYPE
from slhcat_kg.store.graphs import WORK, materialise

_FROM = {1: "a parent", 2: "two steps up", 3: "three steps up", 4: "four or more steps up"}


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    def is_subsumed(parent: Case, case: Case) -> bool:
        return passes_down(parent.title, case.title, case.iri not in context.source.concepts)

    return from_ancestors(context, cases, "inheritance", lambda case: case.target, is_subsumed)


def from_ancestors(
    context: Context,
    cases: Sequence[Case],
    source: str,
    class_of: Callable[[Case], str | None],
    is_subsumed: Callable[[Case, Case], bool],
) -> Iterator[tuple[Case, Evidence]]:
    """The classes of the nearest ancestors that have one, by way of those of `cases` without."""
    waiting = {case.iri: case for case in cases}
    edges, nearest = [], {}
    for case in cases:
        for target in context.links.get(case.iri, ()):
            edges.append((case.iri, target))
            nearest[case.iri, target] = "the source's own link"
        for parent in context.parents(case):
            above = class_of(parent) or (parent.iri if parent.iri in waiting else None)
            if above and is_subsumed(parent, case):
                edges.append((case.iri, above))
                nearest.setdefault((case.iri, above), f'its parent "{parent.name}"')

    found = inherited(edges, {above for _, above in edges} - waiting.keys()) if edges else {}
    for (iri, target), steps in sorted(found.items()):
        reason = f"inherited from {nearest.get((iri, target), _FROM[steps])}"
        yield waiting[iri], Evidence(source, target, round(1 / steps, 2), reason)


def inherited(
    edges: Iterable[tuple[str, str]], starts: Iterable[str]
) -> Mapping[tuple[str, str], int]:
    """For each node and each of `starts` above it, the steps between them, counted up to four."""
    triples = [(child, WORK + "under", parent) for child, parent in edges]
    triples += [(start, TYPE.value, WORK + "Start") for start in starts]
    rows = materialise("inheritance", triples).rows("align/inheritance")
    return {(node, start): int(steps) for node, start, steps in rows}


def may_subsume(context: Context, parent: Case, child: Case) -> bool:
    """An OWL source is taken at its word."""
    return child.iri not in context.source.concepts or passes_down(parent.title, child.title, False)


def passes_down(parent: Title, child: Title, is_subclass_axiom: bool) -> bool:
    """Whether an edge looks like subsumption, which "Album covers" under "Albums" does not."""
    if parent.head == child.head:
        return True
    if parent.head in map(singular, [*child.modifiers, *child.tail.split()]):
        return False
    return is_subclass_axiom or wordnet.may_be_alike(parent.head, child.head)
