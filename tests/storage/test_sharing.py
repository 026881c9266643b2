"""In a store of many corpora, the small ones share partitions."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

import depstore
from depstore.load._writing import sharing
from depstore.storage._resources import query
from depstore.storage._schema import metadata
from tests.storage.helpers import killed, leftovers, rows, state, stored_counts

PARTITIONED = [table.fullname for table in metadata.tables.values() if "part" in table.columns]


@pytest.fixture
def crowded(loaded, monkeypatch):
    monkeypatch.setattr(sharing, "_CROWD", 1)
    return loaded


def shared_parts(store):
    """Those that have rows, and those that corpora point to."""
    stored = " UNION ".join(f"SELECT part FROM {table} WHERE part < 0" for table in PARTITIONED)
    wanted = "SELECT unnest(ARRAY[generation, dependency_part, sentence_part]) FROM depstore.stored_corpora"
    return {part for (part,) in rows(store.url, stored)}, {
        part for (part,) in rows(store.url, wanted) if (part or 0) < 0
    }


def test_a_shared_corpus_is_like_any_other(crowded, texts, expected):
    crowded.load(texts.b.path, "beside")
    for added, whole in (("a", ["a"]), ("small", ["a", "small"]), ("b", ["a", "small", "b"])):
        crowded.load(getattr(texts, added).path, "shared")
        assert state(crowded.url, "shared") == expected(*whole)
        stored, wanted = shared_parts(crowded)
        assert stored == wanted
        assert len(stored) >= 2
    crowded.remove("shared", texts.b.path)
    assert state(crowded.url, "shared") == expected("a", "small")
    crowded.drop("shared")
    assert state(crowded.url, "beside") == expected("b")
    crowded.drop("beside")
    assert (shared_parts(crowded), leftovers(crowded.url)) == ((set(), set()), 0)


def test_a_corpus_that_outgrows_them_moves_out(crowded, texts, expected, monkeypatch):
    crowded.load(texts.a.path, "growing")
    monkeypatch.setattr(sharing, "_MOST_DEPENDENCIES", 0)
    crowded.load(texts.b.path, "growing")
    assert state(crowded.url, "growing") == expected("a", "b")
    assert shared_parts(crowded) == (set(), set())


def test_a_reader_keeps_its_rows_while_the_corpus_is_dropped(crowded, texts):
    crowded.load(texts.small.path, "shared")
    counting = "SELECT count(*) FROM depstore.preferences WHERE corpus = 'shared'"
    with psycopg.connect(crowded.url) as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        before = reader.execute(counting).fetchall()
        crowded.drop("shared")
        assert reader.execute(counting).fetchall() == before != [(0,)]


def test_more_corpora_add_nothing_to_a_plan(crowded, texts):
    def partitions():
        plan = rows(crowded.url, "EXPLAIN SELECT * FROM depstore.preferences WHERE corpus = 'c' AND head = 'v1'")
        return set(re.findall(r" on (stored_[a-z]+_\w+)", str(plan)))

    crowded.load(texts.small.path, "first")
    before = partitions()
    crowded.load(texts.small.path, "second")
    assert partitions() == before
    assert "stored_words_shared_0" in before


def test_a_shared_partition_goes_when_its_parts_are_past(crowded, texts):
    names = "SELECT relname FROM pg_class WHERE relname ~ '^stored_words_shared_[0-9]+$' ORDER BY 1"
    crowded.load(texts.small.path, "old")
    rows(crowded.url, "SELECT setval('depstore.generations', 1250)")
    crowded.load(texts.small.path, "new")
    assert rows(crowded.url, names) == [("stored_words_shared_0",), ("stored_words_shared_2",)]
    crowded.drop("old")
    depstore.connect(crowded.url).close()
    assert rows(crowded.url, names) == [("stored_words_shared_2",)]


def test_loads_at_once_and_a_killed_one(crowded, texts, expected):
    def load(text, name):
        with depstore.connect(crowded.url) as own:
            own.load(text.path, name)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(load, texts, "def"))
    killed("ANALYZE (SKIP_LOCKED) depstore", lambda: load(texts.b, "d"))
    assert [stored_counts(crowded.url, name) for name in "def"] == [text.counts for text in texts]
    load(texts.b, "d")
    assert state(crowded.url, "d") == expected("a", "b")
    stored, wanted = shared_parts(crowded)
    assert (stored, leftovers(crowded.url)) == (wanted, 0)


@pytest.mark.parametrize("way", ["remove", "drop", "no examples"])
def test_deleted_text_leaves_the_files_once_no_reader_can_see_it(crowded, texts, tmp_path, way):
    def is_in_files():
        rows(crowded.url, "CHECKPOINT")
        paths = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE relname ~ '^stored_.*_shared_' AND relkind = 'r'"
        return any(b"Xyzzy" in (folder / path).read_bytes() for (path,) in rows(crowded.url, paths))

    if os.environ.get("DEPSTORE_TEST_URL"):
        pytest.skip("needs to read the server's files")
    folder = Path(rows(crowded.url, "SHOW data_directory")[0][0])
    (secret := tmp_path / "secret.conllu").write_text("# author = Xyzzy\n" + texts.small.path.read_text())
    crowded.load([secret, texts.b.path], "shared")
    crowded.load(texts.small.path, "beside")
    beside = state(crowded.url, "beside")
    with psycopg.connect(crowded.url) as reader:
        reader.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        reader.execute("SELECT 1")
        if way == "remove":
            crowded.remove("shared", secret)
        elif way == "drop":
            crowded.drop("shared")
        else:
            crowded.load(secret, "shared", examples=False)
        assert is_in_files()
    depstore.connect(crowded.url).close()
    assert not is_in_files()
    assert state(crowded.url, "beside") == beside
    assert rows(crowded.url, query("with_deleted_text")) == []


def test_rewriting_a_shared_corpus_reuses_its_room(crowded, texts):
    crowded.load(texts.a.path, "shared")
    sizes = []
    for _ in range(6):
        crowded["shared"].reweigh()
        sizes += rows(crowded.url, "SELECT pg_relation_size('depstore.stored_vectors_shared_0')")[0]
    assert sizes[-1] <= 2 * sizes[0]
