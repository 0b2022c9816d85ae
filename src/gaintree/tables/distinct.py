"""Find the few distinct values of a long column, several times faster than a general hash table does."""

from typing import NamedTuple

import numpy as np

from gaintree.kernels.hashing import DISTINCT, WORD, Strings, number_strings
from gaintree.kernels.jit import is_compiler_loaded
from gaintree.model.nodes import Array

MOST_DISTINCT = 2**14
# From this many rows the kernel pays for its call, and from this many the job needs the compiler anyway.
_ROWS_WORTH_A_CALL = 1_000
_ROWS_WORTH_LOADING = 20_000
_SLOTS_TO_A_VALUE = 4


class Distinct(NamedTuple):
    # The first row that holds each value, and the number of each row's value.
    first_rows: Array
    numbers: Array


def is_worth_hashing(n_rows: int) -> bool:
    return n_rows >= (_ROWS_WORTH_A_CALL if is_compiler_loaded() else _ROWS_WORTH_LOADING)


def distinct_strings(data: Array, offsets: Array, is_known: Array | None) -> Distinct | None:
    """None if there are too many."""
    return _distinct(data, np.require(offsets, np.int64, ["C", "A"]), 0, is_known, len(offsets) - 1)


def distinct_items(data: Array, width: int, is_known: Array | None = None) -> Distinct | None:
    """The same for bytes that hold items of one width."""
    return _distinct(data, np.empty(0, np.int64), width, is_known, len(data) // width)


def _distinct(
    data: Array, offsets: Array, width: int, is_known: Array | None, n_rows: int
) -> Distinct | None:
    if len(data) < WORD:
        return None
    most = min(n_rows // 4 + 1, MOST_DISTINCT)
    slots = np.full(1 << (most * _SLOTS_TO_A_VALUE - 1).bit_length(), -1, np.int16)
    distinct, numbers = np.empty(most, DISTINCT), np.empty(n_rows, np.int16)
    known = np.empty(0, bool) if is_known is None else is_known
    strings = Strings(_read_only(data), _read_only(offsets), width, _read_only(known))
    n_distinct = number_strings.compiled(strings, slots, distinct, numbers)
    return None if n_distinct < 0 else Distinct(distinct["row"][:n_distinct], numbers)


def _read_only(array: Array) -> Array:
    """Some buffers are, and numba would compile again for each mixture."""
    view = array.view()
    view.flags.writeable = False
    return view
