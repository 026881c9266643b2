"""Runs the migrations on the connection that depstore hands over, or else on the store that the user names."""

import os

from alembic import context

from depstore.errors import DepstoreError
from depstore.load._writing.upgrading import fill_corpora
from depstore.server import DEFAULT_FOLDER
from depstore.storage._database import Database
from depstore.storage._migration import migrating, run_migrations

if connection := context.config.attributes.get("connection"):
    run_migrations(connection, fill_corpora)
elif context.is_offline_mode():
    raise SystemExit("Error: depstore's migrations need a connection. Leave out --sql.")
else:
    target = context.get_x_argument(as_dictionary=True).get("db") or os.environ.get("DEPSTORE_DB") or DEFAULT_FOLDER
    try:
        with Database(target, create=True) as database, migrating(database) as connection:
            run_migrations(connection, fill_corpora)
    except DepstoreError as error:
        raise SystemExit(f"Error: {error}") from error
