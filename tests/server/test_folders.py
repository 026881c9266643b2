"""Which folders become stores, and what a new store is like."""

import asyncio
import os
import subprocess
import sys

import pytest

from depstore.errors import StoreError
from depstore.server import Server
from tests.server.helpers import ask


def snapshot(folder):
    return {path: (path.stat().st_mode, path.stat().st_uid, path.stat().st_mtime_ns) for path in folder.rglob("*")}


def test_a_deep_folder_with_odd_characters_works_from_a_notebook(place, monkeypatch):
    async def cell():
        server.acquire(create=True)

    server = Server(place / ("Zoë's corpora, 100% & more " * 5) / "$HOME store")
    url = server.url
    with monkeypatch.context() as foreign:
        for name, value in {"PGDATA": "/nowhere", "PGPORT": "1", "LC_ALL": "xx_XX.ISO-8859-1"}.items():
            foreign.setenv(name, value)
        asyncio.run(cell())
        query = "SELECT pg_encoding_to_char(encoding), datcollate FROM pg_database WHERE datname = current_database()"
        assert subprocess.check_output([server.program("psql"), "-XAtc", query, url], text=True) == "UTF8|C\n"
    assert ask(server, "SHOW fsync") == "on"
    assert ask(server, "SHOW wal_level") == "minimal"
    server.release()
    assert server.url == url


def test_every_spelling_of_a_folder_has_one_address(server, place, monkeypatch):
    (place / "link").symlink_to(server.folder)
    monkeypatch.chdir(place)
    assert Server((place / "link").relative_to(place)).url == server.url != Server(place).url


@pytest.mark.parametrize("use", [lambda server: server.acquire(create=False), Server.start, Server.stop])
def test_a_missing_store_is_refused_and_nothing_is_made(place, monkeypatch, use):
    monkeypatch.setenv("DEPSTORE_PG_BIN", str(place / "never looked for"))
    with pytest.raises(StoreError, match=r"no store in .*missing.*depstore load"):
        use(Server(place / "missing"))
    assert not list(place.iterdir())


@pytest.mark.parametrize("file", ["thesis.tex", "PG_VERSION", "cluster/PG_VERSION", "cluster.new/notes"])
def test_a_folder_in_other_use_is_left_as_it_was(place, file):
    path = place / "mine" / file
    path.parent.mkdir(parents=True)
    path.write_text("18\n")
    before = snapshot(place)
    with pytest.raises(StoreError, match="not a store"):
        Server(place / "mine").acquire(create=True)
    assert snapshot(place) == before


def test_a_file_is_not_a_store(place):
    (place / "corpus.conllu").touch()
    with pytest.raises(StoreError, match="is a file"):
        Server(place / "corpus.conllu").acquire(create=True)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_a_folder_that_cannot_be_written_is_refused(place):
    place.chmod(0o555)
    with pytest.raises(StoreError, match=r"Permission denied.*folder of your own"):
        Server(place / "store").acquire(create=True)


def test_windows_can_import_the_server_and_is_told_to_use_a_url():
    code = """
import pathlib, socket, sys, depstore.errors
sys.platform = "win32"
sys.modules.update(fcntl=None, pwd=None)
from depstore.server import Server
Server(pathlib.Path("store"))
"""
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]
    assert error.startswith("depstore.errors.StoreError")
    assert "postgresql://" in error
