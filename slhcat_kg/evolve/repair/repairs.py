"""The repairs that need no judgement: a retired end has one successor, which brings no fault."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from collections.abc import Mapping as Map
from dataclasses import dataclass, replace
from functools import cached_property

from slhcat_kg.evolve.repair.curation import Curation
from slhcat_kg.evolve.step import End, Step
from slhcat_kg.evolve.wording import named
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.iris import vocabulary_of
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.row_ruling import pair_of
from slhcat_kg.model.structure import Edge
from slhcat_kg.store.ontology.axioms import Axioms, class_edges
from slhcat_kg.store.ontology.coherence import Coherence

Rows = Map[int, Mapping]  # by the place in `step.mappings`


@dataclass(frozen=True)
class Repair:
    replacement: Mapping
    obstacle: str = ""  # why a curator must decide after all
    is_duplicate: bool = False  # the alignment already says it


@dataclass(frozen=True)
class Repairer:
    step: Step
    releases: Sequence[Ontology]  # the new ones, whole, as `check` reads them

    def repairs(self, curation: Curation) -> dict[int, Repair]:
        """For the rows that the curator has left open.

        A verdict can make another row's repair unsafe, but never safe: the curator saw that row
        as one to decide, and it must not change unseen.
        """
        rows = dict(enumerate(self.step.mappings))
        repairs = self._made_safe(rows, dict(self._proposed()))
        open_rows = {
            number: repair
            for number, repair in repairs.items()
            if (row := rows[number].statement) not in curation.overruled
            and not (curation.keeps(row) or curation.refuses(row, repair.replacement))
        }
        if open_rows == repairs and not curation.overruled:
            return repairs
        for number, old in enumerate(self.step.mappings):
            if verdict := curation.overruled.get(old.statement):
                rows[number] = verdict
                if verdict.negated:
                    del rows[number]
        further = (verdict for some in curation.further.values() for verdict in some)
        rows |= dict(enumerate(further, len(self.step.mappings)))
        return self._made_safe(rows, open_rows)

    def _proposed(self) -> Iterator[tuple[int, Repair]]:
        step = self.step
        claims, pairs = {m.claim for m in step.mappings}, set(map(pair_of, step.mappings))
        for number, mapping in enumerate(step.mappings):
            if (new := _with_successors(step, mapping)) is None:
                continue
            if (claim := new.claim) in step.negated:
                yield number, Repair(new, "the alignment rejects that pair")
            elif claim not in claims and pair_of(new) in pairs:
                yield number, Repair(new, "the alignment relates that pair in another way")
            else:
                yield number, Repair(new, is_duplicate=claim in claims)

    def _made_safe(self, rows: Rows, repairs: dict[int, Repair]) -> dict[int, Repair]:
        """A row that is not repaired stays as it is, and may then stand in another's way."""
        while True:
            safe = {n: repair.replacement for n, repair in repairs.items() if not repair.obstacle}
            standing = [row for number, row in rows.items() if number not in safe]
            claims = {m.claim for m in standing}
            new = {number: row for number, row in safe.items() if row.claim not in claims}
            found = dict(self._second_equivalents(standing, new)) or dict(
                self._faults(standing, new)
            )
            if not found:
                return repairs
            repairs = repairs | {number: Repair(new[number], why) for number, why in found.items()}

    def _second_equivalents(
        self, standing: Sequence[Mapping], new: Rows
    ) -> Iterator[tuple[int, str]]:
        """Where two repairs want one partner, neither is the safe one."""
        partners: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for row in (*standing, *new.values()) if new else ():
            for key, partner in self._equivalents_in(row):
                partners[key][partner] = None
        for number, row in new.items():
            for key, partner in self._equivalents_in(row):
                if rival := next((iri for iri in partners[key] if iri != partner), None):
                    end, other = self._named(key[0]), self._named(rival)
                    yield number, f"{end} would be equivalent to {other} too"

    def _equivalents_in(self, row: Mapping) -> Iterator[tuple[tuple[str, str], str]]:
        """Each end with its partner's ontology, and the partner. Text may name a class freely."""
        ends = self.step.ends(row)
        if row.is_equivalence and not any(end.is_literal for end in ends):
            for end, partner in ends, ends[::-1]:
                yield (end.iri, partner.ontology), partner.iri

    def _faults(self, standing: Sequence[Mapping], new: Rows) -> Iterator[tuple[int, str]]:
        if proposed := [edge for row in new.values() for edge in self._edges(row)]:
            axioms = self._axioms.plus(edge for row in standing for edge in self._edges(row))
            coherence = Coherence(axioms, self._ontologies, proposed)
            for number, row in new.items():
                if fault := coherence.admit(self._edges(row)):
                    yield number, fault.describe(self._named)

    def _edges(self, row: Mapping) -> list[Edge]:
        return class_edges(row, self._entities)

    def _named(self, iri: str) -> str:
        return named(self.step.source if iri in self.step.source else self.step.target, iri)

    @cached_property
    def _ontologies(self) -> list[set[str]]:
        """The classes of each. A stand-in may hold those of several."""
        found = defaultdict(set)
        for side, release in zip(self.step.sides, self.releases, strict=True):
            for iri in release.classes:
                found[side.name if side.is_given else vocabulary_of(iri)].add(iri)
        return list(found.values())

    @cached_property
    def _axioms(self) -> Axioms:
        return Axioms.of(*self.releases)

    @cached_property
    def _entities(self) -> Entities:
        return {**self.releases[1].entities, **self.releases[0].entities}


def moved(mapping: Mapping, end: End, iri: str) -> Mapping:
    """With another entity, which is in use, at one end."""
    fields = {end.role: iri, f"{end.role}_label": end.side.live[iri].label}
    return replace(mapping, **fields)  # type: ignore[arg-type]


def _with_successors(step: Step, mapping: Mapping) -> Mapping | None:
    """None unless an end is retired, and every retired end has its successor."""
    new = None
    for end in step.ends(mapping):
        if end.is_dead:
            if (successor := _successor(end)) is None:
                return None
            new = moved(new or mapping, end, successor)
    return new


def _successor(end: End) -> str | None:
    successors, retired = end.side.successors(end.iri), end.side.described(end.iri)
    if len(successors) != 1 or (entity := end.side.live.get(successors[0])) is None:
        return None
    return successors[0] if not retired or retired.is_property == entity.is_property else None
