"""From a path or standard input to a plain file on disk, which a reader may go over more than once."""

import codecs
import gzip
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import chardet
import pyarrow as pa

from gaintree.model.errors import GaintreeError, nearest

FilePath: TypeAlias = str | os.PathLike[str]

STANDARD_INPUT = "-"
_GZIP = b"\x1f\x8b"
_BLOCK = 2**17
_UTF8 = ("ascii", "utf-8", "utf-8-sig")
# A short table is too little evidence to choose among every encoding there is.
_ENCODINGS = (*_UTF8, "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")
_RARER_ENCODINGS = ("big5hkscs", "cp932", "cp949", "cp1251")
# Bytes beyond ASCII. With fewer, a rarer encoding would often win by chance.
_AMPLE_EVIDENCE = 24
# No encoding above but UTF-16 and UTF-32 uses these bytes within a character.
_BETWEEN_CELLS = re.compile(rb'[,;\t\r\n"]')


class Utf8File(NamedTuple):
    path: Path
    # Whether every byte is already known to be valid.
    is_checked: bool


def label_of(path: FilePath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


@contextmanager
def plain_file(path: FilePath) -> Iterator[Path]:
    """The file itself, or a temporary copy if it is a pipe or is compressed."""
    if path == STANDARD_INPUT:
        with _copy_of(sys.stdin.buffer) as copy, plain_file(copy) as plain:
            yield plain
        return
    file = Path(path).expanduser()
    with _open(file) as stream:
        if not stream.seekable():
            with _copy_of(stream) as copy, plain_file(copy) as plain:
                yield plain
        elif is_gzip(file):
            with _unzipped(stream, label_of(path)) as copy:
                yield copy
        else:
            yield file


@contextmanager
def utf8_file(file: Path, encoding: str | None, label: str) -> Iterator[Utf8File]:
    """The file itself, or a temporary copy if it is in another encoding."""
    evidence = _evidence(file)
    encoding = encoding or _encoding_of(evidence)
    if encoding is None:
        raise GaintreeError(
            f"{label} is not a table: it is neither text, nor an Excel or Parquet file. "
            "If it is text, name its encoding with `encoding` (--encoding)."
        )
    try:
        source = file.open(encoding=encoding, newline="")
    except LookupError:
        raise GaintreeError(f"There is no encoding {encoding!r}. Try utf-8, gbk, big5 or cp1252.") from None
    try:
        with source:
            if codecs.lookup(encoding).name in _UTF8:
                yield Utf8File(file, is_checked=evidence.isascii())
            else:
                with _copy_of(source, "w", encoding="utf-8", newline="") as copy:
                    yield Utf8File(copy, is_checked=True)
    except UnicodeError as error:
        raise GaintreeError(
            f"{label} is not {encoding} text throughout ({error}). "
            "Name its encoding with `encoding` (--encoding), or save it as UTF-8."
        ) from None


def is_gzip(file: Path) -> bool:
    return head(file).startswith(_GZIP)


def head(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(4096)


def text_lines(file: Path) -> IO[str]:
    return file.open(encoding="utf-8-sig", newline="")


def arrow_file(file: Path) -> Any:
    # As bytes, a name need not be valid in the locale's encoding.
    return pa.OSFile(os.fsencode(file))


def _open(file: Path) -> IO[bytes]:
    try:
        return file.open("rb")
    except FileNotFoundError:
        close = nearest(file.name, (other.name for other in file.parent.glob("*")))
        hint = f" Did you mean {file.with_name(close)}?" if close else ""
        raise GaintreeError(f"There is no file {file}.{hint}") from None
    except OSError as error:
        raise GaintreeError(f"Cannot read {file}: {error.strerror}.") from None


@contextmanager
def _copy_of(source: Any, mode: str = "wb", **text: Any) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gaintree-") as folder:
        copy = Path(folder, "table")
        with copy.open(mode, **text) as target:
            shutil.copyfileobj(source, target)
        yield copy


@contextmanager
def _unzipped(stream: IO[bytes], label: str) -> Iterator[Path]:
    try:
        with _copy_of(gzip.GzipFile(fileobj=stream)) as copy:
            yield copy
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise GaintreeError(f"{label} is a damaged gzip file: {error}. Fetch or compress it again.") from None


def _encoding_of(evidence: bytes) -> str | None:
    if b"\0" not in evidence and not evidence.isascii():
        # chardet expects prose, and doubts that two characters repeated down a column are Chinese.
        evidence = b"\n".join(dict.fromkeys(_BETWEEN_CELLS.split(evidence)))
    is_ample = len(evidence.translate(None, bytes(range(128)))) >= _AMPLE_EVIDENCE
    return chardet.detect(evidence, include_encodings=_ENCODINGS + _RARER_ENCODINGS * is_ample)["encoding"]


def _evidence(file: Path) -> bytes:
    """The part of a file that shows its encoding: the first that is not ASCII, however far down."""
    with file.open("rb") as stream:
        first = block = stream.read(_BLOCK)
        while block and block.isascii():
            block = stream.read(_BLOCK)
        return block + stream.readline(_BLOCK) if block else first[:4096]
