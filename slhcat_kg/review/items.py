"""The items of the review queue."""

from collections.abc import Sequence
from typing import NamedTuple

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.prediction import Prediction
from slhcat_kg.model.verdicts import forbids
from slhcat_kg.review.run_index import Group, RunIndex

_SAMPLE, _LEAST_CERTAIN = 12, 4


def open_entries(run_index: RunIndex, group: Group, sheet: VerdictSheet) -> list[Prediction]:
    """Those that no verdict has settled."""
    is_under = run_index.targets.hierarchy.is_under
    return [
        entry
        for entry in group.entries
        if entry.iri not in sheet.lines
        or not any(
            not v.negated or forbids(v, group.target or "", is_under) for v in sheet.on(entry.iri)
        )
    ]


class Item(NamedTuple):
    group: Group
    entries: Sequence[Prediction]

    def sample(self) -> list[Prediction]:
        """The least certain, if some are less certain than others, and a spread of the rest."""
        surest = self.entries[-1].decision.confidence
        doubtful = [e for e in self.entries[:_LEAST_CERTAIN] if e.decision.confidence < surest]
        rest = self.entries[len(doubtful) :]
        wanted = min(len(rest), _SAMPLE - len(doubtful))
        return [*doubtful, *(rest[n * len(rest) // wanted] for n in range(wanted))]

    @property
    def word(self) -> str:
        """The root word as its classes spell it, which is mostly in the plural."""
        root = self.group.key
        spellings = {root, root + "s", root + "es", root[:-1] + "ies"}
        words = (word for entry in self.entries[:20] for word in entry.label.lower().split())
        return next((word for word in words if word in spellings), root)


def queue(run_index: RunIndex, sheet: VerdictSheet) -> list[Item]:
    """The most that one verdict would settle comes first; among equals, the least certain."""
    items = (
        Item(group, open_entries(run_index, group, sheet)) for group in run_index.groups.values()
    )
    return sorted(
        (item for item in items if item.entries),
        key=lambda item: (
            -len(item.entries),
            not item.group.target,
            item.entries[0].decision.confidence,
        ),
    )
