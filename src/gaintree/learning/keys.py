"""Turn new rows' values into the keys that the router compares."""

import bisect
import datetime as dt
import math
from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from gaintree.kernels.routing import UNSEEN
from gaintree.model.errors import GaintreeError
from gaintree.model.nodes import Array
from gaintree.model.schema import Feature, Kind, Value
from gaintree.tables.cells import Cells, Labels, Quantities
from gaintree.tables.encoding import encode, look_up
from gaintree.tables.values import EXACT_FLOATS, kind_of, nanoseconds, whole_as_int

_HUGE = int(np.finfo(np.float64).max)
# The bounds of pandas' intervals turn into floats in a column with a gap: (0, 2] becomes (0.0, 2.0].
_BRACKETS = ("(", "[")


class Keys(NamedTuple):
    # Writes the keys of some rows into an array.
    fill: Callable[[slice, Array], object]
    unseen: Counter[Value]


class KeyMaker:
    """One column's keys. Where floats would not be exact, a key is how many thresholds the value exceeds."""

    def __init__(self, feature: Feature) -> None:
        self.feature = feature
        self._is_categorical = feature.kind.is_categorical
        self._is_float = feature.kind == Kind.NUMBER and not any(
            type(value) is int and abs(value) >= EXACT_FLOATS for value in feature.values
        )

    @property
    def limits(self) -> Array:
        """The key of each value that a node may cut at."""
        if self._is_float:
            return np.array(self.feature.values, np.float64)
        n_values = 0 if self.feature.kind == Kind.CATEGORY else len(self.feature.values)
        return np.arange(n_values, dtype=np.float64) + self._is_categorical

    @cached_property
    def _codes(self) -> dict[Any, float]:
        return {value: float(code) for code, value in enumerate(self.feature.values, 1)}

    @cached_property
    def _codes_by_spelling(self) -> dict[tuple[bool, str], float]:
        return {(type(value) is str, _spelling(value)): code for value, code in self._codes.items()}

    @cached_property
    def _thresholds(self) -> list[Any]:
        values: Any = self.feature.values
        return list(values if self.feature.kind == Kind.NUMBER else map(nanoseconds, values))

    def key(self, value: Value | None) -> float:
        if value is None:
            return math.nan
        if self._is_categorical:
            code = self._codes.get(value)
            return self._loose_code(value) if code is None else code
        number = self._number(value)
        if self._is_float and type(number) is float:
            return number
        if self._is_float:
            return float(min(max(number, -_HUGE), _HUGE))
        return math.nan if number != number else float(bisect.bisect_left(self._thresholds, number))

    def _loose_code(self, value: Value) -> float:
        """The category that this value is when read as another type: 1 and "1", True and "true"."""
        spelling, is_text = _spelling(value), type(value) is str
        code = self._codes_by_spelling.get((not is_text, spelling))
        if code is None and is_text and spelling.startswith(_BRACKETS):
            code = self._codes_by_spelling.get((True, spelling))
        if code is None and isinstance(value, dt.date):
            code = self._codes_by_spelling.get((False, spelling))
        return UNSEEN if code is None else code

    def _number(self, value: Any) -> Any:
        kind = self.feature.kind
        if isinstance(value, str) and kind != Kind.DURATION:
            try:
                value = (
                    _parse_number(value) if kind == Kind.NUMBER else dt.datetime.fromisoformat(value.strip())
                )
            except ValueError:
                raise self._mismatch(repr(value)) from None
        if kind == Kind.NUMBER and isinstance(value, int | float):
            return value
        if kind_of(value) != kind:
            raise self._mismatch(repr(value))
        if isinstance(value, dt.date) and bool(getattr(value, "tzinfo", None)) != bool(self.feature.timezone):
            import pandas as pd

            # A time without a zone is read on the clock of the side that has one.
            zone = self.feature.timezone
            value = pd.Timestamp(value).tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
        return nanoseconds(value)

    def _mismatch(self, found: str) -> GaintreeError:
        name, kind = self.feature.name, self.feature.kind
        return GaintreeError(
            f"Column {name!r} held {kind}s in training, but holds {found} here. "
            "Convert it, or leave such cells empty."
        )

    def keys(self, cells: Cells) -> Keys:
        if isinstance(cells, Quantities):
            if (convert := self._conversion(cells)) is not None:
                return Keys(partial(_fill_numbers, cells, convert), Counter())
            column = encode(self.feature.name, cells)
            cells = Labels([None, *column.plain_values()], column.codes)
        values, indices = cells.values, cells.indices
        if not self._is_categorical:
            # A Categorical may have levels that no row holds, and that are no numbers.
            is_used = np.zeros(len(values) + 1, bool)
            is_used[indices] = True
            values = [value if used else None for value, used in zip(values, is_used.tolist(), strict=False)]
        keys = list(map(self.key, values))
        table = np.array([*keys, math.nan])
        unseen: Counter[Any] = Counter()
        if self._is_categorical and UNSEEN in keys:
            times = np.bincount(indices.astype(np.intp) + 1, minlength=len(table))[1:]
            for place in np.flatnonzero((table[:-1] == UNSEEN) & (times > 0)).tolist():
                unseen[whole_as_int(values[place])] += int(times[place])
        elif self._is_categorical and keys == list(range(1, len(table))) and indices.min(initial=0) == 0:
            return Keys(lambda rows, out: np.add(indices[rows], 1.0, out=out, dtype=np.float64), unseen)
        return Keys(lambda rows, out: look_up(table, indices[rows], out), unseen)

    def _conversion(self, cells: Quantities) -> Callable[[Array], Array] | None:
        """How to get the keys of a whole array of numbers, if not value by value."""
        dtype = cells.numbers.dtype
        if (
            cells.kind != self.feature.kind
            or dtype.kind == "O"
            or bool(cells.timezone) != bool(self.feature.timezone)
        ):
            return None
        if self._is_float:
            return lambda numbers: numbers
        if dtype.kind == "f" or not all(type(threshold) is int for threshold in self._thresholds):
            return None
        bounds = np.iinfo(dtype)
        ticks = [min(threshold // cells.tick, bounds.max) for threshold in self._thresholds]
        within = np.array([tick for tick in ticks if tick >= bounds.min], dtype)
        return lambda numbers: np.searchsorted(within, numbers) + (len(ticks) - len(within))


def _fill_numbers(cells: Quantities, convert: Callable[[Array], Array], rows: slice, out: Array) -> None:
    out[:] = convert(cells.numbers[rows])
    if cells.missing is not None:
        out[cells.missing[rows]] = math.nan


def _parse_number(text: str) -> int | float:
    return int(text) if text.strip().lstrip("+-").isdecimal() else float(text or "nan")


def _spelling(value: Value) -> str:
    if isinstance(value, str) and value.startswith(_BRACKETS):
        return value.replace(".0, ", ", ").replace(".0]", "]").replace(".0)", ")")
    if isinstance(value, str):
        return value.lower() if value.lower() in ("true", "false") else value.removesuffix(".0")
    if isinstance(value, bool):
        return str(value).lower()
    return str(whole_as_int(value)).removesuffix(" 00:00:00")
