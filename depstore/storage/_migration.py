"""Creating a store's schema, and bringing an older one up to this release."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

import sqlalchemy
from alembic import command, context
from alembic.config import Config
from alembic.script import ScriptDirectory

from depstore.errors import StoreError
from depstore.storage._catalog import REVISION
from depstore.storage._database import Connection, Database
from depstore.storage._locks import MIGRATION_LOCK
from depstore.storage._resources import ROOT, query
from depstore.storage._schema import SCHEMA, metadata

_DEFINITIONS = (
    *("measures.sql", "sentences.sql", "views.sql", "classes.sql", "partners.sql"),
    *("hits.sql", "concordance.sql", "examples.sql", "frames.sql", "documents.sql"),
    *("precomputed.sql", "sharing.sql", "comments.sql"),
)
_ALEMBIC = threading.Lock()
"""Alembic keeps the running migration in module globals."""


def upgrade(database: Database, stored_revision: str | None) -> None:
    config = Config()
    config.set_main_option("script_location", str(ROOT / "alembic").replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    if stored_revision is not None and stored_revision not in known:
        raise StoreError(
            f"The store in {database.name} has the format {stored_revision!r}, from a newer release of depstore "
            f"than this one, which reads up to {known[0]!r}. It is unchanged. Upgrade depstore to open it."
        )
    with _ALEMBIC, migrating(database) as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


@contextmanager
def migrating(database: Database) -> Iterator[sqlalchemy.Connection]:
    """A transaction in which the schema exists and no one else migrates."""
    with database.session() as session:
        session.autocommit = False
        engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: session)
        try:
            with engine.begin() as connection:
                session.execute("SET search_path = ''")  # a role named depstore would make ours the default schema
                session.execute("SELECT pg_advisory_xact_lock(%s, 0)", [MIGRATION_LOCK])
                if not sqlalchemy.inspect(connection).has_schema(SCHEMA):  # IF NOT EXISTS would still need the right
                    connection.execute(sqlalchemy.schema.CreateSchema(SCHEMA))
                yield connection
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None


def run_migrations(connection: sqlalchemy.Connection, fill: Callable[[Connection], object]) -> None:
    """The body of Alembic's `env.py`. After any step up, the views and functions in `sql/` are installed anew.

    Before that, `fill` computes what the corpora lack.
    What an upgrade adds belongs to the store's owner, and those who could read the store may read it.
    """
    context.configure(
        connection, target_metadata=metadata, version_table_schema=SCHEMA, include_schemas=True, include_name=is_ours
    )
    before = context.get_context().get_current_revision()
    if before is not None:
        _run(connection, query("become_owner").decode())
    if before not in (None, REVISION):
        _run(connection, connection.exec_driver_sql(query("lock_out_readers").decode()).scalar_one())
    old_relations = connection.exec_driver_sql(query("relation_ids").decode()).scalar_one()
    context.run_migrations()
    if context.get_context().get_current_revision() not in (before, None):
        fill(cast(Connection, connection.connection.driver_connection))
        install_definitions(connection)
        if before is not None:
            for (grant,) in connection.exec_driver_sql(query("new_grants").decode(), {"old": old_relations}).all():
                _run(connection, grant)


def install_definitions(connection: sqlalchemy.Connection) -> None:
    for name in _DEFINITIONS:
        _run(connection, (ROOT / "sql" / name).read_text("utf-8"))
    _run(connection, query("add_placeholders").decode())


def _run(connection: sqlalchemy.Connection, statements: str) -> None:
    connection.exec_driver_sql(statements, execution_options={"no_parameters": True})


def is_ours(name: str | None, kind: str, _parents: object) -> bool:
    """Keeps other schemas, and the partitions that loads make, out of Alembic's comparisons."""
    return name == SCHEMA if kind == "schema" else kind != "table" or bool(re.fullmatch("stored_[a-z]+", name or ""))
