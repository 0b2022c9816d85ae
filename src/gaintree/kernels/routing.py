"""The branch that a row takes in a finished tree.

A row is given as one float per tested column: a number as itself, a category as its code, NaN if missing.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from gaintree.kernels.estimates import own_counts
from gaintree.kernels.jit import entry, inlined
from gaintree.kernels.layout import Record
from gaintree.kernels.primitives import at, integer
from gaintree.model.nodes import ALL_KNOWN, BLEND, LEAF, NO_CUT, STOP, Array, record

# The key of a category that training never saw.
UNSEEN = -1.0

TESTED = record(
    # The column's row among the keys.
    slot=np.int64,
    # The key of its threshold number `cut` is limits[first_limit + cut].
    first_limit=np.int64,
    n_values=np.int64,
    is_categorical=np.bool_,
)
# A part of a row on its way down.
PART = record(share=np.float64, node=np.int64)


class Router(NamedTuple):
    nodes: Array
    routes: Array
    counts: Array
    # By feature.
    tested: Array
    limits: Array


@inlined
def branch_taken(node: Record, column: Record, routes: Any, limits: Any, key: float) -> int:
    """The branch that a key takes, or STOP or BLEND."""
    if math.isnan(key):
        return integer(node.missing)
    if column.is_categorical and key == UNSEEN:
        return STOP
    if node.cut == ALL_KNOWN:
        return 0
    if node.cut != NO_CUT:
        return integer(key > limits[at(column.first_limit + node.cut)])
    code, place, size = integer(key), integer(node.first_route), integer(node.n_routes)
    while size > 1:
        half = size >> 1
        place += half * integer(routes[at(place + half)].code <= code)
        size -= half
    return integer(routes[at(place)].branch if size and routes[at(place)].code == code else node.other)


@inlined
def branch_of_row(router: Router, keys: Array, node: Record, row: int) -> int:
    column = router.tested[at(node.feature)]
    return branch_taken(node, column, router.routes, router.limits, keys[at(column.slot), at(row)])


@entry(compile_seconds=2)
def blend(router: Router, keys: Array, rows: Array, parts: Array, probabilities: Array) -> None:
    """Add up the class shares of all the leaves that each of `rows` reaches a part of."""
    for i in range(len(rows)):
        parts[0].node, parts[0].share, n_parts = 0, 1.0, 1
        while n_parts:
            n_parts -= 1
            node, share = router.nodes[at(parts[n_parts].node)], parts[n_parts].share
            branch = STOP if node.feature == LEAF else branch_of_row(router, keys, node, rows[i])
            if branch == STOP or (branch >= 0 and router.nodes[node.first_child + branch].weight == 0):
                for count in router.counts[own_counts(node)]:
                    probabilities[i, at(count.label)] += share * count.weight / node.weight
                continue
            first = node.first_child + max(branch, 0)
            for child in range(first, first + (node.n_children if branch == BLEND else 1)):
                weight = router.nodes[at(child)].weight
                if weight > 0:
                    parts[n_parts].node = child
                    parts[n_parts].share = share * weight / node.weight if branch == BLEND else share
                    n_parts += 1
