"""The command that serves the web page."""

import click

from depstore import _lazy
from depstore.cli._options import chosen_parser, command, open_store, parse_option, setting


@command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free port.")
@click.option("--share", is_flag=True, help="Let every user of this machine read the page, with no token.")
@click.option("--new-token", is_flag=True, help="Replace the token, which shuts out whoever had the old one.")
@parse_option
def serve(port: int, share: bool, new_token: bool) -> None:
    """Serve a read-only web page on the store, on this machine only.

    Prints the page's URL, whose token keeps other users out. Stop it with Ctrl-C.
    """
    with open_store() as store:
        _lazy.web.serve(store, setting("corpus"), port=port, share=share, new_token=new_token, parser=chosen_parser())
