"""A tree as flat arrays, shared by the growers, the pruners, prediction and every view."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


def record(**fields: type) -> np.dtype[Any]:
    """A struct whose fields read as attributes, in compiled and in plain Python alike."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


# `feature` of a leaf.
LEAF = -1
# `cut` of a node that looks its value up among its routes.
NO_CUT = 0
# `cut` of a node that only asks whether the value is known.
ALL_KNOWN = 2**31 - 1
# In place of a branch: the row stays at this node, whose classes answer.
STOP = -1
# In place of a branch: the row follows every non-empty branch, by the branches' shares of the weight.
BLEND = -2

NODE = record(
    weight=np.float64,
    feature=np.int32,
    first_child=np.int32,
    n_children=np.int32,
    # Codes up to `cut` take branch 0, higher ones branch 1.
    cut=np.int32,
    # While growing, the lowest code that took branch 1: the threshold lies between the two.
    above=np.int32,
    # The branch of a missing value, or STOP or BLEND.
    missing=np.int32,
    # The branch of a training category that is not among the node's routes, or STOP.
    other=np.int32,
    first_route=np.int32,
    n_routes=np.int32,
    first_count=np.int32,
    n_counts=np.int32,
    depth=np.int32,
    # While growing, how many weak splits in a row lead to this node.
    weak_run=np.int32,
)
# A node's routes ascend by code.
ROUTE = record(code=np.int32, branch=np.int32)
# A node's counts ascend by label, and leave out the classes it has none of.
COUNT = record(weight=np.float64, label=np.int32)


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes in breadth-first order: the root is 0, and children are contiguous and after their parent.

    Routes and counts lie in the same order as their nodes, without gaps.
    """

    records: Array
    routes: Array
    counts: Array

    def __len__(self) -> int:
        return len(self.records)

    @cached_property
    def feature(self) -> Array:
        return self.records["feature"]

    @cached_property
    def weight(self) -> Array:
        return self.records["weight"]

    @cached_property
    def depth(self) -> Array:
        return self.records["depth"]

    @cached_property
    def first_child(self) -> Array:
        return self.records["first_child"]

    @cached_property
    def n_children(self) -> Array:
        return self.records["n_children"]

    @cached_property
    def parent(self) -> Array:
        """Each node's parent, and -1 for the root."""
        return np.append(-1, np.repeat(np.arange(len(self)), self.n_children))

    @cached_property
    def leaves(self) -> Array:
        return np.flatnonzero(self.feature == LEAF)

    @cached_property
    def count_owner(self) -> Array:
        """The node that each count belongs to."""
        return np.repeat(np.arange(len(self)), self.records["n_counts"])

    def children(self, node: int) -> range:
        first = int(self.first_child[node])
        return range(first, first + int(self.n_children[node]))

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        upward = [node]
        while upward[-1]:
            upward.append(int(self.parent[upward[-1]]))
        return upward[::-1]

    def levels(self) -> Iterator[slice]:
        """The nodes of each depth, from the root down."""
        ends = np.cumsum(np.bincount(self.depth)).tolist()
        return map(slice, [0, *ends], ends)

    def routes_of(self, node: int) -> list[tuple[int, int]]:
        """The node's (code, branch) pairs."""
        first = self.records["first_route"][node]
        return list(self.routes[first : first + self.records["n_routes"][node]].tolist())

    def counts_of(self, node: int) -> dict[int, float]:
        """The node's weight by class index."""
        first = self.records["first_count"][node]
        pairs = self.counts[first : first + self.records["n_counts"][node]].tolist()
        return {label: weight for weight, label in pairs}

    def class_weights(self, which: Array, n_classes: int) -> Array:
        """A row of class weights for each of the given nodes."""
        sizes = self.records["n_counts"][which]
        counts = self.counts[spans(self.records["first_count"][which], sizes)]
        table = np.zeros((len(which), n_classes))
        table[np.repeat(np.arange(len(which)), sizes), counts["label"]] = counts["weight"]
        return table


def starts(sizes: Array) -> Array:
    """Where each of several runs begins when they are laid end to end."""
    return np.asarray(np.cumsum(sizes) - sizes)


def spans(firsts: Array, sizes: Array) -> Array:
    """The indices of several ranges, end to end."""
    return np.asarray(np.repeat(firsts - starts(sizes), sizes) + np.arange(sizes.sum()))
