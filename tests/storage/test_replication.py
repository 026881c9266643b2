"""A store on a server that has a hot standby, or that publishes its tables."""

import gzip
import subprocess
from contextlib import ExitStack, suppress

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import depstore
from depstore.errors import StoreError
from depstore.load._writing import sharing
from depstore.server import Server
from tests.folders import reachable_folder
from tests.server.helpers import wait_for
from tests.storage.helpers import READS, after_statement, leftovers, rows
from tests.storage.test_released_format import DUMPS, conllu

SETTINGS = {
    "wal_level": "logical",
    "max_wal_senders": 2,
    "max_standby_streaming_delay": 0,
    "hot_standby_feedback": "on",
}
"""Without feedback, any clean-up on the primary would cancel the readers before they could go wrong."""


@pytest.fixture(scope="module")
def servers():
    with reachable_folder() as folder, ExitStack() as stack:
        primary, standby = Server(folder / "primary"), Server(folder / "standby")
        primary.acquire(create=True)
        stack.callback(primary.release)
        for name, value in SETTINGS.items():
            rows(primary.url, f"ALTER SYSTEM SET {name} = {value}")
        primary.release()
        primary.acquire(create=False)
        cluster = standby.folder / "cluster"
        backup = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--pgdata", cluster, "-d", primary.url]
        subprocess.run([primary.program("pg_basebackup"), *backup], check=True)
        standby.folder.chmod(0o755)
        standby.acquire(create=False)
        stack.callback(standby.release)
        yield primary, standby


@pytest.fixture
def pair(servers, texts):
    """A store that holds text `a` as its only corpus "c", its standby's address, and a way to wait for the standby."""
    primary, standby = servers

    def catch_up():
        ((place,),) = rows(primary.url, "SELECT pg_current_wal_lsn()")
        wait_for(lambda: rows(standby.url, "SELECT pg_last_wal_replay_lsn() >= %s", [place]) == [(True,)])

    with depstore.connect(primary.url) as store:
        store.load(texts.a.path, "c", replace=True)
        catch_up()
        yield store, standby.url, catch_up


@pytest.mark.parametrize("change", ["reweigh", "drop"])
def test_a_repeatable_read_on_a_standby_gets_its_old_answer_or_an_error(pair, change):
    store, standby, catch_up = pair
    before = {read: rows(standby, read) for read in READS}
    with ExitStack() as stack:
        readers = {read: stack.enter_context(psycopg.connect(standby, autocommit=True)) for read in READS}
        for reader in readers.values():
            reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        if change == "reweigh":
            store["c"].reweigh("ppmi", 3)
        else:
            store.drop("c")
        assert leftovers(store.url) == 0
        catch_up()
        for read, reader in readers.items():
            assert before[read] != [(0,)]
            with suppress(psycopg.OperationalError):
                assert reader.execute(read).fetchall() == before[read], read


def test_a_python_call_on_a_standby_gets_its_old_answer_or_an_error(pair):
    store, standby, catch_up = pair

    def reweigh():
        store["c"].reweigh("ppmi", 3)
        catch_up()

    before = list(store["c"].preferences("see", "obj"))
    with depstore.connect(standby) as copy:
        corpus = copy["c"]
        with after_statement("REPEATABLE READ", reweigh), suppress(StoreError):
            assert list(corpus.preferences("see", "obj")) == before
        assert corpus.vector("cat").top() == store["c"].vector("cat").top()


@pytest.mark.parametrize("kind", ["new", "released", "crowded"])
def test_a_store_whose_tables_are_published_takes_small_additions(servers, tmp_path, monkeypatch, kind):
    primary, name, released = servers[0], f"published_{kind}", kind == "released"
    if kind == "crowded":
        monkeypatch.setattr(sharing, "_CROWD", 0)
    rows(primary.url, f"CREATE DATABASE {name}")
    url = make_conninfo(primary.url, dbname=name)
    rows(url, "CREATE PUBLICATION everything FOR ALL TABLES")
    if released:
        rows(url, gzip.decompress((DUMPS / "0001.sql.gz").read_bytes()))
        # So that one more sentence is a small addition to it.
        rows(url, "UPDATE depstore.stored_corpora SET dependencies = 1000")
    (tmp_path / "first.conllu").write_text(conllu(["cat drink milk"] * 3 + [f"n{n} see n{n}" for n in range(99)]))
    (tmp_path / "more.conllu").write_text(conllu(["cat drink milk"]))
    with depstore.connect(url) as store:
        if not released:
            store.load(tmp_path / "first.conllu", "pets")
        with after_statement("DELETE FROM depstore.stored_dependencies", int):
            store.load(tmp_path / "more.conllu", "pets")
        assert store["pets"].preferences("drink", "obj")[0].count == 4
        store.drop("pets")
