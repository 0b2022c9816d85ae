"""One face for every kind of table. No frame library is imported merely to recognise its frames."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from os import PathLike
from typing import Any

import numpy as np

from gaintree.model import limits
from gaintree.model.errors import GaintreeError, listing, unknown
from gaintree.model.nodes import Array
from gaintree.model.schema import Name


@dataclass(frozen=True)
class Frame:
    names: tuple[Name, ...]
    n_rows: int
    # The column at a position, as its own library holds it.
    column: Callable[[int], Any]
    # False when the columns are merely numbered.
    is_named: bool = True

    @cached_property
    def _places(self) -> dict[Name, int]:
        return {name: place for place, name in enumerate(self.names)}

    def find(self, name: Any) -> int | None:
        """A column's position. Letter case and surrounding spaces count only where they must."""
        if isinstance(name, str | int | np.integer) and name in self._places:
            return self._places[name]  # type: ignore[index]
        alike = [place for place, own in enumerate(self.names) if folded(own) == folded(name)]
        return alike[0] if len(alike) == 1 else None

    def place(self, name: Any, role: str = "column") -> int:
        place = self.find(name)
        if place is None:
            raise unknown(role, name, self.names)
        return place


def folded(name: object) -> str:
    return str(name).strip().casefold()


def is_a(value: object, module: str, *classes: str) -> bool:
    """`isinstance` against a library that is not imported for the purpose."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, name, ()) for name in classes))


def is_engine_table(data: object) -> bool:
    return is_a(data, "duckdb", "DuckDBPyRelation") or is_a(data, "pyspark.sql", "DataFrame")


def is_path(data: object) -> bool:
    return isinstance(data, str | PathLike)


def as_frame(data: Any, columns: Iterable[Name] | None = None) -> Frame:
    """`columns` names the columns of an array or a list of rows, with or without the last."""
    frame = _recognised(data)
    limits.COLUMNS.check(len(frame.names), "The table")
    limits.ROWS.check(frame.n_rows, "The table")
    if columns is not None and not frame.is_named:
        frame = Frame(_given_names(list(columns), len(frame.names)), frame.n_rows, frame.column)
    elif columns is not None:
        raise GaintreeError("`columns` names the columns of a list of rows; this table has its own names.")
    if len(frame._places) < len(frame.names):
        repeated = [name for name, times in Counter(frame.names).items() if times > 1]
        raise GaintreeError(f"More than one column is named {listing(repeated)}. Give each its own name.")
    return frame


def header_of(data: Any, columns: Iterable[Name] | None = None) -> Frame:
    """A frame that may have names alone, so that an engine's table is not fetched."""
    names_only = Frame(tuple(data.columns), 0, lambda _: []) if is_engine_table(data) else data
    return as_frame(names_only, columns)


def _recognised(data: Any) -> Frame:
    if isinstance(data, Frame):
        return data
    if is_a(data, "pandas", "DataFrame"):
        # Boxing a column as a Series costs more than a small fit spends on it.
        return Frame(_names(data.columns.tolist()), len(data), data._get_column_array)
    if is_a(data, "polars", "LazyFrame"):
        data = data.collect()
    if is_a(data, "polars", "DataFrame"):
        return Frame(tuple(data.columns), data.height, data.to_series)
    if is_a(data, "pyarrow", "Table", "RecordBatch"):
        return Frame(tuple(data.schema.names), data.num_rows, data.column)
    if isinstance(data, Mapping):
        return _of_columns(data)
    if isinstance(data, np.ndarray) and data.dtype.names:
        return _of_columns({name: data[name] for name in data.dtype.names})
    if isinstance(data, list | tuple):
        return _of_rows(data)
    if is_engine_table(data):
        raise GaintreeError("This call needs the table in memory. Fetch it, or a sample, as a DataFrame.")
    if is_a(data, "scipy.sparse", "sparray", "spmatrix"):
        raise GaintreeError("A sparse matrix is not supported. Pass a dense one, from `.toarray()`.")
    if hasattr(data, "__array__") and np.ndim(array := np.asarray(data)) == 2:
        return Frame(tuple(range(array.shape[1])), len(array), array.T.__getitem__, is_named=False)
    if is_a(data, "pandas", "Series") or (isinstance(data, np.ndarray) and data.ndim == 1):
        raise GaintreeError(
            f"The data must be a table with rows and columns, not this 1-D {type(data).__name__}. "
            "Make one column into a table, or for one row, use `predict_one`."
        )
    raise GaintreeError(
        f"The data must be a table with rows and columns, not this {type(data).__name__}. Pass a DataFrame, "
        "an Arrow table, a dict of columns, a 2-D array, a list of rows or a file path."
    )


def _names(names: Iterable[Any]) -> tuple[Name, ...]:
    plain = (name.item() if isinstance(name, np.integer | np.str_) else name for name in names)
    return tuple(name if type(name) in (str, int) else str(name) for name in plain)


def free_label_name(taken: Sequence[Name]) -> str:
    """What to call a target that has no name."""
    candidates = chain(("label", "class", "target"), (f"label_{number}" for number in count(2)))
    return next(name for name in candidates if name not in taken)


def _given_names(names: list[Name], width: int) -> tuple[Name, ...]:
    if len(names) == width - 1:
        names.append(free_label_name(names))
    if len(names) != width:
        raise GaintreeError(f"`columns` has {len(names)} names, but the rows have {width} values.")
    return _names(names)


def _of_columns(data: Mapping[Any, Any]) -> Frame:
    if data and all(isinstance(column, Mapping) for column in data.values()):
        # What pandas' `to_dict` gives: each column maps the rows' keys to its values.
        keys = list(dict.fromkeys(chain.from_iterable(data.values())))
        data = {name: [column.get(key) for key in keys] for name, column in data.items()}
    for name, column in data.items():
        if isinstance(column, str | bytes | Mapping) or not hasattr(column, "__len__"):
            raise GaintreeError(f"Column {name!r} is not a list of values. For one row, use `predict_one`.")
    lengths = {name: len(column) for name, column in data.items()}
    if len(set(lengths.values())) > 1:
        raise GaintreeError(f"The columns differ in length: {listing(list(lengths.items()))}.")
    return Frame(_names(data), max(lengths.values(), default=0), list(data.values()).__getitem__)


def _of_rows(rows: Sequence[Any]) -> Frame:
    if all(isinstance(row, Mapping) or is_a(row, "pandas", "Series") for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row.keys()))  # noqa: SIM118
        return Frame(
            _names(keys), len(rows), lambda place: [row.get(keys[place]) for row in rows], bool(rows)
        )
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple | np.ndarray):
            raise GaintreeError(
                f"Row {number} is {row!r}, not a list of values. Pass a list of rows, or for one row, "
                "use `predict_one`."
            )
        if len(row) != len(rows[0]):
            raise GaintreeError(f"Row {number} has {len(row)} values, but row 1 has {len(rows[0])}.")
    return Frame(tuple(range(len(rows[0]))), len(rows), lambda place: [row[place] for row in rows], False)


def objects(values: Sequence[Any]) -> Array:
    """An array of these very objects, which numpy would otherwise convert or unpack."""
    return np.fromiter(values, object, len(values))
