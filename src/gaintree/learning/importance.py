"""How much of a tree's work each column does."""

import numpy as np

from gaintree.kernels.layout import Record, Sapling
from gaintree.kernels.pruning import node_impurities
from gaintree.learning.workspace import make_rules
from gaintree.model.fitted import Model
from gaintree.model.nodes import LEAF, Array, Nodes

_PYTHON_SECONDS_PER_NODE = 3e-5


def weighted_impurities(nodes: Nodes, rules: Record) -> Array:
    """Each node's entropy or Gini impurity, times its weight."""
    impurities = np.empty(len(nodes))
    kernel = node_impurities.suited_to((len(nodes) + len(nodes.counts) / 10) * _PYTHON_SECONDS_PER_NODE)
    kernel(rules, Sapling(nodes.records, nodes.routes, nodes.counts), impurities)
    return impurities


def importances(model: Model) -> Array:
    """Each feature's share of the impurity that the splits remove; all zero for a single leaf."""
    nodes, schema = model.nodes, model.schema
    impurities = weighted_impurities(nodes, make_rules(model.settings, len(schema.classes), 1.0))
    removed = impurities - np.bincount(nodes.parent[1:], impurities[1:], len(nodes))
    inner = nodes.feature != LEAF
    totals = np.bincount(nodes.feature[inner], np.maximum(removed[inner], 0.0), len(schema.features))
    return totals / totals.sum() if totals.any() else totals.astype(np.float64)
