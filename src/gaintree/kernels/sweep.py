"""Move a cut along a node's cells, and find where it leaves the least impurity."""

import math
from typing import NamedTuple

from gaintree.kernels.impurity import class_term, impurity
from gaintree.kernels.jit import inlined
from gaintree.kernels.layout import GINI, Record, Scorer
from gaintree.kernels.primitives import at, integer
from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING

_NATS_IN_A_BIT = math.log(2)
# Keeps rounding from dismissing a cut.
_ROUNDED_DOWN = 1 - 1e-9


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
def put_all_right(scorer: Scorer, parent: Parent, left_out: Array) -> float:
    """Start a sweep over the node less some cells. Returns the weight that is left in."""
    for count in parent.counts:
        sides = scorer.sides[at(count.label)]
        sides.left, sides.total = 0.0, count.weight
    for cell in left_out:
        scorer.sides[at(cell.label)].total -= cell.weight
    weight = 0.0
    for count in parent.counts:
        sides = scorer.sides[at(count.label)]
        sides.total = max(sides.total, 0.0)
        sides.inverse = 1 / sides.total if sides.total > 0 else 0.0
        weight += sides.total
    return weight


@inlined
def _renew_terms(table: Array, is_gini: bool, sides: Record) -> None:
    sides.left_term = class_term(table, is_gini, sides.left)
    sides.right_term = class_term(table, is_gini, max(sides.total - sides.left, 0.0))


@inlined
def sum_terms(rules: Record, scorer: Scorer, parent: Parent) -> tuple[float, float]:
    """The sums of all the classes' terms, left and right."""
    left_terms = right_terms = 0.0
    for count in parent.counts:
        sides = scorer.sides[at(count.label)]
        _renew_terms(scorer.x_log_x, rules.criterion == GINI, sides)
        left_terms += sides.left_term
        right_terms += sides.right_term
    return left_terms, right_terms


@inlined
def sweep(
    rules: Record, scorer: Scorer, parent: Parent, left_out: Array, cells: Array, least: tuple[float, float]
) -> Sweep:
    """The best cut between two of `cells`' values that leaves the `least` weights left and right.

    Rows in neither `left_out` nor `cells` stay on the right. No cut removes more impurity, in nats, than its
    chi-squared statistic, which takes no logarithm to follow; so most cuts are dismissed unscored.
    """
    table, is_gini, tie = scorer.x_log_x, rules.criterion == GINI, rules.tolerance * parent.weight
    weight = put_all_right(scorer, parent, left_out)
    least_left, most_left = least[0] - rules.tolerance, weight - max(least[1] - rules.tolerance, 0.0)
    before = parent.impurity
    if len(left_out):
        before = impurity(table, is_gini, weight, sum_terms(rules, scorer, parent)[1])
    left = squares = left_terms = right_terms = 0.0
    best, to_beat, position, left_weight, tried = math.inf, -1.0, 0, 0.0, 0
    # The terms are those of the cut before this cell.
    scored = -len(parent.counts)
    for i in range(len(cells) - 1):
        moved, sides = cells[i].weight, scorer.sides[at(cells[i].label)]
        squares += moved * (2 * sides.left + moved) * sides.inverse
        sides.left += moved
        left += moved
        is_cut = (cells[i].code != cells[at(i + 1)].code) & (left >= least_left) & (left <= most_left)
        tried += integer(is_cut)
        if not is_cut & (weight * squares - _ROUNDED_DOWN * left * left >= to_beat * left * (weight - left)):
            continue
        if i + 1 - scored >= len(parent.counts) - 1:
            left_terms, right_terms = sum_terms(rules, scorer, parent)
        else:
            for cell in cells[scored : i + 1]:
                sides = scorer.sides[at(cell.label)]
                left_term, right_term = sides.left_term, sides.right_term
                _renew_terms(table, is_gini, sides)
                left_terms += sides.left_term - left_term
                right_terms += sides.right_term - right_term
        scored = i + 1
        remaining = impurity(table, is_gini, left, left_terms) + impurity(
            table, is_gini, weight - left, right_terms
        )
        if remaining < best - tie:
            best, position, left_weight = remaining, i + 1, left
            to_beat = (before - best) * _NATS_IN_A_BIT / weight
    return Sweep(best, position, left_weight, tried)
