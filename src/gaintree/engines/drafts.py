"""A block as first read. It cannot be coded before the whole table has been seen, but it can be packed."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.model.nodes import Array
from gaintree.model.schema import Name
from gaintree.tables.values import NANOSECONDS, holds_collections, plain
from gaintree.tables.weights import read_weights

# Packing stops paying at about so many distinct values in a block.
_MOST_PACKED = 1 << 14
_INTERVAL = np.dtype([("months", np.int32), ("days", np.int32), ("nanoseconds", np.int64)])


class Piece(NamedTuple):
    """One column of a block. Row i holds values[indices[i]], or without indices values[i]."""

    values: Any
    indices: Array | None
    n_known: int

    def unpacked(self) -> Any:
        return self.values if self.indices is None else self.values.take(self.indices)


class Draft(NamedTuple):
    """The rows that have a label and a weight. The target is the first piece."""

    pieces: list[Piece]
    weights: Array | None
    n_rows: int
    # Of the rows that were read.
    n_read: int
    n_unlabelled: int

    def take(self, rows: Array) -> "Draft":
        pieces = [_piece(piece.unpacked().take(rows), piece.indices is not None) for piece in self.pieces]
        weights = None if self.weights is None else self.weights[rows]
        return self._replace(pieces=pieces, weights=weights, n_rows=len(rows))


def draft(names: Sequence[Name], weights_name: Name | None, batches: Iterator[Any]) -> Iterator[Draft]:
    """A batch has the columns in `names`, of which the target is the first, and then any weights."""
    packs = [True] * len(names)
    for batch in filter(len, batches):
        columns = [_simplified(batch.column(place), name) for place, name in enumerate(names)]
        is_usable = is_known(columns[0]).to_numpy(zero_copy_only=False)
        n_unlabelled, weights = len(batch) - int(np.count_nonzero(is_usable)), None
        if weights_name is not None:
            weights = read_weights(batch.column(len(names)), weights_name, len(batch), False)
            is_usable = is_usable & (weights > 0)
            weights = weights[is_usable]
        if not is_usable.all():
            mask = pa.array(is_usable)
            columns = [column.filter(mask) for column in columns]
        pieces = list(map(_piece, columns, packs))
        packs = [piece.indices is not None for piece in pieces]
        yield Draft(pieces, weights, len(columns[0]), len(batch), n_unlabelled)


def is_known(column: Any) -> Any:
    return pc.invert(pc.is_null(column, nan_is_null=True))


def is_quantity(kind: Any) -> bool:
    types = pa.types
    is_time = types.is_date(kind) or types.is_timestamp(kind) or types.is_duration(kind)
    return bool(is_time or types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind))


def without_decimals(column: Any) -> Any:
    """For a column with too many values to convert one by one. Going through text rounds as Python does."""
    return column.cast(pa.string()).cast(pa.float64()) if pa.types.is_decimal(column.type) else column


def _piece(column: Any, is_packed: bool) -> Piece:
    n_known = is_known(column).true_count
    if is_packed:
        encoded = column.dictionary_encode(null_encoding="encode")
        if len(encoded.dictionary) <= _MOST_PACKED:
            indices = encoded.indices.to_numpy().astype(np.min_scalar_type(len(encoded.dictionary)))
            return Piece(encoded.dictionary, indices, n_known)
    return Piece(column, None, n_known)


def _simplified(column: Any, name: Name) -> Any:
    """One array, of a type that Arrow can hash and compare."""
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    types, kind = pa.types, column.type
    if types.is_dictionary(kind):
        return column.dictionary_decode()
    if types.is_nested(kind):
        raise holds_collections(name, f"a {kind}")
    if types.is_string_view(kind) or types.is_null(kind):
        return column.cast(pa.large_string())
    if types.is_binary_view(kind):
        return column.cast(pa.large_binary())
    if types.is_interval(kind):
        return _as_durations(column)
    if isinstance(kind, pa.Bool8Type):
        return column.storage.cast(pa.bool_())
    if isinstance(kind, pa.BaseExtensionType):
        return pa.array([plain(value, name) for value in column.to_pylist()], pa.large_string())
    return column


def _as_durations(column: Any) -> Any:
    """A month is 30 days, as it is when DuckDB compares intervals."""
    parts = np.frombuffer(column.buffers()[1], _INTERVAL, len(column), column.offset * _INTERVAL.itemsize)
    days = 30 * parts["months"].astype(np.int64) + parts["days"]
    microseconds = days * (NANOSECONDS["D"] // 1000) + parts["nanoseconds"] // 1000
    return pa.array(microseconds, pa.duration("us"), mask=column.is_null().to_numpy(zero_copy_only=False))
