"""Building a generation's partitions where no reader sees them, and then attaching them."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy as np
import psycopg
from psycopg.sql import SQL, Composable, Composed, Identifier
from sqlalchemy import Index, Table

from depstore._arrays import Array
from depstore.storage._binary import COPY_HEADER, COPY_TRAILER
from depstore.storage._catalog import STATISTICS_TARGET
from depstore.storage._database import Connection, Database
from depstore.storage._resources import query
from depstore.storage._schema import SCHEMA, factors, holders, occurrences, originals, sentences, vectors
from depstore.storage._sweeping import SHARED_PARTS

_SETTINGS = "SET maintenance_work_mem = '48MB'; SET max_parallel_maintenance_workers = 0"
"""Sorts that fit the CPU's cache are quicker than larger ones."""
_NO_AUTOVACUUM = SQL(
    "SET (autovacuum_enabled = off, autovacuum_vacuum_insert_threshold = -1,"
    "toast.autovacuum_vacuum_insert_threshold = -1)"
)
_LARGE_ROWS = (factors, holders, occurrences, originals, sentences, vectors)


def partition_name(table: Table, part: int) -> Identifier:
    return Identifier(SCHEMA, f"{table.name}_{part}" if part >= 0 else f"{table.name}_shared_{-part // SHARED_PARTS}")


def columns_but_part(table: Table) -> Composed:
    return SQL(", ").join(Identifier(column.name) for column in table.columns if column.name != "part")


def create_partition(connection: Connection, table: Table, part: int, *changes: Composable) -> None:
    """An empty table with no index, which is not yet attached."""
    (owner,) = connection.execute(query("owner")).fetchall()[0]
    usual = [
        SQL("REPLICA IDENTITY FULL"),  # without a key, a publication would forbid deleting rows
        SQL("OWNER TO {}").format(Identifier(owner)),  # whoever loads, the store's owner can go on
        *(  # uncompressed arrays are several times as fast to write and to read
            SQL("ALTER {0} SET STORAGE EXTERNAL, ALTER {0} SET STATISTICS 0").format(Identifier(column.name))
            for column in table.columns
            if column.type.python_type in (list, bytes) or column.info["is_bulky"]
        ),
    ]
    create = SQL("CREATE TABLE {0} (LIKE {1}) WITH (toast_tuple_target = 8160); ALTER TABLE {0} {2}")
    all_changes = SQL(", ").join([*changes, *usual])
    connection.execute(create.format(partition_name(table, part), Identifier(SCHEMA, table.name), all_changes))


def attach_partition(connection: Connection, table: Table, parts: Sequence[int]) -> None:
    """The partition that takes these parts."""
    parent, values = Identifier(SCHEMA, table.name), SQL(", ").join(parts)
    statement = SQL("ALTER TABLE {} ATTACH PARTITION {} FOR VALUES IN ({})")
    connection.execute(statement.format(parent, partition_name(table, parts[0]), values))


def index_statement(partition: Identifier, index: Index, *, by_part: bool = False) -> Composed:
    options = index.dialect_options["postgresql"]
    names = ["part"] * by_part + [column.name for column in index.columns]
    condition = SQL("" if options["where"] is None else f"WHERE {options['where']}")
    method, columns = Identifier(options["using"] or "btree"), SQL(", ").join(map(Identifier, names))
    return SQL("CREATE INDEX ON {} USING {} ({}) {}").format(partition, method, columns, condition)


def copy_in(connection: Connection, table: Table, part: int, rows: Array) -> None:
    """COPY rows made by `copy_rows`. They lack their part, which is the default of the table that takes them."""
    target, parent = partition_name(table, part), Identifier(SCHEMA, table.name)
    if part < 0:
        target = Identifier(SCHEMA, f"incoming_{-part}")  # the caller's transaction hides it from all others
        create = SQL("CREATE UNLOGGED TABLE {0} (LIKE {1}); ALTER TABLE {0} ALTER part SET DEFAULT {2}")
        connection.execute(create.format(target, parent, part))
    statement = SQL("COPY {} ({}) FROM STDIN (FORMAT binary)").format(target, columns_but_part(table))
    with connection.cursor().copy(statement) as copy:
        for data in (COPY_HEADER, rows.data, COPY_TRAILER):
            copy.write(data)
    if part < 0:
        connection.execute(SQL("INSERT INTO {0} TABLE {1}; DROP TABLE {1}").format(parent, target))


