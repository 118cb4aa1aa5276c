"""Choosing the classes that are worth ranking for each name."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import diags_array

from slhcat_kg.ranking.features import FLOOR, Feature
from slhcat_kg.ranking.index.hierarchy import Hierarchy
from slhcat_kg.ranking.matrices import Dense, Sparse, greatest, softmax, top_columns
from slhcat_kg.ranking.shortlist import Shortlist

_SIMILARITIES = "label", "clause", "context", "subtree", "words", "letters", "BM25"
_SHARPNESS = 15
_PROPOSED, _ADDED_BY_CONTEXT = 6, 8
KEPT = 20  # candidates, from one round to the next


def shortlisted(found: Iterable[Feature], hierarchy: Hierarchy, allowed: Dense) -> Shortlist:
    """Each way of finding classes adds its best few that no earlier way has found."""
    features = {feature.name: feature for feature in found}
    similarity = np.mean([features[n].values for n in _SIMILARITIES if n in features], axis=0)
    belief = softmax(np.where(allowed, similarity * _SHARPNESS, -1e3))
    of_children = belief @ hierarchy.parents
    of_family = hierarchy.of_parents(belief + of_children)
    proposals = [feature.values for feature in features.values() if feature.proposes]
    proposed: Sparse = sum(proposals, Sparse(belief.shape, dtype="f4"))
    ways = [
        (proposed.toarray() + belief, _PROPOSED),
        (belief, 18),
        (of_children, 5),
        (of_family * (hierarchy.is_residual + 0.05) + belief, 7),
        *((features[n].values, size) for n, size in (("adapter", 6), ("head", 2)) if n in features),
        (features["words"].values + belief, 3),
    ]
    is_open, classes = np.tile(allowed, (len(belief), 1)), []
    for scores, count in ways:
        columns = top_columns(np.where(is_open, scores, -np.inf), count)
        new = np.where(np.take_along_axis(is_open, columns, axis=1), columns, -1)
        classes.append(np.pad(new, [(0, 0), (0, count - new.shape[1])], constant_values=-1))
        np.put_along_axis(is_open, columns, False, axis=1)
    reason = "its subclasses are like the name"
    children = Feature("children", reason, np.log1p(of_children / FLOOR))
    return Shortlist.of(np.hstack(classes), hierarchy.none, [*features.values(), children])


def shortlisted_again(by_name: Sparse, features: Sequence[Feature], allowed: Dense) -> Shortlist:
    """The best by name, and the few others that the context speaks for most."""
    only_allowed = diags_array(allowed.astype("f4"), format="csr")
    kept = by_name @ only_allowed
    added = sum((one.values for one in features if one.proposes), kept * 0) @ only_allowed
    added -= added.multiply(kept > 0)
    added.eliminate_zeros()
    classes = np.hstack([greatest(kept, KEPT)[1], greatest(added, _ADDED_BY_CONTEXT)[1]])
    return Shortlist.of(classes, len(allowed) - 1, features)
