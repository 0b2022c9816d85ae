"""The files that a command reads and writes."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, BinaryIO

from gaintree.cli.flags import Given
from gaintree.cli.process import note
from gaintree.engines.files import files_matching, open_if_large
from gaintree.model.errors import GaintreeError
from gaintree.tables.writing import replacing

if TYPE_CHECKING:
    from gaintree.tree import Tree

STANDARD = "-"
PICTURES = (".svg", ".png", ".pdf")


def training_table(file: str, reading: Given, fitting: Given) -> Any:
    from gaintree.tables.files import read_file

    options = {role: fitting.get(role) for role in ("categorical", "ignore")} | reading
    relation = open_if_large(file, fitting.get("algorithm"), bool(fitting.get("progress")), **options)
    return read_file(file, **options) if relation is None else relation


def tested_names(tree: "Tree") -> list[str | int]:
    return [tree.model.schema.features[place].name for place in tree.model.tested]


def suffix(output: str | None) -> str:
    return Path(output or "").suffix.lower()


def check_output(output: str | None, *inputs: str) -> None:
    """Refuse, before any work is done, an output that would replace an input or cannot be written."""
    path = None if output in (None, STANDARD) else Path(str(output)).expanduser()
    written = _regular_file(path or sys.stdout)
    for name in (name for pattern in inputs for name in files_matching(pattern)):
        read = _regular_file(sys.stdin if name == STANDARD else Path(name).expanduser())
        if written and read and os.path.samestat(written, read):
            raise GaintreeError(f"The output is the same file as the input {name}. Choose another with -o.")
    if path is not None and path.is_dir():
        raise GaintreeError(f"Cannot write {output}: it is a folder. Name a file with -o.")
    if path is not None and not path.parent.is_dir():
        raise GaintreeError(f"Cannot write {output}: there is no folder {path.parent}.")


def is_redirected() -> bool:
    """Whether standard output is an empty file, as after `> out.csv`."""
    status = _regular_file(sys.stdout)
    return status is not None and status.st_size == 0


def _regular_file(file: Path | IO[str]) -> os.stat_result | None:
    with suppress(OSError):
        status = os.stat(file if isinstance(file, Path) else file.fileno())
        return status if stat.S_ISREG(status.st_mode) else None
    return None


@contextmanager
def destination(output: str | None) -> Iterator[BinaryIO]:
    if output is None or output == STANDARD:
        yield sys.stdout.buffer
        return
    with replacing(output) as stream:
        yield stream
    note(f"Wrote {output}.")


def emit(text: str, output: str | None = None) -> None:
    """Write a command's result."""
    text = text.removesuffix("\n") + "\n"
    if output is None or output == STANDARD:
        sys.stdout.write(text)
    else:
        with destination(output) as stream:
            stream.write(text.encode(errors="backslashreplace"))
