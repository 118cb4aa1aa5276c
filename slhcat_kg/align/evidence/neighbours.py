"""The lexicon's nearest phrases in the sentence encoder's space, for a head that it lacks."""

from collections.abc import Iterator, Sequence

import numpy as np

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language import wordnet
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.ranking.index.storage import lasting_vectors

_NEIGHBOURS = 3
_UNRELATED, _SYNONYMOUS = 0.5, 0.85  # cosines, between which the score rises from 0 to 1


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    known = context.lexicon.phrases if context.lexicon else {}
    cases = [case for case in cases if case.title.head not in known]
    if not known or not cases:
        return
    phrases, heads = list(known), sorted({case.title.head for case in cases})
    vectors = lasting_vectors(phrases, context.encoder)
    found: dict[str, list[Evidence]] = {}
    for head, vector in zip(heads, context.encoder.encode(heads), strict=True):
        scores = ((vectors @ vector - _UNRELATED) / (_SYNONYMOUS - _UNRELATED)).round(2)
        found[head] = [
            Evidence(
                "neighbours",
                known[phrases[index]],
                min(1.0, round(float(scores[index]), 2)),
                f'"{head}" is near the entry for "{phrases[index]}"',
            )
            for index in np.argsort(-scores, kind="stable")[:_NEIGHBOURS]
            # The encoder also puts "science" near "scientist".
            if scores[index] > 0 and wordnet.may_be_alike(head, phrases[index].split()[-1])
        ]
    for case in cases:
        yield from ((case, evidence) for evidence in found[case.title.head])
