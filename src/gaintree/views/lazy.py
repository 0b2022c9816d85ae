"""Prediction on a DuckDB relation or a Spark DataFrame, which stays in its engine until it is asked for."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from gaintree.learning.matching import missing_columns
from gaintree.learning.prediction import Predictor
from gaintree.model.errors import GaintreeError, warn
from gaintree.model.fitted import Model
from gaintree.model.schema import Feature, Kind
from gaintree.tables.sources import Frame, folded, is_a
from gaintree.views.python.runtime import spelling_of
from gaintree.views.sql import expression
from gaintree.views.sql.dialects import DuckDB
from gaintree.views.sql.writer import Writer, is_mixed

# DuckDB's CSV reader turns a column of these words into booleans.
_AS_BOOLEAN = {"yes": "true", "t": "true", "no": "false", "f": "false"}


def with_prediction(model: Model, table: Any) -> Any:
    """The table's columns and then `prediction`, in the labels' type."""
    names = list(table.columns)
    positions, added = _positions(model, names), _free_name(names)
    add = _add_in_duckdb if is_a(table, "duckdb", "DuckDBPyRelation") else _add_in_spark
    return add(model, table, positions, added)


def _positions(model: Model, names: Sequence[str]) -> dict[int, int]:
    """Where the table has each tested column, by its place among the features."""
    frame, features = Frame(tuple(names), 0, names.__getitem__), model.schema.features
    found = {place: frame.find(features[place].name) for place in model.tested}
    if absent := [features[place].name for place, position in found.items() if position is None]:
        raise missing_columns(absent, names)
    positions = {place: position for place, position in found.items() if position is not None}
    for position in positions.values():
        if names.count(names[position]) > 1:
            raise GaintreeError(f"More than one column is named {names[position]!r}. Give each its own name.")
    return positions


def _free_name(names: Sequence[str]) -> str:
    # Both engines ignore letter case in names.
    taken = set(map(folded, names))
    if "prediction" not in taken:
        return "prediction"
    free = next(name for number in count(2) if (name := f"prediction_{number}") not in taken)
    warn(f"The table already has a column 'prediction', so the new one is {free!r}.")
    return free


def _add_in_spark(model: Model, frame: Any, positions: dict[int, int], added: str) -> Any:
    """The workers run the library's own kernels: Spark would take minutes to plan a large tree's SQL."""
    import pyarrow as pa
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StructField, StructType

    classes = model.schema.classes
    as_text = is_mixed(classes) or isinstance(classes[0], dt.time)
    labels = pa.array([str(label) for label in classes] if as_text else classes)
    names = [str(model.schema.features[place].name) for place in positions]

    def predict(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        predictor = Predictor(model)
        for batch in batches:
            columns = [batch.column(position) for position in positions.values()]
            places = predictor.class_places(
                Frame(tuple(names), batch.num_rows, columns.__getitem__), n_jobs=1
            )
            yield batch.append_column(added, labels.take(places))

    field = StructField(added, from_arrow_type(labels.type, prefer_timestamp_ntz=True))
    return frame.mapInArrow(predict, StructType([*frame.schema.fields, field]))


def _add_in_duckdb(model: Model, relation: Any, positions: dict[int, int], added: str) -> Any:
    dialect, features, columns = DuckDB(), list(model.schema.features), {}
    schema = relation.limit(0).to_arrow_table().schema
    for place, position in positions.items():
        # By position, as DuckDB cannot tell names apart by their letter case.
        features[place], columns[place] = _matched(
            features[place], f"#{position + 1}", schema.types[position]
        )
    model = replace(model, schema=replace(model.schema, features=tuple(features)))
    sql = expression(Writer(model, dialect, columns))
    if all(type(label) is int and -(2**63) <= label < 2**63 for label in model.schema.classes):
        sql = f"CAST({sql} AS BIGINT)"
    return relation.project(f"*, {sql} AS {dialect.name(added)}")


def _matched(feature: Feature, column: str, arrow_type: Any) -> tuple[Feature, str]:
    """The feature and the column's SQL, changed to compare as in memory if the column's type is a new one."""
    from pyarrow import types

    arrow_type = arrow_type.value_type if types.is_dictionary(arrow_type) else arrow_type
    is_text = "string" in str(arrow_type)
    is_number = types.is_integer(arrow_type) or types.is_floating(arrow_type) or types.is_decimal(arrow_type)
    is_date = types.is_date(arrow_type) or types.is_timestamp(arrow_type)
    if feature.kind.is_categorical:
        if all(isinstance(value, str) == is_text for value in feature.values):
            return feature, column
        spellings = [spelling_of(value) for value in feature.values]
        if types.is_boolean(arrow_type):
            spellings = [_AS_BOOLEAN.get(spelling.lower(), spelling) for spelling in spellings]
        if is_number and not types.is_integer(arrow_type):
            column = DuckDB().without_nan(DuckDB().as_number(column))
        text = rf"regexp_replace(CAST({column} AS VARCHAR), '\.0$| 00:00:00$', '')"
        is_flag = {"true", "false"} & set(spellings)
        return replace(feature, values=tuple(spellings)), f"lower({text})" if is_flag else text
    if is_text and feature.kind != Kind.DURATION:
        target = (
            "DOUBLE" if feature.kind == Kind.NUMBER else "TIMESTAMPTZ" if feature.timezone else "TIMESTAMP"
        )
        return feature, f"CAST(NULLIF({column}, '') AS {target})"
    fits = {Kind.NUMBER: is_number or types.is_boolean(arrow_type), Kind.DATE: is_date}
    if not fits.get(feature.kind, types.is_interval(arrow_type)):
        raise GaintreeError(
            f"Column {feature.name!r} held {feature.kind}s in training, but is of type {arrow_type} here. Convert it."
        )
    if feature.timezone and not getattr(arrow_type, "tz", None):
        # A time without a zone is read on the clock of the training column.
        on_the_clock = tuple(value.replace(tzinfo=None) for value in feature.values)  # type: ignore
        return replace(feature, values=on_the_clock), column
    return feature, column