class PartitionBuilder:
    """Fills one new table on a connection and a thread of its own, so that the server works while Python does.

    The table is committed while it is empty, so that a sweep can drop it after a crash. PostgreSQL never frees the
    files of a table that was still uncommitted then.
    """

    def __init__(self, connection: Connection, table: Table, part: int) -> None:
        self.table, self._connection, self._part = table, connection, part
        self._name = partition_name(table, part)
        self._thread = ThreadPoolExecutor(1)
        self._last_batches: Iterable[Array] = ()
        self._last: Future[None] = self._thread.submit(self._create)

    def write(self, rows: Array) -> None:
        self.wait()
        self._last = self._thread.submit(copy_in, self._connection, self.table, self._part, rows)

    def copy_from(self, part: int) -> None:
        """Take all the rows of another part."""
        self.wait()
        columns, parent = columns_but_part(self.table), Identifier(SCHEMA, self.table.name)
        copy = SQL("INSERT INTO {0} ({1}) SELECT {1} FROM {2} WHERE part = {3}").format(
            self._name, columns, parent, part
        )
        self._last = self._thread.submit(self._execute, copy)

    def write_last(self, batches: Iterable[Array]) -> None:
        """These are made and written on the builder's own thread, after `finish`."""
        self._last_batches = batches

    def finish(self) -> None:
        """Start committing and indexing the rows."""
        self.wait()
        self._last = self._thread.submit(self._complete)

    def wait(self) -> None:
        self._last.result()

    def close(self) -> None:
        while not self._last.done():
            with suppress(psycopg.Error):
                self._connection.cancel_safe(timeout=1)
            with suppress(Exception):
                self._last.result(timeout=0.1)
        self._thread.shutdown()

    def _execute(self, statement: Composed) -> None:
        self._connection.execute(statement)

    def _create(self) -> None:
        self._connection.execute(_SETTINGS)
        create_partition(
            self._connection,
            self.table,
            self._part,
            SQL("ALTER part SET DEFAULT {}").format(self._part),
            SQL("ADD CHECK (part = {})").format(self._part),  # spares ATTACH a scan
            _NO_AUTOVACUUM,
            *_planner_hints(self.table, "n_distinct"),
        )
        self._connection.execute("BEGIN")

    def _complete(self) -> None:
        """Whatever first reads a committed row marks it, and so writes its page again.

        VACUUM does that for small rows now, which spares their first readers. With large rows a reader loses little,
        so these are indexed before the commit, and are written only once.
        """
        for rows in self._last_batches:
            copy_in(self._connection, self.table, self._part, rows)
        if self.table in _LARGE_ROWS:
            self._create_indexes()
            self._connection.execute("COMMIT")
        else:
            self._connection.execute("COMMIT")
            self._connection.execute(SQL("VACUUM (TRUNCATE off) {}").format(self._name))
            self._create_indexes()

    def _create_indexes(self) -> None:
        for index in self.table.indexes:
            self._connection.execute(index_statement(self._name, index))


class Generation:
    """The new partitions of one load."""

    def __init__(self, database: Database, number: int, stack: ExitStack) -> None:
        self.database, self.number, self._stack = database, number, stack
        self._builders: list[PartitionBuilder] = []

    @contextmanager
    def building(self, table: Table) -> Iterator[PartitionBuilder]:
        builder = PartitionBuilder(self._stack.enter_context(self.database.session()), table, self.number)
        self._stack.callback(builder.close)
        self._builders.append(builder)
        yield builder
        builder.finish()

    def finished(self) -> list[Table]:
        """Wait for all the partitions. Their tables come in one order, in which every load locks them."""
        for builder in self._builders:
            builder.wait()
        return sorted((builder.table for builder in self._builders), key=str)

    def attach(self, connection: Connection) -> None:
        """Attach all the partitions at once, which blocks no reader. Nothing points to them yet."""
        tables = self.finished()
        with connection.transaction():
            for table in tables:
                partition = partition_name(table, self.number)
                connection.execute(SQL("ALTER TABLE {} RESET (autovacuum_enabled)").format(partition))
                attach_partition(connection, table, [self.number])
                for change in _planner_hints(table, "n_distinct_inherited"):
                    connection.execute(SQL("ALTER TABLE {} {}").format(Identifier(SCHEMA, table.name), change))
        analyze(connection, tables)


def analyze(connection: Connection, tables: list[Table]) -> None:
    """Autovacuum never analyzes a partitioned table."""
    connection.execute(SQL("SET default_statistics_target = {}").format(STATISTICS_TARGET))
    for table in tables:
        indexed = {"part", *(column.name for index in table.indexes for column in index.columns)}
        columns = SQL(", ").join(map(Identifier, indexed))
        connection.execute(SQL("ANALYZE {} ({})").format(Identifier(SCHEMA, table.name), columns))


class Appendix:
    """Rows for partitions that readers already see. They wait on disk for the transaction that publishes them."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (see `close`)
        self._batches: list[tuple[Table, int]] = []

    def write(self, table: Table, rows: Array) -> None:
        self._batches.append((table, self._file.write(rows.data)))

    def copy_in(self, connection: Connection, part: int) -> None:
        self._file.seek(0)
        for table, size in self._batches:
            copy_in(connection, table, part, np.frombuffer(self._file.read(size), np.uint8))

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, what is left in the buffer fails again
            self._file.close()


def _planner_hints(table: Table, option: str) -> list[Composed]:
    return [
        SQL("ALTER {} SET ({} = {})").format(Identifier(column.name), Identifier(option), column.info["distinct"])
        for column in table.columns
        if column.info["distinct"]
    ]
