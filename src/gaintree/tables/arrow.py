"""Read an Arrow column. Its buffers are viewed directly, because `to_numpy` imports pandas."""

from dataclasses import replace
from typing import Any

import numpy as np

from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Name, Value
from gaintree.tables.cells import Cells, Labels, Quantities, as_quantities, of_booleans
from gaintree.tables.distinct import MOST_DISTINCT, distinct_items, distinct_strings, is_worth_hashing
from gaintree.tables.values import NANOSECONDS, holds_collections, plain

_VIEW = 16
_ROWS_TO_A_CHUNK = 1_000
_FEW_VALUES = 32


def read_arrow(column: Any, name: Name) -> Cells:
    import pyarrow as pa

    types, kind = pa.types, column.type
    if types.is_dictionary(kind):
        return _of_dictionary(_whole(column), name)
    if types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        return _of_text(column, name)
    if types.is_nested(kind):
        raise holds_collections(name, f"a {kind}")
    column = _whole(column)
    missing = ~_bits(column, 0) if column.null_count and not types.is_null(kind) else None
    if types.is_boolean(kind):
        return of_booleans(_bits(column, 1), missing)
    if types.is_floating(kind):
        numbers = _numbers(column, "f")
        return Quantities(Kind.NUMBER, numbers if missing is None else np.where(missing, np.nan, numbers))
    if types.is_integer(kind):
        return Quantities(
            Kind.NUMBER, _numbers(column, "i" if types.is_signed_integer(kind) else "u"), missing
        )
    if types.is_date(kind):
        return Quantities(
            Kind.DATE, _numbers(column, "i"), missing, NANOSECONDS["D" if kind.bit_width == 32 else "ms"]
        )
    if types.is_timestamp(kind):
        return Quantities(Kind.DATE, _numbers(column, "i"), missing, NANOSECONDS[kind.unit], kind.tz)
    if types.is_duration(kind):
        return Quantities(Kind.DURATION, _numbers(column, "i"), missing, NANOSECONDS[kind.unit])
    if isinstance(kind, pa.BaseExtensionType) or types.is_null(kind):
        return Labels([plain(value, name) for value in column.to_pylist()], np.arange(len(column)))
    labels = _of_dictionary(column.dictionary_encode(), name)
    return as_quantities(Kind.NUMBER, labels.values, labels.indices) if types.is_decimal(kind) else labels


def _of_text(column: Any, name: Name) -> Labels:
    import pyarrow as pa

    is_view = pa.types.is_string_view(column.type)
    chunks = [chunk for chunk in getattr(column, "chunks", [column]) if len(chunk)]
    is_long = is_worth_hashing(len(column)) and len(column) >= _ROWS_TO_A_CHUNK * len(chunks)
    if is_long and (labels := _hash_chunks(chunks, is_view)):
        return labels
    if is_view:
        return _of_text(column.cast(pa.large_string()), name)
    return replace(
        _of_dictionary(_whole(column.dictionary_encode(null_encoding="encode")), name), is_tight=True
    )


def _hash_chunks(chunks: list[Any], is_view: bool) -> Labels | None:
    """None if the values are too many. A view's sixteen bytes hold a short string whole."""
    values: list[Value | None] = []
    parts = []
    for chunk in chunks:
        is_known, buffers = _bits(chunk, 0) if chunk.null_count else None, chunk.buffers()
        if is_view:
            views = np.frombuffer(buffers[1], np.uint8, len(chunk) * _VIEW, chunk.offset * _VIEW)
            found = distinct_items(views, _VIEW, is_known)
        else:
            width = 8 if str(chunk.type).startswith("large") else 4
            offsets = np.frombuffer(buffers[1], f"i{width}", len(chunk) + 1, chunk.offset * width)
            found = distinct_strings(np.frombuffer(buffers[2] or b"", np.uint8), offsets, is_known)
        if found is None or len(values) + len(found.first_rows) > 2 * MOST_DISTINCT:
            return None
        parts.append(found.numbers + np.int16(len(values)) if values else found.numbers)
        values += _texts_at(chunk, found.first_rows, is_view)
    return Labels(values, parts[0] if len(parts) == 1 else np.concatenate(parts), is_tight=True)


def _texts_at(chunk: Any, rows: Array, is_view: bool) -> list[Value | None]:
    import pyarrow as pa

    if is_view or len(rows) < _FEW_VALUES:
        return [chunk[row].as_py() for row in rows.tolist()]
    return list(
        chunk.take(
            pa.Array.from_buffers(pa.int32(), len(rows), [None, pa.py_buffer(rows.copy())])
        ).to_pylist()
    )


def _whole(column: Any) -> Any:
    if not hasattr(column, "chunks"):
        return column
    if column.num_chunks == 0:
        import pyarrow as pa

        # pyarrow 18 cannot combine no chunks of a dictionary type.
        return pa.nulls(0, column.type)
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _of_dictionary(column: Any, name: Name) -> Labels:
    values, indices = column.dictionary.to_pylist(), column.indices
    if "string" not in str(column.type.value_type):
        values = [plain(value, name) for value in values]
    places = _numbers(indices, "u" if str(indices.type).startswith("u") else "i")
    if indices.null_count:
        places = np.where(_bits(indices, 0), places.astype(np.int64, copy=False), -1)
    return Labels(values, places, column.type.ordered)


def _numbers(column: Any, letter: str) -> Array:
    dtype = np.dtype(f"{letter}{column.type.bit_width // 8}")
    if len(column) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(column.buffers()[1], dtype, len(column), column.offset * dtype.itemsize)


def _bits(column: Any, buffer: int) -> Array:
    if len(column) == 0:
        return np.empty(0, bool)
    first, skipped = divmod(column.offset, 8)
    packed = np.frombuffer(column.buffers()[buffer], np.uint8)[first:]
    return np.unpackbits(packed, count=skipped + len(column), bitorder="little")[skipped:].view(bool)
