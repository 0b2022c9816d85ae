"""What values each column holds, found in bounded memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.engines.drafts import Draft, is_known, is_quantity, without_decimals
from gaintree.tables.cells import Quantities
from gaintree.tables.reading import read_column

# Null, NaN of either sign and -0.0 are distinct to Arrow, but are no further values.
_SPELLINGS = 8
_SAMPLE = 1_000
_FEWEST_TO_MERGE = 10_000


@dataclass
class Values:
    """A column's distinct values, or a sample if they are more than are wanted."""

    most_quantities: int
    most_categories: int
    n_known: int = 0
    is_complete: bool = True
    # The first has no repeats. The others wait until there are enough to be worth merging into it.
    _parts: list[Any] = field(default_factory=list)
    _n_waiting: int = 0

    @property
    def distinct(self) -> Any:
        self.settle()
        return self._parts[0]

    def add(self, values: Any, n_known: int) -> None:
        self.n_known += n_known
        if self.is_complete:
            self._parts.append(values)
            self._n_waiting += len(values)
            if self._n_waiting > max(len(self._parts[0]), _FEWEST_TO_MERGE):
                self.settle()

    def merge(self, other: Self) -> None:
        if self.is_complete and not other.is_complete:
            self._parts, self._n_waiting, self.is_complete = other._parts, 0, False
        self.add(other.distinct, other.n_known)

    def settle(self) -> None:
        if not self._n_waiting:
            return
        distinct = pc.unique(pa.chunked_array(self._parts))
        most = self.most_quantities if is_quantity(distinct.type) else self.most_categories
        if len(distinct) > most + _SPELLINGS:
            self.is_complete = False
            # A copy, since a slice would keep all the others in memory.
            distinct = pa.concat_arrays([distinct[:_SAMPLE]])
        self._parts, self._n_waiting = [distinct], 0


@dataclass
class Survey:
    columns: list[Values]
    n_rows: int = 0
    n_read: int = 0
    n_unlabelled: int = 0

    def count_in(self, other: "Draft | Survey") -> None:
        self.n_rows += other.n_rows
        self.n_read += other.n_read
        self.n_unlabelled += other.n_unlabelled


def survey(most_values: Sequence[tuple[int, int]], drafts: Iterator[Draft]) -> Survey:
    """Each column has its own limits: one that holds if it has quantities, and one if it has categories."""
    found = Survey([Values(*most) for most in most_values])
    for draft in drafts:
        found.count_in(draft)
        for values, piece in zip(found.columns, draft.pieces, strict=True):
            values.add(piece.values, piece.n_known)
    for values in found.columns:
        values.settle()
    return found


def merge_surveys(first: Survey, second: Survey) -> Survey:
    first.count_in(second)
    for own, other in zip(first.columns, second.columns, strict=True):
        own.merge(other)
    return first


def as_quantities(values: Any) -> Quantities:
    cells = read_column(without_decimals(values), "")
    assert isinstance(cells, Quantities)
    return cells


def known_values(slot: int, drafts: Iterator[Draft]) -> Iterator[Any]:
    """One column's values in a form that any engine can count: as text, or quantities by their bits."""
    for draft in drafts:
        values = draft.pieces[slot].values
        values = values.filter(is_known(values))
        if is_text_like(values.type):
            is_binary = "binary" in str(values.type)
            texts = pa.array([value.hex() for value in values.to_pylist()]) if is_binary else values
            yield texts.cast(pa.large_string())
        else:
            numbers = as_quantities(values).numbers
            is_float = numbers.dtype.kind == "f"
            yield pa.array((numbers + np.float64(0)).view(np.int64) if is_float else numbers.astype(np.int64))


def is_text_like(kind: Any) -> bool:
    return not is_quantity(kind) or bool(pa.types.is_decimal(kind))
