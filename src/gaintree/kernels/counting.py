"""From a node's rows to a column's cells, by whichever of three ways suits their numbers."""

import numpy as np

from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import Counter, Record, Table, Worker
from gaintree.kernels.primitives import at, integer, lowest_bit, prefetch
from gaintree.kernels.sorting import set_cell, sort_and_merge
from gaintree.model.nodes import Array

# Reading every key of a column beats marking the keys in use while there are this few keys to a row.
_KEYS_PER_ROW = 2
# Marking beats sorting while there are this few.
_MARKS_PER_ROW = 512
# A deep node's rows lie far apart, and the processor does not look this far by itself.
_ROWS_AHEAD = 16


@inlined
def code_at(table: Table, column: Record, row: int) -> int:
    if column.is_wide:
        return integer(table.wide[at(column.slot), at(row)])
    return integer(table.narrow[at(row), at(column.slot)])


@inlined
def is_in_histogram(column: Record, n_rows: int) -> bool:
    return bool(column.offset >= 0 and column.n_keys <= _KEYS_PER_ROW * n_rows)


@inlined
def is_live(worker: Worker, feature: int, depth: int) -> bool:
    return bool(worker.spent_at[at(feature)] >= depth)


@kernel
def fill_histogram(rules: Record, table: Table, worker: Worker, start: int, end: int, depth: int) -> None:
    """Count entries[start:end]. If the histogram holds them and few others, take the others out instead."""
    state, entries, counter = worker.state, worker.rows.entries, worker.counter
    is_within = state.counted_start <= start and end <= state.counted_end
    subtract = is_within and state.counted_end - state.counted_start < 2 * (end - start)
    first = entries[state.counted_start : start] if subtract else entries[start:end]
    second = entries[end : state.counted_end] if subtract else entries[:0]
    sign = -1.0 if subtract else 1.0
    n_narrow = 0
    for feature in range(len(table.columns)):
        column = table.columns[feature]
        if not (is_live(worker, feature, depth) and is_in_histogram(column, end - start)):
            continue
        keys = counter.histogram[column.offset : column.offset + column.n_keys]
        if not subtract:
            for key in range(len(keys)):
                keys[key] = 0.0
        if column.is_wide:
            for part in (first, second):
                add_column(keys, table.wide[column.slot], part, rules.label_bits, sign)
        else:
            counter.passing[n_narrow, 0] = column.slot
            counter.passing[n_narrow, 1] = column.offset
            n_narrow += 1
    if n_narrow:
        for part in (first, second):
            add_rows(
                counter.histogram, table.narrow, counter.passing[:n_narrow], part, rules.label_bits, sign
            )
    state.counted_start, state.counted_end = start, end


@inlined
def add_column(keys: Array, codes: Array, entries: Array, label_bits: int, sign: float) -> None:
    for entry in entries:
        keys[at(integer(codes[at(entry.row)]) << label_bits | entry.label)] += sign * entry.weight


@kernel
def add_rows(histogram: Array, narrow: Array, passing: Array, entries: Array, bits: int, sign: float) -> None:
    """Two rows at a time, which share the cost of the inner loop. An odd last row has a weightless twin."""
    for place in range(0, len(entries), 2):
        first_codes, first_keys, first_weight = _row_to_add(histogram, narrow, entries, place, sign)
        second_codes, second_keys, second_weight = _row_to_add(histogram, narrow, entries, place + 1, sign)
        for i in range(len(passing)):
            slot, offset = at(passing[i, 0]), passing[i, 1]
            first_keys[at(offset + (integer(first_codes[slot]) << (bits & 15)))] += first_weight
            second_keys[at(offset + (integer(second_codes[slot]) << (bits & 15)))] += second_weight


@inlined
def _row_to_add(
    histogram: Array, narrow: Array, entries: Array, place: int, sign: float
) -> tuple[Array, Array, float]:
    """Its codes, the histogram from its label's first key on, and its weight."""
    last, width = len(entries) - 1, narrow.shape[1]
    entry, soon = entries[at(min(place, last))], entries[at(min(place + _ROWS_AHEAD, last))].row * width
    prefetch(narrow, soon)
    prefetch(narrow, soon + width - 1)
    return narrow[at(entry.row)], histogram[at(entry.label) :], sign * entry.weight if place <= last else 0.0


@inlined
def column_cells(rules: Record, table: Table, worker: Worker, column: Record, entries: Array) -> slice:
    """Write one column's cells to `worker.cells`. `fill_histogram` has been called for these entries."""
    if is_in_histogram(column, len(entries)):
        keys = worker.counter.histogram[column.offset : column.offset + column.n_keys]
        return cells_of_keys(keys, rules.label_bits, worker.cells)
    return gather_cells(rules, table, worker, column, entries)


@inlined
def cells_of_keys(keys: Array, label_bits: int, cells: Array) -> slice:
    n_cells = 0
    for key in range(len(keys)):
        # Writing every key and keeping only some avoids a branch that cannot be predicted.
        set_cell(cells[at(n_cells)], key >> label_bits, key & ((1 << label_bits) - 1), keys[key])
        n_cells += integer(keys[key] != 0)
    return slice(0, n_cells)


@inlined
def gather_cells(rules: Record, table: Table, worker: Worker, column: Record, entries: Array) -> slice:
    """The same, straight from the rows."""
    counter, cells, bits = worker.counter, worker.cells, rules.label_bits
    if column.n_keys > min(len(counter.tally), _MARKS_PER_ROW * len(entries)):
        for i in range(len(entries)):
            set_cell(cells[i], code_at(table, column, entries[i].row), entries[i].label, entries[i].weight)
        return sort_and_merge(cells[: len(entries)], bits, worker.scorer.sorter)
    for entry in entries:
        key = code_at(table, column, entry.row) << bits | entry.label
        counter.tally[at(key)] += entry.weight
        counter.marks[at(key >> 6)] |= np.uint64(1) << np.uint64(key & 63)
    return _cells_of_marks(counter, (column.n_keys + 63) >> 6, bits, cells)


@inlined
def _cells_of_marks(counter: Counter, n_words: int, label_bits: int, cells: Array) -> slice:
    # The words in use are listed first, since which they are cannot be predicted.
    marks, places, n_marked = counter.marks, counter.marked_words, 0
    for place in range(n_words):
        places[at(n_marked)] = place
        n_marked += integer(marks[place] != 0)
    n_cells = 0
    for place in places[:n_marked]:
        word = marks[at(place)]
        marks[at(place)] = 0
        while word:
            key = integer(place) << 6 | lowest_bit(word)
            word &= word - np.uint64(1)
            label = key & ((1 << label_bits) - 1)
            set_cell(cells[at(n_cells)], key >> label_bits, label, counter.tally[at(key)])
            counter.tally[at(key)] = 0.0
            n_cells += 1
    return slice(0, n_cells)
