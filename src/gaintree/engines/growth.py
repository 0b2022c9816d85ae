"""Grow the top of a tree from counts, a level at a time, and the rest from fetched rows."""

from functools import partial

import numpy as np

from gaintree.engines import counting, fetching
from gaintree.engines.dealing import Dealer
from gaintree.engines.preparing import CodedTable
from gaintree.kernels.batches import Counted, mark_open, split_counted
from gaintree.kernels.layout import ENTRY, Record
from gaintree.learning.growth import Report
from gaintree.learning.nursery import Nursery, seed
from gaintree.learning.workspace import make_worker
from gaintree.model.nodes import Array, Nodes, spans
from gaintree.tables.threads import thread_count

# The keys that one thread or task may count in one scan, at 8 bytes each.
KEYS_PER_SCAN = 1 << 22
_PYTHON_SECONDS_PER_NODE = 5e-5
_PYTHON_SECONDS_PER_CELL = 5e-5


class BatchGrower:
    def __init__(self, table: CodedTable, local_rows: int, is_local: bool, n_jobs: int | None) -> None:
        self._table, self._local_rows, self._is_local, self._n_jobs = table, local_rows, is_local, n_jobs

    def grow(self, rules: Record, report: Report) -> Nodes:
        nodes = Nursery(seed(self._table.class_totals), 0).nodes()
        level = _open_from(0, nodes, rules) if len(self._table.columns) else np.empty(0, np.int64)
        # The open nodes that are left to be fetched, and their rows.
        waiting, waiting_rows = level[:0], level[:0]
        while len(level):
            n_rows = self._rows_in(level, nodes, rules)
            is_counted = self._worth_counting(n_rows, int(waiting_rows.sum()))
            waiting = np.append(waiting, level[~is_counted])
            waiting_rows = np.append(waiting_rows, n_rows[~is_counted])
            n_before = len(nodes)
            for scan in _runs(counting.room_to_count(self._table.columns, n_rows[is_counted]), KEYS_PER_SCAN):
                # Nodes are in breadth-first order, so adding to the next level renumbers none of this one.
                nodes = self._split(level[is_counted][scan], nodes, rules)
            level = _open_from(n_before, nodes, rules)
            report(_settled(nodes, np.append(waiting, level)))
        return self._finish(waiting, waiting_rows, nodes, rules, report) if len(waiting) else nodes

    def _rows_in(self, level: Array, nodes: Nodes, rules: Record) -> Array:
        if len(nodes) == 1:
            return np.array([self._table.n_rows])
        if not self._table.is_weighted:
            return nodes.weight[level].astype(np.int64)
        dealer = Dealer.of(rules, nodes, self._table.columns, level)
        return self._table.blocks.fold(partial(counting.count_rows, dealer), np.add)

    def _worth_counting(self, n_rows: Array, n_waiting: int) -> Array:
        """Which of a level's nodes to split from counts. One that is too large to fetch has to be."""
        is_counted = n_rows > self._local_rows
        if not self._is_local and n_rows.sum() + n_waiting > self._local_rows:
            # Rows stay on a cluster for as long as the largest nodes' counts fit in one scan.
            order = np.argsort(-n_rows, kind="stable")
            room = np.cumsum(counting.room_to_count(self._table.columns, n_rows[order]))
            is_counted[order[room <= KEYS_PER_SCAN]] = True
        return is_counted

    def _split(self, which: Array, nodes: Nodes, rules: Record) -> Nodes:
        columns = self._table.columns
        dealer = Dealer.of(rules, nodes, columns, which)
        counts = self._table.blocks.fold(partial(counting.count, dealer), counting.merge_counts)
        counted = counting.as_cells(dealer, counts)
        n_cells = np.diff(counted.bounds)
        first_column = counted.cells[spans(counted.bounds[:, 0], n_cells[:, 0])]
        fetching.check_classes(nodes, which, n_cells[:, 0], first_column)
        nursery = Nursery(nodes, len(which))
        worker = make_worker(rules, columns, np.empty(0, ENTRY), int(n_cells.max()))
        kernel = split_counted.suited_to(len(counted.cells) * _PYTHON_SECONDS_PER_CELL)
        while len(counted.nodes):
            worker = nursery.make_room(worker)
            n_done = kernel(rules, columns, nursery.sapling, worker, counted)
            counted = Counted(counted.nodes[n_done:], counted.bounds[n_done:], counted.cells)
        return nursery.nodes()

    def _finish(self, waiting: Array, n_rows: Array, nodes: Nodes, rules: Record, report: Report) -> Nodes:
        # The grower in memory starts with the last, and relies on no later node being deeper.
        order = np.lexsort((n_rows, nodes.depth[waiting]))
        waiting, groups = waiting[order], _runs(n_rows[order], self._local_rows)
        columns, orchard = self._table.columns, fetching.Orchard(nodes)
        step = partial(fetching.parcels, Dealer.of(rules, nodes, columns, waiting), groups)
        for group, parcels in zip(groups, self._table.blocks.deal(step, len(groups)), strict=True):
            tops, done = waiting[group], _settled(nodes, waiting[group.start :])
            job, bounds = fetching.unpack(rules, columns, parcels)
            fetching.check_classes(nodes, tops, np.diff(bounds), job.entries)
            n_threads, tell = thread_count(self._n_jobs, job.n_cells), partial(_after, done, report)
            orchard.graft(tops, fetching.grow_subtrees(nodes, tops, job, bounds, n_threads, tell))
            del job
        return orchard.nodes()


def _open_from(first: int, nodes: Nodes, rules: Record) -> Array:
    """The nodes from `first` on that may be split."""
    is_open = np.empty(len(nodes) - first, bool)
    kernel = mark_open.suited_to(len(is_open) * _PYTHON_SECONDS_PER_NODE)
    kernel(rules, nodes.records[first:], is_open)
    return first + np.flatnonzero(is_open)


def _runs(sizes: Array, most: int) -> list[slice]:
    """Successive stretches whose sizes add up to at most `most`, unless one alone is larger."""
    ends, runs, start = np.cumsum(sizes), [], 0
    while start < len(sizes):
        stop = max(int(ends.searchsorted(ends[start] - sizes[start] + most, "right")), start + 1)
        runs.append(slice(start, stop))
        start = stop
    return runs


def _settled(nodes: Nodes, still_open: Array) -> float:
    return float(nodes.weight[0] - nodes.weight[still_open].sum())


def _after(done: float, report: Report, more: float) -> None:
    report(done + more)
