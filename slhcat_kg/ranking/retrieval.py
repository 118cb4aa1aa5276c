"""Choosing the classes that are worth ranking for each name."""

from collections.abc import Iterable

import numpy as np

from slhcat_kg.ranking.features import FLOOR, Feature
from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.matrices import Dense, Sparse, softmax, top_columns
from slhcat_kg.ranking.shortlist import Shortlist

_SIMILARITIES = "label", "clause", "context", "subtree", "words", "letters", "BM25"
_SHARPNESS = 15
_PROPOSED = 6


def shortlisted(found: Iterable[Feature], hierarchy: Hierarchy, allowed: Dense) -> Shortlist:
    """Each way of finding classes adds its best few that no earlier way has found."""
    features = {feature.name: feature for feature in found}
    similarity = np.mean([features[n].values for n in _SIMILARITIES if n in features], axis=0)
    belief = softmax(np.where(allowed, similarity * _SHARPNESS, -1e3))
    of_children = belief @ hierarchy.parents
    of_family = hierarchy.of_parents(belief + of_children)
    proposals = [feature.values for feature in features.values() if feature.proposes]
    ways = [
        (sum(proposals, Sparse(belief.shape, dtype="f4")).toarray() + belief, _PROPOSED),
        (belief, 18),
        (of_children, 5),
        (of_family * (hierarchy.is_residual + 0.05) + belief, 7),
        *((features[n].values, size) for n, size in (("adapter", 6), ("head", 2)) if n in features),
        (features["words"].values + belief, 3),
    ]
    is_open, classes = np.tile(allowed, (len(belief), 1)), []
    for scores, count in ways:
        columns = top_columns(np.where(is_open, scores, -np.inf), count)
        classes.append(np.where(np.take_along_axis(is_open, columns, axis=1), columns, -1))
        np.put_along_axis(is_open, columns, False, axis=1)
    reason = "its subclasses are like the name"
    children = Feature("children", reason, np.log1p(of_children / FLOOR))
    return Shortlist.of(np.hstack(classes), hierarchy.none, [*features.values(), children])
