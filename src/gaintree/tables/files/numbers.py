"""Numbers as people write them: either decimal mark, grouped thousands, currency signs and per cent."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gaintree.tables.files.arrays import (
    Column,
    count_true,
    first_true,
    matches,
    null_where,
    rewrite_where,
    strings,
    try_cast,
)
from gaintree.tables.files.plain import may_be_codes
from gaintree.tables.files.problems import CellError

# What stands for a missing value among numbers and dates, spreadsheet errors included.
_GAPS = r"(?i:n/?a|n\.a\.?|na[nt]|null|none|nil|missing|<na>|\\N|-+|[–—.]|#n/a|#[a-z/0]+[!?])"
_COMMON_GAPS = strings(["?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"])


def _number_pattern(point: str, group: str) -> str:
    # Indian grouping, as in 12,34,567, is written only with commas.
    lakhs = r"(?:,\d\d)*" if group == "," else ""
    grouped = rf"[1-9]\d{{0,2}}(?:{lakhs}(?:[{group}]\d{{3}})+|(?:[ ']\d{{3}})+)"
    digits = rf"(?:(?:\d+|{grouped})(?:[{point}]\d*)?|[{point}]\d+)(?:[eE][-+]?\d+)?"
    return rf"[-+]?(?:{digits}|(?i:inf|infinity))"


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_COMPILED = {mark: re.compile(pattern) for mark, pattern in _PATTERNS.items()}
_UNITS = "$€£¥₹₩%"
_BRACKETED = r"\(([\d., ]+)\)"
EXACT_IN_FLOAT = 2**53


class Notation(NamedTuple):
    """What is known, from outside a column, of how its cells are written."""

    separator: str
    decimal: str | None
    dayfirst: bool | None


def number_text(number: float) -> str:
    return repr(number).removesuffix(".0")


def decimal_mark(rows: Iterable[Sequence[str]], separator: str) -> str | None:
    """The decimal mark of the cells that can be read in only one way, if they agree."""
    marks: set[str] = set()
    for cell in {cell for row in rows for cell in row if "." in cell or "," in cell}:
        fitting = [mark for mark, pattern in _COMPILED.items() if pattern.fullmatch(cell.strip())]
        marks.update(fitting if len(fitting) == 1 else ())
    return marks.pop() if len(marks) == 1 else "." if separator == "," and marks else None


def first_in_doubt(rows: Iterable[Sequence[str]]) -> str | None:
    """A cell such as 1,250, whose comma could be either mark."""
    cells = (cell.strip() for row in rows for cell in row if "," in cell)
    return next((cell for cell in cells if all(way.fullmatch(cell) for way in _COMPILED.values())), None)


def plain_numbers(cells: Column, notation: Notation) -> Column | None:
    """The quick way for cells that Arrow reads as they stand. None means only that it does not apply."""
    sample = null_where(pc.is_in(cells[:1000], value_set=_COMMON_GAPS), cells[:1000])
    if sample.null_count == len(sample):
        return None
    may_group_by_point = notation.decimal == "," or (notation.decimal is None and notation.separator == ";")
    for kind in (pa.int64(),) if may_group_by_point else (pa.int64(), pa.float64()):
        if try_cast(sample, kind) is None:
            continue
        numbers = try_cast(cells, kind) if sample.null_count == cells[:1000].null_count else None
        if numbers is None:
            numbers = try_cast(null_where(pc.is_in(cells, value_set=_COMMON_GAPS), cells), kind)
        if numbers is not None:
            is_exact = kind == pa.int64() or _is_modest(numbers)
            return numbers if is_exact and not may_be_codes(cells) else None
    return None


def _is_modest(numbers: Column) -> bool:
    """False where floats may have come from long integers, or from words such as Nan and Inf."""
    views = (
        np.frombuffer(c.buffers()[1], np.float64, len(c), 8 * c.offset) for c in numbers.chunks if len(c)
    )
    return all(view.min() > -EXACT_IN_FLOAT and view.max() < EXACT_IN_FLOAT for view in views)


def is_gap(text: str) -> bool:
    return text == "?" or re.fullmatch(_GAPS, text) is not None


def without_gaps(texts: Column) -> Column:
    return null_where(matches(texts, _GAPS), texts)


class Numerals:
    """Tidy texts, seen as numbers."""

    def __init__(self, texts: Column) -> None:
        self.texts = texts
        plain = without_gaps(texts)
        plain = rewrite_where(pc.invert(pc.string_is_ascii(plain)), plain, _ascii_digits)
        if pc.any(pc.match_substring_regex(plain, rf"[{_UNITS})]|-$")).as_py():
            plain = _minus_in_front(_without_unit(plain))
        self._plain = plain
        self._fits = {mark: matches(plain, pattern) for mark, pattern in _PATTERNS.items()}
        # Both are null at a gap.
        self.is_number = pc.or_(*self._fits.values())
        self.is_word = pc.invert(self.is_number)

    @property
    def are_codes(self) -> bool:
        """Leading zeros, or integers too long to hold, would be lost by reading them as numbers."""
        if pc.any(matches(self._plain, r"0\d+")).as_py():
            return True
        are_long = pc.all(matches(self._plain, r"-?\d+")).as_py()
        return bool(are_long) and _integers(self._plain) is None

    @property
    def has_digits(self) -> bool:
        return bool(pc.any(pc.and_(self.is_number, pc.match_substring_regex(self._plain, r"\d"))).as_py())

    def first_word(self) -> str | None:
        place = first_true(self.is_word)
        return None if place is None else str(self.texts[place].as_py())

    def values(self, notation: Notation) -> Column:
        """The numbers, given that there is no word among them."""
        mark = self._mark(notation)
        digits = pc.replace_substring_regex(self._plain, rf"^\+|[ '{',' if mark == '.' else '.'}]", "")
        digits = pc.replace_substring(digits, ",", ".")
        integers = _integers(digits)
        return digits.cast(pa.float64()) if integers is None else integers

    def _mark(self, notation: Notation) -> str:
        fitting = [mark for mark, fits in self._fits.items() if first_true(pc.invert(fits)) is None]
        if not fitting:
            usual = max(self._fits, key=lambda mark: count_true(self._fits[mark]))
            odd = self.texts[first_true(pc.invert(self._fits[usual]))].as_py()
            raise CellError(odd, "mixes decimal points and decimal commas", "Write its numbers in one way.")
        if len(fitting) == 1:
            return fitting[0]
        if notation.decimal or notation.separator != ";":
            return notation.decimal or "."
        has_mark = pc.match_substring_regex(self._plain, "[.,]")
        marked = first_true(has_mark)
        if marked is None or pc.all(pc.match_substring(self._plain, ".")).as_py():
            return "."
        raise CellError(
            self.texts[marked].as_py(),
            "could hold decimals or grouped thousands",
            "Name the decimal mark with `decimal` (--decimal . or --decimal ,).",
        )


def _without_unit(texts: Column) -> Column:
    """The texts less their currency or per cent sign. Amounts in several units are not comparable."""
    units = [unit for unit in _UNITS if pc.any(pc.match_substring(texts, unit)).as_py()]
    if len(units) != 1:
        return texts
    sign = f"[{units[0]}]"
    # Excel's accounting format writes zero as a dash.
    texts = pc.replace_substring_regex(texts, rf"^{sign} *-$|^- +{sign}$", "0")
    beside_number = rf"^([-+(]?){sign} *([-+(]?[\d.])|(\d) ?{sign}(\)?)$"
    return pc.replace_substring_regex(texts, beside_number, r"\1\2\3\4")


def _minus_in_front(texts: Column) -> Column:
    """Accountants write -3.5 as (3.5) or 3.5-. Where every cell has brackets, they are labels."""
    if pc.all(matches(texts, _BRACKETED)).as_py():
        return texts
    return pc.replace_substring_regex(texts, rf"^{_BRACKETED}$|^([\d., ]*[.,]\d+)-$", r"-\1\2")


def _integers(digits: Column) -> Column | None:
    signed = try_cast(digits, pa.int64())
    return try_cast(digits, pa.uint64()) if signed is None else signed


def _ascii_digits(text: str) -> str:
    # NFKC would also turn the footnote in 12¹ into a digit.
    narrow = "".join(unicodedata.normalize("NFKC", c) if c >= "\uff00" or c.isspace() else c for c in text)
    return narrow.replace("−", "-").replace("’", "'").replace("∞", "inf")
