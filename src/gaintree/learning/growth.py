"""Grow a tree in memory, on as many threads as it can keep busy."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

import numpy as np

from gaintree.kernels import layout
from gaintree.kernels.growing import GROW_ALL, SCORE_ONE, SPLIT_ONE, UNSPENT, grow
from gaintree.kernels.layout import Record, Table, Worker
from gaintree.kernels.scoring import may_split
from gaintree.learning.nursery import Nursery, at_least, copy_records
from gaintree.learning.workspace import NEVER, make_worker
from gaintree.model.nodes import Array

# Called now and then with the weight of the rows that have reached their leaves.
Report = Callable[[float], None]

PYTHON_SECONDS_PER_CELL = 2.5e-4
# Smaller jobs end before Ctrl-C could be missed, and are not worth handing to a thread.
SMALL_JOB_CELLS = 100_000
POLL_SECONDS = 0.1
# Handing work over costs about as much as growing this many cells.
_CELLS_WORTH_SHARING = 4_000
# Scoring one node on several threads pays from about this many cells.
_CELLS_WORTH_A_TEAM = 200_000


class Job(NamedTuple):
    rules: Record
    table: Table
    entries: Array

    @property
    def n_cells(self) -> int:
        return len(self.entries) * len(self.table.columns)


def open_nodes(nodes: Array, bounds: Array) -> Array:
    """A stack of these nodes, whose rows lie between successive bounds."""
    stack = np.zeros(len(nodes), layout.OPEN)
    stack["node"], stack["start"], stack["end"], stack["free"] = nodes, bounds[:-1], bounds[1:], bounds[-1]
    return stack


def open_root(job: Job) -> Array:
    return np.array([(0, 0, len(job.entries), 0, 0, 0.0, len(job.entries), 0)], layout.OPEN)


def assign(worker: Worker, stack: Array, entries: Array) -> Worker:
    """The worker with new nodes to grow, and nothing remembered of its last ones."""
    own = at_least(worker.rows.stack, len(stack) + 2)
    copy_records(np.ascontiguousarray(stack), own[: len(stack)])
    worker.state["n_open"] = len(stack)
    _forget(worker)
    return worker._replace(rows=worker.rows._replace(stack=own, entries=entries))


def _forget(worker: Worker) -> None:
    worker.state["counted_start"] = worker.state["counted_end"] = 0
    worker.spent_at[:] = UNSPENT


def grow_tree(job: Job, nursery: Nursery, n_threads: int, report: Report, stack: Array | None = None) -> None:
    """Grow the open nodes in `stack`, or the root, to their leaves."""
    if stack is None:
        if not may_split(job.rules, nursery.sapling.nodes[0]):
            return
        stack = open_root(job)
    kernel = grow.suited_to(job.n_cells * PYTHON_SECONDS_PER_CELL)
    workers = [
        make_worker(job.rules, job.table.columns, job.entries, len(job.entries)) for _ in range(n_threads)
    ]
    workers[0] = assign(workers[0], stack, job.entries)
    if job.n_cells < SMALL_JOB_CELLS:
        while workers[0].state["n_open"]:
            workers[0] = nursery.make_room(workers[0])
            kernel(job.rules, job.table, nursery.sapling, workers[0], GROW_ALL)
        return
    grow.prepare(job.rules, job.table, nursery.sapling, workers[0], GROW_ALL)
    with ThreadPoolExecutor(n_threads) as pool:
        team = _Team(job, nursery, workers, pool, report)
        try:
            team.grow_large_nodes_together()
            team.grow_subtrees_apart()
        finally:
            team.pause_at(-1)


class _Team:
    """Workers on a pool's threads. The calling thread only hands out work, so it always hears Ctrl-C."""

    def __init__(
        self, job: Job, nursery: Nursery, workers: list[Worker], pool: ThreadPoolExecutor, report: Report
    ) -> None:
        self._job, self._nursery, self._workers, self._pool, self._report = (
            job,
            nursery,
            workers,
            pool,
            report,
        )
        self._kernel = grow.suited_to(0)
        self._n_columns = len(job.table.columns)

    def pause_at(self, n_rows: int) -> None:
        for worker in self._workers:
            worker.state["pause_at"] = n_rows

    def _start(self, worker: Worker, task: int) -> Future[None]:
        return self._pool.submit(
            self._kernel, self._job.rules, self._job.table, self._nursery.sapling, worker, task
        )

    def _tell_progress(self) -> None:
        self._report(sum(float(worker.state["settled_weight"]) for worker in self._workers))

    def grow_large_nodes_together(self) -> None:
        """While one node has most of the open rows, each worker scores some of its columns."""
        workers = self._workers
        # Dealt out by size, so that each gets its share of the slow columns.
        columns = self._job.table.columns
        owners = np.argsort(np.argsort(columns["n_keys"], kind="stable")) % len(workers)
        key_owners = np.repeat(owners, np.where(columns["offset"] >= 0, columns["n_keys"], 0))
        while len(workers) > 1 and self._top_node_dominates():
            workers[0] = lead = self._nursery.make_room(workers[0])
            top = lead.rows.stack[lead.state["n_open"] - 1]
            for place, worker in enumerate(workers):
                worker.spent_at[:] = np.where(owners == place, UNSPENT, -1)
                if place:
                    worker.rows.stack[0], worker.state["n_open"] = top, 1
            for scored in [self._start(worker, SCORE_ONE) for worker in workers]:
                scored.result()
            for place, worker in enumerate(workers[1:], 1):
                lead.candidates[owners == place] = worker.candidates[owners == place]
                worker.state["n_open"] = 0
                np.copyto(lead.counter.histogram, worker.counter.histogram, where=key_owners == place)
            self._kernel(self._job.rules, self._job.table, self._nursery.sapling, lead, SPLIT_ONE)
            self._tell_progress()
        _forget(workers[0])

    def _top_node_dominates(self) -> bool:
        lead = self._workers[0]
        stack = lead.rows.stack[: lead.state["n_open"]]
        if len(stack) == 0 or stack["shared_end"][-1] > stack["shared_start"][-1]:
            return False
        sizes = stack["end"] - stack["start"]
        is_large = sizes[-1] * self._n_columns >= _CELLS_WORTH_A_TEAM
        return bool(is_large and sizes[-1] * len(self._workers) > 1.2 * sizes.sum())

    def grow_subtrees_apart(self) -> None:
        """When a worker runs dry the others pause, and one of them gives it half its open nodes."""
        workers, running = self._workers, dict[Future[None], int]()
        worth_sharing = _CELLS_WORTH_SHARING // self._n_columns + 2
        while True:
            resting = [place for place in range(len(workers)) if place not in running.values()]
            for place in resting:
                if not workers[place].state["n_open"]:
                    self._share(max(resting, key=lambda giver: workers[giver].state["n_open"]), place)
            ready = [place for place in resting if workers[place].state["n_open"]]
            if not ready and not running:
                return
            self.pause_at(worth_sharing if len(ready) < len(resting) else NEVER)
            for place in ready:
                if running and self._nursery.must_move_for(workers[place]):
                    self.pause_at(-1)
                    wait(running)
                    self.pause_at(NEVER)
                workers[place] = self._nursery.make_room(workers[place])
                running[self._start(workers[place], GROW_ALL)] = place
            for finished in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                finished.result()
                del running[finished]
            self._tell_progress()

    def _share(self, giver: int, taker: int) -> None:
        """Give away the oldest nodes, up to about half the open rows."""
        source = self._workers[giver]
        stack = source.rows.stack[: source.state["n_open"]]
        if len(stack) < 2:
            return
        waiting = np.cumsum(stack["end"] - stack["start"])
        n_given = min(int(np.searchsorted(waiting, waiting[-1] / 2)) + 1, len(stack) - 1)
        entries = source.rows.entries
        if self._job.rules.algorithm == layout.C45:
            # Each worker then copies shared rows to the end of its own entries.
            entries = np.empty(len(entries), entries.dtype)
            in_use = int(stack["free"][:n_given].max())
            copy_records(source.rows.entries[:in_use], entries[:in_use])
        self._workers[taker] = assign(self._workers[taker], stack[:n_given], entries)
        copy_records(stack[n_given:], stack[: len(stack) - n_given])
        source.state["n_open"] -= n_given
        # The taker is about to reorder rows that the giver's histogram might be brought up to date from.
        source.state["counted_start"] = source.state["counted_end"] = 0
