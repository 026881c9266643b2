"""Connections to a store's database, and its errors as depstore's own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict

from depstore.errors import StoreError, UsageError
from depstore.server import Server
from depstore.storage._target import server_address

Connection = psycopg.Connection[tuple[Any, ...]]
_OLDEST_SERVER = 15
_MOST_IDLE = 8
_SESSION = (
    b"SET jit = off; SET default_transaction_isolation = 'read committed'; SET statement_timeout = 0;"
    b"SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0; SET lock_timeout = 0"
)


class Database:
    """A pool of autocommit connections that threads may share. A folder target runs the embedded server.

    It connects in the caller's thread, unlike psycopg_pool, so that a failure comes at once and with its cause.
    """

    def __init__(self, target: str | os.PathLike[str], *, create: bool) -> None:
        self.server: Server | None = None
        if address := server_address(os.fspath(target)):
            self.url, self.name = address
        else:
            self.server = Server(Path(target).expanduser())
            self.server.acquire(create=create)
            self.url, self.name = self.server.url, str(self.server.folder)
        self.closed = False
        self._idle: list[Connection] = []
        self._process = os.getpid()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self.closed or self._process != os.getpid():
            return
        self.closed = True
        while self._idle:
            self._idle.pop().close()
        if self.server:
            self.server.release()

    @contextmanager
    def borrow(self, opening: bytes = b"") -> Iterator[psycopg.Cursor[tuple[Any, ...]]]:
        """A pooled connection, as the cursor that ran `opening`. That statement also finds out dead connections."""
        with self.explained():
            cursor = self._take(opening)
            connection = cursor.connection
            try:
                yield cursor
            finally:
                if connection.info.transaction_status == psycopg.pq.TransactionStatus.INTRANS:
                    with suppress(psycopg.OperationalError):
                        connection.rollback()
                is_clean = connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
                if is_clean and not self.closed and len(self._idle) < _MOST_IDLE:
                    self._idle.append(connection)
                else:
                    connection.close()

    @contextmanager
    def session(self) -> Iterator[Connection]:
        """A connection of one's own. Its locks and settings end with it."""
        with self.explained():
            connection = self.connect()
            try:
                with suppress(errors.InvalidParameterValue):  # servers on Windows cannot check
                    connection.execute("SET client_connection_check_interval = '500ms'")
                yield connection
            finally:
                connection.close()

    def connect(self) -> Connection:
        self._check_usable()
        options: dict[str, Any] = {"fallback_application_name": "depstore", "client_encoding": "UTF8"}
        if "connect_timeout" not in conninfo_to_dict(self.url) and "PGCONNECT_TIMEOUT" not in os.environ:
            options["connect_timeout"] = 10
        try:
            connection = psycopg.connect(self.url, autocommit=True, **options)
        except psycopg.OperationalError:
            if not self.server:
                raise
            self.server.acquire(create=False)
            connection = psycopg.connect(self.url, autocommit=True, **options)
        version, encoding = connection.info.server_version // 10000, connection.info.parameter_status("server_encoding")
        if version < _OLDEST_SERVER or encoding != "UTF8":
            connection.close()
            raise StoreError(
                f"Cannot use {self.name}: it is PostgreSQL {version} with the encoding {encoding}. "
                f"depstore needs version {_OLDEST_SERVER} or later, and a database made with ENCODING 'UTF8'."
            )
        connection.execute(_SESSION + (b"; SET transaction_timeout = 0" if version >= 17 else b""))
        return connection

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            cause = " ".join((error.diag.message_primary or str(error).partition("\n")[0]).split()).rstrip(".")
            raise StoreError(f"PostgreSQL failed in {self.name}: {cause}. {_remedy(error)}".strip()) from error

    def _take(self, opening: bytes) -> psycopg.Cursor[tuple[Any, ...]]:
        self._check_usable()
        while True:
            try:
                connection, is_new = self._idle.pop(), False
            except IndexError:
                connection, is_new = self.connect(), True
            try:
                return connection.execute(opening, prepare=False)
            except BaseException as error:
                is_dead = connection.closed and isinstance(error, psycopg.Error)
                connection.close()
                if is_new or not is_dead:
                    raise

    @property
    def is_usable(self) -> bool:
        return not self.closed and self._process == os.getpid()

    def _check_usable(self) -> None:
        if self.closed:
            raise UsageError("The store is closed. Use it inside its `with` block, or call depstore.connect() again.")
        if self._process != os.getpid():
            raise UsageError("This store was opened in another process. Call depstore.connect() in each process.")


def _remedy(error: psycopg.Error) -> str:
    if isinstance(error, errors.DiskFull):
        return "The store is as it was. Free some disk space and run the command again."
    if isinstance(error, errors.InsufficientPrivilege | errors.ReadOnlySqlTransaction):
        return (
            "Writing needs the role that owns the store; reading needs USAGE on the schema depstore and SELECT on all "
            "its tables. For a new store, the database's owner can run: CREATE SCHEMA depstore AUTHORIZATION your_role"
        )
    if isinstance(error, errors.UndefinedTable):
        return "The views are in the schema depstore: words, counts, weights, top_contexts, preferences and examples."
    if isinstance(error, psycopg.OperationalError):
        return "Check that the server is running and that the address and credentials are right, then try again."
    return ""
