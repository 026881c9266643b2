"""The indexes that spare reading all of a word's partners, or all vectors, change no result."""

import random
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import depstore
from depstore import Context, Vector, Word
from depstore.compose import _neighbours
from depstore.workbench._composer import Composer
from tests.storage.helpers import rows, write_corpus


@pytest.fixture(scope="module")
def zipfian(new_database, template, tmp_path_factory):
    chance, path = random.Random(0), tmp_path_factory.mktemp("zipfian") / "counts.tsv"
    counts = {}
    for _ in range(30_000):
        verb, noun = (int(size ** chance.random()) for size in (40, 600))
        key = f"v{verb}\tVERB\tobj\tn{(noun + verb * (noun % 2)) % 600}\tNOUN"
        counts[key] = counts.get(key, 0) + 1
    counts |= {f"v1\tNOUN\tobj\tn{noun}\tNOUN": 20 * noun for noun in range(1, 4)}
    lines = (f"{key}\t{count}\n" for key, count in counts.items())
    path.write_text("head\thead_pos\trelation\tdependent\tdependent_pos\tcount\n" + "".join(lines))
    with new_database(template) as url, depstore.connect(url) as store:
        store.import_counts(path, "c")
        yield store


@pytest.mark.parametrize("topn", [1, 10, None])
@pytest.mark.parametrize("measure", ["llr", "log_dice", "count"])
def test_top_preferences_are_the_first_rows_of_the_view(zipfian, measure, topn):
    columns = "head, head_pos, dependent, dependent_pos, count, llr, log_dice, transitive"
    for word, own, other in [(f"v{n}", "head", "dependent") for n in (1, 2, 9, 39)] + [("n2", "dependent", "head")]:
        view = f"""SELECT {columns} FROM depstore.preferences WHERE corpus = 'c' AND {own} = %s AND relation = 'obj'
            ORDER BY {measure} DESC, count DESC, {other} COLLATE "C", {other}_pos, {own}_pos LIMIT %s"""
        function = "SELECT * FROM depstore.top_preferences('c', %s, 'obj', %s, %s, %s)"
        found = rows(zipfian.url, function, [word, topn, own == "dependent", measure])
        assert found == rows(zipfian.url, view, [word, topn]) != []


@pytest.mark.parametrize("min_count", [1, 3, 4, 20])
@pytest.mark.parametrize("measure", ["llr", "log_dice", "count"])
def test_a_sketch_has_the_first_rows_of_the_view(zipfian, measure, min_count):
    view = f"""SELECT dependent, count, llr FROM depstore.preferences WHERE corpus = 'c' AND head = %s AND count >= %s
        ORDER BY {measure} DESC, count DESC, dependent COLLATE "C" LIMIT 7"""
    for verb in ("v2", "v9"):
        sketch = zipfian["c"].sketch(verb, topn=7, measure=measure, min_count=min_count)
        found = [(row.word.lemma, row.count, row.llr) for row in sketch]
        assert found == rows(zipfian.url, view, [verb, min_count]) != []


def test_top_preferences_read_few_of_the_partners(zipfian):
    read = "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_all_tables WHERE relname ~ '_dependencies_'"
    with psycopg.connect(zipfian.url) as connection:
        connection.execute("SELECT * FROM depstore.top_preferences('c', 'v1', 'obj', 3, measure => 'log_dice')")
        ((fetched,),) = connection.execute(read)
    assert 0 < fetched < len(zipfian["c"].preferences("v1/VERB", "obj", None)) / 5


def test_top_preferences_refuse_an_unknown_measure(zipfian):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="llr, log_dice or count"):
        rows(zipfian.url, "SELECT * FROM depstore.top_preferences('c', 'v1', 'obj', measure => 'dice')")


def test_the_stored_index_gives_the_neighbours_of_one_in_memory(zipfian, monkeypatch):
    def neighbours(**patched):
        with depstore.connect(zipfian.url) as store, monkeypatch.context() as patch:
            for name, value in patched.items():
                patch.setattr(_neighbours, name, value)
            return [store["c"].most_similar(item, None) for item in ("n1", "n77", "v1/VERB", "v30", "obj(v2, n5)")]

    for stored, built in zip(neighbours(_whole_index=None), neighbours(_STORED_SEARCHES=0), strict=True):
        assert dict(stored) == pytest.approx(dict(built), abs=1e-6)
        assert [word for word, _ in stored[:5]] == [word for word, _ in built[:5]] != []


def test_the_stored_index_serves_threads_own_vectors_and_empty_spaces(zipfian, monkeypatch):
    known, unknown = (Context("obj", "up", Word(lemma, "VERB")) for lemma in ("v2", "nowhere"))
    weights = [({known: 2, unknown: 1}, "noun"), ({unknown: 1}, "noun"), ({}, "noun"), ({known: 1}, "adverb")]

    def neighbours(**patched):
        with depstore.connect(zipfian.url) as store, monkeypatch.context() as patch, ThreadPoolExecutor(4) as pool:
            for name, value in patched.items():
                patch.setattr(_neighbours, name, value)
            corpus, vectors = store["c"], [Vector.from_weights(*each) for each in weights]
            patch.setattr(Composer, "_check_scale", lambda *_: None)  # a vector of one's own then meets the default's
            return list(pool.map(lambda vector: dict(corpus.most_similar(vector, None, recipe="default")), vectors))

    stored = neighbours(_whole_index=None)
    assert stored == [pytest.approx(each, abs=1e-6) for each in neighbours(_STORED_SEARCHES=0)]
    assert list(map(bool, stored)) == [True, False, False, False]


def test_the_best_keywords_are_the_first_of_all(store, tmp_path):
    for name, size in (("a", 20_000), ("b", 15_000)):  # so alike that rare items can win
        write_corpus(tmp_path / f"{name}.conllu", size, seed=size)
        store.load(tmp_path / f"{name}.conllu", name)
    every = rows(store.url, "SELECT * FROM depstore.keywords('a', 'b', NULL, 1)")
    for topn in (1, 3, 10):
        words, pairs = ([row for row in every if (row[2] is None) == is_word][:topn] for is_word in (True, False))
        assert rows(store.url, "SELECT * FROM depstore.keywords('a', 'b', %s, 1)", [topn]) == words + pairs != []
