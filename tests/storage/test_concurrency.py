import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
from psycopg.errors import SerializationFailure

import depstore
from depstore.errors import StoreError
from tests.storage.helpers import READS, after_statement, leftovers, rows, state, stored_counts

TOTAL = "SELECT coalesce(sum(count), 0), sum(llr::numeric) FROM depstore.preferences WHERE corpus = %s"


@pytest.mark.parametrize("corpora", [("c", "c", "c"), ("c", "d", "e")])
def test_loads_at_once_all_count(store, texts, expected, corpora):
    start = threading.Barrier(3)

    def load(text, corpus):
        with depstore.connect(store.url) as own:
            start.wait()
            own.load(text.path, corpus)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load, texts, corpora))
    if corpora[1] == "c":
        assert state(store.url) == expected("a", "b", "small")
    else:
        assert [stored_counts(store.url, corpus) for corpus in corpora] == [text.counts for text in texts]
    depstore.connect(store.url).close()
    assert leftovers(store.url) == 0


def test_the_same_file_loaded_twice_at_once_counts_once(store, texts):
    with ThreadPoolExecutor(2) as pool:
        reports = list(pool.map(lambda _: store.load(texts.b.path, "c"), range(2)))
    assert sorted(len(report.loaded) for report in reports) == [0, 1]
    assert stored_counts(store.url) == texts.b.counts


@pytest.mark.parametrize("marker", ["CREATE INDEX", "ATTACH PARTITION", "ANALYZE (SKIP_LOCKED) depstore"])
def test_a_load_that_stands_still_keeps_its_tables_and_stalls_no_reader(loaded, texts, expected, marker):
    def meanwhile():
        with depstore.connect(loaded.url) as other:  # which sweeps
            assert "only80" not in other["c"]
        assert state(loaded.url) == before

    before = expected("a")
    with after_statement(marker, meanwhile):
        loaded.load(texts.b.path, "c")
    assert state(loaded.url) == expected("a", "b")


def test_another_corpus_comes_and_goes_while_an_addition_is_uncommitted(loaded, texts, expected):
    def meanwhile():
        loaded.load(texts.b.path, "d")
        loaded.load(texts.small.path, "d")
        loaded.drop("d")

    with after_statement("ANALYZE (SKIP_LOCKED) depstore", meanwhile):
        loaded.load(texts.small.path, "c")
    assert state(loaded.url) == expected("a", "small")


def test_busy_readers_only_ever_see_whole_states(loaded, texts):
    corpus, done = loaded["c"], threading.Event()

    def by_sql(connection):
        weights = "SELECT sum(weight::numeric) FROM depstore.top_contexts WHERE lemma = 'see'"
        return connection.execute(f"SELECT *, ({weights}) FROM ({TOTAL}) total", ["c"]).fetchone()

    def by_python(_):
        return tuple(corpus.similarities([("obj(see, cat)", "obj(eat, zebra)"), ("cat", "ab")]).round(4))

    def read(ask, isolation):
        seen = set()
        with psycopg.connect(loaded.url, autocommit=isolation is None) as connection:
            connection.isolation_level = isolation
            while not done.wait(0.02):
                try:
                    first, second = ask(connection), ask(connection)
                except SerializationFailure:  # on a busy machine, the transaction can outlast a load's wait
                    assert isolation == psycopg.IsolationLevel.READ_COMMITTED
                    connection.rollback()
                    continue
                assert first == second or isolation != psycopg.IsolationLevel.REPEATABLE_READ
                seen |= {first, second}
                connection.commit()
        return seen

    steps = [
        lambda: None,
        lambda: loaded.load(texts.small.path, "c"),
        lambda: corpus.reweigh("ppmi", 20),
        lambda: loaded.load(texts.b.path, "c"),
        lambda: loaded.load(texts.b.path, "c", replace=True),
    ]
    levels = [None, psycopg.IsolationLevel.READ_COMMITTED, psycopg.IsolationLevel.REPEATABLE_READ]
    readers = [(by_sql, level) for level in levels] + [(by_python, None)] * 2
    whole = set()
    with ThreadPoolExecutor(len(readers)) as pool, psycopg.connect(loaded.url, autocommit=True) as own:
        futures = [pool.submit(read, *reader) for reader in readers]
        try:
            for step in steps:
                step()
                whole |= {by_sql(own), by_python(own)}
        finally:
            done.set()
    for future in futures:
        assert len(future.result()) > 1
        assert future.result() <= whole


