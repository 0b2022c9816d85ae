"""Small Arrow helpers. `pa.array` and `pa.scalar` import pandas, which would double a command's run time."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# An Arrow array, chunked or not.
Column: TypeAlias = Any
# The type of every cell as typed. pandas takes it without a copy.
TEXT = pa.large_string()


def strings(texts: Sequence[str | None]) -> Column:
    """An array of the texts, in which an empty one is null."""
    encoded = [text.encode(errors="replace") if text else b"" for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    offsets = np.append(0, lengths.cumsum())
    valid = np.packbits(lengths > 0, bitorder="little")
    buffers = [pa.py_buffer(part) for part in (valid, offsets, b"".join(encoded))]
    return pa.Array.from_buffers(TEXT, len(encoded), buffers)


def scalar(text: str) -> Any:
    return pc.utf8_slice_codeunits(strings([" " + text]), 1)[0]


def matches(texts: Column, pattern: str) -> Column:
    """Whether each whole text fits the pattern."""
    return pc.match_substring_regex(texts, f"^(?:{pattern})$")


def first_true(mask: Column) -> int | None:
    return int(pc.indices_nonzero(mask)[0].as_py()) if pc.any(mask).as_py() else None


def count_true(mask: Column) -> int:
    return int(pc.sum(mask).as_py() or 0)


def null_where(mask: Column, values: Column) -> Column:
    return pc.if_else(mask, pa.nulls(1, values.type)[0], values) if pc.any(mask).as_py() else values


def without_text(texts: pa.ChunkedArray, text: str) -> pa.ChunkedArray:
    """Null in place of one text. Flattening a masked struct, unlike `if_else`, copies no bytes."""
    chunks = []
    for chunk in texts.chunks:
        mask = pc.and_kleene(pc.equal(chunk, scalar(text)), chunk.is_valid())
        chunks += pa.StructArray.from_arrays([chunk], ["text"], mask=mask).flatten()
    return pa.chunked_array(chunks, texts.type)


def rewrite_where(mask: Column, texts: Column, rewrite: Callable[[str], str | None]) -> Column:
    """The texts, with those under the mask passed through a Python function."""
    if not pc.any(mask).as_py():
        return texts
    return pc.replace_with_mask(texts, mask, strings([rewrite(t) for t in texts.filter(mask).to_pylist()]))


def try_cast(values: Column, to: Any) -> Column | None:
    try:
        return values.cast(to)
    except pa.ArrowInvalid:
        return None


def is_text(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return kind in (TEXT, pa.string(), pa.string_view())
