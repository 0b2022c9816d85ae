"""A progress bar on standard error that appears only once the work has proved long."""

import time
from types import TracebackType
from typing import Any, Self

_PATIENCE_SECONDS = 0.5


class Progress:
    """Call it with how much of `total` is done."""

    def __init__(self, is_wanted: bool, description: str, total: float) -> None:
        self._is_wanted, self._description, self._total = is_wanted, description, total
        self._started = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __call__(self, done: float) -> None:
        if self._bar is None:
            if not self._is_wanted or time.monotonic() - self._started < _PATIENCE_SECONDS:
                return
            from rich import console, progress

            terminal = console.Console(stderr=True)
            # Off a terminal the bar is printed once, at the end.
            self._bar = progress.Progress(
                console=terminal, transient=terminal.is_terminal, redirect_stdout=False
            )
            self._bar.add_task(self._description, total=self._total)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=min(done, self._total))

    def __exit__(self, kind: type[BaseException] | None, _: object, __: TracebackType | None) -> None:
        if self._bar is not None:
            if kind is None:
                self(self._total)
            self._bar.stop()
