"""Text files and sheets as one run of rows, cut into stretches that each fit in memory."""

from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.learning.progress import Progress
from gaintree.model.errors import GaintreeError, listing
from gaintree.tables.files.body import no_rows
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.formats import open_cells
from gaintree.tables.files.opening import is_gzip
from gaintree.tables.files.options import Options

STRETCH_CELLS = 1 << 22
# A guess, which only moves the progress bar.
_GZIP_RATIO = 5


class _Batch(NamedTuple):
    cells: Cells
    first_row: int
    table: pa.Table


class _Stretch(Cells):
    """Successive rows of one or more files, as if they were a file."""

    def __init__(self, label: str, batches: Sequence[_Batch]) -> None:
        super().__init__(label)
        self._batches, first = batches, batches[0].cells
        self.names, self.separator, self.decimal = (
            batches[0].table.column_names,
            first.separator,
            first.decimal,
        )
        self.declared_text = {at for at, place in enumerate(first.places) if place in first.declared_text}
        self.nested = {
            at: first.nested[place] for at, place in enumerate(first.places) if place in first.nested
        }

    def batches(self) -> Iterator[pa.Table]:
        return (batch.table for batch in self._batches)

    def where(self, row: int) -> str:
        for batch in self._batches:
            if row < len(batch.table):
                break
            row -= len(batch.table)
        in_file = "" if batch.cells.label == self.label else f" of {batch.cells.label}"
        return f"{super().where(batch.first_row + row)}{in_file}"


def _batches(files: Sequence[Path], options: Options) -> Iterator[_Batch]:
    """With the columns of every file in the order of the first."""
    expected: list[str] = []
    n_rows = 0
    for file in files:
        with open_cells(file, options) as cells:
            names = [cells.name(place) for place in cells.places]
            expected = expected or names
            if cells.is_typed:
                raise GaintreeError(f"{file} is Parquet, but {files[0]} is not. Narrow the pattern.")
            if odd := sorted(set(names) ^ set(expected)):
                raise GaintreeError(
                    f"{file} and {files[0]} are not parts of one table: only one of them has {listing(odd)}. "
                    "Narrow the pattern, or give the files the same columns."
                )
            places = cells.places if names == expected else [cells.places[names.index(n)] for n in expected]
            first_row = 0
            for table in cells.batches():
                yield _Batch(cells, first_row, table.select(places).rename_columns(expected))
                first_row += len(table)
            n_rows += first_row
    if not n_rows:
        raise no_rows(cells)


def read_stretches(
    label: str, files: Sequence[Path], options: Options, progress: bool
) -> Generator[Cells, None, None]:
    """A short end joins the stretch before it, since a few rows are poor evidence of a column's type."""
    full: list[_Batch] = []
    filling: list[_Batch] = []
    n_cells = n_bytes = 0
    size = sum(file.stat().st_size * (_GZIP_RATIO if is_gzip(file) else 1) for file in files)
    with Progress(progress, "Loading", size) as report:
        for batch in _batches(files, options):
            filling.append(batch)
            n_cells += batch.table.num_rows * batch.table.num_columns
            n_bytes += _bytes_as_text(batch.table)
            report(n_bytes)
            if n_cells >= STRETCH_CELLS:
                if full:
                    yield _Stretch(label, full)
                full, filling, n_cells = filling, [], 0
        yield _Stretch(label, full + filling)


def _bytes_as_text(table: pa.Table) -> int:
    """Each cell with its separator."""
    return sum(len(column) + (pc.sum(pc.binary_length(column)).as_py() or 0) for column in table.columns)
