"""WordNet's verdict that the root word is a person or a group."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.model.prediction import Evidence

_MAJORITY = 0.5
_GROUPS_OF_PEOPLE = {"social_group.n.01", "ethnic_group.n.01"}


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    for case in cases:
        head = case.title.head
        for kind, classes in context.tables.lexical_types.items():
            if classes and (share := _share(head, kind)) > _MAJORITY:
                reason = f'"{head}" is mostly a {kind}'
                yield case, Evidence("wordnet", classes[0], round(share, 2), reason)


@lru_cache(maxsize=100_000)
def _share(word: str, kind: str) -> float:
    senses = [sense for sense in wordnet.senses(word) if sense.kind == kind]
    if kind == "noun.group":  # which also holds series, systems and genera
        senses = [s for s in senses if _GROUPS_OF_PEOPLE & wordnet.hypernym_names(s.synset)]
    return sum(sense.weight for sense in senses)
