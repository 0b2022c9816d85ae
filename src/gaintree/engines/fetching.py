"""Fetch the rows of open nodes, a group of nodes at a time, and finish their subtrees in memory."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gaintree.engines.blocks import table_changed
from gaintree.engines.coding import Block
from gaintree.engines.dealing import Dealer
from gaintree.kernels.layout import Record, Sapling
from gaintree.learning.growth import Job, Report, grow_tree, open_nodes
from gaintree.learning.nursery import Nursery, in_order
from gaintree.learning.workspace import make_entries
from gaintree.model import limits
from gaintree.model.nodes import NODE, Array, Nodes, spans, starts


class Parcel(NamedTuple):
    """One block's rows for one group of nodes, node by node."""

    block: Block
    sizes: Array


def parcels(dealer: Dealer, groups: Sequence[slice], blocks: Iterator[Block]) -> Iterator[tuple[int, Parcel]]:
    """The groups are stretches of the dealer's wanted nodes."""
    for block in blocks:
        dealt = dealer(block)
        all_sizes = dealt.sizes
        for number, group in enumerate(groups):
            sizes = all_sizes[group]
            if sizes.any():
                rows = dealt.entries["row"][spans(dealt.spans["start"][group], sizes)]
                yield number, Parcel(block.take(rows), sizes.astype(np.int32))


def unpack(rules: Record, columns: Array, fetched: list[Parcel]) -> tuple[Job, Array]:
    """The rows, with each node's entries together, and the bounds between nodes. Empties the list."""
    if not fetched:
        raise table_changed()
    sizes = np.array([parcel.sizes for parcel in fetched], np.int64)
    block = Block.joined([fetched.pop(0).block for _ in range(len(fetched))])
    order = spans(starts(sizes.ravel()).reshape(sizes.shape).T.ravel(), sizes.T.ravel())
    entries = make_entries(block.labels[order], None if block.weights is None else block.weights[order])
    entries["row"] = order
    return Job(rules, block.table(columns), entries), np.append(0, np.cumsum(sizes.sum(axis=0)))


def check_classes(nodes: Nodes, which: Array, sizes: Array, rows: Array) -> None:
    """The kernels trust a node's counts to match its entries or cells. `rows` has so many for each."""
    for node, first, size in zip(which.tolist(), starts(sizes).tolist(), sizes.tolist(), strict=True):
        own = rows[first : first + size]
        found = np.bincount(own["label"], own["weight"]).tolist()
        if {label: weight for label, weight in enumerate(found) if weight} != nodes.counts_of(node):
            raise table_changed()


def grow_subtrees(
    nodes: Nodes, tops: Array, job: Job, bounds: Array, n_threads: int, report: Report
) -> Nodes:
    """The subtrees of `tops`, in that order, as the children of a root that stands for nothing."""
    records = np.zeros(len(tops) + 1, NODE)
    records[1:] = nodes.records[tops]
    records["first_child"][0], records["n_children"][0] = 1, len(tops)
    n_counts = records["n_counts"]
    counts = nodes.counts[spans(records["first_count"], n_counts)]
    records["first_count"] = starts(n_counts)
    nursery = Nursery(Nodes(records, nodes.routes[:0], counts), len(job.entries))
    grow_tree(job, nursery, n_threads, report, open_nodes(np.arange(1, len(records)), bounds))
    return nursery.nodes()


class Orchard:
    """A tree, and the subtrees that are to replace some of its leaves."""

    def __init__(self, nodes: Nodes) -> None:
        self._parts = [[array.copy()] for array in (nodes.records, nodes.routes, nodes.counts)]

    def graft(self, tops: Array, subtrees: Nodes) -> None:
        records = subtrees.records
        for field, parts in zip(("first_child", "first_route", "first_count"), self._parts, strict=True):
            records[field] += sum(map(len, parts))
        self._parts[0][0][tops] = records[1 : len(tops) + 1]
        for parts, array in zip(self._parts, (records, subtrees.routes, subtrees.counts), strict=True):
            parts.append(array)
        limits.NODES.check(sum(map(len, self._parts[0])), "The tree being grown")

    def nodes(self) -> Nodes:
        """Leaves the orchard empty, so that no more than two copies of the tree exist at once."""
        arrays = []
        for parts in self._parts:
            arrays.append(np.concatenate(parts, dtype=parts[0].dtype))
            parts.clear()
        return in_order(Sapling(*arrays))
