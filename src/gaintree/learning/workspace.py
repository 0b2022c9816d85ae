"""Allocate what the kernels work on."""

from collections.abc import Callable, Sequence
from functools import cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from gaintree.kernels import layout
from gaintree.kernels.growing import UNSPENT
from gaintree.kernels.layout import Counter, Record, Rows, Scorer, Sorter, Table, Worker
from gaintree.kernels.packing import transpose
from gaintree.kernels.sorting import DIGIT_BITS
from gaintree.model.nodes import Array
from gaintree.model.schema import Kind
from gaintree.model.settings import Settings
from gaintree.tables.encoding import NARROW_VALUES, Column
from gaintree.tables.threads import map_in_threads, stretches
from gaintree.tables.weights import weight_unit

NEVER = 2**62

_ALGORITHMS = {"id3": layout.ID3, "c45": layout.C45, "compact": layout.COMPACT}
_CRITERIA = {"gain": layout.GAIN, "gain_ratio": layout.GAIN_RATIO, "gini": layout.GINI}
# J48's tolerance, and one that is well clear of rounding.
_C45_TOLERANCE = 1e-6
_TOLERANCE = 1e-10
# C4.5 leaves a column out of the average gain when it has this many categories to a row.
_MANY_CATEGORIES = 0.3
# The sizes that keep the counting tables within the processor's caches.
_KEYS_IN_HISTOGRAM = 1 << 21
_KEYS_OF_ONE_COLUMN = 1 << 17
_KEYS_IN_TALLY = 1 << 21
# Not a power of two, or a block's columns would all compete for one set of the cache.
_ROWS_IN_A_BLOCK = 33_000
_LOGARITHMS = 1 << 20
_STACK = 256
_MARGIN = 16
_PYTHON_SECONDS_PER_CODE = 5e-7


class Extent(NamedTuple):
    """What the kernels need to know of a column, apart from its rows."""

    kind: Kind
    n_values: int
    has_missing: bool

    @classmethod
    def of(cls, column: Column) -> "Extent":
        return cls(column.kind, len(column.values), column.has_missing)


def make_rules(settings: Settings, n_classes: int, weight: float) -> Record:
    """`weight` is that of the whole table."""
    values = {
        "algorithm": _ALGORITHMS[settings.algorithm],
        "criterion": _CRITERIA[settings.criterion],
        "n_classes": n_classes,
        "label_bits": max((n_classes - 1).bit_length(), 1),
        "max_depth": NEVER if settings.max_depth is None else min(settings.max_depth, NEVER),
        "min_leaf": settings.min_leaf,
        "min_gain": -np.inf if settings.min_gain is None else settings.min_gain,
        "tolerance": _C45_TOLERANCE if settings.algorithm == "c45" else _TOLERANCE,
        "confidence": settings.confidence,
        "z": -NormalDist().inv_cdf(settings.confidence),
        "weight_unit": weight_unit(weight),
    }
    return np.array([tuple(values[name] for name in layout.RULES.names or ())], layout.RULES)[0]


def describe_columns(extents: Sequence[Extent], rules: Record, weight: float) -> Array:
    is_id3, bits = rules.algorithm == layout.ID3, int(rules.label_bits)
    is_cut = [kind != Kind.CATEGORY and not (kind == Kind.ORDERED and is_id3) for kind, _, _ in extents]
    is_averaged = [
        cut or e.n_values < _MANY_CATEGORIES * weight for cut, e in zip(is_cut, extents, strict=True)
    ]
    averages_all = rules.algorithm != layout.C45 or not any(is_averaged)
    records, slots, n_kept = [], [0, 0], 0
    for extent, cut, averaged in zip(extents, is_cut, is_averaged, strict=True):
        is_wide, n_keys = extent.n_values > NARROW_VALUES, (extent.n_values + 1) << bits
        is_kept = n_keys <= min(_KEYS_OF_ONE_COLUMN, _KEYS_IN_HISTOGRAM - n_kept)
        offset = n_kept if is_kept else -1
        records.append(
            (slots[is_wide], n_keys, offset, is_wide, cut, extent.has_missing, averaged or averages_all)
        )
        slots[is_wide] += 1
        n_kept += n_keys if is_kept else 0
    return np.array(records, layout.COLUMN)


