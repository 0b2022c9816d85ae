"""A file as a model's input: the model's schema decides each column's type."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.model.errors import GaintreeError, listing, nearest, unknown, warn
from gaintree.model.schema import Feature, Kind, Name, Schema
from gaintree.tables.files.arrays import TEXT, Column, first_true, is_text, strings
from gaintree.tables.files.body import Body, notation_of, refuse_duplicate, refuse_nested
from gaintree.tables.files.cells import Cells
from gaintree.tables.files.dates import DayOrderError, dates, day_order, durations, iso_dates, look_like_dates
from gaintree.tables.files.formats import open_cells
from gaintree.tables.files.inference import FIX_CELL, Distinct
from gaintree.tables.files.numbers import Notation, Numerals, plain_numbers, without_gaps
from gaintree.tables.files.opening import FilePath
from gaintree.tables.files.options import Options
from gaintree.tables.files.problems import CellError, locating
from gaintree.tables.files.text import fold, tidy_text


class Batch(NamedTuple):
    # Every column of the file, as typed.
    cells: pa.Table
    # The same rows for the model, under its names and in its types.
    inputs: pa.Table


def read_for_model(
    path: FilePath,
    schema: Schema,
    *,
    needed: Collection[Name] | None = None,
    target: str | None = None,
    weights: str | None = None,
    **options: Any,
) -> pa.Table:
    """The model's columns and its target, as far as the file has them, without blank rows.

    With `needed`, only those features are read, and each must be there. `target` names the file's column
    of labels, where that differs from the model's, and `weights` a column of numbers to read as well.
    """
    with _matched(path, schema, needed, options) as (columns, readers):
        cells, labels = (
            columns.cells,
            Feature(schema.target, Kind.CATEGORY, schema.classes, has_missing=False),
        )
        if (place := columns.find(target or str(schema.target))) is not None:
            readers.append(_Reader(cells, place, labels, columns.notation))
        elif target is not None:
            raise unknown("column", target, cells.names)
        if weights is not None:
            if (place := columns.find(weights)) is None:
                raise unknown("weights column", weights, cells.names)
            readers.append(_Reader(cells, place, Feature(weights, Kind.NUMBER, (), False), columns.notation))
        body = Body(cells)
        typed = []
        for reader in readers:
            column = body.table.column(reader.place)
            with locating(cells, reader.place, column):
                typed.append(reader.read(body.rows_of(column)))
        return pa.Table.from_arrays(typed, names=[str(reader.feature.name) for reader in readers])


def stream_for_model(
    path: FilePath, schema: Schema, *, needed: Collection[Name] | None = None, **options: Any
) -> Iterator[Batch]:
    """Every row of the file, a batch at a time. A file with a header alone gives one empty batch."""
    with _matched(path, schema, needed, options) as (columns, readers):
        cells, first_row = columns.cells, 0
        for batch in _at_least_one(cells):
            # Starting from the batch keeps the number of rows when a one-leaf tree needs no column.
            inputs = batch.select([])
            for reader in readers:
                column = batch.column(reader.place)
                with locating(cells, reader.place, column, first_row):
                    inputs = inputs.append_column(str(reader.feature.name), reader.read(column))
            yield Batch(batch.select(cells.places), inputs)
            first_row += len(batch)


def _at_least_one(cells: Cells) -> Iterator[pa.Table]:
    batches = cells.batches()
    first = next(batches, None)
    yield cells.whole() if first is None else first
    yield from batches


class _Reader:
    """Reads one column of the file as one of the model's features."""

    def __init__(self, cells: Cells, place: int, feature: Feature, notation: Notation) -> None:
        refuse_nested(cells, place)
        self.cells, self.place, self.feature, self.notation = cells, place, feature, notation

    def read(self, column: Column) -> Column:
        if not is_text(column.type):
            return column
        column, kind = column.cast(TEXT), self.feature.kind
        if kind == Kind.NUMBER and (quick := plain_numbers(column, self.notation)) is not None:
            return quick
        if kind == Kind.DATE and (quick := iso_dates(column)) is not None:
            return quick
        distinct = Distinct(column)
        if kind.is_categorical:
            return distinct.spread(self._categories(distinct))
        convert = {Kind.NUMBER: self._numbers, Kind.DATE: self._dates, Kind.DURATION: durations}[kind]
        return distinct.spread(convert(without_gaps(distinct.texts)))

    def _numbers(self, texts: Column) -> Column:
        numerals = Numerals(texts)
        if (word := numerals.first_word()) is not None:
            raise CellError(word, "must hold numbers, as it did in training", FIX_CELL)
        return numerals.values(self.notation)

    def _dates(self, texts: Column) -> Column:
        if (word := first_true(pc.invert(look_like_dates(texts)))) is not None:
            raise CellError(texts[word].as_py(), "must hold dates, as it did in training", FIX_CELL)
        # One order holds for the whole file, and the first date to show it may be in a later batch.
        if self.notation.dayfirst is None:
            self.notation = self.notation._replace(dayfirst=day_order(texts))
        try:
            return dates(texts, self.notation.dayfirst)
        except DayOrderError:
            for batch in self.cells.batches():
                dayfirst = day_order(Distinct(batch.column(self.place).cast(TEXT)).texts)
                if dayfirst is not None:
                    self.notation = self.notation._replace(dayfirst=dayfirst)
                    return dates(texts, dayfirst)
            raise

    def _categories(self, distinct: Distinct) -> Column:
        """A value that fits no category stays as it is, to be reported as unseen."""
        texts = distinct.texts
        if self._types and self._types <= {int, float}:
            texts = without_gaps(texts)
            if (numerals := Numerals(texts)).first_word() is None:
                return numerals.values(self.notation)
        elif self._types and all(issubclass(kind, dt.date) for kind in self._types):
            texts = without_gaps(texts)
            if pc.all(look_like_dates(texts)).as_py():
                return self._dates(texts)
        elif self._types == {bool}:
            texts = without_gaps(texts)
        pairs = zip(distinct.raw.to_pylist(), texts.to_pylist(), strict=True)
        return strings([self._category(raw, text) for raw, text in pairs])

    def _category(self, raw: str, text: str | None) -> str | None:
        if raw in self._known:
            return raw
        if text is None or text in self._known:
            return text
        alike = self._by_fold.get(fold(text), ())
        return alike[0] if len(alike) == 1 else text

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self.feature.values))

    @cached_property
    def _known(self) -> set[str]:
        return set(map(str, self.feature.values))

    @cached_property
    def _by_fold(self) -> dict[str, list[str]]:
        groups = defaultdict(list)
        for known in self._known:
            groups[fold(tidy_text(known))].append(known)
        return groups


