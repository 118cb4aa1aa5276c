"""Admitting equivalences one at a time, unless they put a class under two disjoint classes."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from slhcat_kg.match.axioms import Axioms


class Clash(NamedTuple):
    iri: str  # this class would lie under the two others
    one: str
    other: str


class Coherence:
    """The store gives what lies under each end. Each class then keeps the excluders over it."""

    def __init__(self, axioms: Axioms, ends: Iterable[str]) -> None:
        self._clash_among = cache(axioms.clash_among)
        self._above = axioms.excluders_above()
        self._below = axioms.below(ends if axioms.exclusions else ())
        self._partners: dict[str, list[str]] = defaultdict(list)
        # An ontology's own faults are not the mappings' doing.
        self._faulty = {iri for iri, above in self._above.items() if self._clash_among(above)}

    def admit(self, one: str, other: str) -> Clash | None:
        """After a clash, all is as it was before."""
        changed: dict[str, frozenset[str]] = {}

        def above(iri: str) -> frozenset[str]:
            return changed.get(iri) or self._above.get(iri, frozenset())

        pending = [(one, above(other)), (other, above(one))]
        while pending:
            start, excluders = pending.pop()
            for iri in () if excluders <= above(start) else self._below.get(start, [start]):
                if not excluders <= above(iri):
                    changed[iri] = above(iri) | excluders
                    if iri not in self._faulty and (clash := self._clash_among(changed[iri])):
                        return Clash(iri, *clash)
                    partners = [
                        *self._partners.get(iri, ()),
                        *({one: [other], other: [one]}.get(iri, ())),
                    ]
                    pending += [(partner, changed[iri]) for partner in partners]
        self._above |= changed
        self._partners[one].append(other)
        self._partners[other].append(one)
        return None
