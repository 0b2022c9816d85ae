"""Prediction inside a DuckDB query: as SQL for a small tree, by the library's own kernels for a large one."""

import datetime as dt
import re
from dataclasses import replace
from typing import Any

import numpy as np
from pyarrow import types

from gaintree.learning.prediction import Predictor
from gaintree.model.errors import GaintreeError
from gaintree.model.fitted import Model
from gaintree.model.schema import Feature, Kind
from gaintree.tables.sources import Frame, as_frame
from gaintree.views.python.runtime import spelling_of
from gaintree.views.sql import expression
from gaintree.views.sql.dialects import DuckDB
from gaintree.views.sql.writer import Writer, has_huge_integers

_DIALECT = DuckDB()
# DuckDB's time and memory to plan a query grow with its length. Beyond these, calling Python is cheaper.
_MOST_NODES = 2_000
_MOST_CHARACTERS = 150_000
# Values of these types do not come back the same from their text.
_NOT_AS_TEXT = re.compile("UNION|VARIANT|GEOMETRY")
# DuckDB's CSV reader turns a column of these words into booleans.
_AS_BOOLEAN = {"yes": "true", "t": "true", "no": "false", "f": "false"}


def add_prediction(model: Model, table: Any, positions: dict[int, int], added: str) -> Any:
    """`positions` has each tested column's position in the table, by its place among the features."""
    features, columns = list(model.schema.features), {}
    arrow_types = table.limit(0).to_arrow_table().schema.types
    for place, position in positions.items():
        # By position, as DuckDB cannot tell names apart by their letter case.
        features[place], columns[place] = _matched(features[place], f"#{position + 1}", arrow_types[position])
    model = replace(model, schema=replace(model.schema, features=tuple(features)))
    writer = Writer(model, _DIALECT, columns)
    needs_sql = any(_NOT_AS_TEXT.search(str(kind)) for kind in table.types)
    sql = expression(writer) if needs_sql or len(model.nodes) <= _MOST_NODES else None
    if sql and (needs_sql or len(sql) <= _MOST_CHARACTERS):
        return table.project(f"*, {_typed(model, sql)} AS {_DIALECT.name(added)}")
    label = _typed(model, f"[{', '.join(writer.labels)}][CAST(label AS INTEGER) + 1]")
    restored = [
        f"CAST(substr(NULLIF(c{position}, ''), 2) AS {kind}) AS {_DIALECT.name(name)}"
        for position, (name, kind) in enumerate(zip(table.columns, table.types, strict=True))
    ]
    return _through_python(model, table, columns).project(
        ", ".join([*restored, f"{label} AS {_DIALECT.name(added)}"])
    )


def _typed(model: Model, label: str) -> str:
    """Integer labels are 64 bits wide, as in memory."""
    fit = all(type(value) is int and -(2**63) <= value < 2**63 for value in model.schema.classes)
    return f"CAST({label} AS BIGINT)" if fit else label


def _through_python(model: Model, table: Any, columns: dict[int, str]) -> Any:
    """The table's columns as text in c0, c1, …, and the place of each row's class in `label`.

    A relation can call Python only with pandas chunks, in which text alone passes unchanged.
    Under pandas 2 a column of nulls loses its type, so a null goes as "" and any other value after a "=".
    """
    features, predictor = model.schema.features, Predictor(model, warns_of_unseen=False)
    carried = [f"c{position}" for position in range(len(table.columns))]
    # pandas holds integers that have gaps as floats.
    keys = [_as_text(sql) if has_huge_integers(features[p]) else sql for p, sql in columns.items()]
    names = tuple(features[place].name for place in columns)
    # As text too: DuckDB 1.5 garbles numbers that come back from Python.
    # Only the extra asks for 2.0, so a caller's own DuckDB may be that old.
    places = np.arange(len(model.schema.classes)).astype(str).astype(object)

    def predict(chunk: Any) -> Any:
        tested = Frame(names, len(chunk), as_frame(chunk.iloc[:, len(carried) :]).column)
        return chunk[carried].assign(label=places[predictor.class_places(tested, n_jobs=1)])

    selected = [
        f"coalesce('=' || {_as_text(f'#{position}')}, '') AS {name}"
        for position, name in enumerate(carried, 1)
    ]
    selected += [f"{sql} AS k{slot}" for slot, sql in enumerate(keys)]
    schema = dict.fromkeys([*carried, "label"], str)
    return table.project(", ".join(selected)).map(predict, schema=schema)


