"""What lies within the radius of what. The store does the walking."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from pyoxigraph import Literal, NamedNode, Quad

from slhcat_kg.evolve.step import Side, Step
from slhcat_kg.model.entity import Entity
from slhcat_kg.model.settings import Link
from slhcat_kg.model.vocabulary import iri_of
from slhcat_kg.store.graphs import WORK, Graphs, materialise

_PREDICATES = {
    Link.SUBCLASS: iri_of("rdfs:subClassOf"),
    Link.EQUIVALENCE: iri_of("owl:equivalentClass"),
    Link.RESTRICTION: WORK + "filler",
    Link.MAPPING: WORK + "mapping",
}
_VALUE = NamedNode(WORK + "value")
_UNIT = 10**6  # values are whole millionths in the store, so that sums do not depend on order


def links_of(step: Step) -> Iterator[tuple[str, Link, str]]:
    """The old releases and alignment, with each added entity attached by its new edges."""
    for side in step.sides:
        for iri, entity in side.old.items():
            yield from _links(iri, entity, side)
        added = side.new.keys() - side.old.keys()
        for iri, entity in side.new.items() if added else ():
            yield from (link for link in _links(iri, entity, side) if not added.isdisjoint(link))
    yield from ((mapping.subject, Link.MAPPING, mapping.object) for mapping in step.mappings)


def _links(iri: str, entity: Entity, side: Side) -> Iterator[tuple[str, Link, str]]:
    for link, others in (
        (Link.SUBCLASS, entity.parents),
        (Link.EQUIVALENCE, entity.equivalents),
        (Link.RESTRICTION, entity.fillers),
    ):
        yield from (
            (iri, link, other) for other in sorted(others) if other in side and other != iri
        )


class Neighbourhood:
    """The working graphs are small and short-lived, so Oxigraph keeps them in memory."""

    def __init__(self, step: Step, radius: int, links: Collection[str]) -> None:
        self.radius = radius
        edges = ((a, _PREDICATES[link], b) for a, link, b in links_of(step) if link in links)
        self._links = materialise("links", edges)

    def distances(self, starts: Iterable[str]) -> dict[str, int]:
        """Of all that is within the radius of a start, from the nearest one."""
        found = dict.fromkeys(starts, 0)
        frontier = set(found)
        for distance in range(1, self.radius + 1):
            frontier = self._spread(dict.fromkeys(frontier, 1)).keys() - found.keys()
            found |= dict.fromkeys(frontier, distance)
        return found

    def highest(self, values: Mapping[str, float]) -> dict[str, str]:
        """For each entity, the one with the highest value within the radius."""
        order = sorted(values, key=lambda iri: (values[iri], iri))
        best = frontier = {iri: rank for rank, iri in enumerate(order)}
        for _ in range(self.radius):
            reached = self._spread(frontier)
            frontier = {iri: r for iri, (r, _) in reached.items() if r > best.get(iri, -1)}
            best = best | frontier
        return {iri: order[rank] for iri, rank in best.items()}

    def totals(self, values: Mapping[str, float]) -> dict[str, float]:
        """For each entity, the sum of the values within the radius.

        A value counts once for each route that never turns straight back. That is exact on a
        tree, and spares listing every entity's surroundings, which hubs make quadratic.
        """
        current = {iri: round(value * _UNIT) for iri, value in values.items() if value}
        totals, previous = dict(current), dict[str, int]()
        degrees: dict[str, int] = {}
        for distance in range(1, self.radius + 1):
            following = {iri: total for iri, (_, total) in self._spread(current).items()}
            degrees |= self._degrees(previous.keys() - degrees.keys())
            for iri, value in previous.items():
                returned = value * (degrees.get(iri, 0) - (distance > 2))
                following[iri] = following.get(iri, 0) - returned if iri in degrees else 0
            previous, current = (
                current,
                {i: min(v, _UNIT**2) for i, v in following.items() if v > 0},
            )
            for iri, value in current.items():
                totals[iri] = totals.get(iri, 0) + value
        return {iri: total / _UNIT for iri, total in totals.items()}

    def _spread(self, values: Mapping[str, int]) -> dict[str, tuple[int, int]]:
        rows = self._ask("evolve/spread", values)
        return {iri: (int(highest), int(total)) for iri, highest, total in rows}

    def _degrees(self, iris: Iterable[str]) -> dict[str, int]:
        rows = self._ask("evolve/degrees", dict.fromkeys(iris, 1))
        return {iri: int(degree) for iri, degree in rows}

    def _ask(self, query: str, values: Mapping[str, int]) -> Iterable[list[str]]:
        if not values:
            return ()
        database = self._links.database
        [frontier] = materialise("frontier", (), database).iris
        graph = NamedNode(frontier)
        database.bulk_extend(
            Quad(NamedNode(i), _VALUE, Literal(v), graph) for i, v in values.items()
        )
        return Graphs(database, [*self._links.iris, frontier]).rows(query)
