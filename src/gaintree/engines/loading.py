"""Files as one DuckDB relation.

DuckDB reads Parquet itself. Its CSV reader has other rules than `tables.files`: it takes yes and no for
booleans, for one. So text is read by the library's reader, a stretch at a time, into tables that can spill.
"""

import glob
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engines.connections import connect, plain_errors
from gaintree.model.errors import GaintreeError, listing
from gaintree.tables.files.arrays import is_text
from gaintree.tables.files.body import no_rows
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.formats import is_parquet, open_cells
from gaintree.tables.files.numbers import without_gaps
from gaintree.tables.files.options import Options
from gaintree.tables.files.parquet import is_index
from gaintree.tables.files.training import Names, declared_names, typed_table

STRETCH_CELLS = 1 << 22
# The sort of a column that holds nothing but NA and its kin, which are missing only among quantities.
_GAPS = "gaps"
_TEXT = "text"


def load(
    label: str, files: Sequence[Path], categorical: Names = None, ignore: Names = None, **given: Any
) -> Any:
    options = Options.of(**given)
    with plain_errors():
        if is_parquet(files[0]):
            return _read_parquet(files)
        connection, shelves = connect(), dict[tuple[Any, ...], str]()
        for stretch in _stretches(label, files, options):
            table = typed_table(stretch, options, categorical, ignore)
            rows = connection.from_arrow(table.rename_columns([f"c{at}" for at in range(len(table.columns))]))
            # Stretches whose columns came out alike share a table.
            key = (tuple(table.schema.types), tuple(map(_sort_of, table.columns)))
            if key in shelves:
                rows.insert_into(shelves[key])
            else:
                rows.create(shelves.setdefault(key, f"part{len(shelves)}"))
        names = table.column_names
        parts = [(connection.table(shelf), sorts) for (_, sorts), shelf in shelves.items()]
        return _united(label, names, declared_names(categorical, names), parts)


def _read_parquet(files: Sequence[Path]) -> Any:
    """Columns from folder names such as `year=2024` come first, so that the last stays the target."""
    connection, paths = connect(), [glob.escape(str(file)) for file in files]
    stored = connection.read_parquet(paths, union_by_name=True, hive_partitioning=False).columns
    is_partitioned = len({file.parent for file in files}) > 1
    relation = connection.read_parquet(paths, union_by_name=True, hive_partitioning=is_partitioned)
    names = sorted(relation.columns, key=set(stored).__contains__)
    return relation.project(", ".join(_quoted(name) for name in names if not is_index(name)))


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


def _stretches(label: str, files: Sequence[Path], options: Options) -> Iterator[_Stretch]:
    """A short end joins the stretch before it, since a few rows are poor evidence of a column's type."""
    full: list[_Batch] = []
    filling: list[_Batch] = []
    n_cells = 0
    for batch in _batches(files, options):
        filling.append(batch)
        n_cells += batch.table.num_rows * batch.table.num_columns
        if n_cells >= STRETCH_CELLS:
            if full:
                yield _Stretch(label, full)
            full, filling, n_cells = filling, [], 0
    yield _Stretch(label, full + filling)


def _sort_of(column: Any) -> str:
    if is_text(column.type):
        has_text = any(without_gaps(pc.unique(part)).drop_null() for part in (column[:100], column))
        return _TEXT if has_text else _GAPS
    if pa.types.is_duration(column.type):
        return "durations"
    return "dates" if pa.types.is_temporal(column.type) else "numbers"


def _united(
    label: str, names: list[str], declared: set[str], parts: list[tuple[Any, tuple[str, ...]]]
) -> Any:
    """DuckDB widens integers to floats, dates to times, and categories that look like numbers to text."""
    from duckdb import ColumnExpression, ConstantExpression

    found = [{sorts[at] for _, sorts in parts} - {_GAPS} for at in range(len(names))]
    for name, own in zip(names, found, strict=True):
        if len(own) > 1 and name not in declared:
            raise GaintreeError(
                f"Column {name!r} of {label} holds {' in one part and '.join(sorted(own))} in another. "
                "Keep it as typed with `categorical` (--categorical), or leave it out with `ignore`."
            )
    projected = []
    for relation, sorts in parts:
        columns = [
            ConstantExpression(None) if sort == _GAPS and found[at] - {_TEXT} else ColumnExpression(f"c{at}")
            for at, sort in enumerate(sorts)
        ]
        projected.append(relation.select(*columns))
    whole = reduce(lambda first, second: first.union(second), projected)
    return whole.project(", ".join(f"#{at + 1} AS {_quoted(name)}" for at, name in enumerate(names)))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
