"""Which of a file's rows are data, and the checks that training and prediction share."""

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.model import limits
from gaintree.model.errors import GaintreeError, warn
from gaintree.tables.files.arrays import Column, count_true, strings
from gaintree.tables.files.cells import Cells, is_blank
from gaintree.tables.files.numbers import Notation
from gaintree.tables.files.options import Options
from gaintree.tables.files.plain import starts_visibly
from gaintree.tables.files.text import fold, tidy_text

_TOTALS = {"total", "totals", "grand total", "sum", "合计", "总计"}


class Body:
    """A whole file's rows, less the blank ones and a closing row of totals."""

    def __init__(self, cells: Cells) -> None:
        self.table = cells.whole()
        limits.ROWS.check(len(self.table), cells.label)
        self._kept = None if cells.is_typed else _filled_rows(self.table)
        self._count = len(self.table) if self._kept is None else len(self._kept)
        if not self._count or not cells.names:
            raise no_rows(cells)
        last = self._count - 1 if self._kept is None else self._kept[-1].as_py()
        if not cells.is_typed and self._count > 2 and _is_totals(self.table.select(cells.places), last):
            warn(f"Left out {cells.where(last)} of {cells.label}, which holds totals.")
            self._count -= 1

    def rows_of(self, column: Column) -> Column:
        return column[: self._count] if self._kept is None else column.take(self._kept[: self._count])


def notation_of(cells: Cells, options: Options) -> Notation:
    return Notation(cells.separator, options.decimal or cells.decimal, options.dayfirst)


def no_rows(cells: Cells) -> GaintreeError:
    return GaintreeError(f"{cells.label} is an empty table: it has a header, but no rows.")


def refuse_duplicate(cells: Cells, name: str) -> None:
    numbers = [str(at + 1) for at, place in enumerate(cells.places) if cells.name(place) == name]
    raise GaintreeError(
        f"{cells.label} has duplicate column names: columns {' and '.join(numbers[:2])} are both {name!r}. "
        "Rename one, or pass `header=False` (--no-header) if the first row is data."
    )


def refuse_nested(cells: Cells, place: int) -> None:
    if place in cells.nested:
        raise GaintreeError(
            f"Column {cells.name(place)!r} of {cells.label} holds lists or objects, from "
            f"{cells.where(cells.nested[place])}. A cell must hold one value: "
            "split the column into several, or leave it out with `ignore` (--ignore)."
        )


def _filled_rows(table: pa.Table) -> Column | None:
    """The places of the rows that hold anything, or None if all do."""
    blank = None
    for column in sorted(table.columns, key=lambda column: column.null_count):
        if not column.null_count and starts_visibly(column):
            return None
        blank = is_blank(column) if blank is None else pc.and_(blank, is_blank(column))
        if not pc.any(blank).as_py():
            return None
    return None if blank is None else pc.indices_nonzero(pc.invert(blank))


def _is_totals(table: pa.Table, row: int) -> bool:
    """Whether a row is headed Total, as no other is, and has a gap where nothing could be summed."""
    texts = [tidy_text(column[row].as_py() or "") for column in table.columns]
    place = next((place for place, text in enumerate(texts) if text), 0)
    if all(texts) or fold(texts[place]).rstrip(":") not in _TOTALS:
        return False
    column = table.column(place)
    return count_true(pc.is_in(column, value_set=strings([column[row].as_py()]))) == 1
