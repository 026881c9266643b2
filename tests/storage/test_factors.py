"""The factors against their formulas in dense numpy. They are in `state`, so tests of equal states cover them."""

import gzip
import random
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psycopg
import pytest
from threadpoolctl import threadpool_limits

import depstore
from depstore._words import SPACE_NUMBER
from depstore.errors import StoreError
from depstore.load._budget import Budget
from depstore.load._factors import company, ranked, svd, topics, words
from depstore.load._writing import recall, upgrading
from depstore.storage._counts import StoredCounts
from tests.paths import SAMPLE
from tests.storage.factors import read_factors
from tests.storage.helpers import after_statement, killed, leftovers, rows
from tests.storage.test_released_format import CLAUSES, DUMPS, conllu

THEMES = 6


def themed_clauses(number, seed):
    """Each takes its words from one theme, and some of these are far commoner than others."""
    generator, clauses = random.Random(seed), []
    for _ in range(number):
        theme = generator.randrange(THEMES)
        subject, verb, thing = (int(size * generator.random() ** 2) for size in (40, 25, 80))
        clauses.append(f"t{theme}n{subject} t{theme}v{verb} t{theme}n{thing}")
    return clauses


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    paths = [tmp_path_factory.mktemp("themes") / f"{seed}.conllu" for seed in range(2)]
    for seed, path in enumerate(paths):
        path.write_text(conllu(themed_clauses(2000, seed)))
    return paths


@pytest.fixture
def as_if_huge(monkeypatch):
    """Limits so low that the themed corpus is past each of them."""
    for module, limits in {
        company: {"_SAMPLE_WORDS": 7000, "_SENTENCES_A_WORD": 30},
        ranked: {"MOST_WORDS": 550},
        topics: {"_FITTED": 400, "_COMMON": 450},
        words: {"_FITTED": 300, "_COLUMNS": 200, "_TYPICAL": 50, "_FEWEST_CANDIDATES": 100, "_BATCH": 64},
        recall: {"_TOKENS_AT_ONCE": 600},
        upgrading: {"_VECTORS_AT_ONCE": 100},
    }.items():
        for name, value in limits.items():
            monkeypatch.setattr(module, name, value)


def stored(store, corpus="c"):
    with psycopg.connect(store.url) as connection:
        return read_factors(connection, corpus)


