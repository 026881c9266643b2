"""Joining and leaving the server of a folder."""

import atexit
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from depstore.errors import NoStore, StoreError
from depstore.server import _binaries, _cluster, _process, _status
from depstore.server._layout import Layout
from depstore.server._locks import Lock, locked


class Server:
    """One user's handle on the server of a folder. The server runs while any handle, in any process, is acquired."""

    def __init__(self, folder: Path) -> None:
        if sys.platform == "win32":
            raise StoreError(
                f"A folder ({folder}) cannot be a store on Windows: the embedded server needs Linux or macOS. "
                "Give the postgresql:// URL of a PostgreSQL 15 or later, or run depstore under WSL."
            )
        with _explained(folder):
            self._layout = Layout(folder)
        self._use: Lock | None = None

    @property
    def folder(self) -> Path:
        return self._layout.folder

    @property
    def url(self) -> str:
        """The address for SQL clients. It is the same each time that the folder's server starts."""
        return self._layout.url

    @property
    def exists(self) -> bool:
        with _explained(self.folder):
            return self._layout.has_cluster()

    @property
    def running(self) -> bool:
        with _explained(self.folder):
            return self.exists and _status.is_alive(self._layout)

    def acquire(self, *, create: bool) -> None:
        """Become a user of the server and return once it takes connections. Call it again to revive a dead server."""
        layout = self._layout
        with _explained(self.folder):
            if not self.exists:
                if not create:
                    raise self._missing()
                _cluster.create(layout)
            layout.make_locks()
            with locked(layout.control_lock), ExitStack() as on_failure:
                if not self._use:
                    on_failure.callback(self._forget)
                self._join()
                if not _status.is_ready(layout):
                    _process.start(layout)
                on_failure.pop_all()

    def release(self) -> None:
        """Stop being a user. The last one to leave stops the server, unless `start` keeps it up."""
        if not self._use:
            return
        with _explained(self.folder):
            if not self.exists:  # deleted or moved while in use
                self._leave()
                return
            self._layout.make_locks()
            with locked(self._layout.control_lock):
                self._join()
                self._leave()

    def start(self, *, create: bool = False) -> None:
        """Keep the server up, with or without users, until `stop`."""
        was_user = bool(self._use)
        self.acquire(create=create)
        try:
            with _explained(self.folder):
                self._layout.keep_up.touch()
        finally:
            if not was_user:
                self.release()

    def stop(self) -> bool:
        """Undo `start` and release this handle. False means that others still use the server: the last will stop it."""
        if not self.exists:
            raise self._missing()
        with _explained(self.folder):
            self._layout.make_locks()
            self._layout.keep_up.unlink(missing_ok=True)
            self._stop_if_unused()
        return not self.running

    def program(self, name: str) -> Path:
        """A client program, such as psql or pg_dump, of this server's version."""
        with _explained(self.folder):
            return _binaries.program(name, self._layout.version() if self.exists else None)

    def _join(self) -> None:
        """Hold the users' lock afresh, since the store may have been deleted and made again."""
        previous, self._use = self._use, Lock(self._layout.users_lock)
        self._use.share()
        if previous:
            previous.close()
        else:
            atexit.register(self.release)

    def _stop_if_unused(self) -> None:
        """Stop the server now, or have it stopped when its present users are gone."""
        with locked(self._layout.control_lock):
            self._join()
            self._leave()
            if _status.is_alive(self._layout) and not self._layout.keep_up.exists():
                _process.watch(self._layout)

    def _leave(self) -> None:
        """Give up the users' lock, and stop the server if no one else needs it."""
        try:
            if self._use and not self._layout.keep_up.exists() and self._use.try_take():
                _process.stop(self._layout)
        finally:
            self._forget()

    def _forget(self) -> None:
        atexit.unregister(self.release)
        if self._use:
            self._use.close()

    def _missing(self) -> StoreError:
        return NoStore(
            f"There is no store in {self.folder}. Make one with `depstore load FILE --corpus NAME`, "
            "or name another with --db or DEPSTORE_DB."
        )


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = (
            "A store serves only the user who made it: run as that user, or choose a folder of your own."
            if isinstance(error, PermissionError)
            else "Choose a folder on a writable local disk with free space."
        )
        raise StoreError(f"Cannot use the store in {folder}: {error}. {remedy}") from error
