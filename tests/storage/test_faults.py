"""After each fault the store holds exactly the old state or the new, and the next command clears what was left."""

import os
import shutil
import signal
import threading
from contextlib import suppress

import psutil
import pytest

import depstore
from depstore.errors import StoreError
from depstore.load._writing.partitions import PartitionBuilder
from tests.folders import reachable_folder, small_disk
from tests.server.helpers import has_ended, postmaster, wait_for
from tests.storage.helpers import after_statement, killed, leftovers, rows, state

LAST_UNCOMMITTED, COMMITTED = "ANALYZE (SKIP_LOCKED) depstore", "pg_advisory_unlock_all"
STAGES = [
    ("b", "pg_try_advisory_lock"),
    ("b", "CREATE TABLE"),
    ("b", "CREATE INDEX"),
    ("b", "ATTACH PARTITION"),
    ("b", "virtualtransaction"),
    ("b", LAST_UNCOMMITTED),
    ("small", "DELETE FROM depstore.stored_dependencies"),
    ("small", LAST_UNCOMMITTED),
    ("small", '"data" SET STORAGE'),  # the table of factors
]
"""A text to add, and the statement after which the fault strikes."""
OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL"
LOCKS = (
    "FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database() AND locktype = 'advisory'"
)


def check(target, wanted):
    """Run the next command, once the server has seen the failed one's connections close."""
    with depstore.connect(target) as store:
        wait_for(lambda: not rows(store.url, f"SELECT {OTHERS} AND state <> 'idle'"))
        wait_for(lambda: not rows(store.url, f"SELECT {LOCKS}"))
        assert state(store.url) == wanted
        wait_for(lambda: depstore.connect(target).close() or leftovers(store.url) == 0)


def go_through(stages, target, load_with_fault, texts, expected):
    for name, marker in stages:
        load_with_fault(getattr(texts, name).path, marker)
        check(target, expected("a"))
    load_with_fault(texts.small.path, COMMITTED)
    check(target, expected("a", "small"))
    load_with_fault(texts.b.path, "DROP TABLE IF EXISTS")
    check(target, expected("a", "b", "small"))
    with depstore.connect(target) as store:
        assert store.load([texts.b.path, texts.small.path], "c").loaded == []


def test_killing_the_loader(loaded, texts, expected):
    def load_with_fault(path, marker):
        killed(marker, lambda: depstore.connect(loaded.url).load(path, "c"))

    go_through(STAGES, loaded.url, load_with_fault, texts, expected)


