"""Files as one DuckDB relation.

DuckDB reads Parquet itself. Its CSV reader has other rules than `tables.files`: it takes yes and no for
booleans, for one. So text is read by the library's reader, a stretch at a time, into tables that can spill.
"""

import glob
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engines.connections import connect, limit_memory, plain_errors
from gaintree.engines.stretches import read_stretches
from gaintree.model.errors import GaintreeError
from gaintree.tables.files.arrays import is_text
from gaintree.tables.files.formats import is_parquet
from gaintree.tables.files.numbers import without_gaps
from gaintree.tables.files.options import Options
from gaintree.tables.files.parquet import is_index
from gaintree.tables.files.training import Names, declared_names, typed_table

# The sort of a column that holds nothing but NA and its kin, which are missing only among quantities.
_GAPS = "gaps"
_TEXT = "text"


class _Part(NamedTuple):
    relation: Any
    # What each column holds, in a word.
    sorts: tuple[str, ...]


def load(
    label: str,
    files: Sequence[Path],
    progress: bool,
    categorical: Names = None,
    ignore: Names = None,
    **given: Any,
) -> Any:
    options = Options.of(**given)
    with plain_errors():
        if is_parquet(files[0]):
            return _read_parquet(files)
        stretches = read_stretches(label, files, options, progress)
        with closing(stretches):
            names, parts = _store(typed_table(stretch, options, categorical, ignore) for stretch in stretches)
        return _united(label, names, declared_names(categorical, names), parts)


def _store(tables: Iterable[pa.Table]) -> tuple[list[str], list[_Part]]:
    """Tables whose columns came out alike are stored together."""
    connection, shelves = connect(), dict[tuple[Any, ...], str]()
    for table in tables:
        rows = connection.from_arrow(table.rename_columns([f"c{at}" for at in range(table.num_columns)]))
        key = (tuple(table.schema.types), tuple(map(_sort_of, table.columns)))
        if key in shelves:
            rows.insert_into(shelves[key])
        else:
            limit_memory(connection, table.num_columns, pa.cpu_count())
            rows.create(shelves.setdefault(key, f"part{len(shelves)}"))
    return table.column_names, [
        _Part(connection.table(shelf), sorts) for (_, sorts), shelf in shelves.items()
    ]


def _read_parquet(files: Sequence[Path]) -> Any:
    """Columns from folder names such as `year=2024` come first, so that the last stays the target."""
    connection, paths = connect(), [glob.escape(str(file)) for file in files]
    stored = connection.read_parquet(paths, union_by_name=True, hive_partitioning=False).columns
    is_partitioned = len({file.parent for file in files}) > 1
    relation = connection.read_parquet(paths, union_by_name=True, hive_partitioning=is_partitioned)
    names = sorted(relation.columns, key=set(stored).__contains__)
    return relation.project(", ".join(_quoted(name) for name in names if not is_index(name)))


def _sort_of(column: Any) -> str:
    if is_text(column.type):
        has_text = any(without_gaps(pc.unique(part)).drop_null() for part in (column[:100], column))
        return _TEXT if has_text else _GAPS
    if pa.types.is_duration(column.type):
        return "durations"
    return "dates" if pa.types.is_temporal(column.type) else "numbers"


def _united(label: str, names: list[str], declared: set[str], parts: list[_Part]) -> Any:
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
