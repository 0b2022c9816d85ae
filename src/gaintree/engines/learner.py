"""Learn a tree from a DuckDB relation or a Spark DataFrame."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np

from gaintree.engines.blocks import Engine
from gaintree.engines.files import check_algorithm
from gaintree.engines.growth import BatchGrower
from gaintree.engines.preparing import CodedTable, Preparation
from gaintree.kernels.layout import Record
from gaintree.learning.learner import finish, grow_and_prune
from gaintree.learning.progress import Progress
from gaintree.model import limits
from gaintree.model.errors import GaintreeError, listing
from gaintree.model.fitted import Model
from gaintree.model.nodes import ALL_KNOWN, NO_CUT, Nodes
from gaintree.model.schema import Name
from gaintree.model.settings import Settings, whole_number
from gaintree.tables.roles import assign_roles, is_name
from gaintree.tables.sources import header_of, is_a
from gaintree.tables.threads import thread_count
from gaintree.tables.weights import ClassWeight

MAX_BINS = 4096
# The memory that fetched rows may take by default, and what a row needs of it besides its codes.
_LOCAL_BYTES = 1 << 29
_BYTES_PER_ROW = 64


def learn_in_batches(
    data: Any,
    target: Name | None,
    settings: Settings,
    reading: Mapping[str, Any],
    *,
    class_weight: ClassWeight,
    columns: Iterable[Name] | None,
    n_jobs: int | None,
    progress: bool,
    local_rows: int | None,
    max_bins: int | None,
) -> Model:
    """`reading` holds the options that give columns their roles."""
    check_algorithm(settings.algorithm)
    if reading["weights"] is not None and not is_name(reading["weights"]):
        raise GaintreeError(
            "On DuckDB and Spark rows have no order, so `weights` must be the name of one of the columns."
        )
    max_bins = MAX_BINS if max_bins is None else whole_number("max_bins", max_bins, 2)
    local_rows = None if local_rows is None else whole_number("local_rows", local_rows, 0)
    with ExitStack() as resources:
        engine = _engine(data, resources, thread_count(n_jobs, limits.ROWS.most), progress)
        roles = assign_roles(header_of(data, columns), target, **reading)
        table = Preparation(engine, roles, max_bins, progress).coded(settings, class_weight)
        local_rows = _rows_that_fit(table) if local_rows is None else min(local_rows, limits.ROWS.most)
        grower = BatchGrower(table, local_rows, engine.is_local, n_jobs)
        weight = float(table.class_totals.sum())

        def grow(rules: Record) -> Nodes:
            with Progress(progress, "Growing", weight) as report:
                return grower.grow(rules, report)

        nodes = grow_and_prune(grow, settings, len(table.class_totals), weight)
    _cut_between_bins(nodes, table.binned)
    notes = table.notes + _binning_note(table, max_bins)
    return replace(finish(nodes, table.training, settings, notes), binned=table.binned)


def _engine(data: Any, resources: ExitStack, n_threads: int, progress: bool) -> Engine:
    if is_a(data, "duckdb", "DuckDBPyRelation"):
        from gaintree.engines.on_duckdb import DuckDB

        return DuckDB(data, resources, n_threads, progress)
    from gaintree.engines.on_spark import Spark

    return Spark(data, resources)


def _rows_that_fit(table: CodedTable) -> int:
    """Codes are held twice while they are joined: a narrow one in a byte, a wide one in two and then four."""
    n_wide = int(table.columns["is_wide"].sum())
    return _LOCAL_BYTES // (2 * (len(table.columns) - n_wide) + 6 * n_wide + _BYTES_PER_ROW)


def _cut_between_bins(nodes: Nodes, binned: tuple[int, ...]) -> None:
    """Put each cut between the highest number of the bin below it and the lowest of the bin above."""
    cut, above = nodes.records["cut"], nodes.records["above"]
    moved = np.isin(nodes.feature, binned) & (cut != NO_CUT) & (cut != ALL_KNOWN)
    cut[moved], above[moved] = 2 * cut[moved], 2 * above[moved] - 1


def _binning_note(table: CodedTable, max_bins: int) -> tuple[str, ...]:
    names = [table.training.features[place].name for place in table.binned]
    note = (
        f"Columns with more than {max_bins:,} distinct values were cut only at quantiles: {listing(names)}. "
        "Raise `max_bins` for finer cuts."
    )
    return (note,) if names else ()
