"""Blocks on this machine: kept in a temporary file, and worked on by threads."""

import pickle
import tempfile
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any, Self

from gaintree.engines.blocks import Blocks, R, Step, T, Tally, merge_all, silent, tally_if_any
from gaintree.engines.connections import count_distinct
from gaintree.learning.growth import POLL_SECONDS, Report
from gaintree.model.errors import GaintreeError

_BYTES_IN_MEMORY = 1 << 24


def share_out(tally: Tally[T, R], items: Iterator[T], n_threads: int, report: Report) -> list[R]:
    """Reports how many items have been handed out.

    The calling thread makes the items, because only there does DuckDB hear Ctrl-C during a long query.
    """
    waiting: SimpleQueue[T | None] = SimpleQueue()
    room = threading.Semaphore(n_threads)

    def taken() -> Iterator[T]:
        while (item := waiting.get()) is not None:
            room.release()
            yield item

    with ThreadPoolExecutor(n_threads) as pool:
        try:
            running = [pool.submit(tally_if_any, tally, taken()) for _ in range(n_threads)]
            for n_given, item in enumerate(items):
                _raise_failures(running)
                while not room.acquire(timeout=POLL_SECONDS):
                    _raise_failures(running)
                waiting.put(item)
                report(n_given)
        finally:
            for _ in range(n_threads):
                waiting.put(None)
    return [result for future in running for result in future.result()]


def _raise_failures(running: Sequence[Future[Any]]) -> None:
    for future in running:
        if future.done():
            future.result()


class Spool(Blocks[T]):
    """The file has no name, so nothing is left of it however the process ends."""

    def __init__(self, resources: ExitStack, n_threads: int) -> None:
        self._resources, self._n_threads = resources, n_threads
        self._file = resources.enter_context(
            tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY, prefix="gaintree-")  # noqa: SIM115
        )
        self._lock = threading.Lock()
        # Where each group's blocks start. All are in group 0 unless they were dealt.
        self._offsets: dict[int, list[int]] = defaultdict(list)

    def fill(self, step: Step[R, T], items: Iterator[R], report: Report) -> Self:
        def write(own: Iterator[R]) -> None:
            for block in step(own):
                self._add(0, block)

        share_out(write, items, self._n_threads, report)
        return self

    def map(self, step: Step[T, R], report: Report = silent) -> "Spool[R]":
        return Spool[R](self._resources, self._n_threads).fill(step, self._blocks(), self._as_share(report))

    def fold(self, tally: Tally[T, R], merge: Callable[[R, R], R], report: Report = silent) -> R:
        return merge_all(merge, share_out(tally, self._blocks(), self._n_threads, self._as_share(report)))

    def deal(self, step: Step[T, tuple[int, R]], n_groups: int) -> Iterator[list[R]]:
        dealt = Spool[R](self._resources, self._n_threads)

        def write(own: Iterator[T]) -> None:
            for group, piece in step(own):
                dealt._add(group, piece)

        share_out(write, self._blocks(), self._n_threads, silent)
        for group in range(n_groups):
            yield list(dealt._blocks(group))
        dealt.release()

    def count_distinct(self, step: Step[T, Any], is_text: bool, report: Report = silent) -> int:
        def blocks() -> Iterator[T]:
            for n_taken, block in enumerate(self._blocks()):
                self._as_share(report)(n_taken)
                yield block

        return count_distinct(step(blocks()), is_text, self._n_threads)

    def release(self) -> None:
        self._file.close()

    def _as_share(self, report: Report) -> Report:
        return lambda n_taken: report(n_taken / max(len(self._offsets[0]), 1))

    def _add(self, group: int, block: T) -> None:
        with self._lock:
            self._offsets[group].append(self._file.tell())
            try:
                pickle.dump(block, self._file, pickle.HIGHEST_PROTOCOL)
                self._file.flush()
            except OSError as error:
                raise GaintreeError(
                    f"Cannot keep the table's rows in {tempfile.gettempdir()}: {error.strerror}. "
                    "Set TMPDIR to a folder with more room."
                ) from None

    def _blocks(self, group: int = 0) -> Iterator[T]:
        for offset in self._offsets[group]:
            self._file.seek(offset)
            yield pickle.load(self._file)
