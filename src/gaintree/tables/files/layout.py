"""Where the table lies among a file's first rows: below any titles, and how wide."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeAlias

from gaintree.model.errors import GaintreeError, counted, warn
from gaintree.tables.files.numbers import is_gap
from gaintree.tables.files.text import fold, tidy_text

Row: TypeAlias = Sequence[str]

_FIGURE = re.compile(r"[-+]?[.,]?\d[\d.,:/ -]*")
# Among this many rows, a row of data shares some value with another.
_TELLING_ROWS = 10


class Layout(NamedTuple):
    names: list[str]
    # The place of the first row of data among the rows that were looked at.
    first_row: int


def find_layout(
    rows: Sequence[Row], label: str, has_header: bool, expected: Collection[str], *, is_spaced: bool
) -> Layout:
    """`expected` holds the folded names that a model needs, which settle where the header is."""
    filled = {at: places for at, row in enumerate(rows) if (places := _filled(row))}
    if not filled:
        raise GaintreeError(f"{label} is empty: it has no header and no rows.")
    width = usual_width([rows[at] for at in filled])
    if not has_header:
        first = next(at for at in filled if len(rows[at]) > 1 or width == 1)
        return Layout(numbered_names(width), first)
    at = _header_naming(rows, expected)
    if at is None:
        at = _header_by_shape(rows, filled, width)
        _warn_of_doubts(rows, filled, at, label)
    names = [tidy_text(cell) for cell in rows[at]]
    if is_spaced and _has_unnamed_index(names, [rows[later] for later in filled if later > at]):
        names.insert(0, "")
    if all(max(places) < len(names) for later, places in filled.items() if later > at):
        # A trailing separator on the rows alone widens the table; one on the header alone narrows it.
        names += [""] * (width - len(names))
    while len(names) > width and not names[-1]:
        names.pop()
    return Layout(names, at + 1)


def numbered_names(width: int) -> list[str]:
    return [f"column{place + 1}" for place in range(width)]


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest number of cells. Titles are often a single cell, so that width loses a tie."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width > 1))


def _filled(row: Row) -> set[int]:
    return {place for place, cell in enumerate(row) if cell.strip()}


def _has_unnamed_index(names: list[str], body: Sequence[Row]) -> bool:
    """A printed DataFrame has only spaces above its row numbers."""
    return len(body) > 1 and any(
        all(len(row) == len(names) + 1 and row[0] == str(number) for number, row in enumerate(body, start))
        for start in (0, 1)
    )


def _header_naming(rows: Sequence[Row], expected: Collection[str]) -> int | None:
    for at, row in enumerate(rows[:30] if expected else ()):
        if {fold(tidy_text(cell)) for cell in row}.issuperset(expected):
            return at
    return None


def _header_by_shape(rows: Sequence[Row], filled: dict[int, set[int]], width: int) -> int:
    """The first row that spans the table, unless it reads as data and a row above it does not."""
    body = list(filled.values())[len(filled) // 2 :]
    uses = Counter(place for places in body for place in places)
    usual = {place for place, count in uses.items() if 2 * count > len(body)}
    fewest = min(2, len(uses))
    # An index column, as pandas and R write it, has no name.
    named = usual - {min(uses)} or usual

    def spans(at: int) -> bool:
        is_wide = len(filled[at]) >= fewest or (bool(named) and filled[at] == named != usual)
        return is_wide and named <= filled[at] and max(filled[at]) < width

    full = next(filter(spans, filled), None)
    if full is None:
        return next(at for at in filled if len(filled[at]) >= fewest or at == max(filled))
    candidates = [at for at in filled if at < full and len(filled[at]) >= fewest] + [full]
    if len(candidates) == 1:
        below = [at for at in filled if at > full]
        return below[0] if _is_wide_title(rows, full, below) else full
    wordy = [at for at in candidates if not _data_cells(rows, at)]
    return wordy[-1] if wordy else max(candidates, key=lambda at: len(filled[at]) - _data_cells(rows, at))


def _is_wide_title(rows: Sequence[Row], at: int, below: list[int]) -> bool:
    """Whether a row is a title that happens to split into as many cells as the header under it."""
    if len(below) < 3 or len(rows[at]) < 2:
        return False
    header, *body = below
    if len(rows[header]) != len(_filled(rows[header])) or _data_cells(rows, header):
        return False
    is_set_apart = header > at + 1 and body[0] == header + 1
    heads_figures = any(
        all(_FIGURE.fullmatch(cell.strip()) for cell in cells) and not is_gap(name.strip())
        for name, *cells in zip(*(rows[later] for later in below), strict=False)
    )
    if is_set_apart:
        return heads_figures or len(body) >= _TELLING_ROWS
    return heads_figures and any(_FIGURE.fullmatch(cell.strip()) for cell in rows[at])


def _data_cells(rows: Sequence[Row], at: int) -> int:
    """How many of a row's cells are figures, or come again further down their column."""
    below = {(place, cell.strip()) for row in rows[at + 1 : at + 50] for place, cell in enumerate(row)}
    cells = [(place, cell.strip()) for place, cell in enumerate(rows[at]) if cell.strip()]
    return sum(cell in below or bool(_FIGURE.fullmatch(cell[1])) for cell in cells)


def _warn_of_doubts(rows: Sequence[Row], filled: dict[int, set[int]], header: int, label: str) -> None:
    names = [cell.strip() for cell in rows[header] if cell.strip()]
    shown = ", ".join(names[:4]) + (", …" if names[4:] else "")
    above = [places for at, places in filled.items() if at < header]
    if any(len(places) > 1 for places in above):
        warn(f"Skipped {counted(len(above), 'row')} of {label} above the header ({shown}).")
    is_counting = names == [str(place) for place in range(len(names))]
    if len(names) > 1 and not is_counting and 4 * _data_cells(rows, header) >= 3 * len(names):
        warn(
            f"The header of {label} ({shown}) looks like a row of data. "
            "If it is, pass `header=False` (--no-header)."
        )