def _as_text(column: str) -> str:
    # DuckDB 2 hands a bare cast to its CSV reader, which then gives the cell as typed: `yes`, `31/12/2024`.
    return f"CASE WHEN {column} IS NOT NULL THEN CAST({column} AS VARCHAR) END"


def _unless_empty(column: str) -> str:
    # DuckDB 1.5 takes `#1` in NULLIF for a named argument.
    return f"CASE WHEN {column} <> '' THEN {column} END"


def _matched(feature: Feature, column: str, arrow_type: Any) -> tuple[Feature, str]:
    """The feature and the column's SQL, made to compare as in memory whatever the column's type."""
    arrow_type = arrow_type.value_type if types.is_dictionary(arrow_type) else arrow_type
    is_text = "string" in str(arrow_type)
    is_number = types.is_integer(arrow_type) or types.is_floating(arrow_type) or types.is_decimal(arrow_type)
    is_date = types.is_date(arrow_type) or types.is_timestamp(arrow_type)
    if feature.kind.is_categorical:
        if any(isinstance(value, str) != is_text for value in feature.values):
            is_fraction = is_number and not types.is_integer(arrow_type)
            known = _DIALECT.without_nan(_DIALECT.as_number(column)) if is_fraction else column
            return _spelt_out(feature, known, types.is_boolean(arrow_type))
    elif is_text and feature.kind == Kind.NUMBER:
        return feature, _DIALECT.as_number(_unless_empty(column))
    elif is_text and feature.kind == Kind.DATE:
        is_zoned = bool(feature.timezone)
        moment = f"CAST({_unless_empty(column)} AS TIMESTAMP{'TZ' * is_zoned})"
        return _without_zones(feature, moment, is_zoned)
    elif not {Kind.NUMBER: is_number or types.is_boolean(arrow_type), Kind.DATE: is_date}.get(
        feature.kind, types.is_interval(arrow_type)
    ):
        raise GaintreeError(
            f"Column {feature.name!r} held {feature.kind}s in training, but is {arrow_type} here. Convert it."
        )
    if is_date:
        return _without_zones(feature, column, bool(getattr(arrow_type, "tz", None)))
    return feature, column


def _spelt_out(feature: Feature, column: str, is_boolean: bool) -> tuple[Feature, str]:
    """Both sides as text, in which 1, 1.0 and "1" are one category."""
    spellings = [spelling_of(value) for value in feature.values]
    if is_boolean:
        spellings = [_AS_BOOLEAN.get(spelling.lower(), spelling) for spelling in spellings]
    text = rf"regexp_replace({_as_text(column)}, '\.0$| 00:00:00$', '')"
    is_flag = {"true", "false"} & set(spellings)
    return replace(feature, values=tuple(spellings)), f"lower({text})" if is_flag else text


def _without_zones(feature: Feature, column: str, is_zoned: bool) -> tuple[Feature, str]:
    """Both sides on one clock: UTC if both have a zone, else that of the side that has one."""
    moments = [value for value in feature.values if isinstance(value, dt.datetime) and value.tzinfo]
    if len(moments) < len(feature.values) or not moments:
        return feature, f"CAST({column} AS TIMESTAMP)" if is_zoned else column
    if is_zoned:
        moments, column = [moment.astimezone(dt.UTC) for moment in moments], f"timezone('UTC', {column})"
    return replace(feature, values=tuple(m.replace(tzinfo=None) for m in moments), timezone=None), column
