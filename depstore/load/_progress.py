"""A load's progress bar, on standard error."""

import sys
import threading
from concurrent.futures import CancelledError
from typing import Any, Self

from numba.core import event
from tqdm import tqdm


class _Compiling(event.Listener):  # type: ignore[misc]
    """Says why the bar stands still during the first load."""

    def __init__(self, bar: "tqdm[Any]") -> None:
        self._bar, self._depth = bar, 0

    def on_start(self, _: object) -> None:
        self._depth += 1
        self._bar.set_postfix_str("compiling, on first use only")

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._bar.set_postfix_str("", refresh=False)


class Progress:
    """Counts the bytes read, from any thread. Once closed it raises, which stops the threads that still read."""

    def __init__(self, shown: bool | None) -> None:
        self._shown = sys.stderr.isatty() or "ipykernel" in sys.modules if shown is None else shown
        self._bar = tqdm(desc="Starting", unit="B", unit_scale=True, leave=False, disable=not self._shown)
        self._lock = threading.Lock()
        self._closed = False
        self._compiling = _Compiling(self._bar)

    def __enter__(self) -> Self:
        event.register("numba:compile", self._compiling)
        return self

    def __exit__(self, *_: object) -> None:
        event.unregister("numba:compile", self._compiling)
        with self._lock:
            self._closed = True
            self._bar.close()

    def start_reading(self, size: int | None) -> None:
        self._bar.total = size
        self._bar.set_description("Reading")

    def advance(self, size: int) -> None:
        with self._lock:
            if self._closed:
                raise CancelledError
            self._bar.update(size)

    def announce(self, stage: str) -> None:
        self._bar.bar_format = "{desc}[{elapsed}{postfix}]"
        self._bar.set_description(stage)
