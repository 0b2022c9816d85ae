"""A column of any library, read into one of two forms: labels or quantities."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Value
from gaintree.tables.sources import objects
from gaintree.tables.values import EXACT_FLOATS, NANOSECONDS, from_nanoseconds, nanoseconds, zone_name


@dataclass(frozen=True)
class Labels:
    """Row i holds values[indices[i]], and index -1 is missing. Values may be None, repeated or unused."""

    values: Sequence[Value | None]
    indices: Array
    is_ordered: bool = False
    # True if it is known that every value is in use and that no index is -1.
    is_tight: bool = False

    def take(self, rows: Array | slice) -> Self:
        return replace(self, indices=self.indices[rows], is_tight=False)


@dataclass(frozen=True)
class Quantities:
    """Numbers, or dates or durations as whole ticks. Floats mark their gaps with NaN, others in `missing`."""

    kind: Kind
    numbers: Array
    missing: Array | None = None
    # Nanoseconds to a tick.
    tick: int = 1
    timezone: str | None = None

    def take(self, rows: Array | slice) -> Self:
        missing = None if self.missing is None else self.missing[rows]
        return replace(self, numbers=self.numbers[rows], missing=missing)

    def to_values(self, numbers: Array) -> list[Value]:
        """Numbers of this column's kind as plain values. Dates that are all midnights lose their time."""
        if self.kind == Kind.NUMBER:
            return list(numbers.tolist())
        counts = [number * self.tick for number in numbers.tolist()]
        values: list[Any] = [from_nanoseconds(count, self.kind, self.timezone) for count in counts]
        is_daily = (
            self.kind == Kind.DATE and not self.timezone and not any(c % NANOSECONDS["D"] for c in counts)
        )
        return [value.date() for value in values] if is_daily else values


Cells = Labels | Quantities


def as_quantities(kind: Kind, values: Sequence[Any], indices: Array) -> Quantities:
    """Labels whose known values are all of one kind, as exact quantities."""
    known = [value for value in values if value is not None]
    tick, timezone = 1, None
    if kind != Kind.NUMBER:
        zones = [value.tzinfo for value in known if isinstance(value, dt.datetime) and value.tzinfo]
        timezone = zone_name(zones[0]) if zones else None
        known = [nanoseconds(value) for value in known]
        if not any(count % 1000 for count in known):
            tick, known = 1000, [count // 1000 for count in known]
    is_float = any(type(number) is float for number in known)
    if is_float and not any(type(number) is int and abs(number) > EXACT_FLOATS for number in known):
        floats = np.array([*values, None], dtype=np.float64)
        return Quantities(kind, floats[indices])
    is_missing = np.array([value is None for value in values] + [True])
    fits = all(type(number) is int and -(2**63) <= number < 2**63 for number in known)
    numbers = np.zeros(len(is_missing), np.int64 if fits else object)
    numbers[~is_missing] = known if fits else objects(known)
    return Quantities(kind, numbers[indices], is_missing[indices], tick, timezone)


def of_booleans(flags: Array, missing: Array | None) -> Labels:
    indices = flags.view(np.int8)
    return Labels([False, True], indices if missing is None else np.where(missing, np.int8(-1), indices))


def of_times(times: Array, timezone: str | None = None) -> Quantities:
    """From numpy's datetime64 or timedelta64."""
    unit, multiple = np.datetime_data(times.dtype)
    if unit not in NANOSECONDS or multiple != 1:
        unit = "s" if unit in ("Y", "M", "W", "D", "h", "m") else "ns"
        times = times.astype(f"{times.dtype.char}8[{unit}]")
    kind = Kind.DATE if times.dtype.kind == "M" else Kind.DURATION
    return Quantities(kind, times.view(np.int64), np.isnat(times), NANOSECONDS[unit], timezone)
