"""A DuckDB relation as blocks. It is run once, and nothing is created or set on its connection."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from gaintree.engines.blocks import R, Step, rows_per_block
from gaintree.engines.connections import count_rows, plain_errors
from gaintree.engines.spool import Spool
from gaintree.learning.growth import Report


class DuckDB:
    is_local = True

    def __init__(self, relation: Any, resources: ExitStack, n_threads: int, shows_progress: bool) -> None:
        self.names: Sequence[str] = relation.columns
        self._relation, self._resources = relation, resources
        self._n_threads, self._shows_progress = n_threads, shows_progress

    def read(self, places: Sequence[int], step: Step[Any, R], report: Report) -> Spool[R]:
        size = rows_per_block(len(places))
        with plain_errors():
            # Counting runs the query once more, which only a progress bar is worth.
            n_rows = count_rows(self._relation) if self._shows_progress else 0
            # By position, so that no name needs quoting.
            chosen = self._relation.project(", ".join(f"#{place + 1} AS c{place}" for place in places))
            reader = chosen.to_arrow_reader(size)

        def batches() -> Iterator[Any]:
            with plain_errors():
                yield from reader

        with reader:
            spool = Spool[R](self._resources, self._n_threads)
            return spool.fill(step, batches(), lambda n_taken: report(n_taken * size / max(n_rows, 1)))
