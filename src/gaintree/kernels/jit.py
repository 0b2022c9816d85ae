"""Run a kernel as plain Python while that is quicker than waiting for it to be compiled or loaded."""

import os
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

# What it costs to import numba and read a cached kernel, or to compile the smallest.
_LOAD_SECONDS = 0.4
_LEAST_COMPILE_SECONDS = 1.0
# The share of a compilation's time that may go on interpreting before compiling is the better bet.
_PATIENCE = 0.25
_WORTH_A_NOTE_SECONDS = 4.0

# Functions that kernels call and numba has not yet been told of, and whether to inline each.
_unregistered: list[tuple[Callable[..., Any], bool]] = []
_compiling = threading.Lock()


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that other kernels call."""
    _unregistered.append((function, False))
    return function


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a kernel that is called too often to pay for passing its arguments."""
    _unregistered.append((function, True))
    return function


class Entry(Generic[P, R]):
    """A kernel that Python calls."""

    def __init__(self, function: Callable[P, R], compile_seconds: float) -> None:
        self._function = function
        self._compile_seconds = compile_seconds
        self._compiled: Callable[P, R] | None = None
        self._interpreted_seconds = 0.0

    def suited_to(self, seconds: float) -> Callable[P, R]:
        """The kernel, for a job that would take about this long in plain Python."""
        if self._compiled is not None:
            return self._compiled
        is_quick = self._interpreted_seconds + seconds < self._price_of_compiled()
        return self._interpret if is_quick else self.compiled

    def _price_of_compiled(self) -> float:
        is_cached = _is_cached(self._function.__name__)
        # Once one kernel has been waited for, the small ones follow, so that no later call is held up.
        if is_compiler_loaded() and (is_cached or self._compile_seconds < _WORTH_A_NOTE_SECONDS):
            return 0.0
        if not is_cached:
            return max(self._compile_seconds * _PATIENCE, _LEAST_COMPILE_SECONDS)
        # A process that keeps calling a kernel is likely to go on.
        return _LOAD_SECONDS if self._interpreted_seconds == 0 else _LOAD_SECONDS / 20

    def _interpret(self, *args: P.args, **kwargs: P.kwargs) -> R:
        started = time.perf_counter()
        result = self._function(*args, **kwargs)
        self._interpreted_seconds += time.perf_counter() - started
        return result

    def prepare(self, *args: Any) -> None:
        """Compile or load the kernel for these arguments, in the calling thread, where Ctrl-C is heard."""
        with _compiling:
            if self._compiled is None:
                from gaintree.kernels import compiler

                while _unregistered:
                    compiler.register(*_unregistered.pop())
                announce = self._compile_seconds >= _WORTH_A_NOTE_SECONDS
                self._compiled = compiler.build(self._function, args, cache_folder(), announce)

    def compiled(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if self._compiled is None:
            self.prepare(*args)
        return self.suited_to(0)(*args, **kwargs)


def is_compiler_loaded() -> bool:
    return "gaintree.kernels.compiler" in sys.modules


def entry(compile_seconds: float) -> Callable[[Callable[P, R]], Entry[P, R]]:
    """Mark a kernel that Python calls, and say roughly how long it takes to compile."""
    return lambda function: Entry(function, compile_seconds)


@cache
def cache_folder() -> Path:
    """A folder named after the source, because numba does not notice a change in a kernel's callees."""
    import hashlib

    import platformdirs

    package = Path(__file__).parents[1]
    digest = hashlib.sha256(sys.version.encode())
    for source in [*sorted(package.glob("kernels/*.py")), *sorted(package.glob("model/*.py"))]:
        digest.update(source.read_bytes())
    root = os.environ.get("GAINTREE_CACHE_DIR") or platformdirs.user_cache_dir("gaintree")
    return Path(root) / digest.hexdigest()[:16]


@cache
def _is_cached(name: str) -> bool:
    return any(cache_folder().glob(f"*/*.{name}-*.nbi"))


def _reset_lock() -> None:
    global _compiling
    _compiling = threading.Lock()


# A child forked while another thread compiles would otherwise wait for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_lock)