def test_ctrl_c(loaded, texts, expected):
    def load_with_fault(path, marker):
        interrupt = after_statement(marker, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
        with interrupt, pytest.raises(KeyboardInterrupt):
            loaded.load(path, "c")

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        go_through(STAGES, loaded.url, load_with_fault, texts, expected)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_losing_the_connections(loaded, texts, expected):
    def load_with_fault(path, marker):
        cut = after_statement(marker, lambda: rows(loaded.url, f"SELECT pg_terminate_backend(pid, 9000) {OTHERS}"))
        with cut, suppress(StoreError):
            loaded.load(path, "c")
            assert marker in (COMMITTED, "DROP TABLE IF EXISTS")
        assert "cat" in loaded["c"]

    go_through(STAGES, loaded.url, load_with_fault, texts, expected)


def interrupted(marker, action):
    def interrupt():
        raise KeyboardInterrupt

    with after_statement(marker, interrupt), pytest.raises(KeyboardInterrupt):
        action()


@pytest.mark.parametrize("strike", [killed, interrupted])
def test_a_removal_and_a_subcorpus_are_all_or_nothing(loaded, texts, expected, strike):
    loaded.load(texts.b.path, "c")

    def remove():
        with depstore.connect(loaded.url) as store:
            store.remove("c", texts.b.path)

    def make_subcorpus():
        with depstore.connect(loaded.url) as store:
            store.subcorpus("c", "part", where={"source": texts.b.path})

    for marker in ("FROM depstore.stored_originals", "CREATE INDEX", "ATTACH PARTITION", LAST_UNCOMMITTED):
        for action in (remove, make_subcorpus):
            strike(marker, action)
            check(loaded.url, expected("a", "b"))
            assert list(loaded) == ["c"]
    strike(COMMITTED, make_subcorpus)
    strike(COMMITTED, remove)
    check(loaded.url, expected("a"))
    assert state(loaded.url, "part") == expected("b")


def test_a_loader_that_lost_its_lock_cannot_commit(loaded, texts, expected):
    def overtake():
        rows(loaded.url, f"SELECT pg_terminate_backend(pid, 9000) {LOCKS}")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("DEPSTORE_CACHE", str(texts.a.path.parent / "another machine"))
            loaded.load(texts.small.path, "c")

    with after_statement("virtualtransaction", overtake), pytest.raises(StoreError, match="try again"):
        loaded.load(texts.b.path, "c")
    check(loaded.url, expected("a", "small"))
    loaded.load(texts.b.path, "c")
    check(loaded.url, expected("a", "b", "small"))


def kill_server(store):
    leader = postmaster(store._database.server)
    processes = [leader, *leader.children()]
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_for(lambda: all(map(has_ended, processes)))


def test_killing_the_server(texts, expected):
    with reachable_folder() as folder, depstore.connect(folder / "store") as store:
        store.load(texts.a.path, "c")

        def load_with_fault(path, marker):
            with after_statement(marker, lambda: kill_server(store)), suppress(StoreError):
                store.load(path, "c")

        go_through([STAGES[2], STAGES[4], STAGES[7]], folder / "store", load_with_fault, texts, expected)


def fill(disk):
    with (disk / "filler").open("wb") as filler:
        os.posix_fallocate(filler.fileno(), 0, shutil.disk_usage(disk).free)


@pytest.mark.parametrize("is_full", [False, True], ids=["killed", "killed on a full disk"])
def test_a_crash_gives_back_the_space_of_a_half_made_table(texts, expected, is_full):
    with small_disk("200m") if is_full else reachable_folder() as folder, depstore.connect(folder / "store") as store:
        store.load(texts.a.path, "c")
        files = []

        def crash(builder):
            builder.wait()
            (file,) = builder._connection.execute("SELECT pg_relation_filepath(%s)", [builder._name.as_string()])
            files.append(folder / "store/cluster" / file[0])
            rows(store.url, "CHECKPOINT")
            assert files[0].stat().st_size > 0
            if is_full:
                fill(folder)
            kill_server(store)
            raise KeyboardInterrupt

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(PartitionBuilder, "finish", crash)
            with pytest.raises(KeyboardInterrupt):
                store.load(texts.b.path, "c")
        check(folder / "store", expected("a"))
        rows(store.url, "CHECKPOINT")
        assert not files[0].exists()


def test_a_full_disk_under_the_store(texts, expected):
    with small_disk("200m") as disk, depstore.connect(disk / "store") as store:
        store.load(texts.a.path, "c")
        for marker in ("nextval", "CREATE INDEX"):
            with after_statement(marker, lambda: fill(disk)), pytest.raises(StoreError, match="Free some disk space"):
                store.load(texts.b.path, "c")
            assert store["c"].preferences("see", "obj")
            (disk / "filler").unlink()
            check(disk / "store", expected("a"))
        store.load(texts.b.path, "c")
        check(disk / "store", expected("a", "b"))


def test_a_full_disk_under_the_scratch_folder(loaded, texts, expected, monkeypatch):
    with small_disk("4m") as disk:
        monkeypatch.setenv("DEPSTORE_CACHE", str(disk))
        for marker in ("pg_try_advisory_lock", "nextval"):
            with after_statement(marker, lambda: fill(disk)), pytest.raises(StoreError, match="DEPSTORE_CACHE"):
                loaded.load(texts.b.path, "c")
            (disk / "filler").unlink()
            check(loaded.url, expected("a"))
        loaded.load(texts.b.path, "c")
        check(loaded.url, expected("a", "b"))
        assert not [path for path in disk.rglob("*") if path.is_file()]
