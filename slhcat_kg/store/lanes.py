"""Loading on two cores. By itself, Oxigraph uses a second only past a million triples."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

_LANES = 2  # each may hold a gigabyte


def side_by_side(jobs: Iterable[Callable[[], None]]) -> None:
    """After a fault, or Ctrl-C, only the jobs that have begun are waited for."""
    pool = ThreadPoolExecutor(_LANES)
    try:
        for future in [pool.submit(job) for job in jobs]:
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
