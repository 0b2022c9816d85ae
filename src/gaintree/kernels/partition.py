"""Deal a node's rows out to its children, keeping their order."""

import math

from gaintree.kernels.counting import code_at
from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import Record, Rows, Sapling, Table, Worker
from gaintree.kernels.primitives import at, integer
from gaintree.model.nodes import BLEND, NO_CUT, Array
from gaintree.model.schema import MISSING


@kernel
def partition(table: Table, sapling: Sapling, rows: Rows, node: Record, start: int, end: int) -> None:
    """Afterwards branch b has entries[bounds[b]:bounds[b + 1]]. The shared entries are one more branch."""
    column, entries, bounds = table.columns[node.feature], rows.entries[start:end], rows.bounds
    n_children, cut = integer(node.n_children), integer(node.cut)
    missing = n_children if node.missing == BLEND else integer(node.missing)
    for route in sapling.routes[node.first_route : node.first_route + node.n_routes]:
        rows.branch_of_code[at(route.code)] = route.branch
    rows.branch_of_code[MISSING] = missing

    if n_children == 2 and (missing < 2 or not column.has_missing):
        n_left = n_right = 0
        for entry in entries:
            branch = _branch(rows.branch_of_code, cut, missing, code_at(table, column, entry.row))
            # Writing to both sides and keeping one avoids a branch that cannot be predicted.
            rows.spare[at(n_right)] = entry
            entries[at(n_left)] = entry
            n_right += branch
            n_left += 1 - branch
        _copy(rows.spare[:n_right], entries[n_left:])
        bounds[0], bounds[1], bounds[2], bounds[3] = start, start + n_left, end, end
        return

    for branch in range(n_children + 3):
        bounds[branch] = 0
    for entry in entries:
        bounds[at(_branch(rows.branch_of_code, cut, missing, code_at(table, column, entry.row)) + 2)] += 1
    for branch in range(n_children):
        bounds[branch + 2] += bounds[branch + 1]
    for entry in entries:
        place = at(_branch(rows.branch_of_code, cut, missing, code_at(table, column, entry.row)) + 1)
        rows.spare[at(bounds[place])] = entry
        bounds[place] += 1
    _copy(rows.spare[: len(entries)], entries)
    for branch in range(n_children + 2):
        bounds[branch] += start


@inlined
def _branch(branch_of_code: Array, cut: int, missing: int, code: int) -> int:
    if cut == NO_CUT:
        return integer(branch_of_code[at(code)])
    return missing if code == MISSING else integer(code > cut)


@inlined
def _copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inlined
def open_child(sapling: Sapling, worker: Worker, node: Record, branch: int, free: int) -> Record:
    """Put a child of the node just partitioned on the stack."""
    bounds, opened = worker.rows.bounds, worker.rows.stack[at(worker.state.n_open)]
    worker.state.n_open += 1
    opened.node, opened.free = node.first_child + branch, free
    opened.start, opened.end = bounds[at(branch)], bounds[at(branch + 1)]
    opened.shared_start, opened.shared_end = bounds[at(node.n_children)], bounds[at(node.n_children + 1)]
    opened.share = sapling.nodes[at(opened.node)].weight / node.weight
    return opened


@inlined
def take_shared_rows(rules: Record, worker: Worker, opened: Record) -> bool:
    """Copy a node's own and shared entries into one stretch. Without room, change nothing and say so."""
    entries, n_shared = worker.rows.entries, opened.shared_end - opened.shared_start
    if n_shared == 0:
        return True
    start = opened.free
    end = start + opened.end - opened.start
    if end + n_shared > len(entries):
        worker.state.entries_wanted = end + n_shared
        return False
    _copy(entries[opened.start : opened.end], entries[start:end])
    for entry in entries[opened.shared_start : opened.shared_end]:
        entries[at(end)] = entry
        # Rounded up, so that no row vanishes from a node whose counts include it.
        units = math.ceil(entry.weight * opened.share / rules.weight_unit)
        entries[at(end)].weight = units * rules.weight_unit
        end += 1
    opened.start, opened.end, opened.free, opened.shared_end = start, end, end, opened.shared_start
    worker.state.counted_start = worker.state.counted_end = 0
    return True
