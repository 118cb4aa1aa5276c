"""What accepting, rejecting and correcting mean for the rows of the decisions file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slhcat_kg.formats.verdict_sheet import VerdictSheet
from slhcat_kg.model.correspondence import Correspondence
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Relation
from slhcat_kg.model.verdicts import NO_TERM
from slhcat_kg.review.digest import Digest, Entry, Group
from slhcat_kg.review.journal import Wanted, merged

_SAMPLE, _LEAST_CERTAIN = 12, 4


def open_entries(group: Group, sheet: VerdictSheet) -> list[Entry]:
    """Those that no verdict has settled."""
    return [
        entry
        for entry in group.entries
        if entry.iri not in sheet.lines
        or not any(
            not line.verdict.negated or line.verdict.object == group.target
            for line in sheet.lines[entry.iri]
            if line.verdict
        )
    ]


class Item(NamedTuple):
    group: Group
    entries: Sequence[Entry]

    def sample(self) -> list[Entry]:
        """The least certain, if some are less certain than others, and a spread of the rest."""
        surest = self.entries[-1].outcome.confidence
        doubtful = [e for e in self.entries[:_LEAST_CERTAIN] if e.outcome.confidence < surest]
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


def queue(digest: Digest, sheet: VerdictSheet) -> list[Item]:
    """The most that one verdict would settle comes first; among equals, the least certain."""
    items = (Item(group, open_entries(group, sheet)) for group in digest.groups.values())
    return sorted(
        (item for item in items if item.entries),
        key=lambda item: (
            -len(item.entries),
            not item.group.target,
            item.entries[0].outcome.confidence,
        ),
    )


def judged(
    digest: Digest, sheet: VerdictSheet, entries: Sequence[Entry], verdict: str, typed: str
) -> tuple[str, Wanted]:
    """`entries` have one result. `typed` is the right class, for a correction."""
    old, name = entries[0].outcome.target, digest.targets.name
    if verdict == "correct":
        new = digest.targets.find(typed)
        said = f"Corrected to {name(new)}"
    elif verdict == "accept":
        new, said = old or NO_TERM, f"Accepted {name(old)}"
    elif verdict == "reject" and old:
        new, said = None, f"Rejected {name(old)}"
    else:
        raise InputError(f"{verdict!r} is no verdict that can be given here")
    wanted = merged(sheet, (row for entry in entries for row in _rows(digest, entry, new)))
    for iri, rows in wanted.items() if new else ():
        # An earlier correction gives way, but not another partner that `match` has found.
        standing = {new, *(e.outcome.target for e in digest.by_iri[iri] if new != NO_TERM)}
        standing -= {old} - {new}
        wanted[iri] = [row for row in rows if row.negated or row.object in standing]
    return said, wanted


def _rows(digest: Digest, entry: Entry, new: str | None) -> Iterator[Correspondence]:
    old, relation = entry.outcome.target, entry.outcome.relation

    def row(kind: Relation, value: str, negated: bool = False) -> Correspondence:
        labels = entry.label, digest.targets.label(value)
        return Correspondence(
            entry.iri, kind.value, value, None, None, negated, *labels, versions=digest.versions
        )

    # Whatever is under a subclass of the old class is still under that.
    is_refined = digest.targets.hierarchy.is_under(new or "", old or "")
    if old and old != new and not (is_refined and relation is Relation.SUBCLASS):
        yield row(relation, old, negated=True)
    if new:
        usual = Relation.EQUIVALENT if digest.is_matching else Relation.SUBCLASS
        yield row(relation if new == old else usual, new)
