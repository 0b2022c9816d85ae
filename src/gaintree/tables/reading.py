"""Read a pandas, polars, Arrow or numpy column, or a list, without changing it and mostly without copying."""

from typing import Any

import numpy as np

from gaintree.model.errors import GaintreeError
from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Name, Value
from gaintree.tables.arrow import read_arrow
from gaintree.tables.cells import Cells, Labels, Quantities, as_quantities, of_booleans, of_times
from gaintree.tables.distinct import distinct_items, is_worth_hashing
from gaintree.tables.sources import is_a, objects
from gaintree.tables.values import kind_of, plain, zone_name

# Below this many cells, a Python loop is quicker than calling a library.
_FEW_OBJECTS = 100


def read_column(column: Any, name: Name) -> Cells:
    if isinstance(column, Cells):
        return column
    if is_a(column, "pandas", "Series", "Index"):
        column = column.array
    if isinstance(column, np.ndarray):
        return _read_numpy(column, name)
    if is_a(column, "pandas.api.extensions", "ExtensionArray"):
        return _read_pandas(column, name)
    if is_a(column, "polars", "Series"):
        return _read_polars(column, name)
    if is_a(column, "pyarrow", "Array", "ChunkedArray"):
        return read_arrow(column, name)
    return _read_objects(objects(list(column)), name)


def _read_polars(column: Any, name: Name) -> Cells:
    import polars as pl

    if column.dtype == pl.Object:
        return _read_objects(objects(column.to_list()), name)
    # In the newest form its text is not copied.
    return read_arrow(
        column.to_arrow(compat_level=pl.CompatLevel.newest() if column.dtype == pl.String else None), name
    )


def _read_pandas(column: Any, name: Name) -> Cells:
    import pandas as pd

    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        levels = dtype.categories.array
        is_text = isinstance(levels, pd.arrays.ArrowStringArray)
        values = (
            levels.__arrow_array__().to_pylist() if is_text else [plain(v, name) for v in levels.tolist()]
        )
        return Labels(values, column.codes, bool(dtype.ordered))
    if isinstance(column, pd.arrays.ArrowExtensionArray):
        return read_arrow(column.__arrow_array__(), name)
    if isinstance(dtype, pd.DatetimeTZDtype):
        return of_times(column.tz_convert(None).to_numpy(), zone_name(dtype.tz))
    if isinstance(column, pd.arrays.IntegerArray | pd.arrays.BooleanArray):
        filled = column.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        missing = column.isna()
        return of_booleans(filled, missing) if dtype.kind == "b" else Quantities(Kind.NUMBER, filled, missing)
    if isinstance(column, pd.arrays.FloatingArray):
        return _read_numpy(column.to_numpy(np.float64, na_value=np.nan), name)
    if isinstance(dtype, pd.PeriodDtype):
        return of_times(column.to_timestamp().to_numpy())
    return _read_numpy(np.asarray(column), name)


def _read_numpy(column: Array, name: Name) -> Cells:
    if column.ndim != 1:
        raise GaintreeError(f"{name!r} must be one column of values, but has the shape {column.shape}.")
    if is_a(column, "numpy.ma", "MaskedArray"):
        return _read_objects(objects(column.tolist()), name)
    kind = column.dtype.kind
    if kind in "iuf":
        is_usual = column.dtype.isnative and (kind != "f" or column.itemsize in (4, 8))
        return Quantities(Kind.NUMBER, column if is_usual else column.astype(f"{kind}8"))
    if kind == "b":
        return of_booleans(column, None)
    return of_times(column) if kind in "mM" else _read_objects(column.astype(object, copy=False), name)


def _read_objects(column: Array, name: Name) -> Cells:
    labels = _label_objects(column, name)
    kinds = {kind_of(value) for value in labels.values if value is not None}
    if len(kinds) != 1 or kinds == {Kind.CATEGORY}:
        return labels
    return as_quantities(kinds.pop(), labels.values, labels.indices)


def _label_objects(column: Array, name: Name) -> Labels:
    if len(column) <= _FEW_OBJECTS:
        return _label_one_by_one(column, name)
    # A column usually repeats the very same few objects, whose addresses hash faster than they do.
    if is_worth_hashing(len(column)) and (
        found := distinct_items(np.frombuffer(column.tobytes(), np.uint8), column.itemsize)
    ):
        return Labels(
            [plain(value, name) for value in column[found.first_rows]], found.numbers, is_tight=True
        )
    import pyarrow as pa

    try:
        texts = pa.array(column, pa.large_string(), from_pandas=True)
    except (pa.ArrowException, UnicodeError):
        return _label_one_by_one(column, name)
    labels = read_arrow(texts, name)
    assert isinstance(labels, Labels)
    return labels


def _label_one_by_one(column: Array, name: Name) -> Labels:
    places: dict[Value | None, int] = {}
    indices = [places.setdefault(plain(value, name), len(places)) for value in column]
    return Labels(list(places), np.array(indices, np.intp), is_tight=True)
