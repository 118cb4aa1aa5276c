"""A source's classes as the ranker takes them: numbered, with a query or an answer for each."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.evidence import gather
from slhcat_kg.align.evidence.inheritance import may_subsume
from slhcat_kg.align.evidence.types import OF_HEAD, OF_WORD
from slhcat_kg.align.general_names import general_names
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.parser import unparsed_phrases
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.prediction import Decision, Status
from slhcat_kg.model.structure import children_in, edges_in
from slhcat_kg.ranking.query import Answer, Problem, Query

OF_NAMES = "lexicon", "exact", "wordnet", "hypernyms", "neighbours", OF_HEAD, OF_WORD
_MOST_RELATIVES, _MOST_SYNONYMS = 10, 30


def problem_of(context: Context, open_cases: Sequence[Case], lexicon_fits: bool) -> Problem:
    """The open cases are the first queries, in their order. The labelled ones follow."""
    cases = list(context.cases.values())
    labelled = [case for case in cases if case.decision and case.decision.teaches]
    outside = _outside_the_source(context, labelled)
    cases, labelled = cases + outside, labelled + outside
    asked, numbers = [*open_cases, *labelled], {case: n for n, case in enumerate(cases)}
    parents = {case: context.parents(case) for case in cases}
    for case in map(context.cases.__getitem__, context.source.concepts):
        parents[case] = [parent for parent in parents[case] if may_subsume(context, parent, case)]

    _read_names(context, asked, lexicon_fits)
    queries = zip(asked, _queries(context, asked, parents), strict=True)
    answers = {
        numbers[case]: Answer(case.target, case.decision.confidence or 1)
        for case in cases
        if case.decision and (case.target or case.decision.status is Status.NO_CLASS)
    }
    return Problem(
        [[numbers[parent] for parent in parents[case]] for case in cases],
        [case.title.head for case in cases],
        {numbers[case]: query for case, query in queries},
        answers | {numbers[case]: Answer(case.target, 1) for case in labelled},
    )


def synonyms_of(context: Context, case: Case) -> tuple[str, ...]:
    """They are English, so a source in another language has none."""
    if "synonyms" in context.settings.without or context.settings.foreign_language:
        return ()
    return tuple(context.source.synonyms.get(case.iri, ())[:_MOST_SYNONYMS])


def _read_names(context: Context, cases: Sequence[Case], lexicon_fits: bool) -> None:
    for case in cases:
        case.phrases = case.phrases or unparsed_phrases(case.title)
    if not context.settings.foreign_language:
        unread = [case for case in cases if not case.matches]
        gather(context, unread, "lexicon", "exact")
        gather(context, cases, "wordnet", "hypernyms", "types")
        gather(context, cases if lexicon_fits else [], "neighbours")


def _queries(
    context: Context, cases: Sequence[Case], parents: Mapping[Case, Sequence[Case]]
) -> Iterator[Query]:
    settings, names = context.settings, [case.name for case in cases]
    if context.is_wikipedia:  # it has too many names to rank each, so like ones are made equal
        names, parents = general_names(context, cases), {}
    elif "inheritance" in settings.without:
        parents = {}
    children = children_in(edges_in(parents))

    without_words = cache(lambda found: found._replace(reason="", phrase=""))
    for case, name in zip(cases, names, strict=True):
        yield Query(
            name,
            synonyms_of(context, case),
            tuple(parent.name for parent in parents.get(case, ())[:_MOST_RELATIVES]),
            tuple(child.name for child in children.get(case, ())[:_MOST_RELATIVES]),
            tuple(map(without_words, case.evidence_from(*OF_NAMES))),
        )


def _outside_the_source(context: Context, labelled: Sequence[Case]) -> list[Case]:
    """Labels on other names teach as well."""
    names = {name_key(case.name) for case in labelled}
    return [
        Case("", name, read_title(name), decision=Decision.of(Status.LABELLED, target, 1.0, ""))
        for name, target in ((one.name, one.target) for one in context.own_examples)
        if name_key(name) not in names
    ]