def pack(codes: Sequence[Array], columns: Array, n_rows: int, n_threads: int = 1) -> Table:
    """Lay out each column's codes for counting."""
    by_width: tuple[list[Array], list[Array]] = ([], [])
    for own, is_wide in zip(codes, columns["is_wide"].tolist(), strict=True):
        by_width[is_wide].append(own)
    narrow, wide = by_width
    table = Table(
        np.empty((n_rows, len(narrow)), np.uint8), np.empty((len(wide), n_rows), np.uint32), columns
    )
    turn = transpose.suited_to(table.narrow.size * _PYTHON_SECONDS_PER_CODE)

    def fill(rows: slice) -> None:
        if narrow:
            turn(np.array([own[rows] for own in narrow], np.uint8), table.narrow[rows])
        for slot, own in enumerate(wide):
            table.wide[slot, rows] = own[rows]

    map_in_threads(fill, stretches(n_rows, _ROWS_IN_A_BLOCK), n_threads, may_be_quick=True)
    return table


def make_entries(labels: Array, weights: Array | None) -> Array:
    """One entry for each row. `labels` are codes."""
    entries = np.empty(len(labels), layout.ENTRY)
    for rows in stretches(len(labels), _ROWS_IN_A_BLOCK):
        block = entries[rows]
        block["weight"] = 1.0 if weights is None else weights[rows]
        block["row"] = np.arange(rows.start, rows.stop, dtype=np.int32)
        block["label"] = labels[rows] - 1
    return entries


def make_rows(rules: Record, columns: Array, entries: Array, n_rows: int) -> Rows:
    """Room to deal out nodes of up to `n_rows` rows."""
    n_categories = max((n_keys for _, n_keys, _, _, is_cut, *_ in columns.tolist() if not is_cut), default=0)
    n_categories = (n_categories >> int(rules.label_bits)) + 1
    return Rows(
        entries,
        _private(len(entries) and n_rows, layout.ENTRY),
        _private(n_categories, np.int32, np.zeros),
        _private(n_categories + 6, np.int64),
        _private(_STACK, layout.OPEN),
    )


def make_worker(rules: Record, columns: Array, entries: Array, n_rows: int) -> Worker:
    """Room for nodes of up to `n_rows` rows. Memory that is never touched is never taken."""
    described = columns.tolist()
    most_keys = max((n_keys for _, n_keys, *_ in described), default=0)
    n_kept = max((offset + n_keys for _, n_keys, offset, *_ in described if offset >= 0), default=0)
    rows = make_rows(rules, columns, entries, n_rows)
    n_categories = len(rows.branch_of_code)
    n_tallied = min(most_keys, _KEYS_IN_TALLY)
    # Sorting starts with a cell for each row; the other ways make at most one for each key.
    n_cells = (n_rows if most_keys > n_tallied else min(n_rows, most_keys)) + 1
    state = _private(1, layout.STATE, np.zeros)[0]
    state["pause_at"] = NEVER
    spent_at = _private(len(columns), np.int64)
    spent_at[:] = UNSPENT
    return Worker(
        state,
        rows,
        Counter(
            _private(n_kept, np.float64),
            _private(n_tallied, np.float64, np.zeros),
            _private(n_tallied // 64 + 1, np.uint64, np.zeros),
            _private(n_tallied // 64 + 2, np.int32),
            _private(2 * len(columns), np.int64).reshape(-1, 2),
        ),
        Scorer(
            _x_log_x(min(1 << n_rows.bit_length(), _LOGARITHMS, 1 << max(16, most_keys.bit_length()))),
            _private(rules.n_classes, layout.SIDES),
            _private(n_categories, layout.VALUE),
            _private(n_categories, layout.CELL),
            _private(n_cells, layout.CELL),
            Sorter(_private(n_cells, layout.CELL), _private(1 << DIGIT_BITS, np.int64)),
        ),
        _private(n_cells, layout.CELL),
        _private(len(columns), layout.CANDIDATE, np.zeros),
        spent_at,
    )


def _private(size: int, dtype: Any, allocate: Callable[[int, Any], Array] = np.empty) -> Array:
    """An array with a margin, so that no cache line holds what two threads write."""
    return allocate(size + 2 * _MARGIN, dtype)[_MARGIN : size + _MARGIN]


@cache
def _x_log_x(size: int) -> Array:
    counts = np.arange(size, dtype=np.float64)
    return np.asarray(counts * np.log2(np.maximum(counts, 1.0)))
