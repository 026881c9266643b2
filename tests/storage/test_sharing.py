"""In a store of many corpora, the small ones share partitions."""

import re

import psycopg
import pytest

import depstore
from depstore.load._writing import sharing
from depstore.storage._schema import metadata
from tests.storage.helpers import leftovers, rows, state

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
    assert rows(crowded.url, "SELECT id FROM depstore.stored_words WHERE part < 0") == []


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
    rows(crowded.url, "SELECT setval('depstore.generations', 2500)")
    crowded.load(texts.small.path, "new")
    assert rows(crowded.url, names) == [("stored_words_shared_0",), ("stored_words_shared_2",)]
    crowded.drop("old")
    depstore.connect(crowded.url).close()
    assert rows(crowded.url, names) == [("stored_words_shared_2",)]
