"""A fitted model: everything that prediction and the views need, and what each node answers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.model.nodes import BLEND, LEAF, Array, Nodes
from gaintree.model.schema import Schema, Value
from gaintree.model.settings import Settings

# Class probabilities this close to the highest are tied with it, and the first class wins.
CLASS_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class Model:
    schema: Schema
    settings: Settings
    nodes: Nodes
    # How many rows' worth of its parent's probabilities each node adds to its own counts.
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
            return likeliest(self._smoothed)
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
        if self.smoothing:
            return np.asarray(self._smoothed[which])
        which = self._speaker(which)
        weights = self.nodes.class_weights(which, len(self.schema.classes))
        return np.asarray(weights / self.nodes.weight[which, None])

    def _speaker(self, which: Array) -> Array:
        """An empty branch answers as its parent does."""
        return np.where(self.nodes.weight[which] > 0, which, self.nodes.parent[which])

    @cached_property
    def _smoothed(self) -> Array:
        nodes = self.nodes
        table = nodes.class_weights(np.arange(len(nodes)), len(self.schema.classes))
        root, *levels = nodes.levels()
        table[root] /= nodes.weight[0]
        for level in levels:
            table[level] += self.smoothing * table[nodes.parent[level]]
            table[level] /= nodes.weight[level, None] + self.smoothing
        return table


def likeliest(probabilities: Array) -> Array:
    """The index of each row's most probable class."""
    highest = probabilities.max(axis=1, keepdims=True)
    return np.asarray((probabilities >= highest - CLASS_TIE).argmax(axis=1))
