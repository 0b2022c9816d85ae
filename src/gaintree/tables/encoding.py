"""Turn a column's cells into codes: 0 for missing, then its distinct values in order from 1."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING, Kind, Name, Value
from gaintree.tables.cells import Cells, Labels, Quantities
from gaintree.tables.distinct import distinct_items, is_worth_hashing
from gaintree.tables.sources import objects
from gaintree.tables.values import EXACT_FLOATS, NANOSECONDS, sort_key, whole_as_int

# The most values that one byte can code.
NARROW_VALUES = 255
# Looking codes up in pieces keeps numpy's widened copy of the indices in the cache.
_PIECE = 1 << 15
_SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class Column:
    name: Name
    kind: Kind
    # Ascending. Categories are Python objects; others are numbers, in the ticks of `scale`.
    values: Array
    codes: Array
    has_missing: bool
    # What the numbers stand for. Its own arrays are empty.
    scale: Quantities | None = None

    @property
    def is_whole(self) -> bool:
        """Whether its numbers are all whole, or its dates and durations whole days."""
        if self.scale is not None and self.kind != Kind.NUMBER:
            return not (self.values % (NANOSECONDS["D"] // self.scale.tick)).any()
        return self.values.dtype.kind != "f" or bool((self.values == np.floor(self.values)).all())

    def plain_values(self, codes: Array | None = None) -> list[Value]:
        chosen = self.values if codes is None else self.values[codes - 1]
        return list(chosen.tolist()) if self.scale is None else self.scale.to_values(chosen)

    def as_categories(self) -> Self:
        if self.kind.is_categorical:
            return self
        values = self.plain_values()
        whole = [whole_as_int(value) for value in values]
        values = values if any(type(value) is float for value in whole) else whole
        return replace(self, kind=Kind.CATEGORY, values=objects(values), scale=None)

    def cells(self, rows: Array) -> Cells:
        """These rows as they were read."""
        codes = self.codes[rows]
        if self.scale is None or len(self.values) == 0:
            return Labels([None, *self.plain_values()], codes)
        numbers = self.values[codes.astype(np.intp) - 1]
        return replace(self.scale, numbers=numbers, missing=codes == MISSING)

    def take(self, rows: Array) -> Self:
        """These rows alone, coded as if there had been no others."""
        codes = self.codes[rows]
        is_used = _used(codes, len(self.values) + 1)
        if not is_used[1:].all():
            codes = look_up(_ranks(is_used[1:], after_missing=True), codes)
        return replace(self, values=self.values[is_used[1:]], codes=codes, has_missing=bool(is_used[MISSING]))


def encode(name: Name, cells: Cells, narrow: Array | None = None) -> Column:
    """Codes that fit in a byte are written to `narrow`, if that is given."""
    if isinstance(cells, Labels):
        return _encode_labels(name, cells, narrow)
    values, codes = _rank_numbers(cells)
    if narrow is not None and codes.dtype == narrow.dtype:
        narrow[:], codes = codes, narrow
    has_missing = len(codes) > 0 and bool(codes.min() == MISSING)
    if cells.numbers.dtype.kind == "f":
        # Adding zero turns -0.0 into 0.0.
        values = values.astype(np.float64) + 0.0
    scale = Quantities(cells.kind, np.empty(0), None, cells.tick, cells.timezone)
    return Column(name, cells.kind, values, codes, has_missing, scale)


def look_up(table: Array, indices: Array, out: Array | None = None) -> Array:
    """`table[indices]`, where -1 is the last."""
    out = np.empty(len(indices), table.dtype) if out is None else out
    for start in range(0, len(indices), _PIECE):
        piece = indices[start : start + _PIECE].astype(np.intp)
        table.take(piece, out=out[start : start + _PIECE], mode="wrap")
    return out


def used_values(labels: Labels) -> tuple[list[Value | None], bool]:
    """The values with None for any that no row holds, and whether a row is missing."""
    if labels.is_tight:
        return list(labels.values), None in labels.values
    is_used = _used(labels.indices, len(labels.values) + 1).tolist()
    pairs = list(zip(labels.values, is_used, strict=False))
    has_missing = is_used[-1] or any(value is None and used for value, used in pairs)
    return [value if used else None for value, used in pairs], has_missing


def _used(indices: Array, size: int) -> Array:
    """Which of so many places occur, -1 being the last."""
    is_used = np.zeros(size, bool)
    is_used[indices[:_SAMPLE].astype(np.intp)] = True
    if len(indices) > _SAMPLE:
        # Most columns show all their values at once, and then only the extremes are in doubt.
        lowest = int(indices.min())
        is_used[lowest] = is_used[indices.max()] = True
        for start in range(0, len(indices), _PIECE):
            if is_used[max(lowest, 0) : -1].all():
                break
            is_used[indices[start : start + _PIECE].astype(np.intp)] = True
    return is_used


def _code_type(n_values: int) -> type[np.unsignedinteger[Any]]:
    return np.uint8 if n_values <= NARROW_VALUES else np.uint32


def _ranks(is_used: Array, after_missing: bool = False) -> Array:
    ranks = np.cumsum(is_used, dtype=_code_type(int(np.count_nonzero(is_used))))
    return np.insert(ranks, 0, MISSING) if after_missing else ranks


def _encode_labels(name: Name, labels: Labels, narrow: Array | None) -> Column:
    values, has_missing = used_values(labels)
    distinct: list[Any] = [value for value in dict.fromkeys(values) if value is not None]
    is_text = all(type(value) is str for value in distinct)
    if not is_text and not any(type(whole_as_int(value)) is float for value in distinct):
        distinct = [whole_as_int(value) for value in distinct]
    if not labels.is_ordered:
        distinct.sort(key=None if is_text else sort_key)
    code_of = {value: code for code, value in enumerate(distinct, 1)}
    recoding = np.array(
        [code_of.get(value, MISSING) for value in values] + [MISSING], _code_type(len(distinct))
    )
    kind = Kind.ORDERED if labels.is_ordered else Kind.CATEGORY
    out = narrow if len(distinct) <= NARROW_VALUES else None
    if distinct == values and labels.indices.dtype.kind == "i":
        codes = np.add(labels.indices, 1, out, dtype=recoding.dtype, casting="unsafe")
    else:
        codes = look_up(recoding, labels.indices, out)
    return Column(name, kind, objects(distinct), codes, has_missing)


def _rank_numbers(cells: Quantities) -> tuple[Array, Array]:
    """The distinct known numbers, and each row's code."""
    numbers, missing = cells.numbers, cells.missing
    if numbers.dtype.kind == "f":
        missing = np.isnan(numbers)
    if missing is None or not missing.any():
        return _rank_known(numbers)
    known = np.flatnonzero(~missing)
    values, known_codes = _rank_known(numbers[known])
    codes = np.zeros(len(numbers), known_codes.dtype)
    codes[known] = known_codes
    return values, codes


