"""After any failure, the next user gets a working server with no repair by hand."""

import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from depstore.errors import StoreError
from depstore.server import Server
from tests import folders
from tests.server.helpers import ask, client, has_ended, needs_linux, needs_root, postmaster, wait_for


@pytest.mark.parametrize("victim", ["postmaster", "backend", "all"])
def test_kill_keeps_what_was_committed_and_nothing_else(server, victim):
    server.acquire(create=False)
    ask(server, "CREATE TABLE late AS SELECT n, repeat(md5(n::text), 9000) FROM generate_series(1, 50) n")
    ask(server, "CREATE INDEX ON late (n)")
    ask(server, "VACUUM FULL")
    main = postmaster(server)
    with closing(psycopg.connect(server.url)) as connection:
        connection.execute("CREATE TABLE unfinished AS SELECT generate_series(1, 50000)")
        backend = connection.info.backend_pid
        victims = {"postmaster": [main], "backend": [psutil.Process(backend)], "all": [main, *main.children()]}
        for process in victims[victim]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        wait_for(lambda: has_ended(main))
        server.acquire(create=False)
    assert ask(server, "TABLE kept") == 42
    assert ask(server, "SELECT sum(length(repeat)) FROM late WHERE n > 0") == 50 * 32 * 9000
    assert ask(server, "SELECT to_regclass('unfinished')") is None


@needs_linux
def test_a_query_that_outlives_its_killed_server_does_not_block_the_next(server):
    server.acquire(create=False)
    with closing(psycopg.connect(server.url)) as connection:
        busy = psutil.Process(connection.info.backend_pid)
        connection.pgconn.send_query(b"DO $$ BEGIN LOOP END LOOP; END $$")
        wait_for(lambda: ask(server, f"SELECT state FROM pg_stat_activity WHERE pid = {busy.pid}") == "active")
        main = postmaster(server)
        main.kill()
        wait_for(lambda: has_ended(main))
        server.acquire(create=False)
        wait_for(lambda: has_ended(busy))
    assert ask(server, "TABLE kept") == 42


@pytest.mark.parametrize("lines", [8, 7, 0], ids=["ready", "recovering", "empty"])
def test_a_stale_pid_file_that_names_a_live_process_neither_blocks_nor_harms(server, place, lines):
    server.acquire(create=False)
    original = postmaster(server)
    copy = Server(shutil.copytree(server.folder, place / "copy"))
    pid_file = copy.folder / "cluster/postmaster.pid"
    pid_file.write_text("".join(pid_file.read_text().splitlines(keepends=True)[:lines]))
    copy.acquire(create=False)
    assert ask(copy, "TABLE kept") == 42
    copy.release()
    assert ask(server, "TABLE kept") == 42
    assert postmaster(server) == original


def test_a_creator_killed_during_initdb_does_not_block_the_next(place):
    server = Server(place / "store")
    with client(server.folder, "server.acquire(create=True)") as creator:
        wait_for((server.folder / "cluster.new/PG_VERSION").exists)
        creator.kill()
    assert not server.exists
    server.acquire(create=True)
    assert ask(server, "SELECT 1") == 1
    server.release()
    assert not (server.folder / "cluster.new").exists()


@needs_linux
@pytest.mark.parametrize("lost", ["socket", "locks"])
def test_files_deleted_under_a_running_server_come_back(server, lost):
    server.acquire(create=False)
    sockets = Path(ask(server, "SHOW unix_socket_directories"))
    for path in list(sockets.iterdir() if lost == "socket" else server.folder.glob("*.lock")):
        path.unlink()
    server.acquire(create=False)
    assert ask(server, "TABLE kept") == 42


@needs_linux
def test_a_store_moved_while_kept_up_works_in_its_new_place(server, place):
    server.start()
    old = postmaster(server)
    moved = Server(server.folder.rename(place / "moved"))
    moved.acquire(create=False)
    assert ask(moved, "TABLE kept") == 42
    assert moved.stop()
    assert has_ended(old)


@needs_linux
def test_releasing_a_deleted_store_ends_its_server(server):
    server.acquire(create=False)
    old = postmaster(server)
    shutil.rmtree(server.folder)
    server.release()
    wait_for(lambda: has_ended(old))
    assert not server.folder.exists()


@needs_linux
def test_a_deleted_store_does_not_disturb_a_new_one_in_its_place(server, stopped_store):
    server.acquire(create=False)
    ask(server, "UPDATE kept SET answer = 0")
    shutil.rmtree(server.folder)
    new = Server(shutil.copytree(stopped_store, server.folder))
    new.acquire(create=False)
    server.release()
    assert ask(new, "TABLE kept") == 42
    new.release()


def test_a_server_that_cannot_start_says_why(server):
    settings = server.folder / "cluster/postgresql.auto.conf"
    settings.write_text("shared_buffers = plenty\n")
    with pytest.raises(StoreError, match=r"did not start.*contains errors.*server\.log"):
        server.acquire(create=False)
    settings.write_text("")
    other = Server(server.folder)
    other.acquire(create=False)
    other.release()
    assert not server.running


@pytest.fixture
def small_disk():
    with folders.small_disk("160m") as folder:
        yield folder


@needs_root
@needs_linux
def test_the_server_starts_after_a_crash_on_a_full_disk(small_disk, stopped_store):
    server = Server(shutil.copytree(stopped_store, small_disk / "store"))
    server.acquire(create=False)
    with closing(psycopg.connect(server.url)) as connection:
        connection.execute("CREATE TABLE unfinished AS SELECT repeat('x', 1000) FROM generate_series(1, 40000)")
        with (small_disk / "filler").open("wb") as filler:
            os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(small_disk).free)
        with pytest.raises(psycopg.Error, match="No space left"):
            ask(server, "SELECT pg_logical_emit_message(true, '', repeat('x', 40000000))")
    wait_for(lambda: not server.running)  # the error reaches the client before the crash reaches the server
    server.acquire(create=False)
    assert ask(server, "UPDATE kept SET answer = answer + 1 RETURNING answer") == 43
    server.release()


@pytest.mark.parametrize("name", ["PGSSLMODE", "PGSERVICE", "PGREQUIREPEER", "PGUSER", "PGOPTIONS"])
def test_a_bad_client_setting_neither_hangs_a_start_nor_ends_the_server(server, monkeypatch, name):
    with monkeypatch.context() as patch:
        patch.setenv(name, "nonsense")
        server.acquire(create=False)
        first = postmaster(server)
        server.acquire(create=False)
    assert ask(server, "TABLE kept") == 42
    assert postmaster(server) == first
