"""Serving the page."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Thread

from werkzeug.serving import make_server


@contextmanager
def served(store, state_folder, *arguments):
    """The URL that `depstore serve --port 0` printed. At the end, Ctrl-C must stop it quietly."""
    with subprocess.Popen(
        [sys.executable, "-m", "depstore", "serve", "--port", "0", *arguments],
        env=os.environ | {"DEPSTORE_DB": store.url, "XDG_STATE_HOME": str(state_folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    ) as server:
        try:
            yield server.stdout.readline().strip()
            server.send_signal(signal.SIGINT)
            assert (*server.communicate(timeout=60), server.returncode) == ("", "", 0)
        finally:
            server.kill()


@contextmanager
def in_thread(app):
    """The address of an application, which starts sooner than a command."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = Thread(target=server.serve_forever, args=[0.02])
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()
        thread.join()
