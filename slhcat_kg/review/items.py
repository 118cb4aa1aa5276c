"""The items of the review queue."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import NamedTuple

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.model.verdicts import forbids
from slhcat_kg.ranking.queue import Group, doubt_of, first_of, root_word_of
from slhcat_kg.review.run_index import RunIndex

_SAMPLE, _LEAST_CERTAIN = 12, 4


def open_entries(run_index: RunIndex, group: Group, sheet: VerdictSheet) -> list[Prediction]:
    """Those that no verdict has settled."""
    is_under, target = run_index.targets.hierarchy.is_under, group.target or ""
    lines, typed = sheet.lines, sheet.by_object

    def is_open(iri: str) -> bool:
        for verdict in sheet.on_class(iri) if iri in typed else sheet.on(iri):
            if verdict.negated:
                if forbids(verdict, target, is_under):
                    return False
            # Of several partners that `match` has found, each takes a verdict of its own.
            elif verdict.object == target or not run_index.has(iri, verdict.object, target):
                return False
        return True

    return [e for e in group.entries if not (e.iri in lines or e.iri in typed) or is_open(e.iri)]


class Item(NamedTuple):
    group: Group
    entries: Sequence[Prediction]  # the open ones

    @classmethod
    def as_shown(cls, group: Group, fingerprint: str) -> "Item":
        marks = f"{int(fingerprint, 16):0{len(group.entries)}b}"
        return cls(group, [e for e, mark in zip(group.entries, marks, strict=False) if mark == "0"])

    @property
    def fingerprint(self) -> str:
        """A bit for each settled class. A form carries it, so a verdict is on what was shown."""
        iris = {entry.iri for entry in self.entries}
        return f"{int(''.join('01'[e.iri not in iris] for e in self.group.entries), 2):x}"

    def sample(self) -> list[Prediction]:
        """The least certain, if some are less certain than others, and a spread of the rest.

        A class that is judged keeps its place, and another open one is added at the end.
        """
        entries, iris = self.group.entries, {entry.iri for entry in self.entries}
        surest = entries[-1].decision.confidence
        doubtful = [e for e in entries[:_LEAST_CERTAIN] if e.decision.confidence < surest]
        rest = entries[len(doubtful) :]
        wanted = min(len(rest), _SAMPLE - len(doubtful))
        spread = [*doubtful, *(rest[n * len(rest) // wanted] for n in range(wanted))]
        order = list({entry.iri: entry for entry in chain(spread, entries)}.values())
        unjudged = _first(_SAMPLE, (e for e in order if e.iri in iris))
        last = max((n for n, e in enumerate(order[: 3 * _SAMPLE]) if e.iri in unjudged), default=0)
        judged = _first(max(_SAMPLE, last), order) - iris
        return [entry for entry in order if entry.iri in unjudged or entry.iri in judged]

    @property
    def word(self) -> str:
        """The root word as its classes spell it, which is mostly in the plural."""
        root = root_word_of(self.group.entries[0])
        spellings = {root, root + "s", root + "es", root[:-1] + "ies"}
        words = (word for entry in self.group.entries[:20] for word in entry.label.lower().split())
        return next((word for word in words if word in spellings), root)


def _first(count: int, entries: Iterable[Prediction]) -> set[str]:
    return {entry.iri for entry in islice(entries, count)}


class Order(StrEnum):
    USEFUL = "most useful"
    LARGEST = "largest"
    DOUBTFUL = "least certain"


def queue(
    run_index: RunIndex, sheet: VerdictSheet, order: Order = Order.USEFUL, under: str | None = None
) -> list[Item]:
    """With `under`, only the items whose class or first candidate lies in that branch."""
    groups, is_under = run_index.queue.groups, run_index.targets.hierarchy.is_under
    if under:
        groups = [g for g in groups if is_under(g.target or first_of(g.entries[0]), under)]
    items = [Item(g, entries) for g in groups if (entries := open_entries(run_index, g, sheet))]
    if order is Order.LARGEST:
        items.sort(key=lambda item: -len(item.entries))
    elif order is Order.DOUBTFUL:
        items.sort(key=lambda item: -doubt_of(item.entries[0]))
    return items
