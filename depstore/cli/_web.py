"""The command that serves the web page."""

import click

from depstore import _lazy
from depstore.cli._options import command, open_store, setting


@command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
def serve(port: int) -> None:
    """Serve a read-only web page for sketches, examples, comparisons and phrases, on this machine only.

    Prints the page's URL. Stop it with Ctrl-C.
    """
    with open_store() as store:
        _lazy.web.serve(store, setting("corpus"), port=port)
