"""Entities as curators know them."""

from collections.abc import Iterable

from slhcat_kg.evolve.step import Side
from slhcat_kg.formats.display import with_label

_LISTED = 3


def named(side: Side, iri: str) -> str:
    return with_label(iri, side.described(iri), side.prefixes)


def listed(side: Side, iris: Iterable[str], joint: str = "and") -> str:
    names = [named(side, iri) for iri in sorted(iris)]
    if len(names) > _LISTED + 1:
        names[_LISTED:] = [f"{len(names) - _LISTED} more"]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "nothing"
