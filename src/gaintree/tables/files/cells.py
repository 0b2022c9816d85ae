"""A file's cells as they were typed, before any column has a type. Each format is a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from gaintree.tables.files.arrays import TEXT, matches


@dataclass(eq=False)
class Cells(ABC):
    """Columns hold strings, with null for an empty cell, unless the format stores types."""

    label: str
    # Stripped of spaces, and empty where the header names nothing.
    names: list[str] = field(default_factory=list, init=False)
    # The places of the columns that the file itself declares to be text.
    declared_text: set[int] = field(default_factory=set, init=False)
    # The first row that holds a list or an object, by the place of its column.
    nested: dict[int, int] = field(default_factory=dict, init=False)
    separator: str = field(default=",", init=False)
    # The decimal mark that the file's first rows show, if they show one.
    decimal: str | None = field(default=None, init=False)
    is_typed: bool = field(default=False, init=False)

    @abstractmethod
    def batches(self) -> Iterator[pa.Table]:
        """The rows from the top, some thousands at a time. May be called again."""

    def whole(self) -> pa.Table:
        empty = pa.schema([(name, TEXT) for name in self.names])
        return pa.concat_tables(list(self.batches()) or [pa.Table.from_batches([], empty)])

    def where(self, row: int) -> str:
        """A row, counted from 0, in words that let a user find it."""
        return f"row {row + 1}"

    @cached_property
    def places(self) -> list[int]:
        """The columns that have a name or a value. A trailing separator makes one with neither."""
        blank = {place for place, name in enumerate(self.names) if not name and not self.is_typed}
        for batch in self.batches() if blank else ():
            blank = {place for place in blank if pc.all(is_blank(batch.column(place))).as_py()}
            if not blank:
                break
        return [place for place in range(len(self.names)) if place not in blank]

    def name(self, place: int) -> str:
        """A column without a name is called what pandas calls it."""
        return self.names[place] or f"Unnamed: {self.places.index(place)}"


def is_blank(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.or_kleene(pc.is_null(texts), matches(texts, r"[\s\pZ]*"))
