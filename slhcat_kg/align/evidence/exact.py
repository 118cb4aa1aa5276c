"""A root phrase that is the name of a target class."""

from collections.abc import Iterator, Sequence

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language.words import phrase_key
from slhcat_kg.model.mapping import Evidence


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    for case in cases:
        for phrase in case.phrases:
            if target := context.tables.by_name.get(phrase_key(phrase)):
                reason = f'"{phrase.lower()}" is the name of the class'
                yield case, Evidence("exact", target, 1.0, reason, phrase)
