"""Prediction on Spark's workers, by the library's own kernels: Spark plans a large tree's SQL slowly."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StructField, StructType

from gaintree.learning.prediction import Predictor
from gaintree.model.fitted import Model
from gaintree.tables.sources import Frame
from gaintree.views.sql.writer import is_mixed


def add_prediction(model: Model, table: Any, positions: dict[int, int], added: str) -> Any:
    """`positions` has each tested column's position in the table, by its place among the features."""
    classes = model.schema.classes
    as_text = is_mixed(classes) or isinstance(classes[0], dt.time)
    labels = pa.array([str(label) for label in classes] if as_text else classes)
    names = tuple(model.schema.features[place].name for place in positions)

    def predict(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        predictor = Predictor(model, warns_of_unseen=False)
        for batch in batches:
            columns = [batch.column(position) for position in positions.values()]
            places = predictor.class_places(Frame(names, batch.num_rows, columns.__getitem__), n_jobs=1)
            yield batch.append_column(added, labels.take(places))

    # mapInArrow looks each column up by name, which fails on a dot, a backtick or a repeat.
    numbered = table.toDF(*(f"c{position}" for position in range(len(table.columns))))
    field = StructField(added, from_arrow_type(labels.type, prefer_timestamp_ntz=True))
    return numbered.mapInArrow(predict, StructType([*numbered.schema.fields, field])).toDF(
        *table.columns, added
    )
