"""Labels and risks as triples, for users to query."""

from collections.abc import Iterable, Iterator
from collections.abc import Mapping as Map

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from slhcat_kg.evolve.risk.situation import Outcome, Situation
from slhcat_kg.formats.mappings.triples import SLOTS
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.model.risk import MappingRisk
from slhcat_kg.model.vocabulary import term


def change_triples(
    situation: Situation, risks: Map[str, float], outcome: Outcome | None = None
) -> Iterator[Triple]:
    for side, iri in situation.step.changed():
        is_near = iri in situation.distances
        facts = [
            *(("change", kind.value) for kind in side.changed[iri]),
            ("side", side.name),
            ("near", is_near),
            ("distance", situation.distances.get(iri)),
            ("risk", risks.get(iri)),
            ("affecting", iri in outcome.distances if outcome and is_near else None),
        ]
        yield from _described(NamedNode(iri), facts)


def risk_triples(risks: Iterable[MappingRisk]) -> Iterator[Triple]:
    for number, row in enumerate(risks):
        node = BlankNode(f"r{number}")
        yield from _statement(node, row.mapping)
        for place, option in enumerate(row.options):
            yield Triple(node, term("slhcat:option"), offered := BlankNode(f"r{number}o{place}"))
            yield from _statement(offered, option)
        yield from (Triple(node, term("slhcat:successor"), NamedNode(i)) for i in row.successors)
        names = "risk", "reason", "action", "suggestion"
        yield from _described(node, ((name, getattr(row, name)) for name in names))
        flags = {"repaired": row.is_repaired, "judged": row.is_judged}
        yield from _described(node, ((name, True) for name in flags if flags[name]))


def _statement(node: BlankNode, mapping: Mapping) -> Iterator[Triple]:
    for slot, iri in zip(SLOTS, mapping.statement, strict=True):
        yield Triple(node, slot, NamedNode(iri))


def _described(
    node: NamedNode | BlankNode, facts: Iterable[tuple[str, str | float | None]]
) -> Iterator[Triple]:
    for name, value in facts:
        if value is not None:
            yield Triple(node, term(f"slhcat:{name}"), Literal(value))
