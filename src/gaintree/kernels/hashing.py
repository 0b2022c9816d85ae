"""Number a column's distinct byte strings. Short ones are compared as two machine words, with no call or loop."""

from typing import NamedTuple

import numpy as np

from gaintree.kernels.jit import entry, inlined
from gaintree.kernels.primitives import at, integer, word_at
from gaintree.model.nodes import Array, record

WORD = 8
# A string's first and last word, its place, and the first row that holds it. A missing one has length -1.
DISTINCT = record(head=np.uint64, tail=np.uint64, start=np.int64, length=np.int32, row=np.int32)

_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_ALL_BITS = np.uint64(2**64 - 1)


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
    """Returns how many are distinct, or -1 if more than `distinct` holds. `slots` are a power of two, all -1."""
    data, n_distinct, last_word = strings.data, 0, len(strings.data) - WORD
    for row in range(len(numbers)):
        if strings.width:
            start, length = row * strings.width, strings.width
        else:
            start, length = strings.offsets[row], strings.offsets[at(row + 1)] - strings.offsets[row]
        if len(strings.is_known):
            length = (length + 1) * integer(strings.is_known[row]) - 1
        # A word that would run past the end is read from further back.
        first = min(start, last_word)
        head = word_at(data, first) >> np.uint64(WORD * min(start - first, WORD - 1))
        head &= _ALL_BITS >> np.uint64(WORD * (WORD - min(max(length, 1), WORD)))
        head *= np.uint64(length > 0)
        tail = word_at(data, max(start + length - WORD, 0)) * np.uint64(length > WORD)
        mixed = (head * _SCRAMBLE >> np.uint64(29) ^ head ^ tail) + np.uint64(length + 1)
        for place in range(start + WORD, start + length - WORD, WORD):
            mixed = (mixed * _SCRAMBLE >> np.uint64(29) ^ mixed) + word_at(data, place)
        slot = integer((mixed ^ mixed >> np.uint64(32)) * _SCRAMBLE >> np.uint64(40))
        while True:
            slot &= len(slots) - 1
            number = integer(slots[at(slot)])
            if number < 0:
                if n_distinct == len(distinct):
                    return -1
                new = distinct[at(n_distinct)]
                new.head, new.tail, new.start, new.length, new.row = head, tail, start, length, row
                slots[at(slot)] = number = n_distinct
                n_distinct += 1
                break
            seen = distinct[at(number)]
            is_alike = (seen.head == head) & (seen.tail == tail) & (seen.length == length)
            if is_alike and _have_one_middle(data, seen.start, start, length):
                break
            slot += 1
        numbers[row] = number
    return n_distinct


@inlined
def _have_one_middle(data: Array, first: int, second: int, length: int) -> bool:
    offset = WORD
    while offset < length - WORD and word_at(data, first + offset) == word_at(data, second + offset):
        offset += WORD
    return offset >= length - WORD
