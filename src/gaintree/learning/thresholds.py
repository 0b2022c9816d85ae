"""Choose the number that stands between the two values on either side of a cut."""

import datetime as dt
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Value
from gaintree.model.settings import Algorithm
from gaintree.tables.encoding import Column
from gaintree.tables.sources import objects
from gaintree.tables.values import EXACT_FLOATS, NANOSECONDS, from_nanoseconds

# A float holds this many decimal digits faithfully, and powers of ten up to this one exactly.
_DIGITS = 15
_EXACT_POWER = 22
_FLOAT32_DIGITS = 6


def lowered_cuts(column: Column, below: Array, above: Array) -> Array:
    """C4.5's cut: the code of the largest value in the whole table that is not above the midpoint."""
    if column.kind == Kind.ORDERED:
        return np.asarray((below + above) // 2)
    values = _comparable(column)
    low, high = values[below - 1], values[above - 1]
    middle = _midpoints(low, high) if values.dtype.kind == "f" else _whole_midpoints(low, high)
    return np.asarray(np.searchsorted(values, middle.astype(values.dtype), "right"))


class Cuts(NamedTuple):
    """A column's cuts, each between two codes."""

    column: Column
    below: Array
    above: Array


def thresholds(every: Sequence[Cuts], algorithm: Algorithm) -> Iterator[tuple[tuple[Value, ...], Array]]:
    """For each column: its distinct thresholds, ascending, and the number of each cut's."""
    gaps = [_gaps(cuts) for cuts in every]
    # All the floats are rounded in one go, which on a small table is most of the time that a fit takes.
    floats = [gap for gap in gaps if gap[0].dtype.kind == "f" and algorithm != "c45"]
    choose = _decimal_midpoints if algorithm == "id3" else _short_numbers
    rounded = choose(*map(np.concatenate, zip(*floats, strict=True))) if floats else np.empty(0)
    for (column, _, _), (low, high) in zip(every, gaps, strict=True):
        if algorithm == "c45":
            chosen = low
        elif column.kind != Kind.NUMBER:
            chosen = np.asarray(np.frompyfunc(_round_time, 2, 1)(low, high))
        elif low.dtype.kind == "f":
            chosen, rounded = rounded[: len(low)], rounded[len(low) :]
        else:
            chosen = _whole_midpoints(low, high)
        distinct, places = np.unique(chosen, return_inverse=True)
        yield (
            tuple(distinct.tolist() if column.kind == Kind.NUMBER else _times(column, distinct.tolist())),
            places + 1,
        )


def _gaps(cuts: Cuts) -> tuple[Array, Array]:
    """The values on each side, dates and durations in nanoseconds."""
    column, values = cuts.column, _comparable(cuts.column)
    low, high = values[cuts.below - 1], values[cuts.above - 1]
    if column.scale is None or column.kind == Kind.NUMBER:
        return low, high
    return low.astype(object) * column.scale.tick, high.astype(object) * column.scale.tick


def _comparable(column: Column) -> Array:
    """Floats wherever they are exact, so that a column's type does not change its thresholds."""
    values = column.values
    if column.kind != Kind.NUMBER or values.dtype.kind == "f":
        return values
    return values.astype(np.float64) if values[0] >= -EXACT_FLOATS and values[-1] <= EXACT_FLOATS else values


def _whole_midpoints(low: Array, high: Array) -> Array:
    """In Python's integers, which cannot overflow. A float among them is its own threshold."""
    pairs = zip(low.tolist(), high.tolist(), strict=True)
    return objects([(a + b) // 2 if type(a) is type(b) is int else a for a, b in pairs])


def _midpoints(low: Array, high: Array) -> Array:
    """Without the noise that adding two decimals leaves, which is relative to the larger of them."""
    with np.errstate(all="ignore"):
        middle = low / 2 + high / 2
        size = np.floor(np.log10(np.maximum(np.abs(low), np.abs(high))))
        clean = _rounded(middle, _DIGITS - 1 - size)
    middle = np.where((low < clean) & (clean < high), clean, middle)
    return np.where((low <= middle) & (middle < high), middle, low)


def _decimal_midpoints(low: Array, high: Array) -> Array:
    """Also without the noise of decimals that were stored as float32, where 0.2 is 0.200000003."""
    ends = np.stack([low, high]).astype(np.float64)
    with np.errstate(all="ignore"):
        typed = _rounded(ends.ravel(), _FLOAT32_DIGITS - 1 - np.floor(np.log10(np.abs(ends.ravel()))))
        typed = typed.reshape(ends.shape)
        were_typed = (typed.astype(np.float32) == ends).all(axis=0)
    middle = _midpoints(*typed)
    return np.where(were_typed & (low < middle) & (middle < high), middle, _midpoints(low, high))


def _short_numbers(low: Array, high: Array) -> Array:
    """The number with the fewest digits in the middle half of each gap."""
    chosen = middle = _midpoints(low, high)
    with np.errstate(all="ignore"):
        reach = high / 4 - low / 4
        finest = np.ceil(-np.log10(2 * reach))
        for coarser in range(3):
            short = _rounded(middle, finest - coarser)
            is_near = (np.abs(short - middle) <= reach * (1 + 1e-9)) & (low <= short) & (short < high)
            chosen = np.where(is_near, short, chosen)
    return chosen


def _rounded(numbers: Array, decimals: Array) -> Array:
    """Each the float nearest to a decimal with so many places, which may be negative."""
    decimals = np.nan_to_num(decimals, nan=0.0, posinf=0.0, neginf=0.0).astype(np.int64)
    scale = 10.0 ** np.minimum(np.abs(decimals), _EXACT_POWER)
    result = np.where(decimals >= 0, np.rint(numbers * scale) / scale, np.rint(numbers / scale) * scale)
    for place in np.flatnonzero((np.abs(decimals) > _EXACT_POWER) & (np.abs(numbers) < 1e307)):
        result[place] = round(float(numbers[place]), int(decimals[place]))
    return np.asarray(result + 0.0)


def _round_time(low: int, high: int) -> int:
    """The midpoint, lowered to the coarsest unit that keeps it in the gap."""
    middle = (low + high) // 2
    return next(middle - middle % unit for unit in NANOSECONDS.values() if middle - middle % unit >= low)


def _times(column: Column, counts: list[int]) -> list[Value]:
    assert column.scale is not None
    zone = column.scale.timezone
    times: list[Value] = [from_nanoseconds(count, column.kind, zone) for count in counts]
    is_daily = not zone and column.is_whole
    return [time.date() if is_daily and isinstance(time, dt.datetime) else time for time in times]
