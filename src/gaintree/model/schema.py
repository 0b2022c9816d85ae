"""What a model knows about its table: the columns, their values and the classes."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

# Columns of an array or of a list of rows are named by their position.
Name: TypeAlias = str | int
# A date or duration with nanoseconds is pandas' subclass of datetime or timedelta.
Value: TypeAlias = str | bool | int | float | dt.date | dt.datetime | dt.time | dt.timedelta

# A value's code is its place in `Feature.values`, counted from 1.
MISSING = 0


class Kind(StrEnum):
    CATEGORY = "category"
    ORDERED = "ordered"
    NUMBER = "number"
    DATE = "date"
    DURATION = "duration"

    @property
    def is_categorical(self) -> bool:
        return self in (Kind.CATEGORY, Kind.ORDERED)


@dataclass(frozen=True)
class Feature:
    """A column that the tree may test.

    `values` holds a categorical column's training categories in branch order. For any other column it
    holds the thresholds that the tree uses, ascending; a `date` among them stands for its midnight.
    """

    name: Name
    kind: Kind
    values: tuple[Value, ...]
    has_missing: bool
    # The zone of a date column that has one. Its thresholds are then aware datetimes.
    timezone: str | None = None

    def value(self, code: int) -> Value:
        return self.values[code - 1]


@dataclass(frozen=True)
class Schema:
    features: tuple[Feature, ...]
    target: Name
    # Ascending, so that the first of tied classes is the smallest label.
    classes: tuple[Value, ...]
    # Every training column but the target, in order: rows without names are read by position.
    columns: tuple[Name, ...]
    # Why each column was set aside.
    ignored: Mapping[Name, str] = field(default_factory=dict)
