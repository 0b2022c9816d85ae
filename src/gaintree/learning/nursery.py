"""The arrays that a tree grows in. Each worker is handed stretches of its own to fill."""

import numpy as np

from gaintree.kernels.branching import make_leaf
from gaintree.kernels.layout import Record, Sapling, Worker
from gaintree.kernels.ordering import put_in_order
from gaintree.model import limits
from gaintree.model.nodes import COUNT, NODE, ROUTE, Array, Nodes

_STRETCHES = (("next_node", "end_node"), ("next_route", "end_route"), ("next_count", "end_count"))
_MOST_AT_FIRST = 1 << 22
# So few rows are grown by one worker, which may as well have all the room.
_FEW_ROWS = 5_000
_PYTHON_SECONDS_PER_NODE = 6e-5


class Nursery:
    def __init__(self, nodes: Nodes, n_rows: int) -> None:
        """Start from these nodes, with room for what so many rows are likely to grow."""
        given = (nodes.records, nodes.routes, nodes.counts)
        size = min(2 * n_rows, _MOST_AT_FIRST) + 64
        self.sapling = Sapling(
            *(at_least(array, len(array) + size * n) for array, n in zip(given, (1, 1, 2), strict=True))
        )
        self._handed_out = [len(array) for array in given]
        self._portion = size // 16 if n_rows > _FEW_ROWS else size

    def _shortfalls(self, state: Record) -> list[int]:
        """The size of the new stretch that a worker needs in each array."""
        wanted = int(state["room_wanted"])
        return [
            max(wanted, self._portion) if state[end] - state[start] < max(wanted, 1) else 0
            for start, end in _STRETCHES
        ]

    def must_move_for(self, worker: Worker) -> bool:
        """Whether making room would replace the arrays, which no other worker may then be using."""
        needs = zip(self.sapling, self._handed_out, self._shortfalls(worker.state), strict=True)
        return any(used + size > len(array) for array, used, size in needs)

    def make_room(self, worker: Worker) -> Worker:
        """The worker with all that its kernel last asked for."""
        state, rows = worker.state, worker.rows
        arrays = list(self.sapling)
        for place, size in enumerate(self._shortfalls(state)):
            if size:
                start = self._handed_out[place]
                state[_STRETCHES[place][0]], state[_STRETCHES[place][1]] = start, start + size
                self._handed_out[place] += size
                arrays[place] = at_least(arrays[place], start + size)
        limits.NODES.check(int(state["next_node"]) // 2, "The tree being grown")
        self.sapling = Sapling(*arrays)
        stack = at_least(rows.stack, int(state["n_open"] + state["room_wanted"]) + 2)
        entries = at_least(rows.entries, int(state["entries_wanted"]))
        state["room_wanted"] = state["entries_wanted"] = 0
        return worker._replace(rows=rows._replace(stack=stack, entries=entries))

    def nodes(self) -> Nodes:
        return in_order(
            Sapling(*(array[:used] for array, used in zip(self.sapling, self._handed_out, strict=True)))
        )


def seed(class_totals: Array) -> Nodes:
    """A root with these class weights."""
    counts = np.array(
        [(weight, label) for label, weight in enumerate(class_totals.tolist()) if weight], COUNT
    )
    records = np.zeros(1, NODE)
    make_leaf(records[0])
    records["weight"], records["n_counts"] = class_totals.sum(), len(counts)
    return Nodes(records, np.empty(0, ROUTE), counts)


def at_least(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    larger = np.empty(max(size, 2 * len(array)), array.dtype)
    copy_records(array, larger[: len(array)])
    return larger


def copy_records(source: Array, target: Array) -> None:
    """numpy copies records field by field, and bytes far faster."""
    target.view(np.uint8)[:] = source.view(np.uint8)


def in_order(sapling: Sapling) -> Nodes:
    """The nodes that the root still leads to."""
    ordered = Sapling(*(np.empty(len(array), array.dtype) for array in sapling))
    sizes = put_in_order.suited_to(len(sapling.nodes) * _PYTHON_SECONDS_PER_NODE / 4)(sapling, ordered)
    limits.NODES.check(sizes[0], "The tree")
    for array, size in zip(ordered, sizes, strict=True):
        array.resize(size, refcheck=False)
    return Nodes(*ordered)
