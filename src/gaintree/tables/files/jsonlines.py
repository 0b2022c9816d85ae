"""JSON Lines: one object a line. Values are kept as typed, since a key may hold numbers and text alike."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from pathlib import Path
from typing import Any

import pyarrow as pa

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.flat_json import flat_table, typed_cells
from gaintree.tables.files.grid import in_batches
from gaintree.tables.files.opening import text_lines
from gaintree.tables.files.text import tidy_text

JSON_COMMENTS = ("//", "#", "```")
_RUN_CHARACTERS = 2**22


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
    """Arrow reads the runs of lines that it can. The json module reads the others, and words the errors."""

    def __init__(self, label: str, file: Path) -> None:
        super().__init__(label)
        self._file = file
        self._keys: dict[str, int] = {}
        self.decimal = "."
        done = 0
        for first_line, lines in self._runs():
            if (table := flat_table(lines)) is not None:
                self._add_keys(table.column_names)
                done += len(table)
                continue
            for _, record in self._records(first_line, lines):
                self._add_keys(record)
                for key, value in record.items():
                    if isinstance(value, list | dict):
                        self.nested.setdefault(self._keys[key], done)
                done += 1
        if not self._keys:
            raise GaintreeError(f"{label} is empty: it has no keys and no rows.")
        self.names = [tidy_text(key) for key in self._keys]

    def batches(self) -> Iterator[pa.Table]:
        for first_line, lines in self._runs():
            if (columns := typed_cells(lines, self._keys)) is not None:
                yield pa.Table.from_arrays(columns, names=self.names)
            else:
                records = (record for _, record in self._records(first_line, lines))
                rows = ([_cell_text(record.get(key)) for key in self._keys] for record in records)
                yield from in_batches(rows, self.names)

    def where(self, row: int) -> str:
        line, _ = next(islice(chain.from_iterable(starmap(self._records, self._runs())), row, None))
        return f"{super().where(row)} (line {line})"

    def _add_keys(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._keys.setdefault(key, len(self._keys))
        limits.COLUMNS.check(len(self._keys), self.label)

    def _runs(self) -> Iterator[tuple[int, list[str]]]:
        """Runs of lines, each with the number of its first."""
        first_line = 1
        with text_lines(self._file) as stream:
            while lines := stream.readlines(_RUN_CHARACTERS):
                start = next((at for at, line in enumerate(lines) if _is_statement(line)), None)
                if start is not None and lines[start].lstrip().startswith("["):
                    # One array of objects, as `to_json(orient="records")` writes it.
                    lines[start:] = ["".join(chain(lines[start:], stream))]
                yield first_line, lines
                first_line += len(lines)

    def _records(self, first_line: int, lines: list[str]) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, text in enumerate(lines, first_line):
            if _is_statement(text):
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


def _is_statement(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(JSON_COMMENTS)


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
