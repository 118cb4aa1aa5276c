"""The members of a source's classes, looked up class by class, since there may be millions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode

from slhcat_kg.model.iris import escaped, split_iri
from slhcat_kg.model.ontology import Ontology
from slhcat_kg.model.progress import track
from slhcat_kg.model.vocabulary import TYPE, term
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.ontology.facts import graphs_of
from slhcat_kg.store.threads import look_up_in_parallel

_LINKS = TYPE, term("dct:subject")
_NAMESPACES = 3
_ROWS_THAT_SHOW_NAMESPACES = 1000


class Member(NamedTuple):
    classes: list[str]  # the source's
    types: list[str]  # the target's


@dataclass(frozen=True)
class Members:
    source: Ontology
    target: Ontology

    def of_each(self, classes: Sequence[str]) -> Iterator[list[Member]]:
        """A sample of the members of each class."""
        return track(look_up_in_parallel(self._sample, classes), "Reading members", len(classes))

    def titles_of_each(self, classes: Sequence[str], most: int) -> Iterator[list[str]]:
        titles = look_up_in_parallel(partial(self._titles, most=most), classes)
        return track(titles, "Reading members", len(classes))

    def typed(self) -> Iterator[Member]:
        """A sample of those that the source gives each of the target's classes as a type."""
        if not self._first_members:
            return iter(())
        types = [
            node
            for iri in self.target.labels
            if self._memberships.has(None, TYPE, node := NamedNode(iri))
        ]
        rows = (
            row for node in types for row in self._memberships.rows("members/of-type", type=node)
        )
        return (self._member(classes.split(" ")) for classes in {m: c for _, m, c in rows}.values())

    def called(self, title: str) -> list[Member]:
        """Those whose IRI ends in the title, as the IRIs of Wikipedia's pages do."""
        name = title.replace(" ", "_")
        spellings = dict.fromkeys([escaped(name), quote(name, safe="&'(),/:!*+")])
        found = []
        for iri in (namespace + name for namespace in self._namespaces for name in spellings):
            with suppress(ValueError):  # no IRI can end like that
                if self._is_in_a_membership(NamedNode(iri), None):
                    rows = self._memberships.rows("members/classes", member=NamedNode(iri))
                    found.append(self._member([other for _, other in rows]))
        return [member for member in found if member.classes]

    def _sample(self, iri: str) -> list[Member]:
        if not self._is_in_a_membership(None, node := NamedNode(iri)):
            return []
        rows = self._memberships.terms("members/of-class", **{"class": node})
        return sorted(self._member(classes.value.split(" ")) for _, classes in rows)

    def _titles(self, iri: str, most: int) -> list[str]:
        has_any = self._is_in_a_membership(None, NamedNode(iri))
        return list(islice(self.source.facts.member_names(iri), most)) if has_any else []

    def _is_in_a_membership(self, member: NamedNode | None, of: NamedNode | None) -> bool:
        return any(self._memberships.has(member, link, of) for link in _LINKS)

    def _member(self, classes: list[str]) -> Member:
        distinct = sorted(set(classes))
        own = [other for other in distinct if other in self.source.labels]
        return Member(own, [other for other in distinct if other in self.target.labels])

    @property
    def graphs(self) -> Graphs:
        return graphs_of(self.source)

    @cached_property
    def _first_members(self) -> dict[str, list[str]]:
        found = {}
        for graph in self.graphs.iris:
            rows = Graphs(self.graphs.database, [graph]).rows("members/all")
            if members := [member for member, _ in islice(rows, _ROWS_THAT_SHOW_NAMESPACES)]:
                found[graph] = members
        return found

    @cached_property
    def _memberships(self) -> Graphs:
        """Each graph costs a search for each member, so those without any are left out."""
        return Graphs(self.graphs.database, list(self._first_members))

    @cached_property
    def _namespaces(self) -> list[str]:
        counts = Counter(split_iri(iri)[0] for iris in self._first_members.values() for iri in iris)
        return [namespace for namespace, _ in counts.most_common(_NAMESPACES)]
