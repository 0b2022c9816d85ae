"""The type of a training column, decided from its distinct cells."""

from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.model.errors import counted
from gaintree.tables.files.arrays import Column, count_true, first_true, matches, without_text
from gaintree.tables.files.dates import DATE_WORD, are_durations, dates, durations, iso_dates, look_like_dates
from gaintree.tables.files.numbers import Notation, Numerals, plain_numbers, without_gaps
from gaintree.tables.files.plain import holds_question_mark, is_cased_alike, is_tidy
from gaintree.tables.files.problems import CellError
from gaintree.tables.files.text import fold, tidy

# More distinct numbers than this are a measurement. Fewer may be levels, as in 1, 2, 3, more.
_MOST_LEVELS = 10
_NUMBER_WITH_UNIT = r"^[-+]?\d[\d.,]* ?(?P<unit>[^\d\s.,]{1,12})$"
_QUANTITY_START = rf"(?i)^(?:[^a-z]*|(?:{DATE_WORD}).*)[0-9０-９]"
_SAMPLE = 2000
FIX_CELL = "Correct the cell, or leave it empty if the value is missing."


class Distinct:
    """A column's distinct cells, so that each is read once however often it occurs."""

    def __init__(self, cells: Column) -> None:
        self.cells = cells
        self.raw = pc.unique(cells).drop_null()
        self.texts = tidy(self.raw)

    @cached_property
    def _indices(self) -> Column:
        return pc.index_in(self.cells, value_set=self.raw)

    def spread(self, values: Column) -> Column:
        """The column, given what each distinct cell stands for."""
        return self.cells if values.equals(self.raw) else values.take(self._indices)

    def rows(self, mask: Column) -> int:
        return count_true(mask.take(self._indices))


def typed(cells: Column, notation: Notation) -> Column:
    """Numbers, dates or tidy text."""
    if (quick := plain_numbers(cells, notation)) is not None or (quick := iso_dates(cells)) is not None:
        return quick
    if _is_plain_text(cells):
        return without_text(cells, "?") if holds_question_mark(cells) else cells
    distinct = Distinct(cells)
    values = _quantities(distinct, notation)
    if values is None:
        values = distinct.texts
        check_case(values, len(cells))
    return distinct.spread(values)


def categories(cells: Column, notation: Notation) -> Column:
    """A column declared categorical: numbers if that merges no two of its values, and otherwise text."""
    distinct = Distinct(cells)
    numerals = Numerals(distinct.texts)
    if numerals.has_digits and numerals.first_word() is None and not numerals.are_codes:
        spellings = without_gaps(distinct.texts)
        if pc.all(matches(spellings, r"-?[\d.]+")).as_py():
            numbers = plain_numbers(pa.chunked_array([spellings]), notation)
            if numbers is not None and pc.count_distinct(numbers) == pc.count_distinct(spellings):
                return distinct.spread(numbers.combine_chunks())
    return distinct.spread(distinct.texts)


def check_case(texts: Column, n_rows: int) -> None:
    """Refuse categories that differ only by case. Names and free text, which seldom repeat, may."""
    if len(texts) > max(50, n_rows // 2):
        return
    first_spelling: dict[str, str] = {}
    for text in texts.drop_null().to_pylist():
        other = first_spelling.setdefault(fold(text), text)
        if other != text:
            trouble = "has categories that differ only by letter case"
            raise CellError(text, trouble, "Spell them alike.", f", but an earlier row has {other!r}")


def _is_plain_text(cells: Column) -> bool:
    """Whether a long column needs no tidying, shown without finding its distinct cells."""
    if len(cells) < 10 * _SAMPLE or cells.null_count == len(cells):
        return False
    step = len(cells) // 10
    runs = [chunk for at in range(10) for chunk in cells[at * step :][: _SAMPLE // 10].chunks]
    sample = pc.unique(pa.concat_arrays(runs)).drop_null()
    if not len(without_gaps(tidy(sample)).drop_null()) or _may_hold_quantities(sample):
        return False
    # The sample goes first, to spare the whole column a look that is sure to fail.
    return all(
        is_tidy(part) and (len(sample) == _SAMPLE or is_cased_alike(part))
        for part in (pa.chunked_array([sample]), cells)
    )


def _may_hold_quantities(texts: Column) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, _QUANTITY_START)).as_py())


def _quantities(distinct: Distinct, notation: Notation) -> Column | None:
    """The distinct cells as numbers, dates or durations, or None if they are text."""
    if not _may_hold_quantities(distinct.texts):
        return None
    texts = without_gaps(distinct.texts)
    numerals = Numerals(texts)
    if numerals.has_digits:
        if numerals.are_codes:
            return None
        if numerals.first_word() is None:
            return numerals.values(notation)
        _refuse_strays(distinct, numerals.is_word, "numbers")
    is_date = look_like_dates(texts)
    if pc.all(is_date).as_py():
        return dates(texts, notation.dayfirst)
    _refuse_strays(distinct, pc.invert(is_date), "dates")
    _refuse_units(texts)
    return durations(texts) if are_durations(texts) else None


def _refuse_strays(distinct: Distinct, is_word: Column, kind: str) -> None:
    """Refuse a few words among quantities, which would turn every quantity into a category."""
    is_quantity = pc.invert(is_word)
    n_quantities, n_words = count_true(is_quantity), count_true(is_word)
    if not n_quantities:
        return
    quantity_rows, word_rows = distinct.rows(is_quantity), distinct.rows(is_word)
    share = word_rows / (word_rows + quantity_rows)
    if n_quantities > _MOST_LEVELS:
        are_few = share <= 0.1 or n_words <= min(_MOST_LEVELS, n_quantities / _MOST_LEVELS)
    else:
        seldom_repeat = n_quantities >= 4 and 2 * n_quantities > quantity_rows
        are_few = share <= 0.01 or (word_rows == 1 and share <= 0.1) or (seldom_repeat and share <= 0.2)
    if are_few:
        word = distinct.texts[first_true(is_word)].as_py()
        others = f", like {counted(word_rows - 1, 'other row')}" if word_rows > 1 else ""
        raise CellError(word, f"holds {kind} with a few words among them", FIX_CELL, others)


def _refuse_units(texts: Column) -> None:
    known = texts.drop_null()
    if len(known) <= 2 * _MOST_LEVELS or not pc.all(matches(known[:100], _NUMBER_WITH_UNIT)).as_py():
        return
    units = pc.unique(pc.struct_field(pc.extract_regex(known, _NUMBER_WITH_UNIT), "unit")).to_pylist()
    if len(units) == 1:
        remedy = f"Move the unit {units[0]!r} into the column's name."
        raise CellError(known[0].as_py(), "holds numbers with a unit typed beside them", remedy)
