"""The server runs while it has users."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from depstore.server import Server
from tests.server.helpers import ask, client, other_user_of, postmaster, wait_for


def test_the_last_user_stops_the_server(server):
    other = Server(server.folder)
    server.acquire(create=False)
    server.acquire(create=False)
    other.acquire(create=False)
    server.release()
    server.release()
    assert ask(other, "TABLE kept") == 42
    other.release()
    assert not server.running
    with pytest.raises(psycopg.OperationalError):
        ask(server, "TABLE kept")


def test_a_user_that_exits_without_releasing_has_stopped_the_server(server):
    with other_user_of(server.folder) as user:
        assert server.running
        user.communicate("\n")
    assert not server.running


def test_the_server_stops_when_its_last_user_is_killed(server):
    server.acquire(create=False)
    with other_user_of(server.folder) as user:
        server.release()
        assert ask(server, "TABLE kept") == 42
        user.kill()
    wait_for(lambda: not server.running)
    assert "database system is shut down" in (server.folder / "server.log").read_text()


def test_ctrl_c_in_the_terminal_that_started_it_spares_a_shared_server(server):
    with other_user_of(server.folder) as starter:
        server.acquire(create=False)
        with psycopg.connect(server.url) as connection:
            os.killpg(starter.pid, signal.SIGINT)
            assert starter.wait() != 0
            assert connection.execute("TABLE kept").fetchone() == (42,)


def test_start_keeps_the_server_up_until_stop(server):
    with client(server.folder, "server.start()") as starter:
        assert starter.wait() == 0
    first = postmaster(server)
    server.acquire(create=False)
    server.release()
    assert postmaster(server) == first
    assert server.stop()
    assert not server.running
    assert server.stop()


def test_stop_leaves_the_server_to_its_users_however_they_end(server):
    server.start()
    with other_user_of(server.folder) as user:
        assert not server.stop()
        assert ask(server, "TABLE kept") == 42
        user.kill()
    wait_for(lambda: not server.running)


def test_a_forked_child_neither_stops_the_server_nor_keeps_it_up(server):
    code = """
server.acquire(create=False)
if os.fork() == 0:
    server.release()
    sys.exit()
os.wait()
print(server.running)
forked, tell = os.pipe()
if os.fork() == 0:
    os.write(tell, b".")
    sys.stdin.read()
    os._exit(0)
os.read(forked, 1)
server.release()
print(server.running)
"""
    with client(server.folder, code) as parent:
        assert [parent.stdout.readline(), parent.stdout.readline()] == ["True\n", "False\n"]


def test_processes_that_create_one_store_at_once_share_it(place):
    with ExitStack() as stack:
        code = "server.acquire(create=True); print('in'); input()"
        users = [stack.enter_context(client(place / "new/store", code)) for _ in range(4)]
        assert [user.stdout.readline() for user in users] == ["in\n"] * 4
        server = Server(place / "new/store")
        for user in users:
            assert ask(server, "SELECT 1") == 1
            user.communicate("\n")
    assert not server.running


def test_users_that_come_and_go_always_find_it_up(server):
    def visit(_):
        handle = Server(server.folder)
        handle.acquire(create=False)
        try:
            return ask(handle, "TABLE kept")
        finally:
            handle.release()

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(visit, range(40))) == [42] * 40
    assert not server.running


def test_joining_a_running_server_imports_nothing_heavy(server):
    server.acquire(create=False)
    code = f"""
import pathlib, sys
from depstore.server import Server
server = Server(pathlib.Path({str(server.folder)!r}))
server.acquire(create=False)
server.release()
print(*sys.modules)
"""
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "depstore.server" in imported
    assert not imported & {"filelock", "rattler"}


def test_the_package_imports_without_the_modules_that_windows_lacks():
    code = """
import sys
import depstore.server
for name in [name for name in sys.modules if name.startswith("depstore.server")]:
    del sys.modules[name]
sys.platform, sys.modules["pwd"], sys.modules["fcntl"] = "win32", None, None
import depstore.server
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
