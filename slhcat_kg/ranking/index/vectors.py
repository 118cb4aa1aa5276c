"""A target's classes in the sentence encoder's space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from slhcat_kg.language.encoder import Encoder
from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.index.texts import Owned, Texts, shortened
from slhcat_kg.ranking.matrices import Dense, evenly, incidence, normalised, unit

# Encoding is most of the time that an index takes. The words index has all texts.
_WORDS_OF_SYNONYMS, _WORDS_OF_CLAUSES = 100_000, 220_000
_PRIOR_TEXTS = 20  # a tiny target says little about what all its texts share
_RIDGE, _KEPT_BY_ADAPTER = 3, 0.3


@dataclass(frozen=True)
class Space:
    """Sets aside what all of a target's texts have in common, so that differences show."""

    mean: Dense
    whitening: Dense

    @classmethod
    def of(cls, vectors: Dense) -> "Space":
        count, size = len(vectors) + _PRIOR_TEXTS, vectors.shape[1]
        centred = vectors - (mean := vectors.sum(axis=0) / count)
        variances, axes = np.linalg.eigh((centred.T @ centred).astype("f8") / count)
        return cls(mean, (axes / np.sqrt(variances + 1 / size) @ axes.T).astype("f4"))

    def whitened(self, vectors: Dense) -> Dense:
        return unit((vectors - self.mean) @ self.whitening)


@dataclass(frozen=True)
class VectorIndex:
    """All have unit length, but for the zeros of "no class"."""

    space: Space
    labels: Dense
    synonyms: Dense
    synonym_owners: Dense
    subtrees: Dense  # centred
    # These are whitened.
    white_labels: Dense
    descriptions: Dense  # a class's label and definition, with its neighbours' labels
    clauses: Dense
    clause_owners: Dense
    adapter: Dense  # from a name to its parent, as the target's own edges teach it

    @classmethod
    def of(cls, texts: Texts, hierarchy: Hierarchy, encoder: Encoder) -> "VectorIndex":
        synonyms = Owned.of(_within(texts.synonyms, _WORDS_OF_SYNONYMS))
        clauses = Owned.of(_within(texts.clauses, _WORDS_OF_CLAUSES))
        labels, of_synonyms, of_clauses = (
            encoder.encode(list(map(shortened, some)))
            for some in (texts.labels, synonyms.texts, clauses.texts)
        )
        space = Space.of(np.vstack([v[evenly(len(v), 20_000)] for v in (labels, of_clauses)]))
        is_class = (np.arange(hierarchy.width) < hierarchy.none)[:, None]
        labels = np.pad(labels, [(0, 1), (0, 0)])

        definitions = unit(incidence(clauses.owners[:, None].tolist(), len(labels)).T @ of_clauses)
        own = labels + definitions
        around = (unit(related @ labels) for related in (hierarchy.parents, hierarchy.children))
        descriptions = space.whitened(unit(own + sum(around) / 2)) * is_class
        subtrees = unit(own + hierarchy.descendants @ own)
        white_labels = space.whitened(labels) * is_class

        children = np.flatnonzero(np.diff(hierarchy.parents.indptr))
        known = labels[children] - space.mean
        wanted = unit(normalised(hierarchy.parents)[children] @ descriptions)
        wanted -= _KEPT_BY_ADAPTER * white_labels[children]
        adapter = np.linalg.solve(
            known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ wanted
        )
        return cls(
            space,
            labels,
            of_synonyms,
            synonyms.owners,
            unit(subtrees - subtrees[:-1].sum(axis=0) / (len(labels) + _PRIOR_TEXTS)) * is_class,
            white_labels,
            descriptions,
            space.whitened(of_clauses),
            clauses.owners,
            adapter.astype("f4"),
        )

    def expected_parents(self, vectors: Dense) -> Dense:
        """Whitened, to be compared with `descriptions`."""
        kept = _KEPT_BY_ADAPTER * self.space.whitened(vectors)
        return unit((vectors - self.space.mean) @ self.adapter + kept)


def _within(by_class: Sequence[Sequence[str]], words: int) -> list[list[str]]:
    """Every class's first text, then every second, and so on while the words last."""
    kept: list[list[str]] = [[] for _ in by_class]
    waiting = [number for number, texts in enumerate(by_class) if texts]
    while waiting and words > 0:
        layer = [by_class[number][len(kept[number])].split() for number in waiting]
        most = max(map(len, layer))
        while most > 1 and sum(min(len(text), most) for text in layer) > words:
            most -= 1
        if most < 8 and any(len(text) > most for text in layer) and any(kept):
            break  # stumps would mislead
        for number, text in zip(waiting, layer, strict=True):
            kept[number].append(" ".join(text[: max(most, 8)]))
            words -= min(len(text), most)
        waiting = [number for number in waiting if len(kept[number]) < len(by_class[number])]
    return kept
