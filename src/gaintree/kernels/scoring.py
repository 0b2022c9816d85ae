"""The one scorer: from a column's cells to its best split, and from those to the node's."""

import math

from gaintree.kernels.cuts import known_impurity, score_cut
from gaintree.kernels.estimates import estimated_errors, own_counts, training_errors
from gaintree.kernels.groups import score_groups
from gaintree.kernels.impurity import class_term, impurity, impurity_of, x_log_x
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


@inlined
def may_split(rules: Record, counts: Array, node: Record) -> bool:
    """Whether the node's own counts leave any hope of a split that is kept."""
    if node.n_counts < 2 or node.depth >= rules.max_depth:
        return False
    if node.weight < 2 * rules.min_leaf - rules.tolerance:
        return False
    if rules.leaf_cost < 0:
        return True
    # Even a flawless subtree would be pruned if it cannot save the cost of one more leaf.
    as_leaf = estimated_errors(rules, node.weight, training_errors(counts, node))
    return bool(as_leaf - estimated_errors(rules, node.weight, 0.0) > rules.leaf_cost)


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
    else:
        n_branches = _score_multiway(rules, scorer, parent, cells, candidate)
        if rules.algorithm == COMPACT and n_branches > 2:
            if rules.two_way_only:
                candidate.form = NO_SPLIT
            score_groups(rules, scorer, parent, cells, candidate)


@inlined
def _score_multiway(rules: Record, scorer: Scorer, parent: Parent, cells: Array, candidate: Record) -> int:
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
    return n_branches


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
        if candidates[feature].form >= CUT and columns[feature].is_averaged:
            total += candidates[feature].gain
            n_averaged += 1
    return total / n_averaged - AVERAGE_SLACK if n_averaged else math.inf


@kernel
def choose(rules: Record, columns: Array, candidates: Array) -> int:
    """The column to split on, or LEAF. Of tied columns the first wins."""
    least = least_gain(rules, columns, candidates)
    # ID3 splits at zero gain too, which is how it learns XOR.
    chosen, best = LEAF, -math.inf if rules.algorithm == ID3 else 0.0
    for feature in range(len(candidates)):
        candidate = candidates[feature]
        if (
            candidate.form >= CUT
            and candidate.gain >= least
            and merit(rules, candidate) > best + rules.tolerance
        ):
            chosen, best = feature, merit(rules, candidate)
    if chosen != LEAF and candidates[chosen].gain <= rules.min_gain + rules.tolerance:
        return LEAF
    return chosen
