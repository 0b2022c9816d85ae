"""Cells that arrive a row at a time, from a sheet or from lines of text."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import ClassVar, TypeAlias

import pyarrow as pa

from gaintree.model import limits
from gaintree.model.errors import GaintreeError, counted
from gaintree.tables.files.arrays import strings
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.layout import Row, find_layout
from gaintree.tables.files.options import SPACES

# A row, with the number of the line on which it starts.
Record: TypeAlias = tuple[int, Row]

SAMPLE_ROWS = 200
_SAMPLE_CELLS = 100_000
_BATCH_CELLS = 200_000


@dataclass(eq=False)
class Grid(Cells):
    line_word: ClassVar[str] = "line"

    # The line on which the data starts, or None if there is none.
    first_line: int | None = field(default=None, init=False)

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """Every row from the top, titles and header included."""

    def find_table(self, has_header: bool, expected: Collection[str]) -> list[Row]:
        """Set the names and the first line. Returns the first rows of data."""
        sample: list[Record] = []
        for line, row in self.records():
            limits.COLUMNS.check(len(row), self.label)
            if sample or "".join(row).strip():
                sample.append((line, row))
            if len(sample) >= min(SAMPLE_ROWS, 10 + _SAMPLE_CELLS // max(len(row), 1)):
                break
        self.names, first_row = find_layout(
            [row for _, row in sample], self.label, has_header, expected, is_spaced=self.separator == SPACES
        )
        if first_row < len(sample):
            self.first_line = sample[first_row][0]
        return [row for _, row in sample[first_row:]]

    def batches(self) -> Iterator[pa.Table]:
        return self.batches_from(0)

    def batches_from(self, row: int) -> Iterator[pa.Table]:
        return in_batches((cells for _, cells in islice(self._body(), row, None)), self.names)

    def where(self, row: int) -> str:
        line, _ = next(islice(self._body(), row, None))
        return f"{super().where(row)} ({self.line_word} {line})"

    def _body(self) -> Iterator[Record]:
        if self.first_line is None:
            return
        width, count = len(self.names), 0
        last_named = max((place for place, name in enumerate(self.names) if name), default=width - 1)
        for line, row in self.records():
            if line < self.first_line:
                continue
            if len(row) != width:
                if not "".join(row).strip():
                    continue
                if len(row) <= last_named or "".join(row[width:]).strip():
                    raise self._ragged(count, line, row, last_named + 1)
                row = [*row, *[""] * width][:width]
            count += 1
            yield line, row

    def _ragged(self, row: int, line: int, cells: Row, width: int) -> GaintreeError:
        remedy = (
            "Put quotes around a value that holds the separator"
            if len(cells) > width
            else "Keep a separator, or write ?, for each missing value"
        )
        return GaintreeError(
            f"{self.label} has ragged rows: row {row + 1} ({self.line_word} {line}) has "
            f"{counted(len(cells), 'field')}, but the table has {counted(width, 'column')}. "
            f"It starts {self.separator.join(cells)[:60]!r}. {remedy}, or delete the line."
        )


def in_batches(rows: Iterable[Row], names: list[str]) -> Iterator[pa.Table]:
    remaining = iter(rows)
    while batch := list(islice(remaining, max(100, _BATCH_CELLS // len(names)))):
        yield pa.Table.from_arrays([strings(column) for column in zip(*batch, strict=True)], names=names)
