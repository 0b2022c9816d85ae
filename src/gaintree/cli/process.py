"""How a command meets its terminal: encodings, notes, errors, signals and closed pipes."""

import functools
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from typing import Any

from gaintree.model.errors import GaintreeError, GaintreeWarning

# How long an interrupted command may take to remove its unfinished files.
_GRACE_SECONDS = 1.0
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0)) if code != ord("\n")}


def prepare_process() -> None:
    # Unused BLAS threads, and the gigabyte that Arrow's allocator reserves, count against `ulimit -v`.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("MIMALLOC_ARENA_RESERVE", "64MiB")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 whatever the locale: SQL with an escaped name would be wrong.
            keeps_encoding = stream.isatty() and stream.encoding != "ascii"
            stream.reconfigure(
                encoding=stream.encoding if keeps_encoding else "utf-8", errors="backslashreplace"
            )
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def _stop(number: int, frame: object) -> None:
    # Unwinding waits for worker threads, and a compiler callback may swallow the exception.
    deadline = threading.Timer(_GRACE_SECONDS, os._exit, [128 + number])
    deadline.daemon = True
    deadline.start()
    raise SystemExit(128 + number)


def note(message: str) -> None:
    """Say something on standard error. A table's own text must not steer the terminal."""
    print(message.translate(_CONTROLS), file=sys.stderr, flush=True)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with warnings and errors as single lines on standard error."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        said: set[str] = set()

        def show_warning(message: Warning | str, *_: object, **__: object) -> None:
            if str(message) not in said:
                said.add(str(message))
                note(f"Warning: {message}")

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", GaintreeWarning)
                warnings.showwarning = show_warning
                command(**arguments)
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
        except Exception as error:
            if os.environ.get("GAINTREE_DEBUG"):
                raise
            note(f"Error: {_describe(error)}")
            try:
                sys.stdout.flush()
            except OSError:
                _discard_output()
            raise SystemExit(1) from None

    return run


def _discard_output() -> None:
    """Python flushes standard output again as it exits, and would complain of the same failure."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: Exception) -> str:
    if isinstance(error, GaintreeError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Leave columns out with --ignore, or limit the tree with --max-depth."
    if isinstance(error, OSError):
        return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
    return f"Unexpected {type(error).__name__}: {error}. Set GAINTREE_DEBUG=1 to see where it arose."
