"""DuckDB connections of the library's own. A caller's connection is only ever read from."""

import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa

from gaintree.model.errors import GaintreeError

# A connection that holds rows may use this much memory, and more for each column's buffers.
_MEGABYTES = 512
_MEGABYTES_PER_COLUMN = 2
# More threads would each want their own part of it.
_MOST_THREADS = 4


def connect() -> Any:
    """One that downloads nothing, and spills to a private folder that goes when it and its relations do."""
    import duckdb

    folder = tempfile.mkdtemp(prefix="gaintree-")
    connection = duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "preserve_insertion_order": False,
            "temp_directory": folder,
        }
    )
    weakref.finalize(connection, shutil.rmtree, folder, ignore_errors=True)
    connection.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    return connection


def limit_memory(connection: Any, n_columns: int, n_threads: int) -> None:
    connection.execute(f"SET memory_limit = '{_MEGABYTES + _MEGABYTES_PER_COLUMN * n_columns}MB'")
    connection.execute(f"SET threads = {min(n_threads, _MOST_THREADS)}")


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
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise


def count_rows(relation: Any) -> int:
    [(n_rows,)] = relation.count("*").fetchall()
    return int(n_rows)


def count_distinct(arrays: Iterable[Any], is_text: bool, n_threads: int) -> int:
    """Exactly, and in bounded memory however many there are."""
    schema = pa.schema({"value": pa.large_string() if is_text else pa.int64()})
    stream = pa.RecordBatchReader.from_batches(schema, (pa.record_batch([a], schema) for a in arrays))
    with plain_errors(), connect() as connection:
        limit_memory(connection, 1, n_threads)
        return count_rows(connection.from_arrow(stream).distinct())
