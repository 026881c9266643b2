"""A load's progress bar, on standard error."""

import sys
import threading
from concurrent.futures import CancelledError
from typing import Self

from tqdm import tqdm


class Progress:
    """Counts the bytes read, from any thread. Once closed it raises, which stops the threads that still read."""

    def __init__(self, shown: bool | None) -> None:
        self._shown = sys.stderr.isatty() or "ipykernel" in sys.modules if shown is None else shown
        self._bar = tqdm(desc="Starting", unit="B", unit_scale=True, leave=False, disable=not self._shown)
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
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
        self._bar.bar_format = "{desc}[{elapsed}]"
        self._bar.set_description(stage)
