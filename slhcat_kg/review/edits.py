"""Changing the verdicts of a sheet, without overwriting any that the curator has not seen."""

import hashlib
from collections.abc import Iterable, Sequence
from collections.abc import Mapping as Map

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping

Wanted = Map[str, Sequence[Mapping]]  # all the verdicts that some keys are to have


class ConflictError(InputError):
    """The page was out of date, so nothing was saved."""

    def __init__(self, problem: str = "this has just been judged, in another tab perhaps") -> None:
        super().__init__(problem, hint="nothing was changed; go back to see how things stand")


def verdicts_checksum(sheet: VerdictSheet, subjects: Iterable[str]) -> str:
    """A form carries this, to show which verdicts its page knew of."""
    said = sorted((*v.statement, v.negated) for iri in set(subjects) for v in sheet.on(iri))
    return hashlib.sha256(repr(said).encode()).hexdigest()[:16]


def require_unchanged(sheet: VerdictSheet, subjects: Iterable[str], seen: str) -> None:
    if verdicts_checksum(sheet, subjects) != seen:
        raise ConflictError()


def merged(sheet: VerdictSheet, verdicts: Iterable[Mapping]) -> dict[str, list[Mapping]]:
    """Each takes the place of any earlier verdict on its pair, written from either end."""
    wanted: dict[str, list[Mapping]] = {}
    for new in verdicts:
        inverse = wanted.get(new.object) or sheet.on(new.object)
        if any(old.object == new.subject for old in inverse):
            wanted[new.object] = [old for old in inverse if old.object != new.subject]
        present = wanted.get(new.subject) or sheet.on(new.subject)
        wanted[new.subject] = [*(old for old in present if old.object != new.object), new]
    return wanted
