"""The records and bundles of arrays that the kernels pass around."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gaintree.model.nodes import Array, record

# One element of an array of records.
Record: TypeAlias = Any

ID3, C45, COMPACT = range(3)
GAIN, GAIN_RATIO, GINI = range(3)

RULES = record(
    algorithm=np.int64,
    criterion=np.int64,
    n_classes=np.int64,
    # A code and a label make one key: code << label_bits | label.
    label_bits=np.int64,
    max_depth=np.int64,
    min_leaf=np.float64,
    min_gain=np.float64,
    # Scores this close are tied.
    tolerance=np.float64,
    confidence=np.float64,
    # The normal quantile at 1 - confidence.
    z=np.float64,
    # Weights are multiples of this power of two, so that their sums are exact in any order.
    weight_unit=np.float64,
)

COLUMN = record(
    # Its row of `Table.wide` if it is wide, else its column of `Table.narrow`.
    slot=np.int64,
    n_keys=np.int64,
    # Where its keys start in `Counter.histogram`, or -1 if they are too many to be kept there.
    offset=np.int64,
    is_wide=np.bool_,
    is_cut=np.bool_,
    has_missing=np.bool_,
    # C4.5 leaves a column with very many categories out of the average gain.
    is_averaged=np.bool_,
)

# A row in a node. C4.5 can put a row in several nodes, each time with a part of its weight.
ENTRY = record(weight=np.float64, row=np.int32, label=np.int32)

# The weight of one class at one value. Cells ascend by code and then label, and none is empty.
CELL = record(weight=np.float64, code=np.int32, label=np.int32)

# CONSTANT says that the column will be of no use further down either.
NO_SPLIT, CONSTANT, CUT, MULTIWAY, GROUPS = range(5)

# A column's best split of a node.
CANDIDATE = record(
    form=np.int64,
    # With the penalty taken off.
    gain=np.float64,
    penalty=np.float64,
    split_info=np.float64,
    # CUT: as in a node.
    cut=np.int64,
    above=np.int64,
    missing=np.int64,
    # GROUPS: the values are ordered by their share of this class, and the first so many are one group.
    ordered_by=np.int64,
    group_size=np.int64,
)

# One class as a cut moves: its weight on the left and in all, and each side's term of the impurity sum.
SIDES = record(
    left=np.float64, total=np.float64, inverse=np.float64, left_term=np.float64, right_term=np.float64
)

# One of a node's values, and the cells that it spans.
VALUE = record(weight=np.float64, code=np.int32, start=np.int32, end=np.int32)

# A node whose rows are entries[start:end], and `share` of each of entries[shared_start:shared_end].
OPEN = record(
    node=np.int64,
    start=np.int64,
    end=np.int64,
    shared_start=np.int64,
    shared_end=np.int64,
    share=np.float64,
    # Entries from here on are free once this node's turn comes.
    free=np.int64,
    # When pruning: the node whose test is to be copied, or one of the marks in `raising`.
    template=np.int64,
)

STATE = record(
    n_open=np.int64,
    # The stretches of the sapling's arrays that this worker alone may fill.
    next_node=np.int64,
    end_node=np.int64,
    next_route=np.int64,
    end_route=np.int64,
    next_count=np.int64,
    end_count=np.int64,
    # Set on running out of room: how many nodes, routes and counts, and how many entries, would do.
    room_wanted=np.int64,
    entries_wanted=np.int64,
    # The entries that the histogram holds.
    counted_start=np.int64,
    counted_end=np.int64,
    # Written by another thread: return once this many rows are waiting, so that they can be shared out.
    pause_at=np.int64,
    settled_weight=np.float64,
)


class Table(NamedTuple):
    """Codes. Columns of up to 255 values lie row by row in `narrow`, the others column by column."""

    narrow: Array
    wide: Array
    columns: Array


class Sapling(NamedTuple):
    """A tree as it grows: children are contiguous, but the arrays have gaps and no order."""

    nodes: Array
    routes: Array
    counts: Array


class Sorter(NamedTuple):
    spare: Array
    buckets: Array


class Counter(NamedTuple):
    """Room to turn a node's rows into cells."""

    # The keys of all the columns that are counted in one pass over a large node.
    histogram: Array
    # One column's keys, and a bit for each that is in use. Both are left zeroed.
    tally: Array
    marks: Array
    marked_words: Array
    # Pairs of a narrow column's slot and offset.
    passing: Array


class Scorer(NamedTuple):
    """Room to turn cells into a candidate."""

    x_log_x: Array
    sides: Array
    values: Array
    ranking: Array
    ranked_cells: Array
    sorter: Sorter


class Rows(NamedTuple):
    """Entries, and room to deal them out to branches."""

    entries: Array
    spare: Array
    branch_of_code: Array
    bounds: Array
    stack: Array


class Worker(NamedTuple):
    """All that one thread writes to, but for the sapling."""

    state: Record
    rows: Rows
    counter: Counter
    scorer: Scorer
    cells: Array
    candidates: Array
    # The depth of the node on the current path where each column was found constant.
    spent_at: Array