@contextmanager
def _matched(
    path: FilePath,
    schema: Schema,
    needed: Collection[Name] | None,
    given: dict[str, Any],
) -> Iterator[tuple["_Columns", list[_Reader]]]:
    options = Options.of(**given)
    required = set(needed or ())
    features = [feature for feature in schema.features if needed is None or feature.name in required]
    with open_cells(path, options, {fold(tidy_text(str(feature.name))) for feature in features}) as cells:
        if not options.header and not cells.is_typed:
            _name_by_position(cells, schema)
        columns = _Columns(cells, schema, notation_of(cells, options))
        readers = []
        for feature in features:
            place = columns.find(str(feature.name))
            if place is not None:
                readers.append(_Reader(cells, place, feature, columns.notation))
            elif feature.name in required:
                raise columns.lacking(feature.name)
        yield columns, readers


class _Columns:
    """The file's columns, found by a model's names whatever their case."""

    def __init__(self, cells: Cells, schema: Schema, notation: Notation) -> None:
        self.cells, self.notation = cells, notation
        self._trained = {str(name) for name in (*schema.columns, schema.target)}
        self._by_fold: dict[str, list[int]] = defaultdict(list)
        for place in cells.places:
            self._by_fold[fold(tidy_text(cells.name(place)))].append(place)

    def find(self, name: str) -> int | None:
        cells, alike = self.cells, self._by_fold[fold(tidy_text(name))]
        exact = [place for place in alike if cells.name(place) == name]
        if len(exact) > 1:
            refuse_duplicate(cells, name)
        # A column that is exactly another of the model's cannot stand in for this one.
        found = exact or [place for place in alike if cells.name(place) not in self._trained]
        if len(found) > 1:
            raise GaintreeError(
                f"{cells.label} has the columns {listing([cells.name(place) for place in found])}, "
                f"and each could be the model's {name!r}. Rename all but one."
            )
        return found[0] if found else None

    def lacking(self, name: Name) -> GaintreeError:
        names = [self.cells.name(place) for place in self.cells.places]
        close = nearest(name, [other for other in names if other not in self._trained])
        hint = "" if close is None else f" If it is {close!r}, rename that."
        if not self._trained.intersection(names):
            hint += " If the first row is data, pass `header=False` (--no-header)."
        return GaintreeError(
            f"{self.cells.label} has no column {name!r}, which the model needs. "
            f"Its columns are {listing(names)}.{hint}"
        )


def _name_by_position(cells: Cells, schema: Schema) -> None:
    """Give a file without a header the names of the training columns."""
    names, width = [str(name) for name in schema.columns], len(cells.names)
    if width == len(names):
        cells.names = names
    elif width != len(names) + 1:
        raise GaintreeError(
            f"{cells.label} has {width} columns and no header, but the model was trained on {len(names)} "
            f"and its target: {listing(names)}. Give it those columns in that order, or a header."
        )
    elif set(cells.names) != {*names, str(schema.target)}:
        cells.names = [*names, str(schema.target)]
        warn(f"{cells.label} has no header, so its last column was taken to be {schema.target!r}.")
