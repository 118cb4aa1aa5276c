"""The entity type that spaCy gives to most of a class's members."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.model.mapping import Evidence
from slhcat_kg.store.source import label_of

_TITLES_PER_CLASS = 15
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    samples = {c: [m.iri for m in context.members.of(c.iri)[:_TITLES_PER_CLASS]] for c in cases}
    titles = {
        member: _DISAMBIGUATION.sub("", label_of(context.graphs, member))
        for member in set().union(*samples.values())
    }
    kinds = context.parser.entity_types(titles.values())
    for case, members in samples.items():
        classes = (context.tables.entity_types.get(kinds.get(titles[m], "")) for m in members)
        for target, count in Counter(filter(None, classes)).most_common(1):
            if count * 2 > len(members):
                reason = f"{count} of {len(members)} member titles are entities of this kind"
                yield case, Evidence("ner", target, round(count / len(members), 2), reason)