@pytest.mark.parametrize("plans", ["force_generic_plan", "force_custom_plan"])
def test_a_prepared_statement_in_an_open_transaction_sees_each_new_state_or_is_told_to_retry(loaded, texts, plans):
    with psycopg.connect(loaded.url, options=f"-c plan_cache_mode={plans}") as reader:
        for text in (texts.small, texts.b):
            before = [reader.execute(TOTAL, ["c"], prepare=True).fetchall() for _ in range(3)][-1]
            loaded.load(text.path, "c")
            assert with_one_retry(reader, TOTAL, ["c"]) == rows(loaded.url, TOTAL, ["c"]) != before


@pytest.mark.parametrize("others", [[], ["other"]], ids=["first corpus", "second corpus"])
def test_no_plan_that_is_older_than_a_corpus_finds_it_empty(store, texts, others):
    for name in others:
        store.load(texts.small.path, name)
    with ExitStack() as stack:
        readers = {read: stack.enter_context(psycopg.connect(store.url)) for read in READS}
        for read, reader in readers.items():
            assert reader.execute(read, prepare=True).fetchall() == [(0,)]
        store.load(texts.a.path, "c")
        for read, reader in readers.items():
            assert with_one_retry(reader, read) == rows(store.url, read) != [(0,)], read


def with_one_retry(reader, statement, parameters=None):
    try:
        return reader.execute(statement, parameters, prepare=True).fetchall()
    except SerializationFailure:
        reader.rollback()
        return reader.execute(statement, parameters, prepare=True).fetchall()


def test_an_unprepared_statement_in_an_open_transaction_sees_the_new_state(loaded, texts):
    with psycopg.connect(loaded.url, prepare_threshold=None) as reader:
        before = reader.execute(TOTAL, ["c"]).fetchall()
        loaded.load(texts.b.path, "c")
        assert reader.execute(TOTAL, ["c"]).fetchall() == rows(loaded.url, TOTAL, ["c"]) != before


@pytest.mark.parametrize("opening", ["SELECT 1", "SELECT count(*) FROM depstore.examples"])
def test_an_idle_transaction_stalls_no_one_and_keeps_its_state(loaded, texts, expected, opening):
    before = rows(loaded.url, TOTAL, ["c"])
    with psycopg.connect(loaded.url) as idle:
        idle.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        idle.execute(opening)
        loaded.load(texts.small.path, "c")
        assert state(loaded.url) == expected("a", "small")
        loaded.drop("c")
        assert idle.execute(TOTAL, ["c"]).fetchall() == before
    depstore.connect(loaded.url).close()
    assert leftovers(loaded.url) == 0


def test_an_open_session_sees_each_new_state(loaded, texts):
    def answers(corpus):
        nearest = [word for word, _ in corpus.most_similar("cat", 3)]
        senses = corpus.compose("obj(see, cat)")["see"].top(3)
        return "only3" in corpus, list(corpus.preferences("see", "obj")), list(senses), nearest

    corpus = loaded["c"]
    for change in (
        lambda store: store.load(texts.small.path, "c"),
        lambda store: store["c"].reweigh("count", 5),
        lambda store: store.load(texts.b.path, "c", replace=True),
    ):
        before = answers(corpus)
        with depstore.connect(loaded.url) as other:
            change(other)
            assert answers(corpus) == answers(other["c"]) != before


def test_a_users_views_survive(loaded, texts):
    loaded.sql("""CREATE VIEW mine AS SELECT sum(count) FROM depstore.preferences;
        CREATE MATERIALIZED VIEW kept AS SELECT * FROM depstore.top_contexts""")
    loaded.load(texts.b.path, "c")
    assert rows(loaded.url, "TABLE mine") == [((texts.a.counts + texts.b.counts).total(),)]
    loaded.load(texts.small.path, "c", replace=True)
    assert rows(loaded.url, "REFRESH MATERIALIZED VIEW kept") is None
    assert rows(loaded.url, "TABLE mine") == [(texts.small.counts.total(),)]
    assert leftovers(loaded.url) == 0


def test_rows_that_move_while_they_are_read_back_fail_the_load(loaded, texts, expected):
    vacuum = after_statement("pg_relation_size", lambda: loaded.sql("VACUUM FULL depstore.stored_dependencies"))
    with vacuum, pytest.raises(StoreError, match="VACUUM FULL"):
        loaded.load(texts.b.path, "c")
    loaded.load(texts.b.path, "c")
    assert state(loaded.url) == expected("a", "b")
