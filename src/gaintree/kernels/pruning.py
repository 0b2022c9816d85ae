"""Passes over a whole tree that need only its counts. The nodes are in breadth-first order."""

from gaintree.kernels.estimates import leaf_estimate, own_counts, training_errors
from gaintree.kernels.impurity import impurity_of
from gaintree.kernels.jit import entry
from gaintree.kernels.layout import Record, Sapling
from gaintree.model.nodes import LEAF, Array


@entry(compile_seconds=1)
def leaf_errors(rules: Record, tree: Sapling, is_estimated: bool, errors: Array) -> None:
    """Each node's errors if it were a leaf: on the training rows, or as estimated for new ones."""
    for place in range(len(tree.nodes)):
        node = tree.nodes[place]
        errors[place] = (
            leaf_estimate(rules, tree.counts, node) if is_estimated else training_errors(tree.counts, node)
        )


@entry(compile_seconds=1)
def cut_back(nodes: Array, costs: Array, slack: float, is_top_down: bool) -> None:
    """Make a leaf of each node that costs at most `slack` more as one. Leaves the subtrees' costs.

    Top down, a subtree is judged as it was grown; otherwise as it has been cut back.
    """
    for place in range(len(nodes) - 1, -1, -1):
        node = nodes[place]
        if node.feature != LEAF:
            below = 0.0
            for child in range(node.first_child, node.first_child + node.n_children):
                below += costs[child]
            if costs[place] <= below + slack:
                node.feature = LEAF
            if is_top_down or node.feature != LEAF:
                costs[place] = below


@entry(compile_seconds=1)
def node_impurities(rules: Record, tree: Sapling, impurities: Array) -> None:
    """Each node's impurity times its weight."""
    for place in range(len(tree.nodes)):
        impurities[place] = impurity_of(impurities[:0], rules, tree.counts[own_counts(tree.nodes[place])])
