"""A file as a typed table, to learn from."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.model.errors import unknown, warn
from gaintree.tables.files import inference
from gaintree.tables.files.arrays import TEXT, Column, is_text
from gaintree.tables.files.body import Body, notation_of, refuse_duplicate, refuse_nested
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.formats import open_cells
from gaintree.tables.files.numbers import EXACT_IN_FLOAT, Notation
from gaintree.tables.files.opening import FilePath
from gaintree.tables.files.options import Options, as_names
from gaintree.tables.files.problems import CellError, locating
from gaintree.tables.files.text import find_name

if TYPE_CHECKING:
    import pandas as pd

Names: TypeAlias = str | int | Iterable[object] | None

_WAYS_OUT = "Or keep the column as typed with `categorical` (--categorical), or leave it out with `ignore`."


def read_file(path: FilePath, *, categorical: Names = None, ignore: Names = None, **options: Any) -> pa.Table:
    """The file's table, as `read_table` reads it. Columns in `ignore` stay, unchecked, for `fit` to list."""
    settled = Options.of(**options)
    with open_cells(path, settled) as cells:
        return typed_table(cells, settled, categorical, ignore)


def typed_table(cells: Cells, options: Options, categorical: Names, ignore: Names) -> pa.Table:
    names = [cells.name(place) for place in cells.places]
    ignored = _chosen(ignore, names)
    declared = declared_names(categorical, names)
    for name, count in Counter(names).items():
        if count > 1 and name not in ignored:
            refuse_duplicate(cells, name)
    places = dict(zip(names, cells.places, strict=True))
    body, notation = Body(cells), notation_of(cells, options)

    def read(name: str) -> Column:
        column = body.table.column(places[name])
        if name in ignored:
            return column
        refuse_nested(cells, places[name])
        with locating(cells, places[name], column, also=_WAYS_OUT):
            return _typed(cells, places[name], body.rows_of(column), notation, name in declared)

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = dict(zip(places, pool.map(read, places), strict=True))
    for name, column in columns.items():
        if name in ignored:
            columns[name] = body.rows_of(column)
        elif name in declared:
            _warn_of_case(cells, places[name], column, body)
    return pa.Table.from_arrays(list(columns.values()), names=list(columns))


def read_table(
    path: FilePath,
    *,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool = True,
    separator: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    categorical: Names = None,
    ignore: Names = None,
) -> "pd.DataFrame":
    """Read CSV, TSV, Excel, Parquet, JSON Lines or ARFF, gzipped or not. The path `-` is standard input.

    The encoding, separator, header row, decimal mark and order of day and month are found from the file;
    each option overrides one. `sheet` is a name, or a number from 1. Columns in `categorical` keep their
    values as typed, and those in `ignore` are left out.
    """
    import pandas as pd

    ignore = as_names(ignore)
    table = read_file(
        path,
        encoding=encoding,
        sheet=sheet,
        header=header,
        separator=separator,
        decimal=decimal,
        dayfirst=dayfirst,
        categorical=categorical,
        ignore=ignore,
    )
    table = table.drop_columns(list(_chosen(ignore, table.column_names)))
    frame: pd.DataFrame = table.to_pandas(date_as_object=False)
    for name, column in zip(table.column_names, table.columns, strict=True):
        if _loses_digits_as_float(column):
            nullable = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
            frame[name] = column.to_pandas(types_mapper=nullable.get)
    return frame


def declared_names(categorical: Names, names: list[str]) -> set[str]:
    is_all = isinstance(categorical, str) and categorical == "all"
    return set(names) if is_all else _chosen(categorical, names)


def _chosen(wanted: Names, names: list[str]) -> set[str]:
    chosen = set()
    for name in as_names(wanted):
        if (place := find_name(name, names)) is None:
            raise unknown("column", name, names)
        chosen.add(names[place])
    return chosen


def _typed(cells: Cells, place: int, column: Column, notation: Notation, is_declared: bool) -> Column:
    if cells.is_typed or place in cells.declared_text:
        if is_text(column.type) and not is_declared:
            _check_case(column)
        return column
    return (inference.categories if is_declared else inference.typed)(column, notation)


def _check_case(column: Column) -> None:
    inference.check_case(pc.unique(column.cast(TEXT)), len(column))


def _warn_of_case(cells: Cells, place: int, column: Column, body: Body) -> None:
    try:
        if is_text(column.type):
            _check_case(column)
    except CellError as error:
        error.remedy = "They are kept apart."
        warn(error.message(cells, place, body.table.column(place)))


def _loses_digits_as_float(column: Column) -> bool:
    """pandas turns integers with a gap into floats."""
    if column.type not in (pa.int64(), pa.uint64()) or not 0 < column.null_count < len(column):
        return False
    return any(abs(bound) > EXACT_IN_FLOAT for bound in pc.min_max(column).as_py().values())
