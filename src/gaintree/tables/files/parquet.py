"""Parquet, whose columns carry their own types."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.opening import arrow_file

_BATCH_CELLS = 1_000_000


def is_index(name: str) -> bool:
    """pandas stores a frame's unnamed index as a column; it was never one of the table's."""
    return name.startswith("__index_level_")


class Parquet(Cells):
    def __init__(self, label: str, file: Path) -> None:
        super().__init__(label)
        self._file = file
        self.is_typed = True
        with self._opened() as parquet:
            schema = parquet.schema_arrow
            limits.ROWS.check(parquet.metadata.num_rows, label)
        limits.COLUMNS.check(len(schema), label)
        self._stored = [at for at, name in enumerate(schema.names) if not is_index(name)]
        self.names = [schema.names[at] for at in self._stored]
        self.nested = {
            place: 0 for place, at in enumerate(self._stored) if pa.types.is_nested(schema.types[at])
        }

    def whole(self) -> pa.Table:
        with self._opened() as parquet:
            return parquet.read().select(self._stored)

    def batches(self) -> Iterator[pa.Table]:
        with self._opened() as parquet:
            for batch in parquet.iter_batches(max(100, _BATCH_CELLS // max(1, len(self.names)))):
                yield pa.Table.from_batches([batch]).select(self._stored)

    @contextmanager
    def _opened(self) -> Iterator[pq.ParquetFile]:
        try:
            with arrow_file(self._file) as stream:
                yield pq.ParquetFile(stream)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
            raise GaintreeError(f"{self.label} is a damaged Parquet file: {error}") from None
