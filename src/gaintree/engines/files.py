"""Which files go through DuckDB: several named by a pattern, or one too large for memory."""

import glob
import os
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gaintree.model.errors import GaintreeError, warn
from gaintree.model.settings import Settings

_INSTALL = "Install the gaintree[duckdb] extra, or run `pip install duckdb`."
# What reading a file and fitting it takes, in bytes of memory.
_PER_BYTE_OF_TEXT = 5
_PER_BYTE_OF_GZIP = 30
_PER_PARQUET_CELL = 24
# A smaller file is read without a second look, and a smaller need is met by any machine.
_SMALL_FILE_BYTES = 1 << 20
_SMALL_NEED_BYTES = 1 << 29
_WORRYING_NEED_BYTES = 1 << 33


def files_matching(file: str) -> list[str]:
    """The files that a pattern such as `data/*.parquet` stands for, or else the name itself."""
    name = os.path.expanduser(file)
    return [file] if os.path.exists(name) else sorted(glob.glob(name, recursive=True)) or [file]


def files_for_duckdb(path: str | os.PathLike[str]) -> list[Path]:
    """Empty for a file that is better read whole, or that is not there."""
    matches = files_matching(os.fspath(path))
    files = [file for file in (Path(match).expanduser() for match in matches) if file.is_file()]
    is_pattern = matches != [os.fspath(path)]
    return files if is_pattern or any(map(_is_too_large, files)) else []


def check_algorithm(algorithm: str | None) -> None:
    if algorithm is not None and Settings.of(algorithm).algorithm == "c45":
        raise GaintreeError(
            "c45 needs the whole table in memory, so it does not run on DuckDB or Spark, nor on a pattern of "
            "files or one too large for memory. Choose the compact or id3 algorithm, or fit a sample."
        )


def open_if_large(
    path: str | os.PathLike[str], algorithm: str | None = None, progress: bool = False, **options: Any
) -> Any:
    """A DuckDB relation, or None. The options are `read_file`'s; an unfit algorithm is refused first."""
    label, files = os.fspath(path), files_for_duckdb(path)
    if not files:
        return None
    check_algorithm(algorithm)
    if not find_spec("duckdb"):
        raise GaintreeError(f"Reading the files {label} as one table needs DuckDB. {_INSTALL}")
    from gaintree.engines.loading import load

    return load(label, files, progress, **options)


def _is_too_large(file: Path) -> bool:
    if file.stat().st_size < _SMALL_FILE_BYTES or not os.access(file, os.R_OK):
        return False
    need = _memory_needed(file)
    if need < _SMALL_NEED_BYTES:
        return False
    if find_spec("duckdb"):
        from gaintree.engines.connections import usable_memory

        return need > usable_memory()
    if need > _WORRYING_NEED_BYTES:
        warn(f"{file} may need {need / 2**30:.0f} GB of memory. With DuckDB it would need 2. {_INSTALL}")
    return False


def _memory_needed(file: Path) -> int:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from gaintree.tables.files.formats import is_parquet
    from gaintree.tables.files.opening import is_gzip

    if is_parquet(file):
        # The reader will say what is wrong with a damaged file.
        with suppress(pa.ArrowInvalid, OSError):
            size = pq.read_metadata(file)
            return int(_PER_PARQUET_CELL * size.num_rows * size.num_columns)
    return file.stat().st_size * (_PER_BYTE_OF_GZIP if is_gzip(file) else _PER_BYTE_OF_TEXT)
