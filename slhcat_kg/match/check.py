"""The faults of anyone's mappings, told apart from those that the ontologies had already."""

from collections.abc import Iterator, Sequence
from collections.abc import Mapping as Map
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from pyoxigraph import NamedNode

from slhcat_kg.formats.display import with_label
from slhcat_kg.match.reasoner import Reasoner, require_reasoner
from slhcat_kg.model.entity import Entities
from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import is_literal, vocabulary_of
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.progress import report_repairs, stage
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.structure import Edge
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store import Store
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.inputs.loading import read_mappings
from slhcat_kg.store.inputs.plan import FileName, one_or_many, plan_ontology
from slhcat_kg.store.inputs.table_bases import reading_for
from slhcat_kg.store.ontology.axioms import Axioms, class_edges

_THING = iri_of("owl:Thing")
_LISTED = 5


class FaultKind(StrEnum):
    DANGLING = "dangling"
    CLASH = "clash"
    COLLAPSED = "collapsed"
    UNSATISFIABLE = "unsatisfiable"
    INCONSISTENT = "inconsistent"


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    entity: str
    others: tuple[str, ...]  # the other end, the disjoint classes, or those that it is one with
    is_new: bool  # false if the ontologies have it without the mappings
    reason: str


def check(
    mappings: FileName,
    *,
    source: FileName,
    target: FileName | Sequence[FileName],
    reasoner: bool = False,
    store: Store | None = None,
    reading: Reading | None = None,
) -> list[Fault]:
    """The new faults first. Both ontologies stay in the store, as after `load`."""
    store, reading = store or Store(), reading or Reading()
    if reasoner:
        require_reasoner()
    targets = list(map(Path, one_or_many(target)))
    inputs = store.known([plan_ontology(Path(source)), plan_ontology(targets, is_target=True)])
    reading = reading_for(Path(mappings), [Path(source)], reading)
    with store.transaction(inputs, reading) as transaction:
        both = transaction.graphs(*(given.graph for given in inputs))
        ontologies = [transaction.ontology(given.graph) for given in inputs]
        sides = [ontology.entities for ontology in ontologies]
        read = read_mappings(Path(mappings), reading, sides)
        report_repairs(Path(mappings).name, 0, read.skipped_lines)
        entities, asserted = {**sides[1], **sides[0]}, [*read.asserted, *read.asserted_of_literals]
        _require_some_ends(asserted, entities, Path(mappings))

        checker = _Checker(sides, entities, read.prefixes)
        edges = [edge for m in read.asserted for edge in class_edges(m, entities)]
        with stage(f"Checked {len(asserted):,} mappings"):
            before = Axioms.of(*ontologies)
            faults = [
                *checker.dangling(asserted, both),
                *checker.clashes(before, before.plus(edges)),
                *checker.collapses(before, edges),
            ]
        if reasoner:
            with stage("Ran HermiT without the mappings, and with them"):
                faults += checker.reasoned(Reasoner(both), read.asserted, edges)
        transaction.publish()
    return sorted(faults, key=lambda fault: not fault.is_new)


def _require_some_ends(mappings: Sequence[Mapping], known: Entities, path: Path) -> None:
    if not mappings:
        raise InputError("the file holds no mappings", path=path)
    namespaces = set(map(vocabulary_of, known))
    for role in ("subject", "object"):
        iris = [getattr(mapping, role) for mapping in mappings]
        if namespaces.isdisjoint(map(vocabulary_of, iris)) and not all(map(is_literal, iris)):
            hint = (
                f"it has IRIs such as {iris[0]}, and they have {next(iter(known))} and "
                f"{list(known)[-1]}; for a list or table, give the same --base as before"
            )
            raise InputError(
                f"no {role} is in a namespace of either ontology", hint=hint, path=path
            )


def _is_something_else(iri: str, graphs: Graphs) -> bool:
    return iri == _THING or is_literal(iri) or graphs.has(NamedNode(iri))


@dataclass(frozen=True)
class _Checker:
    sides: Sequence[Entities]
    entities: Entities
    prefixes: Map[str, str]

    def dangling(self, mappings: Sequence[Mapping], graphs: Graphs) -> Iterator[Fault]:
        for m in mappings:
            for iri, other in (m.subject, m.object), (m.object, m.subject):
                entity = self.entities.get(iri)
                if entity.obsolete if entity else not _is_something_else(iri, graphs):
                    state = "obsolete" if entity else "in neither ontology"
                    reason = f"{self._named(iri)} is {state}, and mapped to {self._named(other)}"
                    yield Fault(FaultKind.DANGLING, iri, (other,), True, reason)

    def clashes(self, before: Axioms, after: Axioms) -> Iterator[Fault]:
        contested = after.contested()
        before, after = Axioms(before.edges, contested), Axioms(after.edges, contested)
        clash_among, earlier = cache(after.clash_among), before.excluders_above()
        for iri, above in sorted(after.excluders_above().items()):
            if pair := clash_among(above):
                old_pair = clash_among(earlier.get(iri, frozenset()))
                one, other = map(self._named, old_pair or pair)
                reason = f"{self._named(iri)} lies under {one} and {other}, which are disjoint"
                yield Fault(FaultKind.CLASH, iri, old_pair or pair, not old_pair, reason)

    def collapses(self, before: Axioms, edges: Sequence[Edge]) -> Iterator[Fault]:
        """A cycle that crosses to the other side must come back, so the rarer way finds it."""
        forth = {child for child, parent in edges if child in self.sides[0]}
        back = {child for child, parent in edges if child not in self.sides[0]}
        within = {a for a, b in edges if (a in self.sides[0]) == (b in self.sides[0])}
        cycles = before.plus(edges).cycles(min(forth, back, key=len) | within)
        groups = {
            tuple(sorted(group))
            for cycle in cycles
            for side in self.sides
            if len(group := {iri for iri in cycle if iri in side}) > 1
        }
        own = {iri: cycle for cycle in before.cycles(group[0] for group in groups) for iri in cycle}
        for first, *others in sorted(groups):
            names = ", ".join(map(self._named, others[:_LISTED]))
            names += f" and {len(others) - _LISTED} more" * (len(others) > _LISTED)
            is_new = not own.get(first, frozenset()).issuperset(others)
            reason = f"{self._named(first)} is the same class as {names}"
            yield Fault(FaultKind.COLLAPSED, first, tuple(others), is_new, reason)

    def reasoned(
        self, reasoner: Reasoner, mappings: Sequence[Mapping], edges: Sequence[Edge]
    ) -> Iterator[Fault]:
        properties = [
            m for m in mappings if all(self._is_property(iri) for iri in (m.subject, m.object))
        ]
        before = reasoner.unsatisfiable([], [])
        after = None if before is None else reasoner.unsatisfiable(edges, properties)
        if after is None:
            reason = "HermiT finds the ontologies inconsistent, so that no class is satisfiable"
            yield Fault(FaultKind.INCONSISTENT, _THING, (), before is not None, reason)
        for iri in sorted(after or before or ()):
            reason = f"HermiT finds that {self._named(iri)} can have no members"
            yield Fault(FaultKind.UNSATISFIABLE, iri, (), iri not in (before or ()), reason)

    def _is_property(self, iri: str) -> bool:
        return iri in self.entities and self.entities[iri].is_property

    def _named(self, iri: str) -> str:
        return with_label(iri, self.entities.get(iri), self.prefixes)
