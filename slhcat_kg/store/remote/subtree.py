"""A class or category with all that lies under it to some depth, and their members."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from string import Template
from typing import Any

from pyoxigraph import NamedNode, Triple

from slhcat_kg.model.errors import InputError
from slhcat_kg.model.iris import split_iri
from slhcat_kg.model.progress import log, track
from slhcat_kg.model.reading import Reading
from slhcat_kg.model.vocabulary import BROADER, PREFIXES
from slhcat_kg.store.graphs import query_text
from slhcat_kg.store.inputs.loading import temporary_graphs
from slhcat_kg.store.inputs.plan import FileName, one_or_many
from slhcat_kg.store.queries import term_for
from slhcat_kg.store.remote.endpoint import Endpoint
from slhcat_kg.store.remote.paging import RemoteQuery
from slhcat_kg.store.remote.query import solutions

MAX_CLASSES = 200_000

_BATCH = 100


def root_iri(root: str) -> str:
    """Wikipedia's own way to name a category stands for DBpedia's IRI.

    >>> root_iri("Category:Lakes of Finland")
    'http://dbpedia.org/resource/Category:Lakes_of_Finland'
    """
    if root.startswith("Category:"):
        root = "http://dbpedia.org/resource/" + root.replace(" ", "_")
    if not isinstance(node := term_for(root, PREFIXES), NamedNode):
        raise InputError(f"the root {root!r} is no IRI", hint="write an IRI, or Category:NAME")
    return node.value


def subtree_of(
    origin: Endpoint | FileName | Sequence[FileName], root: str, depth: int, reading: Reading | None
) -> list[Triple]:
    if isinstance(origin, Endpoint):
        return _Subtree(
            lambda text: solutions(RemoteQuery.of(origin, text), must_count=True)
        ).triples(root, depth)
    with temporary_graphs([Path(name) for name in one_or_many(origin)], reading) as graphs:
        ask: Any = partial(graphs.database.query, use_default_graph_as_union=True)
        return _Subtree(ask).triples(root, depth)


@dataclass(frozen=True)
class _Subtree:
    """The same queries go to an endpoint and to a dump, so both give the same triples."""

    select: Callable[[str], Iterable[Any]]

    def triples(self, root: str, depth: int) -> list[Triple]:
        classes = self._classes(root, depth)
        about = [t for t in self._ask("subtree/classes", classes) if _stays_within(t, classes)]
        memberships = [
            t for t in self._ask("subtree/memberships", classes) if t.subject not in classes
        ]
        if not about and not memberships:
            hint = "check the IRI, letter case and all"
            raise InputError(f"there is no class or category {root}", hint=hint)
        members = {t.subject for t in memberships}
        log.info("The subtree has %d classes and %d members", len(classes), len(members))
        return sorted({*about, *memberships, *self._ask("subtree/members", members)}, key=str)

    def _classes(self, root: str, depth: int) -> set[Any]:
        found: set[Any] = {NamedNode(root)}
        frontier = set(found)
        for _ in range(depth):
            frontier = {edge.subject for edge in self._ask("subtree/children", frontier)} - found
            found |= frontier
            if len(found) > MAX_CLASSES:
                hint = "choose a smaller --depth, or load a whole dump"
                raise InputError(f"the subtree has over {MAX_CLASSES:,} classes", hint=hint)
            if not frontier:
                break
        return found

    def _ask(self, query: str, nodes: Iterable[Any]) -> Iterator[Triple]:
        names, template = sorted(map(str, nodes)), Template(query_text(query))
        for start in track(range(0, len(names), _BATCH), "Fetching"):
            text = template.substitute(nodes=" ".join(names[start : start + _BATCH]))
            yield from (Triple(row["s"], row["p"], row["o"]) for row in self.select(text))


def _stays_within(triple: Triple, classes: set[Any]) -> bool:
    """An edge out of the subtree is kept only if it links to another ontology."""
    subject, value = triple.subject, triple.object
    if not isinstance(value, NamedNode) or not isinstance(subject, NamedNode):
        return True
    if subject in classes and value in classes:
        return True
    is_foreign = split_iri(value.value)[0] != split_iri(subject.value)[0]
    return (
        is_foreign
        and triple.predicate != BROADER
        and not triple.predicate.value.endswith("narrower")
    )
