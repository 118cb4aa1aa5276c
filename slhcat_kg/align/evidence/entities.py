"""The entity type that spaCy gives to most of a class's members."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.model.prediction import Evidence

_FEWEST_PER_CLASS, _MOST_PER_CLASS = 3, 15
_TITLES_IN_ALL = 60_000  # this is the slowest source of evidence, and the weakest
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    most = max(_FEWEST_PER_CLASS, min(_MOST_PER_CLASS, _TITLES_IN_ALL // len(cases)))
    found = context.members.titles_of_each([case.iri for case in cases], most)
    samples = {
        case: [_DISAMBIGUATION.sub("", title) for title in titles]
        for case, titles in zip(cases, found, strict=True)
    }
    kinds = context.parser.entity_types(title for titles in samples.values() for title in titles)
    for case, members in samples.items():
        classes = (context.tables.entity_types.get(kinds.get(title, "")) for title in members)
        for target, count in Counter(filter(None, classes)).most_common(1):
            if count * 2 > len(members):
                reason = f"{count} of {len(members)} member titles are entities of this kind"
                yield case, Evidence("ner", target, round(count / len(members), 2), reason)
