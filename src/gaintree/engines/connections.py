"""DuckDB connections of the library's own. A caller's connection is only ever read from."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from gaintree.model.errors import GaintreeError

_MEMORY_LIMIT = "768MB"


def connect(n_threads: int | None = None) -> Any:
    """One that downloads nothing, and spills to a private folder that goes when it and its relations do."""
    import duckdb

    folder = tempfile.mkdtemp(prefix="gaintree-")
    settings: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "memory_limit": _MEMORY_LIMIT,
        "preserve_insertion_order": False,
        "temp_directory": folder,
    }
    # Each thread needs its own part of the memory.
    connection = duckdb.connect(config=settings | {"threads": min(n_threads or pa.cpu_count(), 4)})
    weakref.finalize(connection, shutil.rmtree, folder, ignore_errors=True)
    connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    return connection


def usable_memory() -> int:
    """What DuckDB would allow itself: most of the machine's memory, or of its container's."""
    import duckdb

    with duckdb.connect() as connection:
        [(size,)] = connection.sql("SELECT parse_formatted_bytes(current_setting('memory_limit'))").fetchall()
    return int(size)


@contextmanager
def plain_errors() -> Iterator[None]:
    import duckdb

    try:
        yield
    # What goes wrong in the middle of a stream is raised by Arrow.
    except (duckdb.Error, pa.ArrowInvalid, OSError) as error:
        raise GaintreeError(f"DuckDB cannot read the table. {error}") from error


def count_rows(relation: Any) -> int:
    [(n_rows,)] = relation.count("*").fetchall()
    return int(n_rows)


def count_distinct(arrays: Iterable[Any], is_text: bool, n_threads: int) -> int:
    """Exactly, and in bounded memory however many there are."""
    schema = pa.schema({"value": pa.large_string() if is_text else pa.int64()})
    stream = pa.RecordBatchReader.from_batches(schema, (pa.record_batch([a], schema) for a in arrays))
    with plain_errors(), connect(n_threads) as connection:
        return count_rows(connection.from_arrow(stream).distinct())
