"""The best division of a column's categories into two groups."""

import math

from gaintree.kernels.cuts import split_information
from gaintree.kernels.impurity import in_gain_units
from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import GAIN_RATIO, GROUPS, NO_SPLIT, Record, Scorer
from gaintree.kernels.primitives import at, integer
from gaintree.kernels.sorting import set_cell, sort_cells
from gaintree.kernels.sweep import Parent, sweep
from gaintree.model.nodes import Array

# Rows' worth of the node's own class share that each value starts with.
_PRIOR_ROWS = 1.0
# Shares are compared in this many steps, so that rounding cannot reorder equal ones.
_SHARE_STEPS = float(1 << 20)


@inlined
def list_values(cells: Array, values: Array) -> slice:
    """Each value among the cells, with its weight."""
    last = -1
    for i in range(len(cells)):
        if i == 0 or cells[i].code != cells[at(i - 1)].code:
            last += 1
            values[at(last)].code, values[at(last)].start, values[at(last)].weight = cells[i].code, i, 0.0
        values[at(last)].weight += cells[i].weight
        values[at(last)].end = i + 1
    return slice(0, last + 1)


@kernel
def rank_values(scorer: Scorer, cells: Array, values: Array, label: int, prior: float) -> None:
    """Fill the ranking with the values' places, as labels, ascending by their smoothed share of one class."""
    ranking = scorer.ranking[: len(values)]
    for place in range(len(values)):
        value, weight = values[place], _PRIOR_ROWS * prior
        for cell in cells[value.start : value.end]:
            weight += cell.weight if cell.label == label else 0.0
        share = weight / (value.weight + _PRIOR_ROWS)
        set_cell(ranking[place], integer(share * _SHARE_STEPS + 0.5), place, value.weight)
    sort_cells(ranking, 0, scorer.sorter)


@inlined
def score_groups(rules: Record, scorer: Scorer, parent: Parent, cells: Array, candidate: Record) -> None:
    """Replace the multiway split in `candidate` where two groups do better."""
    values = scorer.values[list_values(cells, scorer.values)]
    ranked = scorer.ranked_cells[: len(cells)]
    best, left_weight, ordered_by, group_size = math.inf, 0.0, 0, 0
    for place in range(len(parent.counts) if len(parent.counts) > 2 else 1):
        count = parent.counts[place]
        rank_values(scorer, cells, values, count.label, count.weight / parent.weight)
        filled = 0
        for rank in range(len(values)):
            value = values[at(scorer.ranking[rank].label)]
            for cell in cells[value.start : value.end]:
                set_cell(ranked[at(filled)], rank, cell.label, cell.weight)
                filled += 1
        found = sweep(rules, scorer, parent, cells[:0], ranked, rules.min_leaf)
        if found.impurity < best - rules.tolerance * parent.weight:
            best, left_weight = found.impurity, found.left_weight
            ordered_by, group_size = place, integer(ranked[found.position].code)
    if group_size == 0:
        return
    choices = len(values) - 1.0 if len(values) > 50 else math.log2((1 << (len(values) - 1)) - 1)
    penalty = in_gain_units(rules, choices) / parent.weight
    gain = (parent.impurity - best) / parent.weight - penalty
    split_info = split_information(scorer.x_log_x, left_weight, parent.weight - left_weight, 0.0)
    if gain <= rules.tolerance:
        return
    if candidate.form != NO_SPLIT and rules.criterion == GAIN_RATIO:
        if candidate.gain / candidate.split_info > gain / split_info + rules.tolerance:
            return
    candidate.form, candidate.ordered_by, candidate.group_size = GROUPS, ordered_by, group_size
    candidate.gain, candidate.penalty, candidate.split_info = gain, penalty, split_info
