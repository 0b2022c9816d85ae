"""CSV, TSV and pasted tables. Arrow reads regular rows; the csv module takes over where they are not."""

import codecs
from collections.abc import Collection, Iterator
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.csv as arrow_csv

from gaintree.model.errors import GaintreeError, warn
from gaintree.tables.files.arrays import TEXT
from gaintree.tables.files.dialects import UnclosedQuoteError, find_dialect, is_decoration
from gaintree.tables.files.grid import SAMPLE_ROWS, Grid, Record
from gaintree.tables.files.numbers import decimal_mark, first_in_doubt
from gaintree.tables.files.opening import Utf8File, arrow_file, head, text_lines
from gaintree.tables.files.options import SPACES, Options

_SAMPLE_CHARACTERS = 2**14
_STREAMED_BLOCK = 2**20
_WHOLE_BLOCK = 2**22
# Each block makes a chunk of every column, so a wide table needs larger ones.
_BLOCK_PER_COLUMN = 2**12


class Delimited(Grid):
    def __init__(self, label: str, file: Utf8File, options: Options, expected: Collection[str]) -> None:
        super().__init__(label)
        self._file, self._is_checked = file
        with text_lines(self._file) as stream:
            lines = list(islice(filter(str.strip, stream), 8))
            lines += stream.readlines(_SAMPLE_CHARACTERS)[:SAMPLE_ROWS]
        self._dialect = find_dialect(lines, options.separator, expected)
        self.separator = self._dialect.separator
        rows = self.find_table(options.header, expected)
        self.decimal = options.decimal or decimal_mark(rows, self.separator)
        if self.decimal is None and self.separator not in ",;" and (cell := first_in_doubt(rows)):
            warn(
                f"The comma in {cell!r} of {label} was taken to group thousands. "
                "If it is a decimal comma, say so with `decimal` (--decimal ,)."
            )
        self._suits_arrow = (
            self.first_line is not None
            and self.separator.isascii()
            and self.separator != SPACES
            and not self._dialect.is_padded
            and not any(map(is_decoration, lines[1:]))
        )

    def records(self) -> Iterator[Record]:
        try:
            with text_lines(self._file) as stream:
                yield from self._dialect.records(stream)
        except UnclosedQuoteError as error:
            raise GaintreeError(
                f'{self.label} has a quote (") on line {error.line} that is never closed. '
                "Close it, or write it twice inside a quoted value."
            ) from None

    def whole(self) -> pa.Table:
        if not self._suits_arrow:
            return super().whole()
        try:
            # Cutting blocks at any line end is a third faster. Arrow raises if one fell inside quotes.
            with self._data() as stream:
                table = arrow_csv.read_csv(stream, **self._arrow_options(_WHOLE_BLOCK, multiline=False))
        except pa.ArrowInvalid:
            return super().whole()
        return super().whole() if _may_be_unclosed(table) else table.rename_columns(self.names)

    def batches(self) -> Iterator[pa.Table]:
        done = 0
        if self._suits_arrow:
            try:
                with self._data() as stream:
                    for batch in arrow_csv.open_csv(
                        stream, **self._arrow_options(_STREAMED_BLOCK, multiline=True)
                    ):
                        table = pa.Table.from_batches([batch])
                        if _may_be_unclosed(table):
                            break
                        yield table.rename_columns(self.names)
                        done += len(table)
                    else:
                        return
            except pa.ArrowInvalid:
                pass
        yield from self.batches_from(done)

    def _data(self) -> Any:
        """The file, open at its first row of data."""
        with text_lines(self._file) as stream:
            start = sum(len(line.encode()) for line in islice(stream, (self.first_line or 1) - 1))
        data = arrow_file(self._file)
        data.seek(start + len(codecs.BOM_UTF8) * head(self._file).startswith(codecs.BOM_UTF8))
        return data

    def _arrow_options(self, block_size: int, *, multiline: bool) -> dict[str, Any]:
        places = [str(place) for place in range(len(self.names))]
        block_size = max(block_size, _BLOCK_PER_COLUMN * len(places))
        return {
            "read_options": arrow_csv.ReadOptions(column_names=places, block_size=block_size),
            "parse_options": arrow_csv.ParseOptions(delimiter=self.separator, newlines_in_values=multiline),
            "convert_options": arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(places, TEXT),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=not self._is_checked,
            ),
        }


def _may_be_unclosed(table: pa.Table) -> bool:
    """Arrow lets an unclosed quote in the last column swallow the rest of the file."""
    last = table.columns[-1][-1].as_py() if len(table) else None
    return last is not None and ("\n" in last or "\r" in last)
