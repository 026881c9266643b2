"""Listening on this machine's loopback address."""

import logging
import os
import socket
from contextlib import suppress
from threading import Thread
from typing import Any

from waitress.server import create_server

from depstore import Corpus, DepstoreError, Store, UsageError
from depstore.web._access import kept_token
from depstore.web._app import create_app
from depstore.web._bulk import LONGEST_BODY

_LOOPBACK = "127.0.0.1"
_WARMING_WORDS = 300


def serve(
    store: Store,
    corpus: str | None = None,
    *,
    port: int = 8765,
    share: bool = False,
    new_token: bool = False,
    parser: Any = None,
) -> None:
    """Print the page's URL and serve it until interrupted. Port 0 takes any free one. `corpus` is shown first.

    The URL holds a token, unless `share` lets every user of the machine in. `new_token` replaces the store's token.
    """
    token = kept_token(store, renew=new_token)
    app = create_app(store, corpus, token=token, share=share, parser=parser)
    first = store[app.config["CORPUS"]]
    if parser:
        first.parser = parser
        first.analyses(["a first sentence"])  # which loads the model, or says why it cannot
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise UsageError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0).lower()}. "
            "Choose another with --port, or let --port 0 take a free one."
        ) from error
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a request has to wait
    warming = Thread(target=_warm, args=[first], daemon=True)
    with listener:
        warming.start()
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        print(address if share else f"{address}?token={token}", flush=True)
        create_server(app, sockets=[listener], max_request_body_size=2 * LONGEST_BODY).run()
    warming.join()


def _warm(corpus: Corpus) -> None:
    """Load the compiled loops and the factors before a page needs them. A page reports any error when it meets it."""
    with suppress(DepstoreError):
        for word in {word.space: word for word, _ in corpus.completions("", _WARMING_WORDS)}.values():
            corpus.most_similar(word)
