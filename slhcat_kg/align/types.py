"""The target classes that members belong to, by way of the mappings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from slhcat_kg.model.hierarchy import Source, Target
from slhcat_kg.model.mapping import Mapping
from slhcat_kg.store.graphs import Graphs
from slhcat_kg.store.source import asserted_ancestors


def member_types(
    graphs: Graphs, source: Source, target: Target, mappings: Sequence[Mapping]
) -> Iterator[tuple[str, list[str]]]:
    """The most specific ones. Of two that are disjoint, the better supported wins."""
    by_subject = defaultdict(list)
    for mapping in mappings:
        by_subject[mapping.subject].append(mapping)

    @cache
    def mappings_of(iri: str) -> list[Mapping]:
        classes = [iri] if iri in by_subject else sorted(asserted_ancestors(graphs, iri))
        return [mapping for above in classes for mapping in by_subject.get(above, ())]

    @cache
    def are_disjoint(one: str, other: str) -> bool:
        return any(
            target.is_under(one, a) and target.is_under(other, b)
            for pair in target.disjoint
            for a, b in (pair, pair[::-1])
        )

    support: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for member, iri in graphs.rows("hierarchy/memberships"):
        if iri in source.labels and member not in source.labels:
            for mapping in mappings_of(iri):
                support[member][mapping.object] += mapping.confidence
    for member, votes in sorted(support.items()):
        kept: list[str] = []
        for iri in sorted(votes, key=lambda iri: (-round(votes[iri], 3), iri)):
            if not any(are_disjoint(iri, other) or target.is_under(other, iri) for other in kept):
                kept = [*(other for other in kept if not target.is_under(iri, other)), iri]
        yield member, sorted(kept)
