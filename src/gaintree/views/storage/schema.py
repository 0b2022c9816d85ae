"""The columns and classes of a model file."""

import datetime as dt
import sys
from itertools import pairwise
from typing import Any

from gaintree.model import limits
from gaintree.model.schema import Feature, Kind, Schema, Value
from gaintree.tables.values import nanoseconds
from gaintree.views.storage.checks import expect, field, items
from gaintree.views.storage.values import read_values, write_values, zone


def write_schema(schema: Schema) -> dict[str, Any]:
    return {
        "target": schema.target,
        "classes": write_values(schema.classes),
        "columns": schema.columns,
        "ignored": [{"name": name, "reason": reason} for name, reason in schema.ignored.items()],
        "features": [
            {
                "name": feature.name,
                "kind": feature.kind.value,
                "has_missing": feature.has_missing,
                "timezone": feature.timezone,
                "values": write_values(feature.values),
            }
            for feature in schema.features
        ],
    }


def read_schema(document: dict[str, Any]) -> Schema:
    columns = items(document, "columns", str, int)
    limits.COLUMNS.check(len(columns), "The model")
    limits.CLASSES.check(len(field(document, "classes", list)), "The model")
    classes = read_values(document, "classes")
    expect(classes and _are_distinct(classes), "'classes' is empty or holds a class twice")
    features = tuple(map(_feature, items(document, "features", dict)))
    names = {feature.name for feature in features}
    expect(len(set(columns)) == len(columns) and len(names) == len(features), "a column is listed twice")
    expect(names <= set(columns), "a feature is not among the columns")
    ignored = {
        field(entry, "name", str, int): field(entry, "reason", str)
        for entry in items(document, "ignored", dict)
    }
    return Schema(features, field(document, "target", str, int), classes, tuple(columns), ignored)


def _feature(stored: dict[str, Any]) -> Feature:
    name = field(stored, "name", str, int)
    expect(field(stored, "kind", str) in list(Kind), f"column {name!r} is of an unknown kind")
    kind, timezone = Kind(stored["kind"]), field(stored, "timezone", str, type(None))
    if timezone is not None:
        zone(timezone)
    if kind.is_categorical:
        limits.CATEGORIES.check(len(field(stored, "values", list)), f"Column {name!r} of the model")
    feature = Feature(name, kind, read_values(stored, "values"), field(stored, "has_missing", bool), timezone)
    if kind.is_categorical:
        expect(_are_distinct(feature.values), f"column {name!r} lists a category twice")
    else:
        order = [_position(feature, threshold) for threshold in feature.values]
        expect(all(a < b for a, b in pairwise(order)), f"the thresholds of column {name!r} do not ascend")
    return feature


def _are_distinct(values: tuple[Value, ...]) -> bool:
    # Python holds True equal to 1, but a table may have both.
    return len({(value, type(value) is bool) for value in values}) == len(values)


def _position(feature: Feature, threshold: Value) -> Any:
    """What a threshold is ordered by, once it is seen to suit its column."""
    if feature.kind == Kind.NUMBER:
        suits = type(threshold) is float or (type(threshold) is int and abs(threshold) <= sys.float_info.max)
    elif feature.kind == Kind.DURATION:
        suits = isinstance(threshold, dt.timedelta)
    else:
        is_aware = getattr(threshold, "tzinfo", None) is not None
        suits = isinstance(threshold, dt.date) and is_aware == (feature.timezone is not None)
    expect(suits, f"a threshold of column {feature.name!r} is not a {feature.kind}")
    return nanoseconds(threshold) if isinstance(threshold, dt.date) else threshold
