"""The two sides of an alignment. Classes are identified by their IRIs, as strings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from slhcat_kg.model.iris import local_name


class Label(NamedTuple):
    text: str
    language: str | None = None


@dataclass(frozen=True)
class Source:
    """The hierarchy to be aligned, which may have cycles and several parents to a class."""

    labels: Mapping[str, Label]  # every class, in the order of IRIs
    parents: Mapping[str, Sequence[str]]
    links: Mapping[str, Sequence[str]]  # target classes that the source itself names as parents
    concepts: frozenset[str]  # SKOS concepts: unlike OWL classes, they need not be sets of things
    synonyms: Mapping[str, Sequence[str]]
    obsolete: frozenset[str]


@dataclass(frozen=True)
class Target:
    """The reference ontology's classes, cleared of its known kinds of defect."""

    labels: Mapping[str, Label]
    parents: Mapping[str, Sequence[str]]
    ancestors: Mapping[str, frozenset[str]]  # strict, unless the class is on a cycle
    disjoint: Sequence[tuple[str, str]]
    mended_edges: Sequence[tuple[str, str]]  # child and parent, where the file misspells the parent
    rejected: frozenset[str]  # declared in the file, but bogus, obsolete or a misspelt double
    synonyms: Mapping[str, Sequence[str]]
    stubs: frozenset[str]  # other vocabularies' classes: a user may choose one, but no method does

    def __contains__(self, iri: object) -> bool:
        return iri in self.labels

    def owns(self, iri: str) -> bool:
        return iri in self.labels and iri not in self.stubs

    def is_under(self, specific: str, general: str) -> bool:
        """Whether `specific` is `general` or one of its descendants."""
        return specific == general or general in self.ancestors.get(specific, ())

    def depth(self, iri: str) -> int:
        return len(self.ancestors[iri])

    def deepest(self, classes: Iterable[str]) -> str | None:
        return max(sorted(classes), key=self.depth, default=None)

    def common_ancestor(self, classes: Iterable[str]) -> str | None:
        """The most specific class that holds all of `classes`."""
        shared = frozenset.intersection(*(self.ancestors[c] | {c} for c in classes))
        return self.deepest(shared - self.stubs)

    def find(self, name: str) -> str | None:
        """The class with this IRI or local name, in any letter case, with or without a prefix."""
        if name in self:
            return name
        if "://" in name:
            return None
        return self._by_local_name.get(name.rpartition(":")[2].casefold())

    @cached_property
    def _by_local_name(self) -> dict[str, str]:
        own = [iri for iri in self.labels if self.owns(iri)]
        return {local_name(iri).casefold(): iri for iri in reversed(own)}
