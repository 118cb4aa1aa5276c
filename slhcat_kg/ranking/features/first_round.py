"""What the round by name found, as features of the round in context."""

from collections.abc import Iterator

from slhcat_kg.ranking.features import Feature
from slhcat_kg.ranking.features.shape import of_both_rounds
from slhcat_kg.ranking.matrices import Sparse
from slhcat_kg.ranking.queries import Queries

REASON = "the name"  # stands for that round's own reasons
_UNLIKELY = 1e-4


def features(found: Sparse, queries: Queries) -> Iterator[Feature]:
    yield Feature("by name", REASON, (found / _UNLIKELY).log1p())
    yield Feature("by name, probability", REASON, found)
    yield Feature("best by name", "", found.max(axis=1).toarray().reshape(-1, 1))
    yield from of_both_rounds(queries, found.shape[0])
