"""Send a block's rows down the tree so far, to the open nodes that a scan is about."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from gaintree.engines.coding import Block
from gaintree.kernels.batches import SPAN, deal_down
from gaintree.kernels.layout import Record, Sapling, Table
from gaintree.learning.workspace import make_rows
from gaintree.model.nodes import Array, Nodes

_PYTHON_SECONDS_PER_STEP = 2e-5


class Dealt(NamedTuple):
    table: Table
    entries: Array
    # One for each wanted node.
    spans: Array

    @property
    def sizes(self) -> Array:
        return np.asarray(self.spans["end"] - self.spans["start"])


@dataclass(frozen=True, eq=False)
class Dealer:
    rules: Record
    tree: Sapling
    columns: Array
    wanted: Array
    # The wanted nodes' ancestors.
    forks: Array

    @classmethod
    def of(cls, rules: Record, nodes: Nodes, columns: Array, wanted: Array) -> Self:
        is_fork, level = np.zeros(len(nodes), bool), wanted
        while len(level := np.unique(nodes.parent[level[level > 0]])):
            level = level[~is_fork[level]]
            is_fork[level] = True
        return cls(
            rules,
            Sapling(nodes.records, nodes.routes, nodes.counts[:0]),
            columns,
            wanted,
            np.flatnonzero(is_fork),
        )

    def __call__(self, block: Block) -> Dealt:
        table, entries = block.table(self.columns), block.entries()
        spans = np.zeros(len(self.tree.nodes), SPAN)
        spans["end"][0] = len(entries)
        if len(self.forks):
            rows = make_rows(self.rules, self.columns, entries, len(entries))
            seconds = len(entries) * int(self.tree.nodes["depth"][-1]) * _PYTHON_SECONDS_PER_STEP
            deal_down.suited_to(seconds)(table, self.tree, rows, self.forks, spans)
        return Dealt(table, entries, spans[self.wanted])
