"""Find what a pass of pruning did, by comparing the trees before and after it."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np

from gaintree.kernels.layout import Record
from gaintree.learning.learner import Stage
from gaintree.learning.pruning import leaf_charge, leaf_costs
from gaintree.learning.retracing.records import Action, Review, Verdict
from gaintree.model.conditions import ROOT, visit_of
from gaintree.model.fitted import Model
from gaintree.model.nodes import LEAF, Array, Nodes

_MOST_VERDICTS = 40


def review(
    stage: Stage | Literal["max_leaves"], before: Model, after: Model, rules: Record, depth: int
) -> Review:
    is_estimated = stage != "collapsed" and before.settings.prune
    old, new = before.nodes, after.nodes
    costs = leaf_costs(old, rules, is_estimated)
    charge = leaf_charge(old, costs) if stage == "pruned" and before.settings.algorithm != "c45" else 0.0
    costs += charge
    old_costs = _subtree_sums(old, costs)
    new_costs = _subtree_sums(new, leaf_costs(new, rules, is_estimated) + charge)
    # C4.5's empty branches are added after pruning, and are not counted here.
    old_leaves, new_leaves = _subtree_sums(old, old.weight > 0), _subtree_sums(new, new.weight > 0)
    compared = list(islice(_compare(old, new), _MOST_VERDICTS + 1))
    verdicts, visits = [], {0: ROOT}
    for node, twin, action in compared[:_MOST_VERDICTS]:
        if old.depth[node] > depth:
            break
        is_kept, replacement = action == Action.KEPT, None
        if action == Action.REPLACED:
            replacement = after.schema.features[new.feature[twin]].name, float(new_costs[twin])
        verdicts.append(
            Verdict(
                list(visit_of(before, node, visits).rule.values()),
                action,
                int(after.labels[twin]),
                float(costs[node]),
                float(new_costs[twin] if is_kept else old_costs[node]),
                int(new_leaves[twin] if is_kept else old_leaves[node]),
                replacement,
            )
        )
    n_leaves = int(old_leaves[0]), int(new_leaves[0])
    return Review(stage, is_estimated, charge, *n_leaves, verdicts[::-1], len(verdicts) == len(compared))


def _compare(old: Nodes, new: Nodes) -> Iterator[tuple[int, int, Action]]:
    """Each inner node of the old tree that the new one still reaches, level by level, with its twin there."""
    pending = deque([(0, 0)])
    while pending:
        node, twin = pending.popleft()
        if old.feature[node] == LEAF:
            continue
        own, twins = _taken(old, node), _taken(new, twin)
        if new.feature[twin] == LEAF:
            yield node, twin, Action.CUT
        elif old.feature[node] != new.feature[twin] or not _are_alike(old.weight[own], new.weight[twins]):
            yield node, twin, Action.REPLACED
        else:
            yield node, twin, Action.KEPT
            pending.extend(zip(own, twins, strict=True))


def _taken(nodes: Nodes, node: int) -> list[int]:
    return [child for child in nodes.children(node) if nodes.weight[child] > 0]


def _are_alike(first: Array, second: Array) -> bool:
    return len(first) == len(second) and np.allclose(first, second, rtol=1e-9, atol=0)


def _subtree_sums(nodes: Nodes, values: Array) -> Array:
    """For each node, the sum of the values of the leaves below it."""
    sums = np.where(nodes.feature == LEAF, values, 0.0)
    for level in reversed(list(nodes.levels())[1:]):
        np.add.at(sums, nodes.parent[level], sums[level].copy())
    return sums
