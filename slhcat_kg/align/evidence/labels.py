"""What the user's own labels say about descendants, and about names with the same root phrase."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from slhcat_kg.align.case import Case, Context
from slhcat_kg.align.evidence.inheritance import from_ancestors, may_subsume
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.parser import unparsed_phrases
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.prediction import Evidence


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    def label_of(case: Case) -> str | None:
        return case.target if case.decision and case.decision.is_given else None

    if context.own_examples or context.verdicts:
        yield from _by_phrase(context, cases)
        found = from_ancestors(
            context, cases, "inherited-label", label_of, partial(may_subsume, context)
        )
        yield from ((case, evidence._replace(score=1.0)) for case, evidence in found)


def _by_phrase(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    taught: dict[str, Counter[str | None]] = defaultdict(Counter)
    for example in context.own_examples:
        for key in set(map(name_key, unparsed_phrases(read_title(example.name)))):
            taught[key][example.target] += 1
    for case in cases:
        phrase = next((phrase for phrase in case.phrases if name_key(phrase) in taught), None)
        if phrase:
            counts = taught[name_key(phrase)]
            [(target, count)] = counts.most_common(1)
            if count * 3 > counts.total() * 2:
                reason = f'{count} of the user\'s {counts.total()} labels with "{phrase.lower()}"'
                score = round((count + 1) / (counts.total() + 2), 2)
                yield case, Evidence("labels", target, score, reason, phrase)
