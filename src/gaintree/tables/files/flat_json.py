"""Lines of JSON that Arrow can read: one flat object each, with one type under each key."""

import json
import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json as arrow_json

from gaintree.tables.files.arrays import TEXT, Column, strings, without_text

_SAMPLE_LINES = 200


def flat_table(lines: list[str]) -> pa.Table | None:
    """A row for each line, or None if the lines are not of this kind."""
    if not all(line.startswith("{") for line in lines):
        return None
    try:
        first = _read(lines[:_SAMPLE_LINES], None).schema
        # Arrow would take text that looks like a date for one.
        kinds = [(field.name, TEXT if _is_text(field.type) else field.type) for field in first]
        if any(pa.types.is_nested(kind) for _, kind in kinds):
            return None
        table = _read(lines, pa.schema(kinds))
    except (pa.ArrowInvalid, UnicodeError):
        return None
    return table if len(table) == len(lines) else None


def typed_cells(lines: list[str], keys: Iterable[str]) -> list[Column] | None:
    """Each key's values as they were typed, or None if Arrow cannot give them."""
    if (table := flat_table(lines)) is None:
        return None
    columns, names, texts = [], set(table.column_names), None
    for key in keys:
        if key not in names:
            column = pa.nulls(len(table), TEXT)
        elif pa.types.is_floating(table[key].type):
            texts = strings(lines) if texts is None else texts
            column = _digits(texts, key)
            if column.null_count != table[key].null_count:
                return None
        else:
            column = without_text(table[key].cast(TEXT), "")
        columns.append(column)
    return columns


def _read(lines: list[str], schema: pa.Schema | None) -> pa.Table:
    """With a schema, a key outside it is an error."""
    unexpected = "infer" if schema is None else "error"
    options = arrow_json.ParseOptions(explicit_schema=schema, unexpected_field_behavior=unexpected)
    return arrow_json.read_json(pa.BufferReader("".join(lines).encode()), parse_options=options)


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_temporal(kind) or pa.types.is_null(kind))


def _digits(lines: Column, key: str) -> Column:
    """The number under a key in its own digits, which a float would respell."""
    spellings = "|".join(re.escape(json.dumps(key, ensure_ascii=escapes)) for escapes in (True, False))
    found = pc.extract_regex(lines, rf"[{{,]\s*(?:{spellings})\s*:\s*(?P<digits>[-\dNI][-+.\w]*)")
    return pc.struct_field(found, "digits")
