"""JSON Lines: one object a line. Values are kept as typed, since a key may hold numbers and text alike."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.grid import in_batches
from gaintree.tables.files.opening import text_lines
from gaintree.tables.files.text import tidy_text

JSON_COMMENTS = ("//", "#", "```")


class _Number(str):
    """A number's own digits, which `float` would respell."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"duplicate key {max(keys, key=keys.count)!r}")
    return record


_DECODER = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_object
)


class JsonLines(Cells):
    def __init__(self, label: str, file: Path) -> None:
        super().__init__(label)
        self._file = file
        self._keys: dict[str, int] = {}
        self.decimal = "."
        for row, (_, record) in enumerate(self._records()):
            for key, value in record.items():
                place = self._keys.setdefault(key, len(self._keys))
                if isinstance(value, list | dict):
                    self.nested.setdefault(place, row)
            limits.COLUMNS.check(len(self._keys), label)
        if not self._keys:
            raise GaintreeError(f"{label} is empty: it has no keys and no rows.")
        self.names = [tidy_text(key) for key in self._keys]

    def batches(self) -> Iterator[pa.Table]:
        rows = ([_cell_text(record.get(key)) for key in self._keys] for _, record in self._records())
        return in_batches(rows, self.names)

    def where(self, row: int) -> str:
        line, _ = next(islice(self._records(), row, None))
        return f"{super().where(row)} (line {line})"

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with text_lines(self._file) as stream:
            for line, text in enumerate(stream, 1):
                if text.lstrip().startswith("["):
                    # One array of objects, as `to_json(orient="records")` writes it.
                    text = "".join(chain([text], stream))
                if text.strip() and not text.lstrip().startswith(JSON_COMMENTS):
                    yield from ((line, record) for record in self._parse(text, line))

    def _parse(self, text: str, line: int) -> list[dict[str, Any]]:
        try:
            value = _DECODER.decode(text)
        except (ValueError, RecursionError) as error:
            raise self._malformed(line, getattr(error, "msg", str(error))) from None
        records = value if isinstance(value, list) else [value]
        if not all(isinstance(record, dict) for record in records):
            raise self._malformed(line, "not an object")
        return records

    def _malformed(self, line: int, cause: str) -> GaintreeError:
        return GaintreeError(
            f"Line {line} of {self.label} is not valid JSON Lines ({cause}). "
            'Each line must be one whole object, such as {"outlook": "sunny", "play": "no"}.'
        )


def _cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else _json_text(value)


def _json_text(value: Any) -> str:
    if isinstance(value, _Number):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_json_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json_text(key)}: {_json_text(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
