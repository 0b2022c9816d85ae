"""Share work between threads. A pool lives for one call, which is what makes forking safe."""

import os
from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TypeVar

from gaintree.model.errors import GaintreeError

T = TypeVar("T")
R = TypeVar("R")

# Starting a thread costs about as much as reading this many cells.
_CELLS_PER_THREAD = 50_000


def thread_count(n_jobs: int | None, n_cells: int) -> int:
    """None and -1 ask for every core, -2 for all but one. A small job gets fewer."""
    if n_jobs is not None and (isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise GaintreeError(f"n_jobs must be a number of threads, or -1 for every core, not {n_jobs!r}.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = cores if n_jobs is None else int(n_jobs if n_jobs > 0 else cores + 1 + n_jobs)
    return max(min(asked, n_cells // _CELLS_PER_THREAD), 1)


def map_in_threads(function: Callable[[T], R], items: Sequence[T], n_threads: int) -> list[R]:
    if min(n_threads, len(items)) <= 1:
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


def stretches(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, max(size, 1))]
