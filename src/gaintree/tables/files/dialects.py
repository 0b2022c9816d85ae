"""How lines of text are split into cells, and which way fits a given file."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from gaintree.tables.files.grid import Record
from gaintree.tables.files.layout import usual_width
from gaintree.tables.files.options import SPACES
from gaintree.tables.files.text import fold, tidy_text

# In the order that wins a tie: a comma is the likeliest to be part of a value.
_SEPARATORS = "\t;,|，"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_MARKDOWN_RULE = r"[\s|:]*-{3,}[\s:]*\|[-\s|:]*|\|[-\s|:]*--[-\s|:]*"
# As database shells and plain-text tables draw it.
_DRAWN_RULE = r"[ +]*[-=]{3}[-=+ ]{4,}[\r\n]*"
_CODE_FENCE = r"```\w*\s*"
_DECORATION = re.compile("|".join((_EXCEL_HINT.pattern, _MARKDOWN_RULE, _DRAWN_RULE, _CODE_FENCE)))
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_ALIGNED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+(?: \S+)*)')
_END = "\x00end of file"
# The csv module's own limit of 128 kB would refuse a long comment that Arrow reads.
_LONGEST_CELL = 2**30


class UnclosedQuoteError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class Dialect(NamedTuple):
    separator: str
    # Whether spaces stand between a separator and an opening quote.
    is_padded: bool = False
    # Whether it takes two spaces to separate cells, so that a cell may hold single ones.
    is_aligned: bool = False

    def records(self, lines: Iterable[str]) -> Iterator[Record]:
        if self.separator != SPACES:
            return self._separated(lines)
        cell = _ALIGNED_CELL if self.is_aligned else _SPACED_CELL
        return (
            (number, [bare or quoted.replace('""', '"') for quoted, bare in cell.findall(line)])
            for number, line in enumerate(lines, 1)
            if not is_decoration(line)
        )

    def _separated(self, lines: Iterable[str]) -> Iterator[Record]:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        # An unclosed quote swallows the rest of the file, and this last line with it.
        reader = csv.reader(chain(lines, [_END]), delimiter=self.separator, skipinitialspace=self.is_padded)
        line = 1
        for row in reader:
            if row and row[-1].endswith(_END):
                if row != [_END]:
                    raise UnclosedQuoteError(line)
            elif (len(row) > 2 and self.separator != "|") or not is_decoration(self.separator.join(row)):
                yield line, row
            line = reader.line_num + 1


def is_decoration(line: str) -> bool:
    return len(line) < 2000 and _DECORATION.fullmatch(line) is not None


def find_dialect(lines: Sequence[str], separator: str | None, expected: Collection[str]) -> Dialect:
    """The dialect that gives the most of a file's first lines the same number of cells."""
    text = "".join(lines)
    if separator is None and lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        separator = hint[1]
    if separator not in (None, SPACES):
        return _with_padding(str(separator), text)
    ways = [] if separator else [_with_padding(mark, text) for mark in _SEPARATORS if mark in text]
    scores = {way: score for way in ways if (score := _agreement(way, lines))}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is not None and (scores[best] == 1 or not _may_be_incidental(best.separator, text)):
        return best
    spaced = max(Dialect(SPACES, is_aligned=True), Dialect(SPACES), key=lambda way: _evenness(way, lines))
    spaced_score = _agreement(spaced, lines)
    if separator == SPACES:
        return spaced
    if best is not None:
        return spaced if spaced_score > scores[best] else best
    first = next((line for line in lines if line.strip()), "")
    if spaced_score > 0.6 and fold(tidy_text(first)) not in expected and not _is_one_column(spaced, lines):
        return spaced
    return next((way for way in ways if way.separator in first), Dialect(","))


def _may_be_incidental(mark: str, text: str) -> bool:
    """A table set out with spaces may also hold tabs, and commas within its numbers."""
    return mark == "\t" or not re.search(rf"\D[{mark}]|[{mark}]\D", text)


def _with_padding(separator: str, text: str) -> Dialect:
    return Dialect(separator, is_padded=f'{separator} "' in text and _has_padded_quote(separator, text))


def _has_padded_quote(separator: str, text: str) -> bool:
    return any(
        cell.startswith(' "') for row in _sample(Dialect(separator), text.splitlines(True)) for cell in row
    )


def _sample(dialect: Dialect, lines: Sequence[str]) -> list[Sequence[str]]:
    # The last quote closes a cell that the end of the sample may have cut short.
    for ending in ([], ['"']):
        try:
            return [row for _, row in dialect.records([*lines, *ending]) if "".join(row).strip()]
        except UnclosedQuoteError:
            continue
    return []


def _agreement(dialect: Dialect, lines: Sequence[str]) -> float:
    """The share of rows that have the usual number of cells, or 0 if that number is 1."""
    rows = _sample(dialect, lines)
    if not rows or (width := usual_width(rows)) == 1:
        return 0.0
    return sum(len(row) == width for row in rows) / len(rows)


def _evenness(dialect: Dialect, lines: Sequence[str]) -> tuple[float, bool]:
    """A header one cell short, as over a printed DataFrame's index, breaks a tie."""
    rows = _sample(dialect, lines)
    return _agreement(dialect, lines), bool(rows) and len(rows[0]) >= usual_width(rows) - 1


def _is_one_column(spaced: Dialect, lines: Sequence[str]) -> bool:
    """`city` above `New York` and `Los Angeles` is a header, not a title."""
    rows = _sample(spaced, lines)
    return len(rows[0]) == 1 and usual_width(rows) == 2
