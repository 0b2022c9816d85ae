"""A fitted model: everything that prediction and the views need, and what each node answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.model.nodes import BLEND, LEAF, Array, Nodes, spans
from gaintree.model.schema import Schema, Value
from gaintree.model.settings import Settings

# Class probabilities this close to the highest are tied with it, and the first class wins.
CLASS_TIE = 1e-9
_FADED = 1e-30
_BLOCK_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    settings: Settings
    nodes: Nodes
    # Each node adds to its counts this many rows spread evenly, and as many spread as its parent answers.
    smoothing: float = 0.0
    # Columns whose cuts were chosen among quantiles, by place in `schema.features`.
    binned: tuple[int, ...] = ()
    # What a reader of this tree should be told, such as why it is a single leaf.
    notes: tuple[str, ...] = ()

    @cached_property
    def blends(self) -> bool:
        """Whether a missing value follows several branches at once, as in C4.5."""
        return bool((self.nodes.records["missing"] == BLEND).any())

    @cached_property
    def tested(self) -> list[int]:
        """The places in `schema.features` of the columns that some node tests."""
        feature = self.nodes.feature
        return list(np.flatnonzero(np.bincount(feature[feature != LEAF])).tolist())

    @cached_property
    def labels(self) -> Array:
        """The index of the class that each node answers."""
        if self.smoothing:
            n_blocks = len(self.nodes) * len(self.schema.classes) // _BLOCK_CELLS + 1
            blocks = np.array_split(np.arange(len(self.nodes)), n_blocks)
            return np.concatenate([likeliest(self.probabilities(block)) for block in blocks])
        nodes, owner = self.nodes, self.nodes.count_owner
        weights = nodes.counts["weight"]
        heaviest = np.zeros(len(nodes))
        np.maximum.at(heaviest, owner, weights)
        tied = weights >= (heaviest - CLASS_TIE * nodes.weight)[owner]
        labels = np.full(len(nodes), len(self.schema.classes))
        np.minimum.at(labels, owner[tied], nodes.counts["label"][tied].astype(labels.dtype))
        return labels[self._speaker(np.arange(len(nodes)))]

    def label(self, node: int) -> Value:
        return self.schema.classes[int(self.labels[node])]

    def probabilities(self, which: Array) -> Array:
        """A row of class probabilities for each of the given nodes."""
        nodes, which = self.nodes, self._speaker(which)
        table = np.zeros((len(which), len(self.schema.classes)))
        rows, influence, evenly = np.arange(len(which)), np.ones(len(which)), np.zeros(len(which))
        # Each round adds the counts of the next ancestor, whose influence soon fades.
        while len(rows):
            borrowed = np.where(which > 0, self.smoothing, 0.0)
            weight, sizes = nodes.weight[which] + borrowed + self.smoothing, nodes.records["n_counts"][which]
            own = spans(nodes.records["first_count"][which], sizes)
            shares = nodes.counts["weight"][own] / np.repeat(weight, sizes) * np.repeat(influence, sizes)
            table[np.repeat(rows, sizes), nodes.counts["label"][own]] += shares
            evenly[rows] += influence * self.smoothing / weight
            influence = influence * borrowed / weight
            is_felt = influence > _FADED
            rows, which, influence = rows[is_felt], nodes.parent[which[is_felt]], influence[is_felt]
        table += evenly[:, None] / table.shape[1]
        return table

    def _speaker(self, which: Array) -> Array:
        """An empty branch answers as its parent does."""
        return np.where(self.nodes.weight[which] > 0, which, self.nodes.parent[which])


def likeliest(probabilities: Array) -> Array:
    """The index of each row's most probable class."""
    highest = probabilities.max(axis=1, keepdims=True)
    return np.asarray((probabilities >= highest - CLASS_TIE).argmax(axis=1))
