"""A Spark DataFrame as blocks: a cached DataFrame with one pickled block to a row."""

import math
import pickle
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import functions as sql

from gaintree.engines.blocks import Blocks, R, Step, T, Tally, merge_all, rows_per_block, silent, tally_if_any
from gaintree.learning.growth import Report
from gaintree.model.errors import GaintreeError

_ROW = "group int, block binary"
# More than any cluster has cores.
_MANY = 1 << 16
# Tallies are merged on the workers, so many to one, until the driver has only a few to take.
_FAN_IN = 16
_TALLIES_TO_DRIVER = 4


class Spark:
    is_local = False

    def __init__(self, frame: Any, resources: ExitStack) -> None:
        if frame.isStreaming:
            raise GaintreeError("A streaming DataFrame has no end to learn from. Read it with `spark.read`.")
        self.names: Sequence[str] = frame.columns
        self._frame, self._resources = frame, resources

    def read(self, places: Sequence[int], step: Step[Any, R], report: Report) -> "Cached[R]":
        # By position, so that no name needs quoting.
        numbered = self._frame.toDF(*(f"c{place}" for place in range(len(self.names))))
        chosen = numbered.select(*(f"c{place}" for place in places))
        size = rows_per_block(len(places))
        blocks = chosen.mapInArrow(lambda batches: _to_rows(_ungrouped(step, _joined(batches, size))), _ROW)
        return Cached(blocks, self._resources)


class Cached(Blocks[T]):
    """Spark shows its own progress, so reports are told nothing."""

    def __init__(self, rows: Any, resources: ExitStack) -> None:
        self._rows, self._resources = rows.persist(StorageLevel.MEMORY_AND_DISK), resources
        resources.callback(self.release)
        with _plain_errors():
            self._n_partitions = _count_partitions(self._rows)

    @cached_property
    def _n_tasks(self) -> int:
        """One to a core, since each sends its own tally. A range has a partition for each core."""
        return min(self._n_partitions, _count_partitions(self._rows.sparkSession.range(_MANY)))

    def map(self, step: Step[T, R], report: Report = silent) -> "Cached[R]":
        return Cached(_run(self._rows, partial(_ungrouped, step)), self._resources)

    def fold(self, tally: Tally[T, R], merge: Callable[[R, R], R], report: Report = silent) -> R:
        n_tallies = self._n_tasks
        tallies = _tally(self._rows.coalesce(n_tallies), tally)
        while n_tallies > _TALLIES_TO_DRIVER:
            n_tallies = math.ceil(n_tallies / _FAN_IN)
            tallies = _tally(tallies.repartition(n_tallies), partial(merge_all, merge))
        fetched: list[R] = _fetch(tallies)
        return merge_all(merge, fetched)

    def deal(self, step: Step[T, tuple[int, R]], n_groups: int) -> Iterator[list[R]]:
        if n_groups == 1:
            yield _fetch(_run(self._rows, step))
            return
        dealt = Cached[R](_run(self._rows, step), self._resources)
        for group in range(n_groups):
            yield _fetch(dealt._rows.where(sql.col("group") == group))
        dealt.release()

    def count_distinct(self, step: Step[T, Any], is_text: bool, report: Report = silent) -> int:
        def values(rows: Iterable[Any]) -> Iterator[Any]:
            for array in step(_from_rows(rows)):
                yield pa.record_batch({"value": array.cast(pa.string()) if is_text else array})

        column = self._rows.mapInArrow(values, "value string" if is_text else "value long")
        with _plain_errors():
            return int(column.distinct().count())

    def release(self) -> None:
        self._rows.unpersist(blocking=True)


def _count_partitions(frame: Any) -> int:
    """By running the frame, which fills its cache. Spark Connect has no `rdd` to ask."""
    return int(frame.select(sql.spark_partition_id().alias("id")).agg(sql.max("id")).first()[0] or 0) + 1


def _run(rows: Any, step: Step[Any, tuple[int, Any]]) -> Any:
    return rows.mapInArrow(lambda batches: _to_rows(step(_from_rows(batches))), _ROW)


def _tally(rows: Any, tally: Tally[Any, Any]) -> Any:
    return _run(rows, partial(_ungrouped, partial(tally_if_any, tally)))


def _fetch(rows: Any) -> list[Any]:
    with _plain_errors():
        return list(_from_rows(rows.toArrow().to_batches()))


def _ungrouped(step: Step[T, R], blocks: Iterator[T]) -> Iterator[tuple[int, R]]:
    return ((0, block) for block in step(blocks))


def _to_rows(blocks: Iterable[tuple[int, Any]]) -> Iterator[Any]:
    for group, block in blocks:
        pickled = pickle.dumps(block, pickle.HIGHEST_PROTOCOL)
        yield pa.record_batch({"group": pa.array([group], pa.int32()), "block": pa.array([pickled])})


def _from_rows(batches: Iterable[Any]) -> Iterator[Any]:
    return (pickle.loads(cell.as_buffer()) for batch in batches for cell in batch.column("block"))


def _joined(batches: Iterable[Any], n_rows: int) -> Iterator[Any]:
    """Spark's batches are small, and their size is a setting of the caller's session."""
    waiting, n_waiting = [], 0
    for batch in batches:
        waiting.append(batch)
        n_waiting += len(batch)
        if n_waiting >= n_rows:
            yield pa.Table.from_batches(waiting)
            waiting, n_waiting = [], 0
    if n_waiting:
        yield pa.Table.from_batches(waiting)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """A worker's error reaches the driver only as text."""
    try:
        yield
    except PySparkException as error:
        if found := re.search(r"GaintreeError: (.*)", str(error)):
            raise GaintreeError(found[1]) from None
        if found := re.search(r"ModuleNotFoundError: (.*)", str(error)):
            raise GaintreeError(
                f"A Spark worker says: {found[1]}. Install the same version of gaintree on every worker, "
                "and point PYSPARK_PYTHON at that Python."
            ) from None
        raise
