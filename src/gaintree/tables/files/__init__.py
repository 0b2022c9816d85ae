"""The one reader behind `read_table`, `fit(path)` and every command.

A format's reader gives the cells as typed (`cells`). Then `training` infers each column's type,
or `predicting` takes it from a model's schema.
"""

from gaintree.tables.files.predicting import Batch, read_for_model, stream_for_model
from gaintree.tables.files.training import read_file, read_table

__all__ = ["Batch", "read_file", "read_for_model", "read_table", "stream_for_model"]
