"""What the model sees of a pair. No feature depends on which of the two is the source."""

from collections.abc import Iterator
from typing import TypeAlias

Features: TypeAlias = Iterator[tuple[str, float]]  # one that is not given is 0


def both(name: str, one: float, other: float) -> Features:
    """A value for each end, as the lesser and the greater."""
    yield f"{name}, least", min(one, other)
    yield f"{name}, most", max(one, other)
