"""Number a column's distinct byte strings. Most are compared as three machine words, with no loop."""

from typing import NamedTuple

import numpy as np

from gaintree.kernels.jit import entry, inlined
from gaintree.kernels.primitives import at, integer, word_at
from gaintree.model.nodes import Array, record

WORD = 8
# A string's first, middle and last word, its place, and its first row. A missing one has length -1.
DISTINCT = record(
    head=np.uint64, middle=np.uint64, tail=np.uint64, start=np.int64, length=np.int32, row=np.int32
)

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
# The bits of a word that a string fills, by its length from -1 up.
_MASKS = np.array([0, *(256**length - 1 for length in range(WORD + 1))], np.uint64)
# Long strings may differ only outside the three words, and then pile up in one slot.
_COLLISIONS_TO_A_ROW = 2


class Strings(NamedTuple):
    """Row i is data[offsets[i]:offsets[i + 1]] or, without offsets, the i-th stretch of `width` bytes."""

    # At least a word long.
    data: Array
    offsets: Array
    width: int
    # Empty if every row is known.
    is_known: Array


@entry(compile_seconds=1)
def number_strings(strings: Strings, slots: Array, distinct: Array, numbers: Array) -> int:
    """Returns how many are distinct, or -1 on giving up. `slots` are all -1, and number a power of two."""
    longest = strings.width
    for row in range(len(strings.offsets) - 1):
        longest = max(longest, strings.offsets[at(row + 1)] - strings.offsets[row])
    # Inlined twice, so that the loop over short strings has nothing left in it for the long ones.
    if longest <= WORD:
        return _number(strings, slots, distinct, numbers, False)
    return _number(strings, slots, distinct, numbers, True)


@inlined
def _first_word(data: Array, start: int, length: int) -> np.uint64:
    """With the bytes past the string's end cleared."""
    last = len(data) - WORD
    if start <= last:
        word = word_at(data, start)
    else:
        word = word_at(data, last) >> np.uint64(WORD * min(start - last, WORD - 1))
    return word & _MASKS[at(min(length, WORD) + 1)]  # type: ignore[no-any-return]


@inlined
def _number(strings: Strings, slots: Array, distinct: Array, numbers: Array, has_long: bool) -> int:
    data, n_distinct, last_word = strings.data, 0, len(strings.data) - WORD
    patience = _COLLISIONS_TO_A_ROW * len(numbers)
    for row in range(len(numbers)):
        if strings.width:
            start, length = row * strings.width, strings.width
        else:
            start, length = strings.offsets[row], strings.offsets[at(row + 1)] - strings.offsets[row]
        if len(strings.is_known):
            length = (length + 1) * integer(strings.is_known[row]) - 1
        head, middle, tail = _first_word(data, start, length), np.uint64(0), np.uint64(0)
        if has_long:
            is_long, rest = np.uint64(length > WORD), max(length - WORD, 0)
            middle = word_at(data, min(start + (rest >> 1), last_word)) * is_long
            tail = word_at(data, min(start + rest, last_word)) * is_long
        turned = middle >> np.uint64(7) | middle << np.uint64(57)
        mixed = head + turned + tail * _SCRAMBLE + np.uint64(length + 1)
        slot = integer((mixed ^ mixed >> np.uint64(32)) * _SCRAMBLE >> np.uint64(40))
        while True:
            slot &= len(slots) - 1
            number = integer(slots[at(slot)])
            if number < 0:
                if n_distinct == len(distinct):
                    return -1
                new = distinct[at(n_distinct)]
                new.head, new.middle, new.tail = head, middle, tail
                new.start, new.length, new.row = start, length, row
                slots[at(slot)] = number = n_distinct
                n_distinct += 1
                break
            seen = distinct[at(number)]
            is_alike = (seen.head == head) & (seen.length == length)
            if has_long:
                is_alike &= (seen.middle == middle) & (seen.tail == tail)
                if is_alike and length > 3 * WORD:
                    is_alike = _are_equal_inside(data, seen.start, start, length)
            if is_alike:
                break
            slot += 1
            patience -= 1
            if patience < 0:
                return -1
        numbers[row] = number
    return n_distinct


@inlined
def _are_equal_inside(data: Array, first: int, second: int, length: int) -> bool:
    offset = WORD
    while offset < length - WORD and word_at(data, first + offset) == word_at(data, second + offset):
        offset += WORD
    return offset >= length - WORD