def column(records, place):
    return np.array([np.frombuffer(record[place], np.int8) for record in records]) / 127


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def truncated(matrix):
    left, values, _ = np.linalg.svd(unit(matrix) - unit(matrix).mean(axis=0), full_matrices=False)
    return (left * values)[:, : max(2, len(matrix) // 5)]


def assert_same_cosines(found, wanted):
    assert np.count_nonzero(found.any(axis=0)) == wanted.shape[1]
    assert found @ found.T == pytest.approx(unit(wanted) @ unit(wanted).T, abs=0.03)


@pytest.fixture
def converged(monkeypatch):
    monkeypatch.setattr(svd, "_ITERATIONS", 40)


@pytest.mark.parametrize("examples", [True, False], ids=["sentences", "dependencies"])
def test_topic_factors_follow_their_formula(store, tmp_path, converged, examples):
    clauses = themed_clauses(300, seed=1)
    (tmp_path / "text.conllu").write_text(conllu(clauses))
    store.load(tmp_path / "text.conllu", "c", examples=examples)
    counts = Counter(word for clause in clauses for word in clause.split())
    order = sorted(counts, key=lambda word: (-counts[word], word))
    met = np.zeros((len(order), len(order)))
    for clause in clauses:
        subject, verb, thing = map(order.index, clause.split())
        for a, b in [(subject, verb), (verb, thing), *([(subject, thing)] if examples else [])]:
            if a != b:
                met[a, b] = met[b, a] = met[a, b] + 1
    shares = np.array([counts[word] for word in order]) / counts.total()
    expected = met.sum(axis=1, keepdims=True) * shares**0.75 / (shares**0.75).sum()
    wanted = truncated(np.log(np.maximum(met / expected, 1)) * met / (met + 1))
    wanted /= np.sqrt(wanted.std(axis=0))
    lengths = np.linalg.norm(wanted, axis=1)

    records, *_ = stored(store)
    assert [lemma for (lemma, _), *_ in records] == order
    assert_same_cosines(column(records, 1), wanted)
    assert [record[3] for record in records] == pytest.approx(lengths / np.median(lengths), abs=0.02)
    assert [record[4] for record in records] == pytest.approx(shares)


def test_word_and_class_factors_follow_their_formulas(store, converged):
    store.load(SAMPLE, "c")
    weights = defaultdict(dict)
    cells = "SELECT lemma, pos, relation, direction, other, other_pos, weight FROM depstore.top_contexts"
    for *names, weight in rows(store.url, cells):
        weights[tuple(names[:2])][tuple(names[2:])] = weight
    records, typical, common = stored(store)
    for space in range(3):
        members = [record for record in records if SPACE_NUMBER[record[0][1]] == space and weights[record[0]]]
        contexts = sorted({context for word, *_ in members for context in weights[word]})
        matrix = np.array([[weights[word].get(context, 0) for context in contexts] for word, *_ in members])
        factors = column(members, 2)
        assert_same_cosines(factors, truncated(np.log1p(matrix / 4)))

        sums = dict(zip(contexts, np.log1p(matrix).T @ factors, strict=True))
        totals = dict(zip(contexts, np.log1p(matrix).sum(axis=0), strict=True))
        topicality = {record[0]: record[3] for record in records}
        scores = {each: topicality[each[2:]] * np.linalg.norm(sums[each]) / totals[each] ** 1.1 for each in contexts}
        best = {}
        for context in sorted(contexts, key=scores.get):
            best[context[2:]] = scores[context]
        found = {context: factor for number, context, factor in typical if number == space}
        assert sorted(context[2:] for context in found) == sorted(best)
        assert [scores[context] for context in found] == pytest.approx(sorted(best.values())[::-1], rel=0.03)
        others = {context: factor for number, context, factor in common if number == space}
        assert sorted([*found, *others]) == contexts
        assert [totals[each] for each in others] == pytest.approx(sorted(map(totals.get, others), reverse=True))
        for context, factor in (found | others).items():
            assert np.frombuffer(factor, "i1") / 127 == pytest.approx(unit(sums[context]), abs=0.02)


@pytest.mark.parametrize("examples", [True, False], ids=["sentences", "dependencies"])
def test_a_sample_finds_the_themes_and_is_the_same_however_it_is_loaded(
    store, files, as_if_huge, monkeypatch, examples
):
    store.load(files, "c", examples=examples)
    records, typical, common = stored(store)
    assert len(records) == 550
    assert 20 <= len(typical) < 50  # of the 100 allowed, since a theme's classes are alike and two of a kind are kept
    for place in (1, 2):
        nouns = [record for record in records if record[0][1] == "NOUN" and any(record[place])]
        cosines = column(nouns, place) @ column(nouns, place).T - 2 * np.eye(len(nouns))
        themes = np.array([lemma[:2] for (lemma, _), *_ in nouns])
        assert len(nouns) > 300
        assert (themes[cosines.argmax(axis=1)] == themes).mean() > 0.95

    for threads in (1, 5):
        budget = Budget(threads, block_bytes=30_000, rows=3000, fits=threads)
        monkeypatch.setattr(Budget, "of", lambda _, budget=budget: budget)
        with threadpool_limits(threads):
            for path in files[::-1]:
                store.load(path, str(threads), examples=examples)
        assert stored(store, str(threads)) == (records, typical, common)


def test_one_source_without_sentences_makes_topics_come_from_dependencies(store, files):
    store.load(files, "without", examples=False)
    store.load(files, "with")
    store.load(files[0], "c", examples=False)
    store.load(files[1], "c", examples=True)
    assert stored(store) == stored(store, "without") != stored(store, "with")
    store.load(files[0], "c")
    assert stored(store) == stored(store, "with")


def test_reweighing_changes_word_factors_but_no_topics(loaded):
    before, *_ = stored(loaded)
    loaded["c"].reweigh(top=2)
    assert stored(loaded)[0] == before
    loaded["c"].reweigh("ppmi")
    after, *_ = stored(loaded)
    assert np.array_equal(column(after, 1), column(before, 1))
    assert not np.array_equal(column(after, 2), column(before, 2))


@pytest.mark.parametrize(
    "text",
    [
        conllu(["cat drink milk"]),
        conllu(["cat see cat"] * 3),
        conllu(["a see b", "b see a"]),
        "1\toh\toh\tINTJ\t_\t_\t0\troot\t_\t_\n\n",
        "".join(f"{n + 1}\tw{n}\tw{n}\tNOUN\t_\t_\t{n}\tcompound\t_\t_\n" for n in range(300)) + "\n",
    ],
    ids=["one sentence", "no positive weight", "equal words", "no content word", "a long sentence"],
)
def test_a_factor_has_length_one_or_is_zero(store, tmp_path, text):
    (tmp_path / "odd.conllu").write_text(text)
    store.load(tmp_path / "odd.conllu", "c")
    with store["c"]._open() as session:
        factors = StoredCounts(session.snapshot).factors()
        assert sorted(factors.rows(np.arange(len(factors.words) - 1))) == list(range(1, len(factors.words)))
        for vectors in (factors.topics, factors.words, *(factors.typical(space)[1] for space in range(4))):
            assert set(np.linalg.norm(vectors / 127, axis=1).round(1)) <= {0, 1}
        assert np.array_equal(factors.topicality > 0, factors.topics.any(axis=1))


def test_threads_read_the_rows_that_they_ask_for(store, files, as_if_huge):
    store.load(files, "c")
    records, typical, _ = stored(store)
    places = {word: place for place, (word, *_) in enumerate(records, 1)}
    table = rows(store.url, "SELECT id, lemma, pos FROM depstore.stored_words")
    wanted = {row[0]: places.get(row[1:], 0) for row in table} | {-1: 0, -9: 0, 1 << 40: 0}

    def read(ids):
        with store["c"]._open() as session:
            factors = StoredCounts(session.snapshot).factors()
            found = factors.rows(ids)
            assert found.tolist() == [wanted[word] for word in ids.tolist()]
            for row in found[found > 0]:
                bytes_ = factors.topics[row].tobytes(), factors.words[row].tobytes()
                assert (*bytes_, factors.topicality[row], factors.shares[row]) == records[row - 1][1:]
            contexts, classes = factors.typical(1)
            assert set(contexts & 3) == {1}
            assert [row.tobytes() for row in classes] == [row[2] for row in typical if row[0] == 1]
            return factors

    first = read(np.array([0]))
    assert np.count_nonzero(first.shares) == 15, "only one row of the table is fetched"
    with ThreadPoolExecutor(4) as pool:
        views = list(pool.map(read, np.array_split(np.random.default_rng(0).permutation(list(wanted)), 60)))
    assert all(view.topics is first.topics for view in views)
    assert first.shares[1:].all()
    assert not any(array[0].any() for array in (first.topics, first.words, first.topicality, first.shares))


def test_missing_factors_are_not_taken_for_zeros(loaded):
    loaded.sql("DELETE FROM depstore.stored_factors")
    with loaded["c"]._open() as session, pytest.raises(StoreError, match="reweigh"):
        StoredCounts(session.snapshot).factors()
    loaded["c"].reweigh(top=400)
    assert stored(loaded)[0]


def go_back(store, revision, *tables):
    """Make a store look as if it had an earlier format."""
    for table in (*tables, "neighbours", "senses", "holders"):
        store.sql(f"DROP TABLE depstore.stored_{table} CASCADE")
    store.sql("DROP INDEX depstore.stored_dependencies_common_head, depstore.stored_dependencies_common_dependent")
    store.sql("ALTER TABLE depstore.stored_corpora DROP function_words, DROP grammar")
    store.sql("UPDATE depstore.alembic_version SET version_num = %s", [revision])


def test_an_upgrade_fits_what_a_load_would(store, files, as_if_huge):
    for name, examples in (("with", True), ("without", False)):
        store.load(files, name, examples=examples)
    before = [stored(store, name) for name in store]
    ((noun,),) = store.sql("SELECT lemma FROM depstore.words WHERE pos = 'NOUN' ORDER BY count DESC LIMIT 1")
    neighbours = store["with"].most_similar(f"{noun}/NOUN")
    go_back(store, "0003", "factors")
    with depstore.connect(store.url) as upgraded:
        assert upgraded["with"].most_similar(f"{noun}/NOUN") == neighbours != []
    assert [stored(store, name) for name in store] == before
    assert leftovers(store.url) == 0


def test_a_reader_that_comes_during_an_upgrade_waits_for_it(loaded):
    before, found = stored(loaded), []
    go_back(loaded, "0004")
    both = "SELECT count(*) > 0 FROM depstore.words, depstore.stored_factors"

    def read():
        found.append(pool.submit(rows, loaded.url, both))
        while not rows(loaded.url, "SELECT 1 FROM pg_locks WHERE NOT granted") and not found[0].done():
            pass

    with ThreadPoolExecutor(1) as pool, after_statement("FROM depstore.stored_vectors", read):
        depstore.connect(loaded.url).close()
    assert found[0].result() == [(True,)]
    assert stored(loaded) == before


def test_a_released_store_gets_its_factors_or_stays_as_it_was(new_database, tmp_path):
    (tmp_path / "same.conllu").write_text(conllu(CLAUSES))
    with new_database() as url:
        rows(url, gzip.decompress((DUMPS / "0001.sql.gz").read_bytes()))
        for marker in ("FROM depstore.stored_vectors", '"stored_factors" ATTACH', "FUNCTION depstore.hit_count"):
            killed(marker, lambda: depstore.connect(url))
            stage = "SELECT version_num, to_regclass('depstore.stored_factors') FROM depstore.alembic_version"
            assert rows(url, stage) == [("0001", None)]
        with depstore.connect(url) as store:
            store.load(tmp_path / "same.conllu", "fresh", examples=False)
            assert stored(store, "pets") == stored(store, "fresh")
            assert all(stored(store, "pets"))
