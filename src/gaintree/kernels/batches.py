"""Grow a tree whose rows arrive in blocks: deal a block out, count it, and split nodes from their counts."""

from typing import NamedTuple

import numpy as np

from gaintree.kernels.branching import branch_out
from gaintree.kernels.counting import add_column, add_rows
from gaintree.kernels.jit import entry
from gaintree.kernels.layout import Record, Rows, Sapling, Table, Worker
from gaintree.kernels.partition import partition
from gaintree.kernels.primitives import at, integer
from gaintree.kernels.scoring import choose, may_split, parent_of, score_column
from gaintree.model.nodes import LEAF, Array, record

# A node's rows in one block are entries[start:end].
SPAN = record(start=np.int64, end=np.int64)
_SEARCHED_TOGETHER = 256


class Histograms(NamedTuple):
    """A row of `weights` for each node, laid out as in `Counter.histogram`."""

    weights: Array
    passing: Array
    label_bits: int


class Counted(NamedTuple):
    """The cells of column c in nodes[i] lie between bounds[i, c] and bounds[i, c + 1]."""

    nodes: Array
    bounds: Array
    cells: Array


@entry(compile_seconds=2)
def deal_down(table: Table, tree: Sapling, rows: Rows, forks: Array, spans: Array) -> None:
    """Deal the root's span down through `forks`, which are inner nodes in ascending order."""
    for fork in forks:
        node, span = tree.nodes[at(fork)], spans[at(fork)]
        if span.start == span.end:
            continue
        partition(table, tree, rows, node, span.start, span.end)
        for branch in range(node.n_children):
            child = spans[at(node.first_child + branch)]
            child.start, child.end = rows.bounds[branch], rows.bounds[branch + 1]
        # A table that changed between scans may bring a node a value that it has no route for.
        for route in tree.routes[node.first_route : node.first_route + node.n_routes]:
            rows.branch_of_code[at(route.code)] = 0


@entry(compile_seconds=1)
def count_spans(table: Table, entries: Array, spans: Array, histograms: Histograms) -> None:
    """Add the rows of each span to its histogram."""
    for place in range(len(spans)):
        own, weights = entries[spans[place].start : spans[place].end], histograms.weights[place]
        add_rows(weights, table.narrow, histograms.passing, own, histograms.label_bits, 1.0)
        for column in table.columns:
            if column.is_wide and column.offset >= 0:
                add_column(weights[column.offset :], table.wide[column.slot], own, histograms.label_bits, 1.0)


@entry(compile_seconds=8)
def split_counted(rules: Record, columns: Array, sapling: Sapling, worker: Worker, counted: Counted) -> int:
    """Split the nodes in turn. Returns how many were done before room ran out."""
    for place in range(len(counted.nodes)):
        node, bounds = sapling.nodes[at(counted.nodes[place])], counted.bounds[place]
        parent = parent_of(rules, worker.scorer, sapling.counts, node)
        for feature in range(len(columns)):
            cells = counted.cells[bounds[feature] : bounds[feature + 1]]
            score_column(rules, worker.scorer, parent, columns[feature], cells, worker.candidates[feature])
        feature = choose(rules, columns, worker.candidates, node)
        if feature == LEAF:
            continue
        # A copy, since `branch_out` spoils the cells even when it finds no room.
        cells = worker.cells[: bounds[feature + 1] - bounds[feature]]
        for i in range(len(cells)):
            cells[i] = counted.cells[bounds[feature] + i]
        if not branch_out(rules, columns, sapling, worker, node, feature, cells):
            return place
    return len(counted.nodes)


@entry(compile_seconds=1)
def mark_open(rules: Record, nodes: Array, is_open: Array) -> None:
    for place in range(len(nodes)):
        is_open[place] = may_split(rules, nodes[place])


@entry(compile_seconds=1)
def find_bins(lows: Array, numbers: Array, codes: Array) -> None:
    """The place, from 1, of the last of `lows` that is not above each number.

    Many numbers take one step at a time, without a branch, which is several times faster than numpy's search.
    """
    for start in range(0, len(numbers), _SEARCHED_TOGETHER):
        some, places = numbers[start : start + _SEARCHED_TOGETHER], codes[start : start + _SEARCHED_TOGETHER]
        for i in range(len(some)):
            places[i] = 1
        size = len(lows)
        while size > 1:
            half = size >> 1
            for i in range(len(some)):
                place = integer(places[i])
                places[i] = place + half * integer(lows[at(place + half - 1)] <= some[i])
            size -= half
