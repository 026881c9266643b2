"""File locks, which the kernel frees however their holder dies."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

_QUIET_WAIT = 3  # seconds
_open: set["Lock"] = set()


class Lock:
    """An open lock file; false once closed. A program that is passed `fd` holds the lock too, and a fork does not."""

    def __init__(self, path: Path) -> None:
        self.fd = os.open(path, os.O_RDWR | os.O_NOFOLLOW)
        _open.add(self)

    def __bool__(self) -> bool:
        return self in _open

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def share(self) -> None:
        fcntl.flock(self.fd, fcntl.LOCK_SH)

    def take(self) -> None:
        fcntl.flock(self.fd, fcntl.LOCK_EX)

    def try_take(self) -> bool:
        return self._try(fcntl.LOCK_EX)

    def try_share(self) -> bool:
        return self._try(fcntl.LOCK_SH)

    def close(self) -> None:
        if self:
            _open.remove(self)
            os.close(self.fd)

    def _try(self, kind: int) -> bool:
        try:
            fcntl.flock(self.fd, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def locked(path: Path) -> Iterator[Lock]:
    """Hold the lock alone. A long wait for it is announced."""
    with Lock(path) as lock:
        if not lock.try_take():
            message = f"Waiting for another depstore process, which holds {path}"
            notice = threading.Timer(_QUIET_WAIT, lambda: print(message, file=sys.stderr, flush=True))
            notice.start()
            try:
                lock.take()
            finally:
                notice.cancel()
        yield lock


def _close_inherited() -> None:
    for lock in list(_open):
        lock.close()


if sys.platform != "win32":
    import fcntl

    os.register_at_fork(after_in_child=_close_inherited)
