"""Candidate pairs by the names of their members."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import NamedTuple

import numpy as np

from slhcat_kg.language.normal_form import name_key, words_of
from slhcat_kg.model.ontology import Ontology

MemberNames = Mapping[str, Sequence[str]]  # by class


class Likeness(NamedTuple):
    score: float
    reason: str


_FEWEST, _MOST = 3, 3000
_ENOUGH = 10  # members, for full weight
_CLEAR_COSINE = 0.1
_SETTLED = 0.5  # how much a rival counts that has a namesake of its own
_CLASSES_PER_FEATURE = 200  # a word that more classes share would pair everything with everything
_CANDIDATES = 5


def member_names(ontology: Ontology, classes: Iterable[str]) -> MemberNames:
    samples = ((iri, islice(ontology.facts.member_names(iri), _MOST)) for iri in classes)
    # In an IRI such as …/city:oslo, what stands before the colon is not the name.
    named = (
        (iri, sorted(re.sub(r"^(\w+:)+(?=\w)", "", n) for n in names)) for iri, names in samples
    )
    return {iri: names for iri, names in named if names}


def alike_in_members(
    source: MemberNames, target: MemberNames, settled: Set[str]
) -> dict[tuple[str, str], Likeness]:
    """Near 1 for classes whose members are clearly alike, and more so than any others'."""
    ours, theirs = ([iri for iri in side if len(side[iri]) >= _FEWEST] for side in (source, target))
    if not ours or not theirs:
        return {}
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = [*(source[iri] for iri in ours), *(target[iri] for iri in theirs)]
    vectors = TfidfVectorizer(analyzer=_features, sublinear_tf=True).fit_transform(documents)
    vectors = vectors[:, vectors.getnnz(axis=0) <= _CLASSES_PER_FEATURE]
    cosines = (vectors[: len(ours)] @ vectors[len(ours) :].T).tocsr()
    free = [
        np.array([_SETTLED if iri in settled else 1 for iri in side]) for side in (ours, theirs)
    ]
    best_of_theirs = cosines.multiply(free[0][:, None]).max(axis=0).toarray().ravel()
    found = {}
    for iri, row in zip(ours, cosines, strict=True):
        rivals = row.data * free[1][row.indices]
        for place in np.argsort(-rivals, kind="stable")[:_CANDIDATES]:
            cosine, column = row.data[place], row.indices[place]
            other = theirs[column]
            standing = np.sqrt(
                min(1, cosine / rivals.max()) * min(1, cosine / best_of_theirs[column])
            )
            size = min(1, min(len(source[iri]), len(target[other])) / _ENOUGH) ** 0.5
            score = round(float(standing * size * min(1, cosine / _CLEAR_COSINE) ** 0.5), 4)
            found[iri, other] = Likeness(score, _reason(source[iri], target[other], cosine))
    return found


def _features(names: Sequence[str]) -> Iterator[str]:
    """Whole names find the same things, and words find things of the same kind."""
    for name in names:
        yield "=" + name_key(name)
        yield from words_of(name)


def _reason(ours: Sequence[str], theirs: Sequence[str], cosine: float) -> str:
    shared = len(set(map(name_key, ours)) & set(map(name_key, theirs)))
    return f"the names of their members are alike (cosine {cosine:.2f}; {shared:,} in common)"
