"""Quick looks at a column's bytes, which spare a clean file the work that a messy one needs.

Each says "certainly plain" or "look properly", so none of them changes what is read.
"""

from collections.abc import Iterator

import numpy as np

from gaintree.model.nodes import Array
from gaintree.tables.files.arrays import Column

_LETTERS = 26
# UTF-8 starts a character beyond ASCII with a byte from 0xC0, and most Chinese ones with 0xE4 to 0xE9.
_FIRST_LEAD, _FIRST_CHINESE_LEAD, _CHINESE_LEADS = 0xC0, 0xE4, 6
# The first bytes of Unicode's spaces, as the lowest of a range and its width.
_SPACE_LEADS = ((0, ord("!")), (0xC2, 1), (0xE1, 3))


def may_be_codes(cells: Column) -> bool:
    """Whether a cell starts like 007 or 0x1F, which Arrow would read as numbers, or with a plus."""
    for data, starts, ends in _chunks(cells):
        first = data.take(starts, mode="clip")
        zeros = np.flatnonzero(first == ord("0"))
        longer = starts[zeros][ends[zeros] - starts[zeros] > 1]
        if (data[longer + 1] != ord(".")).any() or (first == ord("+")).any():
            return True
    return False


def starts_visibly(cells: Column) -> bool:
    """Whether every cell starts with a byte that no space of any width starts with."""
    firsts = (data.take(starts, mode="clip") for data, starts, _ in _chunks(cells))
    return not any(_count(first, *leads) for first in firsts for leads in _SPACE_LEADS)


def is_tidy(cells: Column) -> bool:
    """Whether the cells are ASCII or Chinese, with no padding."""
    for data, starts, ends in _chunks(cells):
        lowest = data.min()
        if lowest < ord(" "):
            return False
        if data.max() >= _FIRST_LEAD and (
            np.count_nonzero(data >= _FIRST_LEAD) > _count(data, _FIRST_CHINESE_LEAD, _CHINESE_LEADS)
        ):
            return False
        if lowest == ord(" ") and any(
            (data.take(at, mode="clip") == lowest).any() for at in (starts, ends - 1)
        ):
            return False
    return True


def holds_question_mark(cells: Column) -> bool:
    return any((data == ord("?")).any() for data, _, _ in _chunks(cells))


def is_cased_alike(cells: Column) -> bool:
    """Whether the cells have one letter case, or a capital only in front, so that none differ by case."""
    if not _holds_letters(cells, "A") or not _holds_letters(cells, "a"):
        return True
    capitals = sum(_count(data, ord("A"), _LETTERS) for data, _, _ in _chunks(cells))
    initials = np.zeros(256, np.int64)
    for data, starts, ends in _chunks(cells):
        initials += np.bincount(
            data.take(starts[ends > starts] if cells.null_count else starts), minlength=256
        )
    upper, lower = (initials[ord(first) :][:_LETTERS] for first in "Aa")
    return upper.sum() == capitals and not np.minimum(upper, lower).any()


def _holds_letters(cells: Column, first: str) -> bool:
    return any(_count(data, ord(first), _LETTERS) for data, _, _ in _chunks(cells))


def _count(data: Array, lowest: int, width: int) -> int:
    # Bytes below the range wrap round to above it.
    return int(np.count_nonzero(data - np.uint8(lowest) < width))


def _chunks(cells: Column) -> Iterator[tuple[Array, Array, Array]]:
    """Each chunk's bytes, with the start and the end of each cell among them."""
    for chunk in cells.chunks:
        if chunk.null_count < len(chunk):
            offsets = np.frombuffer(chunk.buffers()[1], np.int64, len(chunk) + 1, 8 * chunk.offset)
            if offsets[-1] > offsets[0]:
                data = np.frombuffer(chunk.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]
                offsets = offsets - offsets[0] if offsets[0] else offsets
                yield data, offsets[:-1], offsets[1:]
