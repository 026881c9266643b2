"""Partitions that small corpora share, since each partition slows the planning of every query in the store.

A shared generation is built like any other, and then copied. Its rows have the negative of its number for their part.
The trigger in sql/sharing.sql deletes them once no corpus points to them.
"""

from psycopg.sql import SQL, Identifier
from sqlalchemy import Table

from depstore.load._writing.partitions import (
    Generation,
    attach_partition,
    columns_but_part,
    create_partition,
    index_statement,
    partition_name,
)
from depstore.load._writing.sentences import TABLES as SENTENCE_TABLES
from depstore.storage import _schema
from depstore.storage._database import Connection
from depstore.storage._locks import SHARING_LOCK
from depstore.storage._resources import query
from depstore.storage._sweeping import SHARED_PARTS

_CROWD = 4
"""The first so many corpora have partitions of their own, which are quicker to write and to drop."""
_MOST_DEPENDENCIES = 250_000
_TABLES = sorted((table for table in _schema.metadata.tables.values() if "part" in table.columns), key=str)


def should_share(connection: Connection, name: str, dependencies: int) -> bool:
    ((others,),) = connection.execute(query("unshared_corpora"), [name]).fetchall()
    return bool(others >= _CROWD) and dependencies <= _MOST_DEPENDENCIES


def make_room(connection: Connection, part: int) -> None:
    """Attach the shared partitions that take this part, unless they are there."""
    first = -part // SHARED_PARTS * SHARED_PARTS
    parts = [-number for number in range(max(first, 1), first + SHARED_PARTS)]
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s, 0)", [SHARING_LOCK])
        for table in _TABLES:
            partition = partition_name(table, part)
            if connection.execute("SELECT to_regclass(%s)", [partition.as_string()]).fetchall()[0][0]:
                continue
            create_partition(connection, table, part)
            for index in table.indexes:
                if not index.dialect_options["postgresql"]["using"]:  # a hash index has one column
                    connection.execute(index_statement(partition, index, by_part=True))
            attach_partition(connection, table, parts)


def copy_over(connection: Connection, tables: list[Table], number: int) -> None:
    """In the transaction that publishes them, so that a failure leaves no row behind."""
    for table in tables:
        parent, built = Identifier(_schema.SCHEMA, table.name), partition_name(table, number)
        statement = SQL("INSERT INTO {0} (part, {1}) SELECT -part, {1} FROM {2}")
        connection.execute(statement.format(parent, columns_but_part(table), built))


def move_out(generation: Generation, sentence_part: int) -> None:
    """Give a generation the sentences of a corpus that no longer shares, or all its later ones would join them."""
    for table in SENTENCE_TABLES:
        with generation.building(table) as builder:
            builder.copy_from(sentence_part)
