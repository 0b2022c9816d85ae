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


class _Bounds(NamedTuple):
    weight: float
    # Of the weight on the left.
    least: float
    most: float
    # The share of the rarest class.
    rarest: float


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
    if weight <= 0:
        return Sweep(math.inf, 0, 0.0, 0)
    least_left, most_left = least[0] - rules.tolerance, weight - max(least[1] - rules.tolerance, 0.0)
    before = parent.impurity
    if len(left_out):
        before = impurity(table, is_gini, weight, sum_terms(rules, scorer, parent)[1])
    bounds = _Bounds(weight, least_left, most_left, _rarest(scorer, parent) / weight)
    left = squares = left_terms = right_terms = 0.0
    best, to_beat, position, left_weight, tried = math.inf, -1.0, 0, 0.0, 0
    # The terms are those of the cut before cell `scored`.
    i, scored = 0, -len(parent.counts)
    while True:
        i, left, squares, tried = _advance(scorer.sides, cells, bounds, to_beat, (i, left, squares, tried))
        if i == len(cells):
            break
        if i - scored >= len(parent.counts) - 1:
            left_terms, right_terms = sum_terms(rules, scorer, parent)
        else:
            left_terms, right_terms = _update_terms(rules, scorer, cells[scored:i], left_terms, right_terms)
        scored = i
        on_left = impurity(table, is_gini, left, left_terms)
        remaining = on_left + impurity(table, is_gini, weight - left, right_terms)
        if remaining < best - tie:
            best, position, left_weight = remaining, i, left
            to_beat = (before - best) * _NATS_IN_A_BIT / weight
    return Sweep(best, position, left_weight, tried)


@inlined
def _advance(
    all_sides: Array, cells: Array, bounds: _Bounds, to_beat: float, state: tuple[int, float, float, int]
) -> tuple[int, float, float, int]:
    """Move cells left up to the next cut that is worth scoring, or past the last one."""
    i, left, squares, tried = state
    weight = bounds.weight
    while i + 1 < len(cells):
        moved, sides = cells[at(i)].weight, all_sides[at(cells[at(i)].label)]
        squares += moved * (2 * sides.left + moved) * sides.inverse
        sides.left += moved
        left += moved
        i += 1
        is_cut = (cells[at(i - 1)].code != cells[at(i)].code) & (left >= bounds.least) & (left <= bounds.most)
        tried += integer(is_cut)
        # Chi-squared is weight * excess / spread.
        excess, spread = weight * squares - _ROUNDED_DOWN * left * left, left * (weight - left)
        if is_cut & (excess >= to_beat * spread):
            least_expected = min(left, weight - left) * bounds.rarest
            if not _falls_short(weight * excess, spread, least_expected, weight * to_beat):
                return i, left, squares, tried
    return len(cells), left, squares, tried


@inlined
def _rarest(scorer: Scorer, parent: Parent) -> float:
    least = math.inf
    for count in parent.counts:
        least = min(least, scorer.sides[at(count.label)].total)
    return least


@inlined
def _falls_short(numerator: float, denominator: float, least_expected: float, nats: float) -> bool:
    """A closer bound: about half of chi-squared, where no count can be far from what is expected of it."""
    if not 0 < numerator < denominator * least_expected:
        return False
    off = numerator / (denominator * least_expected)
    return numerator * (3 + math.sqrt(off) + 2 * off) < 6 * nats * denominator


@inlined
def _update_terms(
    rules: Record, scorer: Scorer, moved: Array, left: float, right: float
) -> tuple[float, float]:
    """The sums of terms, after only these cells have moved."""
    for cell in moved:
        sides = scorer.sides[at(cell.label)]
        left_term, right_term = sides.left_term, sides.right_term
        _renew_terms(scorer.x_log_x, rules.criterion == GINI, sides)
        left += sides.left_term - left_term
        right += sides.right_term - right_term
    return left, right
