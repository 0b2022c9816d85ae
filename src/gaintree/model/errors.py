"""The library's error and warning, and the wording they share."""

import difflib
import sys
import warnings
from collections.abc import Iterable, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")


class GaintreeError(ValueError):
    """Bad input. The message names the column, row or option, and the remedy."""


class GaintreeWarning(UserWarning):
    """The call went ahead, but the data held something the caller should know about."""


def warn(message: str | GaintreeWarning) -> None:
    """Warn at the caller's own line, however deep in the library the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "gaintree":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, GaintreeWarning, stacklevel=level)


def nearest(word: object, known: Iterable[T]) -> T | None:
    """The known value spelt most like `word`, if any is close."""
    by_spelling = {str(value).strip().casefold(): value for value in known}
    close = difflib.get_close_matches(str(word).strip().casefold(), by_spelling, n=1)
    return by_spelling[close[0]] if close else None


def listing(values: Sequence[object], most: int = 12) -> str:
    """Values for a message, cut short when there are many."""
    shown = ", ".join(repr(value) for value in values[:most])
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `2 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def unused_name(name: str, taken: Iterable[object]) -> str:
    """`prediction`, or `prediction_2` beside a column of that name. SQL engines ignore letter case."""
    folded = {str(other).casefold() for other in taken}
    if name.casefold() not in folded:
        return name
    free = next(f"{name}_{n}" for n in count(2) if f"{name}_{n}".casefold() not in folded)
    warn(f"The table already has a column {name!r}, so the new one is {free!r}.")
    return free


def unknown(what: str, word: object, known: Sequence[object]) -> GaintreeError:
    """The error for a name that is not among those allowed."""
    close = nearest(word, known)
    hint = "" if close is None else f" Did you mean {close!r}?"
    return GaintreeError(f"There is no {what} {word!r}.{hint} Choose from {listing(known)}.")
