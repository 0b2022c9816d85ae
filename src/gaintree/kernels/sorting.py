"""Put cells in order, without allocating."""

from gaintree.kernels.jit import inlined, kernel
from gaintree.kernels.layout import Record, Sorter
from gaintree.kernels.primitives import at, bit_length, integer
from gaintree.model.nodes import Array

_FEW = 24
DIGIT_BITS = 11


@inlined
def set_cell(cell: Record, code: int, label: int, weight: float) -> None:
    cell.code = code
    cell.label = label
    cell.weight = weight


@inlined
def _key(cell: Record, label_bits: int) -> int:
    return integer(cell.code) << label_bits | integer(cell.label) & ((1 << label_bits) - 1)


@kernel
def sort_cells(cells: Array, label_bits: int, sorter: Sorter) -> None:
    """Sort stably by code and label, or with no label bits by code alone."""
    if len(cells) <= _FEW:
        _insertion_sort(cells, label_bits)
        return
    lowest = highest = _key(cells[0], label_bits)
    for cell in cells:
        lowest = min(lowest, _key(cell, label_bits))
        highest = max(highest, _key(cell, label_bits))
    key_bits = max(bit_length(highest - lowest), 1)
    passes = -(-key_bits // min(bit_length(len(cells)) + 1, DIGIT_BITS))
    digit_bits = -(-key_bits // passes)
    source, target = cells, sorter.spare[: len(cells)]
    for done in range(passes):
        _deal_by_digit(
            source, target, sorter.buckets[: 1 << digit_bits], label_bits, lowest, done * digit_bits
        )
        source, target = target, source
    if passes % 2:
        for i in range(len(cells)):
            cells[i] = source[i]


@inlined
def _insertion_sort(cells: Array, label_bits: int) -> None:
    for i in range(1, len(cells)):
        key, code, label, weight = _key(cells[i], label_bits), cells[i].code, cells[i].label, cells[i].weight
        place = i
        while place > 0 and _key(cells[at(place - 1)], label_bits) > key:
            cells[at(place)] = cells[at(place - 1)]
            place -= 1
        set_cell(cells[at(place)], code, label, weight)


@inlined
def _deal_by_digit(
    source: Array, target: Array, buckets: Array, label_bits: int, base: int, shift: int
) -> None:
    mask = len(buckets) - 1
    for digit in range(len(buckets)):
        buckets[digit] = 0
    for cell in source:
        buckets[at((_key(cell, label_bits) - base) >> shift & mask)] += 1
    start = 0
    for digit in range(len(buckets)):
        start, buckets[digit] = start + buckets[digit], start
    for cell in source:
        digit = at((_key(cell, label_bits) - base) >> shift & mask)
        target[at(buckets[digit])] = cell
        buckets[digit] += 1


@inlined
def sort_and_merge(cells: Array, label_bits: int, sorter: Sorter) -> slice:
    """Sort, and add up the cells that share a code and a label."""
    sort_cells(cells, label_bits, sorter)
    last = 0
    for i in range(1, len(cells)):
        if _key(cells[i], label_bits) == _key(cells[at(last)], label_bits):
            cells[at(last)].weight += cells[i].weight
        else:
            last += 1
            cells[at(last)] = cells[i]
    return slice(0, last + 1)
