"""Commands that give SQL clients the store."""

import click

from depstore.cli._options import command, open_store, show, tell


@command()
@click.argument("query", required=False)
def sql(query: str | None) -> None:
    """Run a query, or without one open psql."""
    with open_store() as store:
        if query is None:
            raise SystemExit(store.psql())
        if (result := store.sql(query)).columns:
            show(result)


@command()
def start() -> None:
    """Keep the embedded server up for SQL clients, and print its URL."""
    with open_store() as store:
        store.start()
        click.echo(store.url)


@command()
def stop() -> None:
    """Let the embedded server stop, as soon as its last user has left."""
    with open_store() as store:
        store.stop()
    tell("The server is no longer kept up.")
