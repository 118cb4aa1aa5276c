"""Using more than one core. Oxigraph works without Python's lock, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
_LOADS_AT_ONCE = 2  # each may hold a gigabyte
_READERS = min(4, os.cpu_count() or 1)  # more would only wait for Python
_ITEMS_PER_JOB = 500


def in_background(job: Callable[..., T], *arguments: object) -> Future[T]:
    """Python goes on meanwhile."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(job, *arguments)
    pool.shutdown(wait=False)
    return future


def load_in_parallel(jobs: Iterable[Callable[[], None]]) -> None:
    """For loads, which take one core each below a million triples.

    After a fault, or Ctrl-C, only the jobs that have begun are waited for.
    """
    pool = ThreadPoolExecutor(_LOADS_AT_ONCE)
    try:
        for future in [pool.submit(job) for job in jobs]:
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def look_up_in_parallel(
    look_up: Callable[[Sequence[str]], Iterable[T]], keys: Sequence[str]
) -> Iterator[T]:
    """`look_up` gets some keys at a time. The results are in order, and few are held at once."""
    ahead: deque[Future[Iterable[T]]] = deque()  # so that readers go on while results are used
    with ThreadPoolExecutor(_READERS) as pool:
        for start in range(0, len(keys), _ITEMS_PER_JOB):
            ahead.append(pool.submit(look_up, keys[start : start + _ITEMS_PER_JOB]))
            if len(ahead) > 2 * _READERS:
                yield from ahead.popleft().result()
        for job in ahead:
            yield from job.result()
