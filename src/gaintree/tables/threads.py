"""Share work between threads. A pool lives for one call, which is what makes forking safe."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from numbers import Integral
from typing import TypeVar

from gaintree.model.errors import GaintreeError

T = TypeVar("T")
R = TypeVar("R")

# Starting a thread costs about as much as reading this many cells.
_CELLS_PER_THREAD = 50_000
_SLOW_CALL_SECONDS = 3e-4
# Reading any column of this many rows is slow enough to share.
LONG_COLUMN = 250_000


def thread_count(n_jobs: int | None, n_cells: int) -> int:
    """None and -1 ask for every core, -2 for all but one. A small job gets fewer."""
    if n_jobs is not None and (isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise GaintreeError(f"n_jobs must be a number of threads, or -1 for every core, not {n_jobs!r}.")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = cores if n_jobs is None else int(n_jobs if n_jobs > 0 else cores + 1 + n_jobs)
    return max(min(asked, n_cells // _CELLS_PER_THREAD), 1)


def map_in_threads(
    function: Callable[[T], R], items: Sequence[T], n_threads: int, may_be_quick: bool = False
) -> list[R]:
    """Quick calls only queue for the interpreter, so calls that may be are made alone until one is slow."""
    results: list[R] = []
    while may_be_quick and n_threads > 1 and len(results) < len(items):
        started = time.perf_counter()
        results.append(function(items[len(results)]))
        may_be_quick = time.perf_counter() - started < _SLOW_CALL_SECONDS
    rest = items[len(results) :]
    if min(n_threads, len(rest)) <= 1:
        return results + [function(item) for item in rest]
    return results + _map_together(function, rest, n_threads)


def _map_together(function: Callable[[T], R], items: Sequence[T], n_threads: int) -> list[R]:
    """The caller works too: waking it for each result, as `Executor.map` does, is slow."""
    from concurrent.futures import ThreadPoolExecutor

    waiting = deque(enumerate(items))
    results: dict[int, R] = {}
    errors: dict[int, Exception] = {}

    def work() -> None:
        with suppress(IndexError):
            while not errors:
                place, item = waiting.popleft()
                try:
                    results[place] = function(item)
                except Exception as error:
                    errors[place] = error

    with ThreadPoolExecutor(n_threads - 1) as pool:
        for _ in range(min(n_threads, len(items)) - 1):
            pool.submit(work)
        try:
            work()
        finally:
            waiting.clear()
    if errors:
        raise errors[min(errors)]
    return [results[place] for place in range(len(items))]


def even_stretches(length: int, most: int, n_threads: int) -> list[slice]:
    """Of at most so many rows each, and the same number for each thread."""
    n_stretches = n_threads * max(-(-length // (most * n_threads)), 1)
    return stretches(length, -(-length // n_stretches))


def stretches(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, max(size, 1))]
