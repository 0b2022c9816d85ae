"""Some rows of a table less one column, as the kind of table that it was."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.model.nodes import Array
from gaintree.tables.sources import is_a


def select(data: Any, rows: Array, without: int) -> Any:
    """`data` is anything that `as_frame` reads. Rows and the column are given by position."""
    if is_a(data, "pandas", "DataFrame"):
        return data.iloc[:, np.arange(data.shape[1]) != without].take(rows)
    if is_a(data, "polars", "LazyFrame"):
        return select(data.collect(), rows, without).lazy()
    if is_a(data, "polars", "DataFrame"):
        return data[rows, _less(range(data.width), without)]
    if is_a(data, "pyarrow", "Table", "RecordBatch"):
        return data.remove_column(without).take(rows)
    if isinstance(data, Mapping):
        return {name: _of_column(data[name], rows) for name in _less(data, without)}
    if isinstance(data, list | tuple):
        return _of_rows(data, rows, without)
    array = np.asanyarray(data)
    if array.dtype.names:
        return array[_less(array.dtype.names, without)][rows]
    return np.delete(array[rows], without, 1)


def _less(items: Any, without: int) -> list[Any]:
    return [item for place, item in enumerate(items) if place != without]


def _of_column(column: Any, rows: Array) -> Any:
    if is_a(column, "polars", "Series"):
        return column.gather(rows)
    if hasattr(column, "take"):
        return column.take(rows)
    values = list(column)
    return [values[row] for row in rows.tolist()]


def _of_rows(data: Any, rows: Array, without: int) -> list[Any]:
    chosen = [data[row] for row in rows.tolist()]
    if chosen and hasattr(chosen[0], "keys"):
        dropped = list(dict.fromkeys(key for row in data for key in row.keys()))[without]  # noqa: SIM118
        return [{key: value for key, value in row.items() if key != dropped} for row in chosen]
    return [
        np.delete(row, without) if isinstance(row, np.ndarray) else row[:without] + row[without + 1 :]
        for row in chosen
    ]
