"""Which reader a file needs. Its contents decide, since a pipe has no name and a name may mislead."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from gaintree.model.errors import GaintreeError
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.delimited import Delimited
from gaintree.tables.files.jsonlines import JSON_COMMENTS, JsonLines
from gaintree.tables.files.opening import (
    FilePath,
    Utf8File,
    head,
    label_of,
    plain_file,
    text_lines,
    utf8_file,
)
from gaintree.tables.files.options import Options

_COMMENTS = ("%", *JSON_COMMENTS)
_PARQUET = re.compile(rb"PAR1[\x00-\x08\x15]")
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_JSON = re.compile(r'(\[\s*)?\{\s*("|\})')
_ARFF = re.compile(r"@relation\s", re.I)
_MARKUP = re.compile(r"<(!doctype|html|\?xml|table)[\s>]", re.I)


@contextmanager
def open_cells(path: FilePath, options: Options, expected: Collection[str] = ()) -> Iterator[Cells]:
    """`expected` holds the folded names of the columns that a model needs."""
    label = label_of(path)
    with plain_file(path) as file:
        if _WORKBOOK.match(head(file)):
            from gaintree.tables.files.excel import Sheet

            yield Sheet(label, file, options, expected)
        elif options.sheet is not None:
            raise GaintreeError(
                f"{label} is not a workbook, so it has no sheets. Leave out `sheet` (--sheet)."
            )
        elif is_parquet(file):
            from gaintree.tables.files.parquet import Parquet

            yield Parquet(label, file)
        else:
            with utf8_file(file, options.encoding, label) as text:
                yield _text_cells(label, text, options, expected)


def is_parquet(file: Path) -> bool:
    return bool(_PARQUET.match(head(file)))


def _text_cells(label: str, file: Utf8File, options: Options, expected: Collection[str]) -> Cells:
    with text_lines(file.path) as stream:
        statements = (line for line in stream if line.strip() and not line.lstrip().startswith(_COMMENTS))
        start = "".join(islice(statements, 4)).lstrip()
    if _JSON.match(start):
        return JsonLines(label, file.path)
    if _ARFF.match(start):
        from gaintree.tables.files.weka import Arff

        return Arff(label, file.path)
    if _MARKUP.match(start):
        raise GaintreeError(
            f"{label} is a web page or XML, not a table. Save the table in it as CSV or .xlsx."
        )
    return Delimited(label, file, options, expected)
