"""Weka's ARFF, dense or sparse."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import arff
import pyarrow as pa

from gaintree.model import limits
from gaintree.model.errors import GaintreeError
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.grid import in_batches
from gaintree.tables.files.numbers import number_text
from gaintree.tables.files.opening import text_lines
from gaintree.tables.files.text import tidy_text

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(.*?)\s*""", re.I)


class Arff(Cells):
    def __init__(self, label: str, file: Path) -> None:
        super().__init__(label)
        self._file = file
        self._dates: set[str] = set()
        self.decimal = "."
        with self._decoded() as content:
            attributes = content["attributes"]
        limits.COLUMNS.check(len(attributes), label)
        self.names = [tidy_text(name.replace("\\'", "'")) for name, _ in attributes]
        self.declared_text = {
            place
            for place, (name, kind) in enumerate(attributes)
            if kind != "REAL" and name not in self._dates
        }

    def batches(self) -> Iterator[pa.Table]:
        with self._decoded() as content:
            rows = ([number_text(v) if isinstance(v, float) else v for v in row] for row in content["data"])
            yield from in_batches(rows, self.names)

    @contextmanager
    def _decoded(self) -> Iterator[dict[str, Any]]:
        self._line = 0
        try:
            with text_lines(self._file) as stream:
                yield arff.load(map(self._plain, stream), return_type=arff.DENSE_GEN)
        except (arff.ArffException, ValueError) as error:
            if isinstance(error, UnicodeError | GaintreeError):
                raise
            raise GaintreeError(f"{self.label} is not valid ARFF: {self._cause(error)}") from None

    def _cause(self, error: Any) -> str:
        if not isinstance(error, arff.ArffException):
            return f"line {self._line} cannot be read."
        # The library's own formatting fails on a value that holds a per cent sign.
        return str(error.message).replace("%d", str(self._line))

    def _plain(self, line: str) -> str:
        """A line in the subset that liac-arff reads: it lacks dates and tabs, and truncates integers."""
        self._line += 1
        if not line.lstrip().startswith("@"):
            return line.strip()
        if not (attribute := _ATTRIBUTE.fullmatch(line)):
            return " ".join(line.split())
        name, kind = attribute.groups()
        if kind.lower().startswith("date"):
            self._dates.add(name.strip("\"'"))
            kind = "string"
        elif kind.lower().startswith(("integer", "numeric", "real")):
            kind = "real"
        return f"@attribute {name} {re.sub(r'(?<=})[^}]*$', '', kind)}"
