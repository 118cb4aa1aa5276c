"""Ten words related to each class, from WordNet and the sentence encoder."""

from collections.abc import Collection, Sequence

import numpy as np

from slhcat_kg.language import wordnet
from slhcat_kg.language.encoder import Encoder

WORDS_PER_CLASS = 10
_WORDNET_BONUS = 0.1  # added to the cosine of a word that WordNet also relates to the class


def related_words(
    labels: Sequence[str], vocabulary: Collection[str], encoder: Encoder
) -> list[list[str]]:
    """Each label first, then its nearest among WordNet's relatives and the model's own nouns."""
    labels = [label.lower() for label in labels]
    relatives = [_relatives(label) for label in labels]
    nouns = {
        word for word in vocabulary if word.isalpha() and len(word) > 2 and wordnet.senses(word)
    }
    words = sorted(nouns.union(*relatives))
    cosines = encoder.encode(labels) @ encoder.encode(words).T
    chosen = []
    for label, row, known in zip(labels, cosines, relatives, strict=True):
        scores = row.round(4) + _WORDNET_BONUS * np.array([word in known for word in words])
        nearest = [words[index] for index in np.argsort(-scores, kind="stable")[:WORDS_PER_CLASS]]
        chosen.append(list(dict.fromkeys([label, *nearest]))[:WORDS_PER_CLASS])
    return chosen


def _relatives(label: str) -> set[str]:
    synsets = [sense.synset for sense in wordnet.senses(label)[:2]]
    synsets += [below for synset in synsets for below in wordnet.hyponyms(synset)]
    return {*label.split(), *(word for s in synsets for word in wordnet.lemma_phrases(s)[:2])}
