"""What the grower asks of an engine: to keep a table as blocks, and to run a function over them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, islice
from typing import Any, Protocol, TypeAlias, TypeVar

from gaintree.learning.growth import Report
from gaintree.model.errors import GaintreeError

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
R = TypeVar("R")

# These are called once on each thread or partition, with its share of the blocks, and must pickle.
Step: TypeAlias = Callable[[Iterator[T]], Iterable[R]]
Tally: TypeAlias = Callable[[Iterator[T]], R]

_BLOCK_CELLS = 1 << 23
_BLOCK_ROWS = (1 << 10, 1 << 17)


def silent(_: float) -> None:
    """A report that nobody hears."""


class Blocks(Protocol[T_co]):
    """Blocks of rows that the engine keeps. A report is told what share of them is done."""

    def map(self, step: Step[T_co, R], report: Report = silent) -> "Blocks[R]":
        """New blocks, kept until they are released or the engine is closed."""

    def fold(self, tally: Tally[T_co, R], merge: Callable[[R, R], R], report: Report = silent) -> R: ...

    def deal(self, step: Step[T_co, tuple[int, R]], n_groups: int) -> Iterator[list[R]]:
        """Fetch the pieces that `step` makes, one numbered group after another."""

    def count_distinct(self, step: Step[T_co, Any], is_text: bool, report: Report = silent) -> int:
        """Among the Arrow arrays that `step` makes, of strings or of 64-bit integers, without nulls."""

    def release(self) -> None: ...


class Engine(Protocol):
    names: Sequence[str]
    # Whether the blocks lie on this machine, so that fetching rows costs no more than counting them.
    is_local: bool

    def read(self, places: Sequence[int], step: Step[Any, R], report: Report) -> Blocks[R]:
        """Scan these columns once, as Arrow record batches."""


def rows_per_block(n_columns: int) -> int:
    fewest, most = _BLOCK_ROWS
    return min(max(_BLOCK_CELLS // n_columns, fewest), most)


def tally_if_any(tally: Tally[T, R], blocks: Iterator[T]) -> list[R]:
    """A thread or a partition may be left without a block."""
    return [tally(chain([first], blocks)) for first in islice(blocks, 1)]


def merge_all(merge: Callable[[R, R], R], tallies: Iterable[R]) -> R:
    remaining = iter(tallies)
    for first in remaining:
        return reduce(merge, remaining, first)
    raise GaintreeError("The table is empty: it has no rows.")


def table_changed() -> GaintreeError:
    return GaintreeError(
        "The table gave different rows when a lost part of it was read again. "
        "Save it first if it is a random sample, or if something else is writing to it."
    )
