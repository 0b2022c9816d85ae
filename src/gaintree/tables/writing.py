"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gaintree.model.errors import GaintreeError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only once the block has ended without an error."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():
            # A pipe or device holds nothing to lose, and must not be renamed over.
            with target.open("wb") as stream:
                yield stream
        else:
            yield from _through_draft(target.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GaintreeError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from error


def _through_draft(target: Path) -> Iterator[BinaryIO]:
    draft = target.with_name(f".gaintree-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
