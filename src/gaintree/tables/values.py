"""Single values: their plain form, their order, and dates and durations as whole nanoseconds."""

import datetime as dt
import math
from decimal import Decimal
from enum import Enum
from typing import Any

import numpy as np

from gaintree.model.errors import GaintreeError
from gaintree.model.schema import Kind, Name, Value
from gaintree.tables.sources import is_a

NANOSECONDS = {
    "D": 86_400 * 10**9,
    "h": 3_600 * 10**9,
    "m": 60 * 10**9,
    "s": 10**9,
    "ms": 10**6,
    "us": 10**3,
    "ns": 1,
}
# Beyond this, neighbouring integers are the same float.
EXACT_FLOATS = 2**53

_EPOCH = dt.datetime(1970, 1, 1)
_MICROSECOND = dt.timedelta(microseconds=1)


def plain(value: Any, column: Name) -> Value | None:
    """A cell as a plain Python value, and None if it is missing. Anything exotic becomes its text."""
    kind = type(value)
    if value is None or kind is str or kind is int or kind is bool:
        return value  # type: ignore[no-any-return]
    if isinstance(value, Enum):
        return plain(value.value, column)
    if isinstance(value, float | np.floating | Decimal):
        if math.isnan(value):
            return None
        return int(value) if isinstance(value, Decimal) and value == int(value) else float(value)
    if isinstance(value, np.datetime64 | np.timedelta64):
        if np.isnat(value):
            return None
        if not isinstance(item := value.item(), int):
            return item  # type: ignore[no-any-return]
        return from_nanoseconds(item, Kind.DATE if isinstance(value, np.datetime64) else Kind.DURATION)
    if isinstance(value, np.integer | np.bool_ | np.str_):
        return value.item()
    if is_a(value, "pandas.api.typing", "NAType", "NaTType"):
        return None
    if is_a(value, "pandas", "Period"):
        return plain(value.to_timestamp(), column)
    if is_a(value, "pandas", "Timestamp") and not value.nanosecond:
        return value.to_pydatetime()  # type: ignore[no-any-return]
    if is_a(value, "pandas", "Timedelta") and not value.nanoseconds:
        return value.to_pytimedelta()  # type: ignore[no-any-return]
    if isinstance(value, dt.date | dt.time | dt.timedelta):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple | set | frozenset | dict | np.ndarray):
        raise holds_collections(column, f"a {kind.__name__}")
    if isinstance(value, complex | np.complexfloating):
        raise GaintreeError(f"Complex data not supported: column {column!r} holds complex numbers.")
    return str(value)


def holds_collections(column: Name, what: str) -> GaintreeError:
    return GaintreeError(
        f"Column {column!r} holds {what} in a cell, where a single value is needed. Spread lists over "
        "several columns, join them into text, or leave the column out with `ignore`."
    )


def kind_of(value: Value) -> Kind:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Kind.NUMBER
    if isinstance(value, dt.date):
        return Kind.DATE
    return Kind.DURATION if isinstance(value, dt.timedelta) else Kind.CATEGORY


def sort_key(value: Value) -> tuple[int, Any]:
    """An order for a column that mixes types."""
    if isinstance(value, int | float):
        return 0, value
    if isinstance(value, dt.date | dt.timedelta):
        return 1, nanoseconds(value)
    return 2, str(value)


def whole_as_int(value: Any) -> Any:
    """A gap turns a column of integers into floats; they are the same categories."""
    return int(value) if type(value) is float and value.is_integer() and abs(value) <= EXACT_FLOATS else value


def nanoseconds(value: dt.date | dt.timedelta) -> int:
    """A duration's length, or the time since 1970. A date counts from its midnight."""
    if isinstance(value, dt.timedelta):
        coarse = dt.timedelta(value.days, value.seconds, value.microseconds)
        return coarse // _MICROSECOND * 1000 + getattr(value, "nanoseconds", 0)
    if not isinstance(value, dt.datetime):
        return (value - _EPOCH.date()).days * NANOSECONDS["D"]
    on_the_clock = dt.datetime.combine(value.date(), value.time()) - _EPOCH
    return nanoseconds(on_the_clock - (value.utcoffset() or dt.timedelta())) + getattr(value, "nanosecond", 0)


def from_nanoseconds(count: int, kind: Kind, timezone: str | None = None) -> dt.datetime | dt.timedelta:
    if count % 1000 or timezone:
        import pandas as pd

        if kind == Kind.DURATION:
            return pd.Timedelta(count)
        unit: Any = "ns" if count % 1000 else "us"
        stamp = pd.Timestamp(count // NANOSECONDS[unit], unit=unit, tz=timezone)
        return stamp if count % 1000 else stamp.to_pydatetime()
    elapsed = dt.timedelta(microseconds=count // 1000)
    return elapsed if kind == Kind.DURATION else _EPOCH + elapsed


def zone_name(zone: dt.tzinfo | None) -> str | None:
    """As Arrow spells it: `Europe/Paris`, `UTC` or `+08:00`."""
    import pyarrow as pa

    return None if zone is None else str(pa.lib.tzinfo_to_string(zone))
