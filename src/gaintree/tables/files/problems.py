"""A cell that cannot be read. Whoever knows the column and the row turns it into the user's error."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow.compute as pc

from gaintree.model.errors import GaintreeError
from gaintree.tables.files.arrays import TEXT, Column, first_true, strings
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.text import tidy


class CellError(Exception):
    """Reads as: Column 'x' `trouble`: row 3 has `text``detail`. `remedy`"""

    def __init__(self, text: str, trouble: str, remedy: str, detail: str = "") -> None:
        self.text, self.trouble, self.remedy, self.detail = text, trouble, remedy, detail

    def message(self, cells: Cells, place: int, column: Column, first_row: int = 0) -> str:
        texts = tidy(column.cast(TEXT).combine_chunks())
        row = first_true(pc.is_in(texts, value_set=tidy(strings([self.text])))) or 0
        return (
            f"Column {cells.name(place)!r} of {cells.label} {self.trouble}: "
            f"{cells.where(first_row + row)} has {self.text[:80]!r}{self.detail}. {self.remedy}"
        )


@contextmanager
def locating(cells: Cells, place: int, column: Column, first_row: int = 0, also: str = "") -> Iterator[None]:
    """`also` is a remedy that holds for any of the column's errors."""
    try:
        yield
    except CellError as error:
        raise GaintreeError(f"{error.message(cells, place, column, first_row)} {also}".strip()) from None
