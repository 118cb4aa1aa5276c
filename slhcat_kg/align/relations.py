"""Which few mappings may be equivalences."""

from collections import defaultdict
from collections.abc import Callable

from slhcat_kg.align.case import Case, Context
from slhcat_kg.model.ontology import Ontology

_NAMESAKES_TRIED = 20  # each costs a walk to the top of the source


def equivalents(context: Context) -> set[str]:
    namesakes = defaultdict(list)
    for case in context.cases.values():
        if case.target and _bears_name_of_target(context, case):
            namesakes[case.target].append(case.iri)

    def class_of(iri: str) -> str | None:
        return context.cases[iri].target if iri in context.cases else None

    def is_safe(iri: str) -> bool:
        return implies_nothing_new(context.source, context.target, iri, class_of)

    first_safe = (
        next(filter(is_safe, alike[:_NAMESAKES_TRIED]), None) for alike in namesakes.values()
    )
    return set(filter(None, first_safe))


def _bears_name_of_target(context: Context, case: Case) -> bool:
    """True of "Albums", but not of "Albums by year" or "List of albums"."""
    if case.title.trimmed or case.title.is_list:
        return False
    return context.tables.named(case.name) == case.target


def implies_nothing_new(
    source: Ontology, target: Ontology, iri: str, class_of: Callable[[str], str | None]
) -> bool:
    """An equivalence puts the target under all that is above the class, in the source as given."""
    own = class_of(iri) or ""
    above = (class_of(other) or other for other in source.facts.asserted_ancestors(iri))
    return all(target.is_under(own, other) for other in above if other in target)
