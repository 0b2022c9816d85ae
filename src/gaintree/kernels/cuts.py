"""The best cut of an ordered column."""

import math

from gaintree.kernels.impurity import impurity, impurity_of, in_gain_units, x_log_x
from gaintree.kernels.jit import inlined
from gaintree.kernels.layout import C45, COMPACT, CUT, GINI, ID3, Record, Scorer
from gaintree.kernels.sweep import Parent, missing_cells, put_all_right, sweep
from gaintree.model.nodes import ALL_KNOWN, BLEND, STOP, Array
from gaintree.model.schema import MISSING

# C4.5 asks each side for this share of a class's mean weight, but never for more than so many rows.
_SIDE_SHARE = 0.1
_SIDE_CAP = 25.0


@inlined
def known_impurity(rules: Record, scorer: Scorer, parent: Parent, missing: Array) -> float:
    if len(missing) == 0:
        return parent.impurity
    weight, terms = put_all_right(rules, scorer, parent, missing)
    return impurity(scorer.x_log_x, rules.criterion == GINI, weight, terms)


@inlined
def split_information(table: Array, first: float, second: float, third: float) -> float:
    weight = first + second + third
    parts = x_log_x(table, first) + x_log_x(table, second) + x_log_x(table, third)
    return (x_log_x(table, weight) - parts) / weight


@inlined
def _least_side(rules: Record, known_weight: float) -> float:
    if rules.algorithm == ID3:
        return float(rules.min_leaf)
    return max(float(rules.min_leaf), min(_SIDE_SHARE * known_weight / rules.n_classes, _SIDE_CAP))


@inlined
def score_cut(rules: Record, scorer: Scorer, parent: Parent, cells: Array, candidate: Record) -> None:
    """ID3 gives missing values a branch, C4.5 shares them out, and `compact` tries them on each side."""
    n_missing, missing_weight = missing_cells(cells)
    least = _least_side(rules, parent.weight - missing_weight)
    takes_sides = rules.algorithm == COMPACT and n_missing > 0
    left_out = cells[: 0 if takes_sides else n_missing]
    apart = 0.0 if takes_sides else missing_weight
    if rules.algorithm == ID3 and 0 < apart < rules.min_leaf - rules.tolerance:
        return
    if rules.algorithm == C45:
        before = known_impurity(rules, scorer, parent, left_out)
    else:
        before = parent.impurity - impurity_of(scorer.x_log_x, rules, left_out)
    # With one known value, all that ID3 can ask is whether the value is known.
    if rules.algorithm == ID3 and cells[n_missing].code == cells[len(cells) - 1].code:
        takes_sides, left_out, apart, before = True, cells[:0], 0.0, parent.impurity

    best, left_weight, tried = math.inf, 0.0, 0
    for side in range(2 if takes_sides else 1):
        moving = cells if takes_sides and side == 0 else cells[n_missing:]
        found = sweep(rules, scorer, parent, left_out, moving, least)
        tried = max(tried, found.tried)
        if found.impurity < best - rules.tolerance * parent.weight:
            best, left_weight = found.impurity, found.left_weight
            candidate.cut, candidate.above = moving[found.position - 1].code, moving[found.position].code
            candidate.missing = side if takes_sides else _missing_branch(rules, n_missing)
    if tried == 0:
        return
    if candidate.cut == MISSING:
        candidate.cut, candidate.above, candidate.missing = ALL_KNOWN, ALL_KNOWN, 1
    if rules.algorithm != ID3:
        candidate.penalty = in_gain_units(rules, math.log2(tried)) / parent.weight
    candidate.gain = (before - best) / parent.weight - candidate.penalty
    right_weight = max(parent.weight - apart - left_weight, 0.0)
    candidate.split_info = split_information(scorer.x_log_x, left_weight, right_weight, apart)
    if rules.algorithm == ID3 or candidate.gain > rules.tolerance:
        candidate.form = CUT


@inlined
def _missing_branch(rules: Record, n_missing: int) -> int:
    if rules.algorithm == C45:
        return BLEND
    return 2 if n_missing else STOP
