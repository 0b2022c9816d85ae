"""The best cut of an ordered column."""

import math

from gaintree.kernels.impurity import gain_of_bits, impurity, impurity_of, split_information
from gaintree.kernels.jit import inlined
from gaintree.kernels.layout import C45, COMPACT, CUT, GINI, ID3, Record, Scorer
from gaintree.kernels.sweep import Parent, missing_cells, put_all_right, sum_terms, sweep
from gaintree.model.nodes import ALL_KNOWN, BLEND, STOP, Array

# C4.5 asks each side for this share of a class's mean weight, but never for more than so many rows.
_SIDE_SHARE = 0.1
_SIDE_CAP = 25.0


@inlined
def known_impurity(rules: Record, scorer: Scorer, parent: Parent, missing: Array) -> float:
    if len(missing) == 0:
        return parent.impurity
    weight = put_all_right(scorer, parent, missing)
    return impurity(scorer.x_log_x, rules.criterion == GINI, weight, sum_terms(rules, scorer, parent)[1])


@inlined
def _least_side(rules: Record, known_weight: float) -> float:
    if rules.algorithm == ID3:
        return float(rules.min_leaf)
    return max(float(rules.min_leaf), min(_SIDE_SHARE * known_weight / rules.n_classes, _SIDE_CAP))


@inlined
def score_cut(rules: Record, scorer: Scorer, parent: Parent, cells: Array, candidate: Record) -> None:
    """ID3 gives missing values a branch, C4.5 shares them out, and `compact` tries them on each side."""
    n_missing, missing_weight = missing_cells(cells)
    missing, known_weight = cells[:n_missing], parent.weight - missing_weight
    least, tie = _least_side(rules, known_weight), rules.tolerance * parent.weight
    may_stand_alone = n_missing > 0 and min(missing_weight, known_weight) >= rules.min_leaf - rules.tolerance
    if rules.algorithm == ID3 and n_missing > 0 and not may_stand_alone:
        return
    takes_sides = rules.algorithm == COMPACT and n_missing > 0
    of_missing, of_known = (
        impurity_of(scorer.x_log_x, rules, missing),
        known_impurity(rules, scorer, parent, missing),
    )
    # The impurity that no cut is credited with removing.
    apart = 0.0 if takes_sides else parent.impurity - of_known if rules.algorithm == C45 else of_missing

    best, left_weight, tried = math.inf, 0.0, 0
    for side in range(2 if takes_sides else 1):
        on_left, on_right = (
            (missing_weight * (1 - side), missing_weight * side) if takes_sides else (0.0, 0.0)
        )
        moving, left_out = cells[0 if on_left else n_missing :], missing[: 0 if takes_sides else n_missing]
        found = sweep(rules, scorer, parent, left_out, moving, (least + on_left, least + on_right))
        tried = found.tried
        if found.impurity + apart < best - tie:
            best, left_weight = found.impurity + apart, found.left_weight
            candidate.cut, candidate.above = moving[found.position - 1].code, moving[found.position].code
            candidate.missing = side if takes_sides else _missing_branch(rules, n_missing)
    is_one_value = cells[n_missing].code == cells[len(cells) - 1].code
    if may_stand_alone and (takes_sides or (rules.algorithm == ID3 and is_one_value)):
        tried += 1
        if of_missing + of_known < best - tie:
            best, left_weight = of_missing + of_known, known_weight
            candidate.cut, candidate.above, candidate.missing = ALL_KNOWN, ALL_KNOWN, 1
    if tried == 0:
        return
    candidate.penalty = penalty(rules, parent, math.log2(tried))
    candidate.gain = (parent.impurity - best) / parent.weight - candidate.penalty
    third = 0.0 if takes_sides else missing_weight
    right_weight = max(parent.weight - third - left_weight, 0.0)
    candidate.split_info = split_information(scorer.x_log_x, left_weight, right_weight, third)
    if rules.algorithm != C45 or candidate.gain > rules.tolerance:
        candidate.form = CUT


@inlined
def penalty(rules: Record, parent: Parent, choice_bits: float) -> float:
    """The gain that it costs to say which split was chosen and, for `compact`, the new class shares."""
    if rules.algorithm == ID3:
        return 0.0
    share_bits = len(parent.counts) - 1 if rules.algorithm == COMPACT else 0
    return gain_of_bits(rules, choice_bits + share_bits, parent.weight)


@inlined
def _missing_branch(rules: Record, n_missing: int) -> int:
    if rules.algorithm == C45:
        return BLEND
    return 2 if n_missing else STOP
