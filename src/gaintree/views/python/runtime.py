"""The functions that an exported `predict` calls. Their source is copied into the export.

They read a row as the library does, with nothing but the standard library.
"""

import datetime
import zoneinfo
from typing import Any


def read_cell(value: Any) -> Any:
    """A plain Python value, or None for any kind of gap."""
    if type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return value.item() if hasattr(value, "dtype") else value


def read_number(value: Any) -> Any:
    value = read_cell(value)
    if isinstance(value, str):
        return int(value) if value.strip().lstrip("+-").isdecimal() else read_cell(float(value or "nan"))
    return value if value is None or isinstance(value, int) else float(value)


def read_category(value: Any, known: set[Any]) -> Any:
    """1, 1.0 and "1" are one category, and so are True and "true"."""
    value = read_cell(value)
    if value is None or value in known:
        return value
    if not isinstance(value, str | int | float):
        value = float(value) if type(value).__name__ == "Decimal" else getattr(value, "value", value)
    is_bare_text = isinstance(value, str) and not value.startswith(("(", "["))
    others = (c for c in known if c == value or isinstance(c, str) != is_bare_text)
    return next((c for c in others if spelling_of(c) == spelling_of(value)), value)


def spelling_of(value: Any) -> str:
    text = str(value)
    if text.lower() in ("true", "false"):
        return text.lower()
    if text.startswith(("(", "[")):
        # pandas writes an interval's whole bounds as floats in a column with a gap.
        return text.replace(".0, ", ", ").replace(".0]", "]").replace(".0)", ")")
    return text.removesuffix(".0").removesuffix(" 00:00:00")


def read_moment(value: Any, zone: str | None = None) -> str | None:
    """ISO text with nine decimals, in UTC if there is a zone, so that text order is time order."""
    value = read_cell(value)
    if value is None:
        return None
    value = value.to_timestamp() if type(value).__name__ == "Period" else value
    nanosecond = getattr(value, "nanosecond", 0)
    if isinstance(value, int):
        # This is what numpy's nanoseconds turn into.
        microseconds, nanosecond = divmod(value, 1000)
        value = datetime.datetime(1970, 1, 1) + datetime.timedelta(microseconds=microseconds)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.fromisoformat(str(value).strip())
    if zone and not value.tzinfo:
        clock = datetime.datetime.strptime(zone, "%z").tzinfo if zone[0] in "+-" else zoneinfo.ZoneInfo(zone)
        value = value.replace(tzinfo=clock)
    if zone:
        value = value.astimezone(datetime.timezone.utc)  # noqa: UP017
    return f"{value.replace(tzinfo=None).isoformat(' ', 'microseconds')}{nanosecond:03}"


def read_nanoseconds(value: Any) -> Any:
    value = read_cell(value)
    if value is None or isinstance(value, int):
        return value
    microseconds = (value.days * 86_400 + value.seconds) * 10**6 + value.microseconds
    return microseconds * 1000 + getattr(value, "nanoseconds", 0)


def blend_branches(values: list[Any], nodes: list[Any], classes: list[Any], tie: float) -> Any:
    """Follow every branch that a missing value may take, and add up the answers by their shares."""
    totals, pending = [0.0] * len(classes), [(0, 1.0)]
    while pending:
        node, share = pending.pop()
        probabilities, column, branches = nodes[node]
        taken = []
        for child, share_of_missing, relation, operand in branches:
            value = values[column]
            if value is None:
                taken += [(child, share * share_of_missing)] if share_of_missing else []
            elif value_passes(value, relation, operand):
                taken.append((child, share))
        pending += taken
        for label, probability in () if taken else probabilities.items():
            totals[label] += share * probability
    least = max(totals) - tie
    return next(classes[label] for label, total in enumerate(totals) if total >= least)


def value_passes(value: Any, relation: str, operand: Any) -> Any:
    if relation in ("<=", ">"):
        return (value <= operand) == (relation == "<=")
    if relation in ("in", "not in"):
        return (value in operand) == (relation == "in")
    return relation == "known"
