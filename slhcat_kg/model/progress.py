"""Progress reports. They are silent unless the `slhcat_kg` logger is set to INFO."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

log = logging.getLogger("slhcat_kg")
T = TypeVar("T")


def bars_hidden() -> bool | None:
    """The value for tqdm's `disable`, where None leaves the bar to terminals alone."""
    return None if log.isEnabledFor(logging.INFO) else True


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    yield from tqdm(items, description, total, leave=False, delay=0.5, disable=bars_hidden())


@contextmanager
def stage(description: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    log.info("%s (%.1f s)", description, time.perf_counter() - start)
