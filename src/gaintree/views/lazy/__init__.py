"""Prediction on a DuckDB relation or a Spark DataFrame, which stays in its engine until it is asked for."""

from collections.abc import Sequence
from typing import Any

from gaintree.learning.matching import find_columns
from gaintree.model.errors import GaintreeError, unused_name
from gaintree.model.fitted import Model
from gaintree.tables.sources import Frame, is_a


def with_prediction(model: Model, table: Any) -> Any:
    """The table's columns and then `prediction`, in the labels' type."""
    names = list(table.columns)
    if is_a(table, "duckdb", "DuckDBPyRelation"):
        from gaintree.views.lazy.in_duckdb import add_prediction
    else:
        from gaintree.views.lazy.in_spark import add_prediction
    return add_prediction(model, table, _positions(model, names), unused_name("prediction", names))


def _positions(model: Model, names: Sequence[str]) -> dict[int, int]:
    """Where the table has each tested column, by its place among the features."""
    frame, features = Frame(tuple(names), 0, names.__getitem__), model.schema.features
    found = find_columns(model.schema, frame, [features[place].name for place in model.tested])
    positions = dict(zip(model.tested, found, strict=True))
    for position in positions.values():
        if names.count(names[position]) > 1:
            raise GaintreeError(f"More than one column is named {names[position]!r}. Give each its own name.")
    return positions
