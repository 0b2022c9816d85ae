"""The cheapest way to cut a tree back to a number of leaves: a knapsack over its subtrees."""

import math
from typing import NamedTuple

from gaintree.kernels.jit import entry, inlined
from gaintree.model.nodes import LEAF, Array, record

# "Extra" leaves are those beyond the one that a node is anyway.
PLAN = record(
    # The node's cost as a leaf.
    cost=float,
    # The most extra leaves that it can use, and where its best cost for each number starts.
    most=int,
    first_best=int,
    # Where its part of each number of extra leaves that it and its elder siblings share starts.
    first_part=int,
    granted=int,
)
_TIE = 1e-9


class Knapsack(NamedTuple):
    plans: Array
    best: Array
    parts: Array


@entry(compile_seconds=1)
def size_plans(nodes: Array, plans: Array, max_leaves: int) -> tuple[int, int]:
    """Lay out a knapsack. Returns the lengths of its `best` and `parts`."""
    plans[0].most = max_leaves - 1
    for place in range(len(nodes)):
        node = nodes[place]
        for child in range(node.first_child, node.first_child + node.n_children):
            plans[child].most = max(plans[place].most - (node.n_children - 1), -1)
    n_best = n_parts = 0
    for place in range(len(nodes) - 1, -1, -1):
        node, plan = nodes[place], plans[place]
        spare, used = plan.most - (node.n_children - 1), 0
        if node.feature == LEAF or spare < 0:
            plan.most = 0
        else:
            for child in range(node.first_child, node.first_child + node.n_children):
                used = min(used + plans[child].most, spare)
                plans[child].first_part = n_parts
                n_parts += used + 1 if plans[child].most else 0
            plan.most = used + node.n_children - 1
        plan.first_best = n_best
        n_best += plan.most + 1
    return n_best, n_parts


@entry(compile_seconds=1)
def spend_leaves(nodes: Array, knapsack: Knapsack) -> float:
    """Cut the nodes back, to the fewest leaves that reach the least cost. Returns that cost."""
    plans = knapsack.plans
    for place in range(len(nodes) - 1, -1, -1):
        _fill(nodes, knapsack, place)
    costs = knapsack.best[plans[0].first_best : plans[0].first_best + plans[0].most + 1]
    granted = 0
    for extra in range(len(costs)):
        if costs[extra] < costs[granted] - _TIE:
            granted = extra
    plans[0].granted = granted
    for place in range(len(nodes)):
        node = nodes[place]
        left = plans[place].granted - (node.n_children - 1)
        if plans[place].granted == 0:
            node.feature = LEAF
        for child in range(node.first_child + node.n_children - 1, node.first_child - 1, -1):
            is_open = node.feature != LEAF and plans[child].most > 0
            plans[child].granted = knapsack.parts[plans[child].first_part + left] if is_open else 0
            left -= plans[child].granted
    return float(costs[granted])


@inlined
def _fill(nodes: Array, knapsack: Knapsack, place: int) -> None:
    """The node's least cost with exactly each number of extra leaves, from its children's."""
    node, plan = nodes[place], knapsack.plans[place]
    best = knapsack.best[plan.first_best : plan.first_best + plan.most + 1]
    for extra in range(len(best)):
        best[extra] = math.inf
    best[0] = plan.cost
    if plan.most == 0:
        return
    shared, used, fixed = best[node.n_children - 1 :], 0, 0.0
    shared[0] = 0.0
    for child in knapsack.plans[node.first_child : node.first_child + node.n_children]:
        if child.most == 0:
            fixed += child.cost
            continue
        earlier, used = used, min(used + child.most, len(shared) - 1)
        for extra in range(used, -1, -1):
            least, part = math.inf, 0
            for own in range(max(extra - earlier, 0), min(extra, child.most) + 1):
                cost = shared[extra - own] + knapsack.best[child.first_best + own]
                if cost < least - _TIE:
                    least, part = cost, own
            shared[extra], knapsack.parts[child.first_part + extra] = least, part
    for extra in range(len(shared)):
        shared[extra] += fixed
