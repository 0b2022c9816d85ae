"""Operations that are spelt differently in Python and in machine code; `compiler` has the latter."""

from typing import Any


def at(index: Any) -> int:
    """A subscript that is known not to be negative, which spares compiled code a test."""
    return int(index)


def integer(number: Any) -> int:
    """A stored number of any width, as a full signed integer."""
    return int(number)


def lowest_bit(word: Any) -> int:
    """The position of the lowest bit that is set."""
    return (int(word) & -int(word)).bit_length() - 1


def word_at(data: Any, start: int) -> Any:
    """Eight bytes as one number, the first byte lowest, wherever they start."""
    return data[start : start + 8].view("<u8")[0]


def prefetch(data: Any, offset: int) -> None:
    """Ask for the memory at a flat offset in an array, which will be read soon."""


def bit_length(number: int) -> int:
    return int(number).bit_length()
