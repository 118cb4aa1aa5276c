"""Changing the verdicts of a sheet, without overwriting any that the curator has not seen."""

import hashlib
from collections.abc import Container, Iterable, Sequence
from collections.abc import Mapping as Map

from slhcat_kg.formats.mappings.verdict_sheet import VerdictSheet
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.mapping import Mapping

Wanted = Map[str, Sequence[Mapping]]  # all the verdicts that some keys are to have


class ConflictError(InputError):
    """The page was out of date, so nothing was saved."""

    def __init__(self, problem: str = "this has just been judged, in another tab perhaps") -> None:
        super().__init__(problem, hint="nothing was changed; go back to see how things stand")


class UnconfirmedError(InputError):
    """The verdict would cost mappings that its page did not show."""


def verdicts_checksum(verdicts: Iterable[Mapping]) -> str:
    """A form carries this, to show which verdicts its page knew of."""
    said = sorted((*v.statement, v.negated) for v in verdicts)
    return hashlib.sha256(repr(said).encode()).hexdigest()[:16]


def require_unchanged(verdicts: Iterable[Mapping], seen: str) -> None:
    if verdicts_checksum(verdicts) != seen:
        raise ConflictError()


def take_back(
    sheet: VerdictSheet, wanted: dict[str, list[Mapping]], iri: str, gone: Container[Mapping]
) -> None:
    """Leaves out of `wanted` some of `sheet.on_class(iri)`, from whichever end they are written."""
    wanted[iri] = [verdict for verdict in sheet.on(iri) if verdict not in gone]
    for verdict in sheet.by_object.get(iri, ()):
        if verdict.turned_round() in gone:
            present = wanted.get(verdict.subject, sheet.on(verdict.subject))
            wanted[verdict.subject] = [other for other in present if other != verdict]
