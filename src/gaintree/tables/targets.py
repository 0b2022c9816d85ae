"""The ways to give a target: by name, by position, or as labels that are held apart from the table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from gaintree.model.errors import GaintreeError, counted, nearest
from gaintree.model.schema import Name
from gaintree.tables.roles import is_name
from gaintree.tables.sources import Frame, as_frame, folded, free_label_name, is_a

# A column's name or position, a label for each row in any library's column, or None for the last column.
Target: TypeAlias = Any


def with_target(data: Any, target: Target, columns: Iterable[Name] | None) -> tuple[Frame, Name | None]:
    """The table with its labels among its columns, and the target as `assign_roles` takes it."""
    frame = as_frame(data)
    if isinstance(target, tuple) and (place := frame.find(target)) is not None:
        # A column of a pandas MultiIndex.
        target = frame.names[place]
    if target is None or is_name(target):
        names = None if columns is None else _with_targets_name(list(columns), len(frame.names), target)
        return as_frame(frame, names), target
    labels = separate_labels(target, data, frame.n_rows)
    names = None if columns is None else list(columns)
    name = getattr(labels, "name", None)
    if names is not None and len(names) == len(frame.names) + 1:
        name = names.pop()
    if names is not None and len(names) != len(frame.names):
        raise GaintreeError(f"`columns` has {len(names)} names, but the rows have {len(frame.names)} values.")
    frame = as_frame(frame, names)
    name = name if isinstance(name, str) and name else free_label_name(frame.names)
    # A column of the labels' own name is where they came from, and would give them away.
    names = list(dict.fromkeys([*frame.names, name]))
    place, column = names.index(name), frame.column
    joined = replace(frame, names=tuple(names), column=lambda own: labels if own == place else column(own))
    return joined, name


def separate_labels(labels: Any, data: Any, n_rows: int) -> Any:
    """Labels that are no column of `data`, checked and in the order of its rows."""
    shape = getattr(labels, "shape", None)
    if shape is not None and tuple(shape[1:]) == (1,):
        labels = labels.squeeze(axis=1) if is_a(labels, "pandas", "DataFrame") else as_frame(labels).column(0)
    is_column = hasattr(labels, "__len__") and len(getattr(labels, "shape", (0,))) == 1
    if not is_column or isinstance(labels, Mapping | set | frozenset | bytes):
        found = f"this {type(labels).__name__}"
    elif len(labels) != n_rows:
        found = f"{counted(len(labels), 'label')} for {counted(n_rows, 'row')}"
    else:
        return in_row_order(labels, data)
    raise GaintreeError(f"The target must be a column's name, or one label for each row, not {found}.")


def in_row_order(values: Any, data: Any) -> Any:
    """A Series that has a DataFrame's index in another order is matched by it, as pandas would."""
    if not (is_a(values, "pandas", "Series") and is_a(data, "pandas", "DataFrame")):
        return values
    own, wanted = values.index, data.index
    if len(own) != len(wanted) or own.nlevels != wanted.nlevels or own.equals(wanted):
        return values
    if not (own.is_unique and wanted.is_unique):
        return values
    rows = own.get_indexer(wanted)
    return values.take(rows) if (rows >= 0).all() else values


def _with_targets_name(names: list[Name], width: int, target: Target) -> list[Name]:
    """Names that leave out the target's, completed from what `target` says of it."""
    if len(names) != width - 1 or target is None or folded(target) in map(folded, names):
        return names
    if isinstance(target, int | np.integer) and -width <= target < width:
        place = int(target) % width
        return [*names[:place], free_label_name(names), *names[place:]]
    # A name close to a feature's is more likely a slip than a name for the last column.
    return [*names, target] if isinstance(target, str) and nearest(target, names) is None else names
