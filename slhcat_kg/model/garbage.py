"""Python's search for cycles, whose default rate suits programs that hold few objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """A job makes millions of small objects, and few of them form cycles."""
    before = gc.get_threshold()
    gc.set_threshold(100_000, 50)
    try:
        yield
    finally:
        gc.set_threshold(*before)
