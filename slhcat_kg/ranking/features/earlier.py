"""What earlier rounds found, as features of a later one."""

from collections.abc import Iterator

from slhcat_kg.ranking.features import Feature
from slhcat_kg.ranking.features.shape import of_every_round
from slhcat_kg.ranking.matrices import Sparse
from slhcat_kg.ranking.queries import Queries

REASON = "the earlier round"  # stands for that round's own reasons
_UNLIKELY = 1e-4


def by_name(found: Sparse, queries: Queries) -> Iterator[Feature]:
    yield from features("by name", found)
    yield Feature("best by name", "", found.max(axis=1).toarray().reshape(-1, 1))
    yield from of_every_round(queries, found.shape[0])


def features(name: str, found: Sparse) -> Iterator[Feature]:
    yield Feature(name, REASON, (found / _UNLIKELY).log1p())
    yield Feature(f"{name}, probability", REASON, found)
