"""Categories, classes and thresholds in JSON. A type that JSON lacks is an object that names the type."""

import datetime as dt
import math
import re
from typing import Any, cast
from zoneinfo import ZoneInfo

from gaintree.model.schema import Value
from gaintree.tables.values import nanoseconds
from gaintree.views.storage.checks import Damage, expect, field, items

_OFFSET = re.compile(r"[+-]\d\d:\d\d")
_NANOSECOND = re.compile(r"\.\d{6}(\d{3})")


def write_values(values: tuple[Value, ...]) -> list[Any]:
    return [value if isinstance(value, str | int) else _written(value) for value in values]


def _written(value: Value) -> Any:
    if isinstance(value, dt.datetime):
        # zoneinfo calls a zone's name `key`, and pytz `zone`.
        name = getattr(value.tzinfo, "key", None) or getattr(value.tzinfo, "zone", None)
        return {"datetime": value.isoformat()} | ({"zone": name} if name else {})
    if isinstance(value, dt.date):
        return {"date": value.isoformat()}
    if isinstance(value, dt.time):
        return {"time": value.isoformat()}
    if isinstance(value, dt.timedelta):
        return {"nanoseconds": nanoseconds(value)}
    return {"float": str(value)} if value in (math.inf, -math.inf) else value


def read_values(parent: dict[str, Any], key: str) -> tuple[Value, ...]:
    stored = items(parent, key, str, bool, int, float, dict)
    try:
        values = tuple(_read(value) if type(value) is dict else value for value in stored)
    except (ValueError, OverflowError) as error:
        raise Damage(f"{key!r} holds a value that cannot be read ({error})") from None
    expect(all(value == value for value in values), f"{key!r} holds NaN")
    return values


def _read(stored: dict[str, Any]) -> Value:
    if "float" in stored:
        return float(field(stored, "float", str))
    if "date" in stored:
        return dt.date.fromisoformat(field(stored, "date", str))
    if "time" in stored:
        return dt.time.fromisoformat(field(stored, "time", str))
    if "nanoseconds" in stored:
        length = field(stored, "nanoseconds", int)
        if length % 1000 == 0:
            return dt.timedelta(microseconds=length // 1000)
        import pandas as pd

        return cast(dt.timedelta, pd.Timedelta(length, "ns"))
    return _datetime(stored)


def _datetime(stored: dict[str, Any]) -> dt.datetime:
    text = field(stored, "datetime", str)
    moment = dt.datetime.fromisoformat(text)
    if moment.tzinfo:
        # The exports work in UTC, which overflows at the very ends of the calendar.
        moment.astimezone(dt.UTC)
    if "zone" in stored:
        expect(moment.tzinfo, "a datetime has a zone but no offset")
        moment = moment.astimezone(zone(field(stored, "zone", str)))
    if finer := _NANOSECOND.search(text):
        import pandas as pd

        return pd.Timestamp(moment).as_unit("ns") + pd.Timedelta(int(finer[1]), "ns")
    return moment


def zone(name: str) -> dt.tzinfo | None:
    """The zone of an IANA name or of an offset such as `+08:00`, the two spellings that Arrow has."""
    try:
        return dt.datetime.strptime(name, "%z").tzinfo if _OFFSET.fullmatch(name) else ZoneInfo(name)
    except (ValueError, KeyError, OSError, ImportError, TypeError, RecursionError):
        raise Damage(f"the time zone {name[:60]!r} is unknown") from None
