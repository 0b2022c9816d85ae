"""Dates and durations in their usual spellings."""

import datetime as dt
import re
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.tables.files.arrays import Column, first_true, matches, strings, try_cast
from gaintree.tables.files.problems import CellError

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"((?:{'|'.join(_MONTH_NAMES)})[a-z]*)\.?"
_YEAR, _PART, _DAY = r"(\d{4}|\d\d)", r"(\d\d?)", r"(\d\d?)(?:st|nd|rd|th)?"
# Each spelling with the order of its parts. `?` is day and month, in an order that the column must show.
_SPELLINGS = (
    (rf"(\d{{4}})[-/.年] ?{_PART}[-/.月] ?{_PART}日?", "ymd"),
    (rf"{_PART}\.{_PART}\.(\d{{4}})", "dmy"),
    (r"(\d\d)\.(\d\d)\.(\d\d)", "dmy"),
    (rf"{_PART}/{_PART}/{_YEAR}", "??y"),
    (rf"{_PART}-{_PART}-(\d{{4}})", "??y"),
    (rf"{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}", "dmy"),
    (rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}", "mdy"),
)
_DAY_NAMES = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = rf"(?:(?:{'|'.join(_DAY_NAMES)})[a-z]*,? )?"
# How a date starts if not with a digit.
DATE_WORD = "|".join(_MONTH_NAMES + _DAY_NAMES)
_CLOCK = r"(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?"
_DATE = rf"(?i){_WEEKDAY}(?:{'|'.join(pattern for pattern, _ in _SPELLINGS)})(?:(?:t|,? +){_CLOCK})?"
_PARTS = re.compile(rf"{_WEEKDAY}(.+?)(?:(?:t|,? +){_CLOCK})?", re.I)
_DURATION = r"-?\d+ days?(?:,? \+?\d\d?:\d\d:\d\d(?:\.\d+)?)?"
_ISO_TYPES = (pa.date32(), *(pa.timestamp(unit, zone) for zone in (None, "UTC") for unit in ("us", "ns")))


class DayOrderError(CellError):
    def __init__(self, text: str) -> None:
        remedy = "Pass `dayfirst` (--day-first or --month-first), or write the dates as 2024-01-31."
        super().__init__(text, "has ambiguous dates, whose day and month cannot be told apart", remedy)


def iso_dates(cells: Column) -> Column | None:
    """The quick way, for dates that Arrow reads as they stand."""
    sample = cells[:100].drop_null()
    if not len(sample) or not sample[0].as_py()[:4].isdigit():
        return None
    for kind in _ISO_TYPES:
        if try_cast(sample, kind) is not None and (dates := try_cast(cells, kind)) is not None:
            return dates
    return None


def look_like_dates(texts: Column) -> Column:
    return matches(texts, _DATE)


def day_order(texts: Column) -> bool | None:
    """Whether the day comes first, by the first date that can be read in only one way."""
    for text in texts.filter(look_like_dates(texts)).to_pylist():
        day = _split(text)[0]
        as_day_first, as_month_first = _day(day, True), _day(day, False)
        if (as_day_first is None) != (as_month_first is None):
            return as_month_first is None
    return None


def dates(texts: Column, dayfirst: bool | None) -> Column:
    """Tidy texts that all look like dates, as dates. Times with a zone are given in UTC."""
    if dayfirst is None:
        dayfirst = day_order(texts)
    spelt = strings([text and _iso(text, dayfirst) for text in texts.to_pylist()])
    for kind in _ISO_TYPES:
        if (values := try_cast(spelt, kind)) is not None:
            return values
    has_zone = matches(spelt, r".*T.*[-+Z].*")
    if pc.any(has_zone).as_py() and (naive := first_true(pc.invert(has_zone))) is not None:
        raise CellError(texts[naive].as_py(), "mixes times with and without a zone", "Give each its zone.")
    odd = next(at for at in range(len(spelt)) if spelt[at].is_valid and iso_dates(spelt[at : at + 1]) is None)
    raise _impossible(texts[odd].as_py())


def are_durations(texts: Column) -> bool:
    """`3 days 04:00:00`, as pandas writes it. `3 days` alone is as likely a category."""
    return bool(pc.all(matches(texts, _DURATION)).as_py() and pc.any(pc.match_substring(texts, ":")).as_py())


def durations(texts: Column) -> Column:
    import pandas as pd

    spelt = texts.to_pylist()
    values = pa.array(pd.to_timedelta(spelt, errors="coerce"))
    # pandas reads a bare number as nanoseconds.
    is_unread = pc.or_(pc.and_(pc.is_null(values), pc.is_valid(texts)), matches(texts, r"[-+\d.]+"))
    if (odd := first_true(is_unread)) is not None:
        raise CellError(spelt[odd], "must hold durations", "Write it as 3 days 04:00:00, or leave it empty.")
    return values


def _split(text: str) -> tuple[str, ...]:
    parts = _PARTS.fullmatch(text)
    assert parts is not None
    return parts.groups("")


def _iso(text: str, dayfirst: bool | None) -> str:
    day_text, hour, minute, second, fraction, half, zone = _split(text)
    day = _day(day_text, dayfirst is not False)
    if day is None:
        raise _impossible(text)
    if dayfirst is None and day != _day(day_text, False):
        raise DayOrderError(text)
    if not hour:
        return day
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half and int(hour) <= 12 else int(hour)
    zone = "Z" if zone.isalpha() else zone
    return f"{day}T{hours:02}:{minute}:{second or '00'}{fraction and '.' + fraction}{zone}"


@lru_cache(maxsize=2**16)
def _day(text: str, dayfirst: bool) -> str | None:
    for pattern, order in _SPELLINGS:
        if found := re.fullmatch(pattern, text, re.I):
            part = dict(zip(order.replace("??", "dm" if dayfirst else "md"), found.groups(), strict=True))
            month = int(part["m"]) if part["m"].isdigit() else _MONTH_NAMES.index(part["m"][:3].lower()) + 1
            year = int(part["y"]) if len(part["y"]) == 4 else dt.datetime.strptime(part["y"], "%y").year
            try:
                return dt.date(year, month, int(part["d"])).isoformat()
            except ValueError:
                break
    return None


def _impossible(text: str) -> CellError:
    remedy = "Correct it, and keep day and month in one order throughout."
    return CellError(text, "has a date that does not exist", remedy)
