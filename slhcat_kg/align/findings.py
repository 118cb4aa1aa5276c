"""What a method found about every class: all that is needed to store and write an alignment."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from slhcat_kg.align.case import Context, names_of
from slhcat_kg.align.relations import equivalents
from slhcat_kg.formats.mappings.alignment import Alignment
from slhcat_kg.model.hierarchy import Label
from slhcat_kg.model.mapping import Mapping, Relation
from slhcat_kg.model.prediction import Decision, Evidence, Unmapped
from slhcat_kg.model.reading import LoadedFile
from slhcat_kg.model.verdicts import Unused

_PER_LINE = 10_000


class Finding(NamedTuple):
    iri: str
    name: str
    language: str | None
    phrases: tuple[str, ...]
    evidence: list[Evidence]
    decision: Decision


@dataclass(frozen=True)
class Findings:
    classes: Sequence[Finding]
    equivalents: frozenset[str]
    target_labels: dict[str, Label]
    mended_edges: Sequence[tuple[str, str]]
    unused: Sequence[Unused] = ()  # of the verdicts
    left_out: dict[str, Decision] = field(default_factory=dict)  # for a fault, which may pass

    @classmethod
    def of(cls, context: Context) -> "Findings":
        labels, target = context.source.labels, context.target
        classes = [
            Finding(c.iri, c.name, labels[c.iri].language, c.phrases, c.evidence, c.decision)
            for c in context.cases.values()
            if c.decision
        ]
        return cls(
            classes, frozenset(equivalents(context)), dict(target.labels), target.mended_edges
        )

    def at_least(self, confidence: float) -> "Findings":
        def checked(found: Finding) -> Finding:
            was = found.decision
            if was.target is None or was.confidence >= confidence:
                return found
            reason = f"{names_of([was.target])} at {was.confidence:.2f}: {was.reason}"
            return found._replace(decision=Decision.unmapped(Unmapped.LOW_CONFIDENCE, reason))

        return replace(self, classes=[checked(found) for found in self.classes])

    def differing_from(self, earlier: "Findings") -> set[str] | None:
        """The classes that came, went or changed. None if more than classes did."""
        if list(self.mended_edges) != list(earlier.mended_edges):
            return None
        before = {found.iri: found for found in earlier.classes}
        changed = {found.iri for found in self.classes if before.pop(found.iri, None) != found}
        return changed | before.keys() | (self.equivalents ^ earlier.equivalents)

    def alignment(
        self, annotations: Sequence[tuple[str, str]], files: Sequence[LoadedFile]
    ) -> Alignment:
        mappings, unmapped, labels = [], {}, {}
        for found in self.classes:
            iri, decision = found.iri, found.decision
            if decision.target is None:
                unmapped[iri] = Unmapped(decision.method)
                continue
            relation = Relation.EQUIVALENT if iri in self.equivalents else Relation.SUBCLASS
            confidence = round(decision.confidence, 3)
            mappings.append(
                Mapping(iri, relation, decision.target, confidence, method=decision.method)
            )
            labels[iri] = Label(found.name, found.language)
        used = {iri: self.target_labels[iri] for iri in sorted({m.object for m in mappings})}
        return Alignment(mappings, unmapped, used | labels, annotations, files, self.unused)

    def as_lines(self) -> Iterator[str]:
        """JSON. Thousands of classes have the same reasons, so each is written once."""
        equivalent = sorted(self.equivalents)
        yield json.dumps([equivalent, self.target_labels, self.mended_edges, self.left_out])
        numbers: dict[Evidence | Decision, int] = {}
        for start in range(0, len(self.classes), _PER_LINE):
            new, rows = [], []
            for found in self.classes[start : start + _PER_LINE]:
                reasons: list[Evidence | Decision] = [found.decision, *found.evidence]
                used = []
                for reason in reasons:
                    if (number := numbers.get(reason)) is None:
                        number = numbers[reason] = len(numbers)
                        new.append(reason)
                    used.append(number)
                rows.append([found.iri, found.name, found.language, found.phrases, *used])
            yield json.dumps([new, rows])

    @classmethod
    def from_lines(cls, lines: Iterator[str]) -> "Findings":
        equivalent, labels, mended, left_out = json.loads(next(lines))
        reasons: list[Any] = []
        classes = []
        for new, rows in map(json.loads, lines):
            reasons += [
                Decision(*r) if len(r) == len(Decision._fields) else Evidence(*r) for r in new
            ]
            classes += [
                Finding(
                    iri, name, tag, tuple(phrases), [reasons[n] for n in used], reasons[decision]
                )
                for iri, name, tag, phrases, decision, *used in rows
            ]
        target_labels = {iri: Label(*label) for iri, label in labels.items()}
        decisions = {iri: Decision(*decision) for iri, decision in left_out.items()}
        edges = [(child, parent) for child, parent in mended]
        return cls(classes, frozenset(equivalent), target_labels, edges, left_out=decisions)
