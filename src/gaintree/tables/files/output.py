"""Writing batches of rows as CSV that a spreadsheet opens safely, or as Parquet."""

import codecs
import json
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.tables.files.arrays import TEXT, Column, matches, scalar, strings

_FORMULA_START = r"^(?:\s*[-+=@＝＋－＠]|[\t\r])"
# Signed numbers, and signs alone, compute nothing.
_HARMLESS = (
    r"\s*(?:[-+] ?[$€£¥]?(?:[\d.,][\d.,' \x{a0}]*(?:[eE][-+]?\d+)?|(?i:inf|infinity)) ?[%€]?|[-+/]+|[=@])?\s*"
)
_NOTHING, _QUOTE, _APOSTROPHE, _LINE_END = map(scalar, ("", '"', "'", "\n"))


def write_csv(batches: Iterable[pa.Table], stream: BinaryIO, *, separator: str, marks_utf8: bool) -> None:
    """Without the byte-order mark that `marks_utf8` adds, Excel reads the file in a legacy encoding."""
    for number, batch in enumerate(batches):
        if number == 0:
            names = _fields(strings(batch.column_names), separator).to_pylist()
            stream.write(codecs.BOM_UTF8 * marks_utf8 + separator.join(names).encode() + b"\n")
        if len(batch):
            fields = [_fields(_texts(column), separator) for column in batch.columns]
            lines = _joined(pc.binary_join_element_wise(*fields, scalar(separator)), _LINE_END)
            offsets = np.frombuffer(lines.buffers()[1], np.int64, len(lines) + 1)
            stream.write(lines.buffers()[2][: offsets[-1]])


def write_parquet(batches: Iterable[pa.Table], stream: BinaryIO) -> None:
    import pyarrow.parquet as pq

    remaining = iter(batches)
    first = next(remaining)
    with pq.ParquetWriter(stream, first.schema) as writer:
        writer.write_table(first)
        for batch in remaining:
            writer.write_table(batch)


def _texts(column: Column) -> Column:
    if pa.types.is_nested(column.type):
        cells = column.to_pylist()
        return strings([None if c is None else json.dumps(c, ensure_ascii=False, default=str) for c in cells])
    if not pa.types.is_duration(column.type):
        try:
            return column.cast(TEXT).combine_chunks()
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass
    return strings([None if cell is None else str(cell) for cell in column.to_pylist()])


def _fields(texts: Column, separator: str) -> Column:
    """Each text as a CSV field, worked out once for each distinct one."""
    encoded = pc.coalesce(texts, _NOTHING).dictionary_encode()
    fields = encoded.dictionary
    is_formula = pc.match_substring_regex(fields, _FORMULA_START)
    if pc.any(is_formula).as_py():
        is_formula = pc.and_not(is_formula, matches(fields, _HARMLESS))
        fields = pc.if_else(is_formula, _joined(_APOSTROPHE, fields), fields)
    # Where Excel splits at semicolons or tabs, an unquoted one could start a cell of its own.
    needs_quotes = pc.match_substring_regex(fields, f'["\r\n\t;{separator}]')
    if pc.any(needs_quotes).as_py():
        fields = pc.if_else(
            needs_quotes, _joined(_QUOTE, pc.replace_substring(fields, '"', '""'), _QUOTE), fields
        )
    return fields.take(encoded.indices)


def _joined(*parts: Column) -> Column:
    return pc.binary_join_element_wise(*parts, _NOTHING)
