"""Root phrases that are near a class's name in the sentence encoder's space."""

from collections.abc import Iterator, Sequence

import numpy as np

from slhcat_kg.align.case import Case, Context
from slhcat_kg.language.normal_form import name_key
from slhcat_kg.language.parser import is_common_word
from slhcat_kg.model.prediction import Evidence
from slhcat_kg.ranking.index.texts import label_in_words

_CANDIDATES = 3  # so that Rule 1 still has a choice after it strikes some out
_ROWS_AT_ONCE = 4096


def assess(context: Context, cases: Sequence[Case]) -> Iterator[tuple[Case, Evidence]]:
    classes = context.tables.proposable
    names = context.encoder.encode([label_in_words(context.target, iri).lower() for iri in classes])
    phrases = sorted({phrase.lower() for case in cases for phrase in _general_phrases(case)})
    vectors = context.encoder.encode(phrases)

    nearest: dict[str, list[tuple[float, str]]] = {}
    for start in range(0, len(phrases), _ROWS_AT_ONCE):
        cosines = (vectors[start : start + _ROWS_AT_ONCE] @ names.T).round(3)
        for row, column in np.argwhere(cosines >= context.settings.similar):
            found = (round(min(1.0, float(cosines[row, column])), 3), classes[column])
            nearest.setdefault(phrases[start + row], []).append(found)

    for case in cases:
        best: dict[str, tuple[float, str]] = {}
        # "Opera house" is near "opera" by sharing the word, but a modifier is not what a thing is.
        modifiers = {context.tables.by_name.get(name_key(w)) for w in case.title.modifiers}
        for phrase in _general_phrases(case):
            for cosine, target in nearest.get(phrase.lower(), ()):
                if target not in modifiers:
                    best[target] = max(best.get(target, (0.0, "")), (cosine, phrase))
        for target in sorted(best, key=lambda iri: (-best[iri][0], iri))[:_CANDIDATES]:
            cosine, phrase = best[target]
            reason = f'"{phrase.lower()}" is near the name of the class'
            yield case, Evidence("similarity", target, cosine, reason, phrase)


def _general_phrases(case: Case) -> list[str]:
    """A phrase with a name or a date in it is near no class, and is not worth encoding."""
    first = case.title.modifiers[:1]
    return [
        phrase
        for phrase in case.phrases
        if phrase == case.title.head
        or all(is_common_word(w) and (w.islower() or w in first) for w in phrase.split())
    ]
