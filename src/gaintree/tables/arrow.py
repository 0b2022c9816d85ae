"""Read an Arrow column. Its buffers are viewed directly, because `to_numpy` imports pandas."""

from typing import Any

import numpy as np

from gaintree.model.nodes import Array
from gaintree.model.schema import Kind, Name
from gaintree.tables.cells import Cells, Labels, Quantities, as_quantities, of_booleans
from gaintree.tables.values import NANOSECONDS, holds_collections, plain


def read_arrow(column: Any, name: Name) -> Cells:
    import pyarrow as pa

    types, kind = pa.types, column.type
    if types.is_dictionary(kind):
        return _of_dictionary(_whole(column), name)
    if types.is_string(kind) or types.is_large_string(kind):
        return _of_dictionary(_whole(column.dictionary_encode(null_encoding="encode")), name)
    if types.is_string_view(kind):
        return read_arrow(column.cast(pa.large_string()), name)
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


def _whole(column: Any) -> Any:
    if not hasattr(column, "chunks"):
        return column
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
