"""What the user's own labels say about other names with the same root phrase."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.titles import read_title
from slhcat_kg.model.prediction import Evidence


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    examples = context.own_examples
    phrase_sets = context.parser.root_phrases([read_title(example.name) for example in examples])
    taught: dict[str, Counter[str | None]] = defaultdict(Counter)
    for example, phrases in zip(examples, phrase_sets, strict=True):
        for key in set(map(name_key, phrases)):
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
