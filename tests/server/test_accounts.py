"""Root, ordinary users, and other users of the machine."""

import os
import pwd
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import pytest

from depstore import connect
from depstore.errors import StoreError
from depstore.server import Server
from tests.server.helpers import PRELUDE, ask, needs_root, postmaster

NOBODY = pwd.getpwnam("nobody")


def run_as_ordinary_user(command, **options):
    """Run as nobody under root, and else as ourselves."""
    if os.geteuid() == 0:
        options.update(user=NOBODY.pw_uid, group=NOBODY.pw_gid, extra_groups=[])
    return subprocess.run(command, capture_output=True, text=True, cwd="/", **options)


@pytest.fixture
def newcomer(place):
    """Runs code with a `server`, as an ordinary user with an empty home, who may not see this Python or checkout."""
    library, home = place / "library", place / "home"
    shutil.copytree(Path(find_spec("depstore").origin).parent, library / "depstore")
    for package in ("platformdirs", "psycopg", "psycopg-binary", "py-rattler", "typing-extensions", "xxhash"):
        for file in metadata.files(package):
            if ".." not in file.parts and file.suffix != ".pyc":
                (library / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), library / file)
    (library / "depstore/__init__.py").write_text("")  # the rest of depstore needs packages built for this Python
    for path in [library, *library.rglob("*")]:
        path.chmod(0o755)
    home.mkdir(mode=0o700)
    if os.geteuid() == 0:
        os.chown(home, NOBODY.pw_uid, NOBODY.pw_gid)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "DEPSTORE_CACHE"))}
    env.update(HOME=str(home), PYTHONPATH=str(library))
    for python in (sys.executable, "/usr/bin/python3"):
        with suppress(OSError):
            trial = run_as_ordinary_user([python, "-c", "import psycopg, rattler, tomllib, xxhash"], env=env)
            if trial.returncode == 0:
                break
    else:
        pytest.skip("there is no Python 3.11 that an ordinary user can run")
    return lambda folder, code: run_as_ordinary_user([python, "-c", PRELUDE + code, folder], env=env)


def test_an_ordinary_user_with_an_empty_home_needs_no_set_up(place, newcomer):
    code = """
import asyncio
async def cell():
    server.acquire(create=True)
asyncio.run(cell())
subprocess.run([server.program("psql"), "-XAtc", "SELECT 6 * 7", server.url])
"""
    server = Server(place / "home/depstore-data")
    result = newcomer(server.folder, code)
    assert (result.returncode, result.stdout) == (0, "42\n"), result.stderr
    assert not server.running

    server.acquire(create=False)  # as root, this is sudo: the store must stay its owner's
    assert postmaster(server).uids().effective == (place / "home").stat().st_uid != 0
    server.release()
    again = newcomer(server.folder, code)
    assert (again.stdout, again.stderr) == ("42\n", "")


def test_the_server_has_only_a_private_socket_whatever_its_files_say(server):
    (server.folder / "cluster/postgresql.auto.conf").write_text("listen_addresses = 'localhost'\n")
    server.acquire(create=False)
    assert ask(server, "SHOW listen_addresses") == ""
    assert Path(ask(server, "SHOW unix_socket_directories")).stat().st_mode & 0o077 == 0
    assert postmaster(server).uids().effective != 0


@needs_root
def test_another_local_user_cannot_connect(server, newcomer):
    server.acquire(create=False)
    assert ask(server, "TABLE kept") == 42
    psql = run_as_ordinary_user([server.program("psql"), "-Xc", "TABLE kept", server.url], env={"LC_ALL": "C"})
    assert re.search(r"connection to server on socket .* Permission denied", psql.stderr)
    assert "only the user who made it" in newcomer(server.folder, "server.acquire(create=False)").stderr


@needs_root
@pytest.mark.parametrize("inside", ["", "depstore-data"])
def test_root_is_refused_a_closed_folder_which_stays_closed(place, inside):
    closed = place / "closed"
    closed.mkdir(mode=0o700)
    with pytest.raises(StoreError, match=rf"may not enter {re.escape(str(closed))}\..*such as /var/lib/depstore/"):
        Server(closed / inside).acquire(create=True)
    assert (closed.stat().st_mode & 0o777, closed.stat().st_uid, list(closed.iterdir())) == (0o700, 0, [])


@needs_root
def test_the_default_store_of_root_in_a_closed_folder_is_a_link(place, monkeypatch, capsys):
    closed = place / "closed"
    closed.mkdir(mode=0o700)
    monkeypatch.chdir(closed)
    monkeypatch.delenv("DEPSTORE_DB", raising=False)
    monkeypatch.setattr("depstore.server._default.SYSTEM_STORES", place / "system")
    with pytest.raises(StoreError, match="There is no store"):
        connect(create=False)
    assert list(closed.iterdir()) == []
    with connect() as store, connect(create=False) as again:
        assert (list(store), store.url) == ([], again.url)
    (kept,) = (place / "system").iterdir()
    assert (closed / "depstore-data").readlink() == kept
    assert str(kept) in capsys.readouterr().err
    assert closed.stat().st_mode & 0o777 == 0o700


def test_a_strict_umask_does_not_shut_the_server_out(place):
    server = Server(place / "new/store")
    umask = os.umask(0o077)
    try:
        server.acquire(create=True)
    finally:
        os.umask(umask)
    assert ask(server, "SELECT 1") == 1
    server.release()
