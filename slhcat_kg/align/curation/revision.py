"""What a method found, and what verdicts have made of it so far."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from slhcat_kg.align.case import names_of
from slhcat_kg.align.findings import Finding
from slhcat_kg.align.lexicon.tables import Tables
from slhcat_kg.align.weighing import weigh
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.hierarchy import Target
from slhcat_kg.model.mapping import Scope
from slhcat_kg.model.prediction import Decision, Evidence, Unmapped
from slhcat_kg.model.verdicts import CURATOR, Ruling


class Revision:
    def __init__(self, found: Mapping[str, Finding], ruling: Ruling, target: Target) -> None:
        self.found, self.ruling, self.target = found, ruling, target
        self._revised: dict[str, Finding] = {}
        self.title = cache(lambda iri: read_title(found[iri].name))

    def now(self, iri: str) -> Finding:
        return self._revised.get(iri) or self.found[iri]

    def class_of(self, iri: str) -> str | None:
        return self.now(iri).decision.target if iri in self.found else None

    def former_class_of(self, iri: str) -> str | None:
        return self.found[iri].decision.target

    def moved(self) -> Iterator[str]:
        return (iri for iri in self._revised if self.class_of(iri) != self.former_class_of(iri))

    def is_ruled_out(self, iri: str, value: str | None) -> bool:
        """What is not under a class is not under one of its subclasses either."""
        return value is not None and any(
            value == verdict.object
            or (verdict.scope is Scope.NARROWER and self.target.is_under(value, verdict.object))
            for verdict in self.ruling.rejected.get(iri, ())
        )

    def accept(self, iri: str, value: str | None) -> None:
        former = self.former_class_of(iri)
        reason = "accepted" if value == former else f"corrected from {names_of([former])}"
        self.revise(
            iri,
            Decision(value, 1.0, CURATOR, reason)
            if value
            else Decision.unmapped(Unmapped.NO_CLASS, "a curator says so"),
        )

    def reconsider(self, iri: str, disinherited: str | None = None) -> None:
        """If the mapping is rejected, or was inherited in error, the other evidence decides."""
        found = self.now(iri)
        former = found.decision.target
        is_rejected = self.is_ruled_out(iri, former)
        if not is_rejected and not disinherited:
            return
        left = [
            one
            for one in found.evidence
            if not self.is_ruled_out(iri, one.target)
            and (one.source, one.target) != ("inheritance", disinherited)
        ]
        decision = weigh(left, self.target, self._tables)
        if is_rejected and (not decision.target or self.is_ruled_out(iri, decision.target)):
            decision = Decision.unmapped(Unmapped.REJECTED, f"not {names_of([former])}")
        elif self.is_ruled_out(iri, decision.target):
            decision = Decision.unmapped(Unmapped.NO_EVIDENCE, "a curator rejected what was left")
        elif is_rejected:
            reason = f"{decision.reason}, as a curator rejected {names_of([former])}"
            decision = decision._replace(reason=reason)
        if decision.target != former:
            self.revise(iri, decision)

    def revise(self, iri: str, decision: Decision | None, *evidence: Evidence) -> None:
        found = self.now(iri)
        self._revised[iri] = found._replace(
            decision=decision or found.decision, evidence=[*found.evidence, *evidence]
        )

    @cached_property
    def _tables(self) -> Tables:
        return Tables.for_target(self.target)
