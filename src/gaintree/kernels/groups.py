"""The best division of a column's categories into two groups."""

import math

from gaintree.kernels.cuts import penalty
from gaintree.kernels.impurity import split_information
from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import GROUPS, Record, Scorer
from gaintree.kernels.primitives import at, integer
from gaintree.kernels.sorting import set_cell, sort_cells
from gaintree.kernels.sweep import Parent, sweep
from gaintree.model.nodes import Array

# Rows' worth of the node's own class share that each value starts with.
_PRIOR_ROWS = 1.0
# Shares are compared in this many steps, so that rounding cannot reorder equal ones.
_SHARE_STEPS = float(1 << 20)
# Only so many of the heaviest classes get to order the values.
_ORDERINGS = 3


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
    """Order the values by their share of a class, and cut that order."""
    values = scorer.values[list_values(cells, scorer.values)]
    ranked, least = scorer.ranked_cells[: len(cells)], (rules.min_leaf, rules.min_leaf)
    n_orderings = 1 if min(len(parent.counts), len(values)) == 2 else min(len(parent.counts), _ORDERINGS)
    best, left_weight, place = math.inf, 0.0, -1
    for _ in range(n_orderings):
        place = _next_heaviest(parent.counts, place)
        count = parent.counts[place]
        rank_values(scorer, cells, values, count.label, count.weight / parent.weight)
        filled = 0
        for rank in range(len(values)):
            value = values[at(scorer.ranking[rank].label)]
            for cell in cells[value.start : value.end]:
                set_cell(ranked[at(filled)], rank, cell.label, cell.weight)
                filled += 1
        found = sweep(rules, scorer, parent, cells[:0], ranked, least)
        if found.impurity < best - rules.tolerance * parent.weight:
            best, left_weight = found.impurity, found.left_weight
            candidate.ordered_by, candidate.group_size = place, ranked[found.position].code
    if best < math.inf:
        candidate.form, candidate.penalty = GROUPS, penalty(rules, parent, _bits_to_pick_groups(len(values)))
        candidate.gain = (parent.impurity - best) / parent.weight - candidate.penalty
        candidate.split_info = split_information(
            scorer.x_log_x, left_weight, parent.weight - left_weight, 0.0
        )


@inlined
def _next_heaviest(counts: Array, last: int) -> int:
    """The place of the class that follows `last` by weight, or of the heaviest if `last` is negative."""
    limit, found = math.inf if last < 0 else counts[last].weight, -1
    for place in range(len(counts)):
        weight = counts[place].weight
        is_later = weight < limit or (weight == limit and place > last)
        if is_later and (found < 0 or weight > counts[found].weight):
            found = place
    return found


@inlined
def _bits_to_pick_groups(n_values: int) -> float:
    return n_values - 1.0 if n_values > 50 else math.log2((1 << (n_values - 1)) - 1)
