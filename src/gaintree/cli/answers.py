"""The columns that `predict` adds to each batch of a file."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from gaintree.cli.files import tested_names
from gaintree.cli.flags import Given
from gaintree.learning.prediction import Predictor
from gaintree.learning.unseen import UnseenValuesWarning, unseen_message
from gaintree.model.errors import GaintreeError, unused_name, warn
from gaintree.model.nodes import Array
from gaintree.model.schema import Name
from gaintree.tables.files import stream_for_model
from gaintree.tables.files.arrays import Column, strings
from gaintree.tree import Tree


def answered(
    tree: Tree, files: list[str], reading: Given, *, proba: bool, explain: bool
) -> Generator[pa.Table, None, None]:
    """The files' rows with the answers added. Unseen values are counted over all, and reported once."""
    predictor, schema = Predictor(tree.model), tree.model.schema
    quiet = Predictor(tree.model, warns_of_unseen=False)
    labels = strings([str(label) for label in schema.classes])
    unseen: dict[Name, Counter[Any]] = defaultdict(Counter)
    names = None
    for file in files:
        for table, inputs in stream_for_model(file, schema, needed=tested_names(tree), **reading):
            names = names or table.column_names
            if table.column_names != names:
                raise GaintreeError(f"{file} has other columns than {files[0]}. Predict each on its own.")
            with _counting(unseen):
                added = {"prediction": labels.take(_from_numpy(predictor.class_places(inputs)))}
            added |= _probabilities(quiet, inputs) if proba else {}
            added |= _rules(quiet, inputs) if explain else {}
            for name, column in added.items():
                table = table.append_column(unused_name(name, table.column_names), column)
            yield table
    if unseen:
        warn(unseen_message(unseen, schema.features))


def _probabilities(predictor: Predictor, inputs: pa.Table) -> dict[str, Column]:
    by_class = zip(predictor.model.schema.classes, predictor.probabilities(inputs).T, strict=True)
    return {f"probability_{label}": _from_numpy(shares) for label, shares in by_class}


def _from_numpy(values: Array) -> Column:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def _rules(predictor: Predictor, inputs: pa.Table) -> dict[str, Column]:
    from gaintree.views.rules import row_rules

    return {"rule": strings(list(row_rules(predictor, inputs)))}


@contextmanager
def _counting(unseen: dict[Name, Counter[Any]]) -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught:
        if isinstance(warning.message, UnseenValuesWarning):
            for name, counts in warning.message.unseen.items():
                unseen[name].update(counts)
        else:
            warnings.warn(warning.message, stacklevel=1)
