"""Move a cut along a node's cells, and find where it leaves the least impurity."""

import math
from typing import NamedTuple

from gaintree.kernels.impurity import class_term, impurity
from gaintree.kernels.jit import inlined
from gaintree.kernels.layout import GINI, Record, Scorer
from gaintree.kernels.primitives import at
from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING


class Parent(NamedTuple):
    """The node being split."""

    counts: Array
    weight: float
    impurity: float


class Sweep(NamedTuple):
    # Of the two sides together.
    impurity: float
    # The first cell on the right.
    position: int
    left_weight: float
    # How many cuts had enough weight on each side.
    tried: int


@inlined
def missing_cells(cells: Array) -> tuple[int, float]:
    """How many cells hold missing values, and their weight. They come first."""
    n_missing, weight = 0, 0.0
    while n_missing < len(cells) and cells[at(n_missing)].code == MISSING:
        weight += cells[at(n_missing)].weight
        n_missing += 1
    return n_missing, weight


@inlined
def put_all_right(rules: Record, scorer: Scorer, parent: Parent, left_out: Array) -> tuple[float, float]:
    """Start a sweep over the node less some cells. Returns the weight and the sum of terms on the right."""
    for count in parent.counts:
        sides = scorer.sides[at(count.label)]
        sides.left = sides.left_term = 0.0
        sides.right = count.weight
    for cell in left_out:
        scorer.sides[at(cell.label)].right -= cell.weight
    weight = terms = 0.0
    for count in parent.counts:
        sides = scorer.sides[at(count.label)]
        sides.right_term = class_term(scorer.x_log_x, rules.criterion == GINI, max(sides.right, 0.0))
        weight += sides.right
        terms += sides.right_term
    return max(weight, 0.0), terms


@inlined
def sweep(
    rules: Record, scorer: Scorer, parent: Parent, left_out: Array, cells: Array, least: tuple[float, float]
) -> Sweep:
    """The best cut between two of `cells`' values that leaves the `least` weights left and right.

    Rows in neither `left_out` nor `cells` stay on the right.
    """
    table, is_gini, tie = scorer.x_log_x, rules.criterion == GINI, rules.tolerance * parent.weight
    least_left, least_right = least[0] - rules.tolerance, max(least[1] - rules.tolerance, 0.0)
    right, right_terms = put_all_right(rules, scorer, parent, left_out)
    left = left_terms = 0.0
    best, position, left_weight, tried = math.inf, 0, 0.0, 0
    for i in range(len(cells) - 1):
        weight, sides = cells[i].weight, scorer.sides[at(cells[i].label)]
        sides.left += weight
        sides.right = max(sides.right - weight, 0.0)
        left_term, right_term = (
            class_term(table, is_gini, sides.left),
            class_term(table, is_gini, sides.right),
        )
        left_terms += left_term - sides.left_term
        right_terms += right_term - sides.right_term
        sides.left_term, sides.right_term = left_term, right_term
        left += weight
        right -= weight
        if cells[i].code != cells[at(i + 1)].code and left >= least_left and right >= least_right:
            tried += 1
            remaining = impurity(table, is_gini, left, left_terms) + impurity(
                table, is_gini, right, right_terms
            )
            if remaining < best - tie:
                best, position, left_weight = remaining, i + 1, left
    return Sweep(best, position, left_weight, tried)
