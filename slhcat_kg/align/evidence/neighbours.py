"""The lexicon's nearest phrases in the sentence encoder's space, for a head that it lacks."""

from collections.abc import Iterator, Sequence

import numpy as np

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.ranking.index.storage import lasting_vectors
from slhcat_kg.ranking.matrices import Dense

_NEIGHBOURS = 3
_UNRELATED, _SYNONYMOUS = 0.5, 0.85  # cosines, between which the score rises from 0 to 1


def vectors_for(context: Context, cases: Sequence[Case]) -> tuple[Dense, dict[str, Dense]]:
    """Of the lexicon's phrases, and of each head that it lacks."""
    known = context.lexicon.phrases if context.lexicon else {}
    heads = sorted({case.title.head for case in cases} - known.keys())
    if not (known and heads) or "neighbours" in context.settings.without:
        return np.zeros(0), {}
    of_phrases = lasting_vectors(list(known), context.encoder)
    return of_phrases, dict(zip(heads, context.encoder.encode(heads), strict=True))


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    known = context.lexicon.phrases if context.lexicon else {}
    phrases, (vectors, of_heads) = list(known), vectors_for(context, cases)
    found: dict[str, list[Evidence]] = {}
    for head, vector in of_heads.items():
        scores = ((vectors @ vector - _UNRELATED) / (_SYNONYMOUS - _UNRELATED)).round(2)
        found[head] = [
            Evidence(
                "neighbours",
                known[phrases[index]],
                min(1.0, round(float(scores[index]), 2)),
                f'"{head}" is near the entry for "{phrases[index]}"',
            )
            for index in sorted(np.flatnonzero(scores > 0), key=lambda n: -scores[n])[:_NEIGHBOURS]
            # The encoder also puts "science" near "scientist".
            if wordnet.may_be_alike(head, phrases[index].split()[-1])
        ]
    for case in cases:
        yield from ((case, evidence) for evidence in found.get(case.title.head, ()))
