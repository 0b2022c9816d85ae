"""The one scorer: from a column's cells to its best split, and from those to the node's."""

import math

from gaintree.kernels.cuts import known_impurity, score_cut
from gaintree.kernels.estimates import own_counts
from gaintree.kernels.groups import score_groups
from gaintree.kernels.impurity import class_term, gain_of_bits, impurity, impurity_of, x_log_x
from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import (
    C45,
    COMPACT,
    CONSTANT,
    CUT,
    GAIN_RATIO,
    GINI,
    ID3,
    MULTIWAY,
    NO_SPLIT,
    Record,
    Scorer,
)
from gaintree.kernels.primitives import at
from gaintree.kernels.sweep import Parent, missing_cells
from gaintree.model.nodes import LEAF, Array

# How far below the average gain a candidate may lie and still be chosen.
AVERAGE_SLACK = 0.001
# Columns may tell nothing alone and all together, so near the root `compact` will lose a few bits on a split.
_HOPEFUL_DEPTH = 8
_HOPEFUL_BITS = 3.0
# After so many weak splits in a row, it gives up.
_MOST_WEAK_SPLITS = 3


@inlined
def may_split(rules: Record, node: Record) -> bool:
    is_heavy = node.weight >= 2 * rules.min_leaf - rules.tolerance
    return bool(node.n_counts > 1 and node.depth < rules.max_depth and is_heavy)


@inlined
def parent_of(rules: Record, scorer: Scorer, counts: Array, node: Record) -> Parent:
    own = counts[own_counts(node)]
    return Parent(own, node.weight, impurity_of(scorer.x_log_x, rules, own))


@inlined
def score_column(
    rules: Record, scorer: Scorer, parent: Parent, column: Record, cells: Array, candidate: Record
) -> None:
    candidate.form, candidate.gain, candidate.penalty, candidate.split_info = NO_SPLIT, 0.0, 0.0, 0.0
    if cells[0].code == cells[at(len(cells) - 1)].code:
        candidate.form = CONSTANT
    elif column.is_cut:
        score_cut(rules, scorer, parent, cells, candidate)
    elif rules.algorithm == COMPACT:
        score_groups(rules, scorer, parent, cells, candidate)
    else:
        _score_multiway(rules, scorer, parent, cells, candidate)


@inlined
def _score_multiway(rules: Record, scorer: Scorer, parent: Parent, cells: Array, candidate: Record) -> None:
    table, is_gini, least = scorer.x_log_x, rules.criterion == GINI, rules.min_leaf - rules.tolerance
    before, first, spread = parent.impurity, 0, 0.0
    if rules.algorithm == C45:
        first, missing_weight = missing_cells(cells)
        before, spread = known_impurity(rules, scorer, parent, cells[:first]), x_log_x(table, missing_weight)
    after = weight = terms = 0.0
    n_branches = n_large = 0
    for i in range(first, len(cells)):
        cell = cells[at(i)]
        weight += cell.weight
        terms += class_term(table, is_gini, cell.weight)
        if i + 1 == len(cells) or cells[at(i + 1)].code != cell.code:
            after += impurity(table, is_gini, weight, terms)
            spread += x_log_x(table, weight)
            n_branches += 1
            n_large += 1 if weight >= least else 0
            weight = terms = 0.0
    candidate.gain = max(before - after, 0.0) / parent.weight
    candidate.split_info = (x_log_x(table, parent.weight) - spread) / parent.weight
    if n_large >= (2 if rules.algorithm == C45 else n_branches):
        candidate.form = MULTIWAY


@inlined
def merit(rules: Record, candidate: Record) -> float:
    """What candidates are compared by."""
    if rules.criterion != GAIN_RATIO:
        return float(candidate.gain)
    return float(candidate.gain / candidate.split_info) if candidate.split_info > 0 else 0.0


@inlined
def least_gain(rules: Record, columns: Array, candidates: Array) -> float:
    """The gain that a candidate needs: a ratio can be high merely because the split is lopsided."""
    if rules.algorithm == ID3 or rules.criterion != GAIN_RATIO:
        return -math.inf
    total, n_averaged = 0.0, 0
    for feature in range(len(candidates)):
        candidate = candidates[feature]
        counts = columns[feature].is_averaged if rules.algorithm == C45 else candidate.gain > rules.tolerance
        if candidate.form >= CUT and counts:
            total += candidate.gain
            n_averaged += 1
    slack = AVERAGE_SLACK if rules.algorithm == C45 else rules.tolerance
    return total / n_averaged - slack if n_averaged else math.inf


@inlined
def is_weak(rules: Record, n_columns: int, node: Record, candidate: Record) -> bool:
    """Whether a split of `compact` gains less than it costs to say which column it tests."""
    cost = gain_of_bits(rules, math.log2(n_columns), node.weight)
    return bool(rules.algorithm == COMPACT and candidate.gain < cost - rules.tolerance)


@kernel
def choose(rules: Record, columns: Array, candidates: Array, node: Record) -> int:
    """The column to split on, or LEAF. Of tied columns the first wins."""
    least = least_gain(rules, columns, candidates)
    # ID3 splits at zero gain too, which is how it learns XOR.
    chosen, best = LEAF, -math.inf if rules.algorithm == ID3 else 0.0
    for feature in range(len(candidates)):
        candidate = candidates[feature]
        is_allowed = candidate.form >= CUT and candidate.gain >= least
        if is_allowed and merit(rules, candidate) > best + rules.tolerance:
            chosen, best = feature, merit(rules, candidate)
    if chosen == LEAF and rules.algorithm == COMPACT and node.depth < _HOPEFUL_DEPTH:
        best = -gain_of_bits(rules, _HOPEFUL_BITS, node.weight)
        for feature in range(len(candidates)):
            if candidates[feature].form >= CUT and candidates[feature].gain > best + rules.tolerance:
                chosen, best = feature, candidates[feature].gain
    if chosen == LEAF or candidates[chosen].gain <= rules.min_gain + rules.tolerance:
        return LEAF
    gives_up = node.weak_run >= _MOST_WEAK_SPLITS and is_weak(rules, len(columns), node, candidates[chosen])
    return LEAF if gives_up else chosen
