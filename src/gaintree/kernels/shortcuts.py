"""Send many rows down a tree, through a table of each node's answers to every key."""

import math
from typing import NamedTuple

import numpy as np

from gaintree.kernels.jit import entry
from gaintree.kernels.primitives import at, integer
from gaintree.kernels.routing import Router, branch_of_row, branch_taken
from gaintree.model.nodes import ALL_KNOWN, LEAF, Array, record

# A node's jumps are for a missing value, and then for: low and high numbers, or each key from UNSEEN up.
# `limit` is NaN for categories. A node whose `first_jump` is 0 has none, and is asked each time.
STEP = record(limit=np.float64, slot=np.int32, first_jump=np.int32)

# A node with few of a column's many categories is not worth a jump for each.
_JUMPS_TO_A_ROUTE = 8
_JUMPS_ANYWAY = 24
_MOST_JUMPS = 2**30


class Shortcuts(NamedTuple):
    steps: Array
    # The next node, or the complement of the node where the row ends.
    jumps: Array


@entry(compile_seconds=1)
def place_shortcuts(router: Router, steps: Array) -> int:
    """Returns how many jumps there are."""
    n_jumps = 1
    for place in range(len(steps)):
        node, step = router.nodes[place], steps[place]
        if node.feature == LEAF:
            continue
        column = router.tested[at(node.feature)]
        size = 3 + (column.n_values if column.is_categorical else 0)
        if size <= min(_JUMPS_ANYWAY + _JUMPS_TO_A_ROUTE * node.n_routes, _MOST_JUMPS - n_jumps):
            step.slot, step.first_jump = column.slot, n_jumps
            n_jumps += size
            if column.is_categorical:
                step.limit = math.nan
            else:
                step.limit = (
                    math.inf if node.cut == ALL_KNOWN else router.limits[column.first_limit + node.cut]
                )
    return n_jumps


@entry(compile_seconds=1)
def fill_shortcuts(router: Router, shortcuts: Shortcuts) -> None:
    for place in range(len(shortcuts.steps)):
        node, step = router.nodes[place], shortcuts.steps[place]
        if step.first_jump == 0:
            continue
        column = router.tested[at(node.feature)]
        for jump in range(3 + (column.n_values if column.is_categorical else 0)):
            key = jump - 2.0 if column.is_categorical else math.inf if jump == 2 else step.limit
            branch = branch_taken(node, column, router.routes, router.limits, key if jump else math.nan)
            child = node.first_child + branch
            ends = ~place if branch < 0 else ~child if router.nodes[at(child)].feature == LEAF else child
            shortcuts.jumps[at(step.first_jump + jump)] = ends


@entry(compile_seconds=2)
def route(router: Router, shortcuts: Shortcuts, keys: Array, reached: Array, moving: Array) -> None:
    """Find the node where each row ends or is first blended.

    All the rows take one step at a time, so that their waits for memory overlap.
    """
    n_moving = len(reached)
    for i in range(n_moving):
        reached[i], moving[i] = 0, i
    while n_moving:
        still_moving = 0
        for i in range(n_moving):
            row = at(moving[i])
            place = integer(reached[row])
            step = shortcuts.steps[at(place)]
            if step.first_jump:
                key = keys[at(step.slot), row]
                # Arithmetic in place of branches that cannot be predicted.
                code = key if math.isnan(step.limit) and key == key else -1.0
                jump = (integer(code) + 2 + integer(key > step.limit)) * integer(key == key)
                after = integer(shortcuts.jumps[at(step.first_jump + jump)])
            else:
                node = router.nodes[at(place)]
                branch = -1 if node.feature == LEAF else branch_of_row(router, keys, node, row)
                after = ~place if branch < 0 else integer(node.first_child) + branch
            reached[row], moving[at(still_moving)] = max(after, ~after), row
            still_moving += integer(after >= 0)
        n_moving = still_moving
