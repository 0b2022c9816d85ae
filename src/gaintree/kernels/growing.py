"""Grow the open nodes on a worker's stack, depth first."""

from gaintree.kernels.branching import branch_out
from gaintree.kernels.counting import column_cells, fill_histogram, is_live
from gaintree.kernels.jit import entry, inlined, kernel
from gaintree.kernels.layout import (
    CONSTANT,
    CUT,
    GAIN_RATIO,
    ID3,
    MULTIWAY,
    NO_SPLIT,
    Record,
    Sapling,
    Table,
    Worker,
)
from gaintree.kernels.partition import open_child, partition, take_shared_rows
from gaintree.kernels.primitives import at
from gaintree.kernels.scoring import choose, may_split, parent_of, score_column
from gaintree.model.nodes import LEAF

# Several workers can score one large node, some columns each, and one of them then splits it.
GROW_ALL, SCORE_ONE, SPLIT_ONE = range(3)
# `spent_at` of a column that is still of use.
UNSPENT = 2**31 - 1


@entry(compile_seconds=12)
def grow(rules: Record, table: Table, sapling: Sapling, worker: Worker, task: int) -> None:
    """Returns early, with nodes still open, when out of room or asked to pause."""
    state, stack = worker.state, worker.rows.stack
    while state.n_open:
        opened = stack[at(state.n_open - 1)]
        if not take_shared_rows(rules, worker, opened):
            return
        if task != SPLIT_ONE:
            _score(rules, table, sapling, worker, opened)
        if task == SCORE_ONE or not _split(rules, table, sapling, worker, opened) or task != GROW_ALL:
            return
        waiting = stack[0].end - stack[0].start if state.n_open > 1 else 0
        if waiting + state.n_open > state.pause_at:
            return


@kernel
def _score(rules: Record, table: Table, sapling: Sapling, worker: Worker, opened: Record) -> None:
    node, entries = sapling.nodes[at(opened.node)], worker.rows.entries[opened.start : opened.end]
    parent = parent_of(rules, worker.scorer, sapling.counts, node)
    fill_histogram(rules, table, worker, opened.start, opened.end, node.depth)
    # No later column can beat one that leaves no impurity.
    unbeatable = parent.impurity / parent.weight - rules.tolerance
    can_stop_early, is_decided = rules.algorithm == ID3 and rules.criterion != GAIN_RATIO, False
    for feature in range(len(table.columns)):
        column, candidate = table.columns[feature], worker.candidates[feature]
        candidate.form = NO_SPLIT
        if not is_live(worker, feature, node.depth):
            continue
        if not is_decided:
            cells = worker.cells[column_cells(rules, table, worker, column, entries)]
            score_column(rules, worker.scorer, parent, column, cells, candidate)
        worker.spent_at[feature] = node.depth if candidate.form == CONSTANT else UNSPENT
        is_decided |= can_stop_early and candidate.form >= CUT and candidate.gain >= unbeatable


@kernel
def _split(rules: Record, table: Table, sapling: Sapling, worker: Worker, opened: Record) -> bool:
    """Replace the scored node on the stack by those of its children that may split in turn."""
    node, start, end, free = sapling.nodes[at(opened.node)], opened.start, opened.end, opened.free
    feature = choose(rules, table.columns, worker.candidates, node)
    if feature == LEAF:
        worker.state.n_open -= 1
        worker.state.settled_weight += node.weight
        return True
    cells = worker.cells[
        column_cells(rules, table, worker, table.columns[feature], worker.rows.entries[start:end])
    ]
    if not branch_out(rules, table.columns, sapling, worker, node, feature, cells):
        return False
    worker.state.n_open -= 1
    if worker.candidates[feature].form == MULTIWAY:
        worker.spent_at[feature] = node.depth
    first_opened = worker.state.n_open
    for branch in range(node.n_children):
        child = sapling.nodes[at(node.first_child + branch)]
        if not may_split(rules, child):
            worker.state.settled_weight += child.weight
            continue
        if worker.state.n_open == first_opened:
            partition(table, sapling, worker.rows, node, start, end)
        open_child(sapling, worker, node, branch, free)
    _put_largest_on_top(worker, first_opened)
    return True


@inlined
def _put_largest_on_top(worker: Worker, first: int) -> None:
    """The histogram still holds its parent, which it may differ little from."""
    stack, top = worker.rows.stack, worker.state.n_open - 1
    largest = top
    for place in range(first, top):
        if stack[place].end - stack[place].start > stack[largest].end - stack[largest].start:
            largest = place
    if largest != top:
        stack[top + 1] = stack[top]
        stack[top] = stack[largest]
        stack[largest] = stack[top + 1]
