"""The first install of PostgreSQL, over a network that stalls or is slow. Both are servers on loopback."""

import select
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from tests.server.helpers import client, has_ended, wait_for

INSTALL = """
from depstore import _conda
from depstore.errors import StoreError
from depstore.server import _binaries, _locks
sys.stderr = sys.stdout
_binaries.cache_folder = _binaries.system_cache_folder = lambda: Path(os.environ["DEPSTORE_CACHE"])
_locks._QUIET_WAIT = 0.1
{}
try:
    server.acquire(create=True)
except StoreError as error:
    print(error)
"""


@pytest.fixture
def stalling(monkeypatch, place):
    """An empty cache, and a proxy that takes connections and never answers."""
    monkeypatch.setenv("DEPSTORE_CACHE", str(place / "cache"))
    monkeypatch.delenv("DEPSTORE_PG_BIN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        proxy.settimeout(60)
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "127.0.0.1")
        yield proxy


def output_of(process):
    return process.communicate(timeout=60)[0]


def test_a_stalled_install_gives_up_and_says_what_to_do(stalling, place):
    with client(place / "store", INSTALL.format("_conda._PATIENCE = 0.5")) as command:
        message = output_of(command)
    assert "nothing arrived for 0.5 seconds" in message
    assert "DEPSTORE_PG_BIN" in message
    assert [path.name for path in (place / "cache").iterdir()] == ["install.lock"]
    assert not (place / "store").exists()


def test_a_killed_command_takes_its_installer_along_and_the_next_says_that_it_waits(stalling, place):
    code = INSTALL.format("_conda._PATIENCE = 600")
    with client(place / "store", code) as first, stalling.accept()[0]:
        (installer,) = psutil.Process(first.pid).children()
        try:
            with client(place / "store", INSTALL.format("_conda._PATIENCE = 0.5")) as second:
                wait_for(lambda: select.select([second.stdout], [], [], 0)[0])
                assert "Waiting for another depstore process" in second.stdout.readline()
                first.kill()
                wait_for(lambda: has_ended(installer))
                assert "nothing arrived" in output_of(second)
        finally:
            with suppress(psutil.NoSuchProcess):
                installer.kill()


class SlowChannel(BaseHTTPRequestHandler):
    """Takes three seconds to send an index that lists no packages."""

    def do_HEAD(self):
        self.send_response(200 if self.path.endswith("/repodata.json") else 404)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.path.endswith("/repodata.json"):
            for _ in range(30):
                self.wfile.write(b" " * 65536)
                time.sleep(0.1)
            self.wfile.write(b'{"packages": {}}')


def test_a_slow_download_is_no_stall(stalling, place):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowChannel) as channel:
        threading.Thread(target=channel.serve_forever, daemon=True).start()
        settings = f"_conda._PATIENCE = 2; _conda._CHANNEL = 'http://127.0.0.1:{channel.server_port}/slow'"
        with client(place / "store", INSTALL.format(settings)) as command:
            message = output_of(command)
        channel.shutdown()
    assert "No candidates were found for postgresql" in message
