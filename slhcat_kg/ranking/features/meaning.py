"""How near a name is to a class, for the sentence encoder."""

from collections.abc import Iterator

from slhcat_kg.ranking.features import Feature
from slhcat_kg.ranking.features.shape import RESIDUAL
from slhcat_kg.ranking.matrices import Dense, best_of_owners, unit
from slhcat_kg.ranking.queries import Queries

_LABEL = "its label means much the same"
_BRANCH = "its branch is about the same things"
_USUAL_GAP = 0.3
_SAME_MEANING = 0.8  # a cosine above which two names tend to be synonyms


def features(queries: Queries, rows: Dense) -> Iterator[Feature]:
    index, hierarchy = queries.index.vectors, queries.index.hierarchy
    names, meanings, white = queries.vectors[rows], queries.meanings[rows], queries.white[rows]

    def relative(name: str, reason: str, values: Dense) -> Feature:
        return Feature(name, reason, values, is_relative=True)

    label = best_of_owners(names @ index.synonyms.T, index.synonym_owners, names @ index.labels.T)
    yield relative("label", _LABEL, label)
    yield Feature("label, absolute", _LABEL, label)
    yield Feature("label, near", _LABEL, (label - _SAME_MEANING).clip(0) / (1 - _SAME_MEANING))
    yield Feature("best label", "", best := label.max(axis=1, keepdims=True))
    yield relative("head", "its label is near the head noun", queries.heads[rows] @ index.labels.T)

    description = white @ index.descriptions.T
    yield relative("description", "its label, definition and neighbours fit", description)

    if queries.have_relatives:
        meanings = queries.in_context(rows)
        white = index.space.whitened(meanings)
        description = white @ index.descriptions.T
    yield relative("context", "it fits the name with its parents and children", description)
    white_label = white @ index.white_labels.T
    clause = best_of_owners(white @ index.clauses.T, index.clause_owners, white_label)
    yield relative("label, whitened", _LABEL, white_label)
    yield relative("clause", "its label or definition says much the same", clause)
    subtree = unit(meanings - index.space.mean) @ index.subtrees.T
    yield relative("subtree", "the classes under it are about the same things", subtree)
    yield relative("parent's subtree", _BRANCH, family := hierarchy.of_parents(subtree))
    # A class such as "Other eye disorders" is right where its family fits and no label does.
    fit = family - family[:, :-1].max(axis=1, keepdims=True)
    yield Feature("residual's family", RESIDUAL, hierarchy.is_residual * (fit + _USUAL_GAP))
    yield Feature("residual's doubt", RESIDUAL, hierarchy.is_residual * (_SAME_MEANING - best))
    yield relative("ancestors' subtrees", _BRANCH, hierarchy.of_ancestors(subtree))
    if queries.learns:
        expected = index.expected_parents(meanings) @ index.descriptions.T
        yield relative("adapter", "the target puts such names under it", expected)
        yield Feature("popularity", "many of the source's names are near it", queries.nearness)
