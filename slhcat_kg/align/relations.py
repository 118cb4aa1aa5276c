"""Which few mappings may be equivalences."""

from collections import defaultdict

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language.words import phrase_key
from slhcat_kg.store.source import asserted_ancestors

_NAMESAKES_TRIED = 20  # each costs a walk to the top of the source


def equivalents(context: Context) -> set[str]:
    namesakes = defaultdict(list)
    for case in context.cases.values():
        if case.target and _bears_name_of_target(context, case):
            namesakes[case.target].append(case)
    first_safe = (
        next((case.iri for case in cases if _implies_nothing_new(context, case)), None)
        for cases in (alike[:_NAMESAKES_TRIED] for alike in namesakes.values())
    )
    return set(filter(None, first_safe))


def _bears_name_of_target(context: Context, case: Case) -> bool:
    """True of "Albums", but not of "Albums by year" or "List of albums"."""
    if case.title.trimmed or case.title.is_list:
        return False
    return context.tables.by_name.get(phrase_key(case.name)) == case.target


def _implies_nothing_new(context: Context, case: Case) -> bool:
    """An equivalence puts the target under all that is above the class, in the source as given."""
    assert case.target is not None
    for ancestor in asserted_ancestors(context.graphs, case.iri):
        known = context.cases.get(ancestor)
        above = known.target if known else ancestor
        if above in context.target and not context.target.is_under(case.target, above or ""):
            return False
    return True