def _rank_known(numbers: Array) -> tuple[Array, Array]:
    if len(numbers) <= _SAMPLE or numbers.dtype == object:
        return _rank_by_sorting(numbers)
    sample = numbers[:: len(numbers) // _SAMPLE]
    if numbers.dtype.kind != "f" or (sample == np.floor(sample)).all():
        low, high = numbers.min().item(), numbers.max().item()
        if high - low <= 4 * len(numbers) and max(high, -low) < EXACT_FLOATS:
            offsets = numbers.astype(np.intp)
            if numbers.dtype.kind != "f" or (offsets == numbers).all():
                offsets -= int(low)
                is_used = np.zeros(int(high - low) + 1, bool)
                is_used[offsets] = True
                return np.flatnonzero(is_used) + int(low), _ranks(is_used).take(offsets)
    if is_worth_hashing(len(numbers)) and (
        found := distinct_items(np.ascontiguousarray(numbers).view(np.uint8), numbers.itemsize)
    ):
        values, ranks = _rank_by_sorting(numbers[found.first_rows])
        return values, look_up(ranks, found.numbers)
    return _rank_by_sorting(numbers)


def _rank_by_sorting(numbers: Array) -> tuple[Array, Array]:
    order = numbers.argsort()
    ascending = numbers.take(order)
    is_first = np.ones(len(numbers), bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_first[1:])
    ranks = _ranks(is_first)
    codes = np.empty_like(ranks)
    codes[order] = ranks
    return ascending[is_first], codes
