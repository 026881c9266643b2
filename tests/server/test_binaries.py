"""Where PostgreSQL's programs come from."""

import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from depstore._folders import cache_folder
from depstore.errors import StoreError
from depstore.server import Server, client_program
from tests.server.helpers import ask


def test_the_cache_can_be_moved(monkeypatch, tmp_path):
    monkeypatch.delenv("DEPSTORE_CACHE", raising=False)
    assert cache_folder().name == "depstore"
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path))
    assert cache_folder() == tmp_path


def test_psql_for_an_outside_server_comes_from_path_first(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    installed = client_program("psql")
    assert "PostgreSQL" in subprocess.check_output([installed, "--version"], text=True)
    (tmp_path / "psql").symlink_to(installed)
    assert client_program("psql") == tmp_path / "psql"


def test_a_setting_that_names_no_programs_is_refused_before_anything_is_made(place, monkeypatch):
    monkeypatch.setenv("DEPSTORE_PG_BIN", str(place))
    with pytest.raises(StoreError, match=r"no program initdb.*DEPSTORE_PG_BIN"):
        Server(place / "store").acquire(create=True)
    assert not list(place.iterdir())


def test_programs_of_another_version_are_refused(server, monkeypatch):
    monkeypatch.setenv("DEPSTORE_PG_BIN", str(server.program("postgres").parent))
    (server.folder / "cluster/PG_VERSION").write_text("99\n")
    with pytest.raises(StoreError, match="needs PostgreSQL 99"):
        server.acquire(create=False)


def test_the_oldest_supported_postgresql_can_be_the_server(place, monkeypatch):
    initdb = shutil.which("initdb", path="/usr/lib/postgresql/15/bin")
    if not initdb:
        pytest.skip("Debian's PostgreSQL 15 is not installed")
    monkeypatch.setenv("DEPSTORE_PG_BIN", str(Path(initdb).parent))
    server = Server(place)
    server.acquire(create=True)
    assert ask(server, "SHOW server_version").startswith("15.")
    server.release()


def test_a_store_asks_for_its_own_version_and_says_what_to_do_without_a_network(server, monkeypatch, tmp_path):
    (server.folder / "cluster/PG_VERSION").write_text("99\n")
    monkeypatch.setenv("DEPSTORE_CACHE", str(tmp_path))
    for name in ("DEPSTORE_PG_BIN", "NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as dead_proxy:
        dead_proxy.bind(("127.0.0.1", 0))
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{dead_proxy.getsockname()[1]}")
        with pytest.raises(StoreError, match=r"install PostgreSQL 99.*needs a network.*DEPSTORE_PG_BIN") as refusal:
            server.acquire(create=False)
    assert "Traceback" not in str(refusal.value)
