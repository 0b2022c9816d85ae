"""A sheet of an Excel or OpenDocument workbook."""

import datetime as dt
from collections.abc import Collection, Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from gaintree.model.errors import GaintreeError, unknown, warn
from gaintree.tables.files.grid import Grid, Record
from gaintree.tables.files.numbers import number_text
from gaintree.tables.files.options import Options
from gaintree.tables.files.text import find_name


class Sheet(Grid):
    line_word = "sheet row"

    def __init__(self, label: str, file: Path, options: Options, expected: Collection[str]) -> None:
        super().__init__(label)
        try:
            with file.open("rb") as stream:
                sheet = _choose(CalamineWorkbook.from_filelike(stream), options.sheet, label)
        except CalamineError as error:
            raise GaintreeError(
                f"{label} cannot be read as an Excel workbook ({error}). If it is a zip archive, unpack "
                "it; if it is damaged or has a password, save it again without one."
            ) from None
        self._rows = sheet.to_python()
        self._top = sheet.start[0] + 1 if sheet.start else 1
        self.find_table(options.header, expected)

    def records(self) -> Iterator[Record]:
        return enumerate(([_cell_text(cell) for cell in row] for row in self._rows), self._top)


def _choose(workbook: CalamineWorkbook, wanted: str | int | None, label: str) -> CalamineSheet:
    names = workbook.sheet_names
    if wanted is not None:
        place = find_name(wanted, names) if isinstance(wanted, str) else None
        if place is None and str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
            place = int(wanted) - 1
        if place is None:
            raise unknown("sheet", wanted, names)
        return workbook.get_sheet_by_index(place, load_merged_cells=False)
    visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in visible)
    tables: list[CalamineSheet] = []
    notes: list[CalamineSheet] = []
    for sheet in filter(lambda sheet: sheet.height, sheets):
        # A cover sheet or a page of remarks has a single row or column.
        (tables if min(sheet.height, sheet.width) > 1 else notes).append(sheet)
        if len(tables) == 2:
            break
    if not tables and not notes:
        raise GaintreeError(f"{label} is empty: no visible sheet holds a cell.")
    first, *others = tables or notes
    if others:
        warn(
            f"Read the sheet {first.name!r} of {label}. "
            f"To read another, such as {others[0].name!r}, name it with `sheet` (--sheet)."
        )
    return first


def _cell_text(cell: object) -> str:
    """A cell as it would be typed, so that a sheet and its CSV give the same table."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return number_text(cell)
    if isinstance(cell, dt.timedelta):
        return f"{cell.days} days {cell - dt.timedelta(cell.days)}"
    return str(cell)
