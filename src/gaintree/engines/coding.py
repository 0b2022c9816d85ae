"""From drafts to blocks of codes, as the kernels take them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow.compute as pc

from gaintree.engines.binning import wide_numbers
from gaintree.engines.blocks import table_changed
from gaintree.engines.drafts import Draft, Piece
from gaintree.kernels.batches import find_bins
from gaintree.kernels.layout import Table
from gaintree.learning.workspace import make_entries, pack
from gaintree.model.nodes import Array
from gaintree.model.schema import MISSING
from gaintree.tables.encoding import look_up
from gaintree.tables.weights import on_grid

_PYTHON_SECONDS_PER_SEARCH = 1e-5


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The code of each of a column's distinct values."""

    values: Any
    codes: Array

    def __call__(self, values: Any) -> Array:
        places = pc.index_in(values, value_set=self.values)
        if places.null_count:
            raise table_changed()
        return look_up(self.codes, places.to_numpy())


@dataclass(frozen=True, eq=False)
class Scale:
    """The lowest number in each of a column's bins."""

    lows: Array

    def __call__(self, values: Any) -> Array:
        numbers, is_known = wide_numbers(values)
        codes = np.empty(len(numbers), np.uint32)
        find_bins.suited_to(len(numbers) * _PYTHON_SECONDS_PER_SEARCH)(self.lows, numbers, codes)
        codes[~is_known] = MISSING
        return codes


Coder = Dictionary | Scale


def codes_of(piece: Piece, coder: Coder) -> Array:
    codes = coder(piece.values)
    return codes if piece.indices is None else look_up(codes, piece.indices)


@dataclass(frozen=True, eq=False)
class Weighing:
    """A row's weight is its own times its class's factor, times the scale, as a multiple of the unit."""

    factors: Array
    scale: float
    unit: float

    def __call__(self, labels: Array, weights: Array | None) -> Array:
        factors = self.factors[labels - 1]
        return on_grid((factors if weights is None else factors * weights) * self.scale, self.unit)


class Block(NamedTuple):
    """Codes laid out as in a `Table`, in the narrowest types that hold them."""

    narrow: Array
    wide: Array
    labels: Array
    weights: Array | None

    @classmethod
    def joined(cls, blocks: Sequence[Self]) -> Self:
        weights = [block.weights for block in blocks if block.weights is not None]
        return cls(
            np.concatenate([block.narrow for block in blocks]),
            np.concatenate([block.wide for block in blocks], axis=1, dtype=np.uint32),
            np.concatenate([block.labels for block in blocks]),
            np.concatenate(weights) if weights else None,
        )

    def table(self, columns: Array) -> Table:
        return Table(self.narrow, self.wide.astype(np.uint32, copy=False), columns)

    def entries(self) -> Array:
        return make_entries(self.labels, self.weights)

    def take(self, rows: Array) -> "Block":
        weights = None if self.weights is None else self.weights[rows]
        return Block(self.narrow.take(rows, 0), self.wide.take(rows, 1), self.labels[rows], weights)


@dataclass(frozen=True, eq=False)
class Codebook:
    target: Dictionary
    # By their place in a draft, in the order of `columns`.
    features: Mapping[int, Coder]
    columns: Array
    most_values: int
    weighing: Weighing | None

    def __call__(self, drafts: Iterator[Draft]) -> Iterator[Block]:
        for draft in drafts:
            if draft.n_rows:
                codes = [codes_of(draft.pieces[slot], coder) for slot, coder in self.features.items()]
                table, labels = (
                    pack(codes, self.columns, draft.n_rows),
                    codes_of(draft.pieces[0], self.target),
                )
                weights = None if self.weighing is None else self.weighing(labels, draft.weights)
                wide = table.wide.astype(np.min_scalar_type(self.most_values))
                yield Block(table.narrow, wide, labels, weights)


def total_drafts(target: Dictionary, n_classes: int, drafts: Iterator[Draft]) -> Array:
    """Each class's weight, before any class weights."""
    return _totals(((codes_of(draft.pieces[0], target), draft.weights) for draft in drafts), n_classes)


def total_blocks(n_classes: int, blocks: Iterator[Block]) -> Array:
    return _totals(((block.labels, block.weights) for block in blocks), n_classes)


def _totals(rows: Iterator[tuple[Array, Array | None]], n_classes: int) -> Array:
    totals = np.zeros(n_classes + 1)
    for labels, weights in rows:
        totals += np.bincount(labels, weights, n_classes + 1)
    return totals[1:]


def only_classes(target: Dictionary, is_kept: Array, drafts: Iterator[Draft]) -> Iterator[Draft]:
    for draft in drafts:
        yield draft.take(np.flatnonzero(is_kept[codes_of(draft.pieces[0], target) - 1]))
