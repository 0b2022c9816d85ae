"""The one module that imports numba."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic, overload, register_jitable

from gaintree.kernels import primitives

# Kernels allocate nothing, so they need not count references to their arrays.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True}

overload(primitives.at, jit_options=_INLINED)(lambda index: lambda index: np.uint64(index))
overload(primitives.integer, jit_options=_INLINED)(lambda number: lambda number: np.int64(number))
overload(primitives.lowest_bit, jit_options=_INLINED)(
    lambda word: lambda word: np.int64(trailing_zeros(word))
)
overload(primitives.bit_length, jit_options=_INLINED)(
    lambda number: lambda number: 64 - leading_zeros(np.int64(number))
)


@intrinsic  # type: ignore[untyped-decorator]
def _load_word(_: Any, data: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.gep(context.make_array(data)(context, builder, args[0]).data, [args[1]])
        word = context.get_value_type(signature.return_type)
        return builder.load(builder.bitcast(address, word.as_pointer()), align=1)

    return numba.uint64(data, numba.int64), generate


overload(primitives.word_at, jit_options=_INLINED)(
    lambda data, start: lambda data, start: _load_word(data, start)
)


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, data: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.gep(context.make_array(data)(context, builder, args[0]).data, [args[1]])
        pointer, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        # For reading, into every level of the data cache.
        arguments = [builder.bitcast(address, pointer), flag(0), flag(3), flag(1)]
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)

    return numba.void(data, numba.int64), generate


overload(primitives.prefetch, jit_options=_INLINED)(
    lambda data, offset: lambda data, offset: _prefetch(data, offset)
)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Speaks up when the first compilation starts, which it does not for a cached kernel."""

    _has_spoken = False

    def __init__(self, message: str | None) -> None:
        self._message = message

    def on_start(self, _: object) -> None:
        if self._message and not _Announcer._has_spoken:
            print(self._message, file=sys.stderr, flush=True)
            _Announcer._has_spoken = True

    def on_end(self, _: object) -> None:
        pass


def register(function: Callable[..., Any], is_inlined: bool) -> None:
    register_jitable(**_OPTIONS, forceinline=is_inlined)(function)


def build(function: Callable[..., Any], args: tuple[Any, ...], folder: Path, announce: bool) -> Any:
    """The function compiled for these arguments, cached in `folder` if that can be written."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    if numba.config.DISABLE_JIT:
        return dispatcher
    is_cached = _cache_in(dispatcher, folder)
    when = "This happens once." if is_cached else "Set GAINTREE_CACHE_DIR to a writable folder to keep them."
    message = f"gaintree is compiling its kernels, which takes some seconds. {when}"
    with event.install_listener("numba:compile", _Announcer(message if announce else None)):
        dispatcher.compile(tuple(map(numba.typeof, args)))
    return dispatcher


def _cache_in(dispatcher: Any, folder: Path) -> bool:
    # Left to itself numba would fall back to a folder that outlives an upgrade.
    config = numba.config
    usual = config.CACHE_DIR
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").touch()
        config.CACHE_DIR = str(folder)
        dispatcher.enable_caching()
    except OSError:
        return False
    finally:
        config.CACHE_DIR = usual
    return True
