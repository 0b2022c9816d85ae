"""How the exported function names, reads and compares each column."""

import datetime as dt
import keyword
import math
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple

from gaintree.model.schema import Feature, Kind, Value
from gaintree.tables.values import kind_of, nanoseconds
from gaintree.views.moments import sortable
from gaintree.views.python import runtime

_TAKEN = {"row", "math", *vars(runtime)}


class Column(NamedTuple):
    variable: str
    # The expression that gets its value from `row`, with the functions and the constant that it needs.
    reading: str
    functions: tuple[Callable[..., Any], ...]
    # A threshold or category in the form that the reading gives.
    literal: Callable[[Any], str]
    constant: str = ""


def column_of(feature: Feature, place: int) -> Column:
    variable = feature.name if _is_free(feature.name) else f"_column_{place}"
    cell, kinds = f"row[{feature.name!r}]", set(map(kind_of, feature.values))

    def column(reader: Callable[..., Any], spell: Callable[[Any], str], *arguments: str) -> Column:
        reading = f"{reader.__name__}({', '.join([cell, *arguments])})"
        return Column(str(variable), reading, (runtime.read_cell, reader), spell)

    if feature.kind == Kind.NUMBER:
        return column(runtime.read_number, literal)
    if feature.kind == Kind.DURATION or kinds == {Kind.DURATION}:
        return column(runtime.read_nanoseconds, lambda value: f"{nanoseconds(value):_}")
    if feature.kind == Kind.DATE or kinds == {Kind.DATE}:
        is_aware = any(getattr(value, "tzinfo", None) for value in feature.values)
        zone = [repr(feature.timezone or "+00:00")] if feature.timezone or is_aware else []
        return column(runtime.read_moment, lambda value: repr(sortable(value)), *zone)
    categories = column(runtime.read_category, _category, f"_KNOWN_{place}")
    constant = f"_KNOWN_{place} = {{{', '.join(map(_category, feature.values))}}}"
    return categories._replace(functions=(*categories.functions, runtime.spelling_of), constant=constant)


def literal(value: Value) -> str:
    """Source that makes the value. The standard library's times end at microseconds."""
    if isinstance(value, dt.timedelta):
        return f"datetime.timedelta(microseconds={nanoseconds(value) // 1000})"
    for kind in (dt.datetime, dt.date, dt.time):
        if isinstance(value, kind):
            return f"datetime.{kind.__name__}.fromisoformat({kind.isoformat(value)!r})"  # type: ignore[arg-type]
    return {math.inf: "math.inf", -math.inf: "-math.inf"}.get(value) or repr(value)  # type: ignore[arg-type]


def _category(value: Value) -> str:
    """Times of day, and dates among other values, are matched by their spelling."""
    return literal(value if isinstance(value, str | int | float) else str(value))


def _is_free(name: object) -> bool:
    """Whether a variable can have this name. Python reads names that normalise alike as one."""
    if not isinstance(name, str) or not name.isidentifier() or not unicodedata.is_normalized("NFKC", name):
        return False
    return not (keyword.iskeyword(name) or name.startswith("_") or name in _TAKEN)
