"""What differs between two releases of an ontology."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set

from slhcat_kg.model.change import Change, Kind
from slhcat_kg.model.entity import Entities, Entity


def compare(old: Entities, new: Entities) -> list[Change]:
    """By entity, then kind. An entity that comes or goes has that one change."""
    if old is new:
        return []
    absorbed_before, absorbed_by = absorbers(old), absorbers(new)
    changes: list[Change] = []
    for iri in sorted(old.keys() | new.keys()):
        before, after = old.get(iri), new.get(iri)
        if before == after:
            continue
        only = None if before and after else before or after
        if only and only.merged and iri in absorbed_before and iri in absorbed_by:
            continue  # what is just an alt_id in OBO is an obsolete class as well in OWL
        if before is None or (after and before.obsolete and not after.obsolete):
            assert after is not None
            changes.append(Change(iri, Kind.ADDED, after.label, added=_sorted(after.parents)))
        elif after is None or (after.obsolete and not before.obsolete):
            changes.append(_retirement(iri, before, after, absorbed_by.get(iri, ())))
        else:
            changes.extend(_edits(iri, before, after))
    return changes


def absorbers(ontology: Entities) -> Mapping[str, Set[str]]:
    """For each alternative identifier, the entities that have it."""
    found = defaultdict(set)
    for iri, entity in ontology.items():
        for other in entity.absorbed:
            found[other].add(iri)
    return dict(found)


def _retirement(iri: str, before: Entity, after: Entity | None, into: Iterable[str]) -> Change:
    successors = _sorted(into) or _sorted(after.replaced_by if after else ())
    if into or (after and after.merged):
        return Change(iri, Kind.MERGED, before.label, added=successors)
    return Change(iri, Kind.OBSOLETED if after else Kind.DELETED, before.label, added=successors)


def _edits(iri: str, before: Entity, after: Entity) -> Iterator[Change]:
    # Where several labels are as good as each other, one more of them is only a synonym.
    renamed = before.label != after.label and before.label not in after.labels
    label = after.label if renamed else before.label
    facets: dict[Kind, tuple[Set[str], Set[str]]] = {
        Kind.RENAMED: ({before.label}, {label}),
        Kind.MOVED: (before.parents, after.parents),
        Kind.SYNONYMS: (_names(before) - {before.label}, _names(after) - {label}),
        Kind.DEFINITION: (before.definitions, after.definitions),
        Kind.RESTRICTIONS: (_axioms(before), _axioms(after)),
    }
    if after.obsolete:
        facets = {Kind.OBSOLETED: (before.replaced_by, after.replaced_by)} | facets
    for kind, (was, now) in facets.items():
        if was != now:
            yield Change(iri, kind, after.label, _sorted(was - now), _sorted(now - was))


def _names(entity: Entity) -> frozenset[str]:
    return entity.labels | entity.synonyms | entity.loose_synonyms | entity.translations


def _axioms(entity: Entity) -> set[str]:
    equivalences = {f"equivalentTo <{iri}>" for iri in entity.equivalents}
    return equivalences | {axiom.text for axiom in entity.axioms}


def _sorted(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(values))
