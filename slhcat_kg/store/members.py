"""The members of a source's classes, looked up class by class, since there may be millions."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode

from slhcat_kg.model.hierarchy import Source, Target
from slhcat_kg.model.names import escaped, split_iri
from slhcat_kg.model.vocabulary import TYPE, term
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.labels import choose_labels

MEMBERS_PER_CLASS = 20
_LINKS = TYPE, term("dct:subject")
_NAMESPACES = 3
_ROWS_THAT_SHOW_NAMESPACES = 1000


class Member(NamedTuple):
    iri: str
    classes: list[str]  # the source's
    types: list[str]  # the target's


@dataclass(frozen=True)
class Members:
    graphs: Graphs
    source: Source
    target: Target

    def of(self, iri: str) -> list[Member]:
        """A sample, the same on every run: the store gives members in the order of their hashes."""
        found: dict[str, list[str]] = {}
        if self._is_in_a_membership(None, NamedNode(iri)):
            bound = {"class": NamedNode(iri)}
            for _, member, other in self._memberships.rows("members/of-class", **bound):
                if member not in found and len(found) == MEMBERS_PER_CLASS:
                    break
                found.setdefault(member, []).append(other)
        return [self._member(member, classes) for member, classes in found.items()]

    def called(self, title: str) -> list[Member]:
        """Those whose IRI ends in the title, as the IRIs of Wikipedia's pages do."""
        name = title.replace(" ", "_")
        spellings = dict.fromkeys([escaped(name), quote(name, safe="&'(),/:!*+")])
        found = []
        for iri in (namespace + name for namespace in self._namespaces for name in spellings):
            with suppress(ValueError):  # no IRI can end like that
                if self._is_in_a_membership(NamedNode(iri), None):
                    rows = self._memberships.rows("members/classes", member=NamedNode(iri))
                    found.append(self._member(iri, [other for _, other in rows]))
        return [member for member in found if member.classes]

    def titles(self, iri: str) -> list[str]:
        """The labels of a sample of the members."""
        if not self._is_in_a_membership(None, NamedNode(iri)):
            return []
        rows = [
            row[1:]
            for row in map(tuple, self.graphs.terms("members/titles", **{"class": NamedNode(iri)}))
        ]
        labels = choose_labels(rows, {member.value for member, *_ in rows})
        return [label.text for label in labels.values()]

    def _is_in_a_membership(self, member: NamedNode | None, of: NamedNode | None) -> bool:
        """A look in the index takes a tenth of the time of a query that finds nothing."""
        find = self.graphs.database.quads_for_pattern
        return any(
            next(find(member, link, of, NamedNode(graph)), None)
            for graph in self._memberships.iris
            for link in _LINKS
        )

    def _member(self, iri: str, classes: list[str]) -> Member:
        distinct = sorted(set(classes))
        own = [other for other in distinct if other in self.source.labels]
        return Member(iri, own, [other for other in distinct if other in self.target.labels])

    @cached_property
    def _first_members(self) -> dict[str, list[str]]:
        found = {}
        for graph in self.graphs.iris:
            rows = Graphs(self.graphs.database, [graph]).rows("hierarchy/memberships")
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
