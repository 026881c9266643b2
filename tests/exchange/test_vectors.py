"""A space's matrix, and the files that other programs read."""

import numpy as np
import pytest
import scipy.sparse
from gensim.models import KeyedVectors

from depstore import UsageError
from depstore.exchange._matrix import reduced
from tests.exchange.helpers import invoke


def test_rows_are_the_direct_vectors(sample):
    values, rows, columns = sample.matrix("verb")
    assert columns == sorted(set(columns))
    for row, word in enumerate(rows):
        cells = values[[row]]
        assert dict(zip([columns[at] for at in cells.indices], cells.data, strict=True)) == dict(
            sample.vector(word).top(None)
        )
    assert 0 < len(sample.matrix("verb", min_contexts=5).rows) < len(rows)
    assert sample.matrix("verb", min_contexts=10**6).values.shape == (0, len(sample.columns("verb")))


def test_scipy_opens_the_npz(sample, tmp_path):
    matrix = sample.matrix("noun")
    (path,) = sample.export_vectors(tmp_path / "nouns.npz")
    assert np.array_equal(scipy.sparse.load_npz(path).toarray(), matrix.values.toarray())
    with np.load(path) as file:
        assert file["rows"].item().split("\n") == list(map(str, matrix.rows))
        assert file["columns"].item().split("\n") == list(map(str, matrix.columns))


def test_dissects_files_hold_the_matrix(sample, tmp_path):
    sample.export_vectors(tmp_path / "nouns", format="dissect")
    cells, rows, columns = (
        (tmp_path / f"nouns.{ending}").read_text("utf-8").splitlines() for ending in ("sm", "rows", "cols")
    )
    read = np.zeros((len(rows), len(columns)))
    for row, column, weight in map(str.split, cells):
        read[rows.index(row), columns.index(column)] = float(weight)
    assert np.array_equal(read, sample.matrix("noun").values.toarray())


def test_gensim_finds_the_cosines_of_the_full_vectors(sample, tmp_path):
    values, rows, _ = sample.matrix("verb")
    vectors = KeyedVectors.load_word2vec_format(*sample.export_vectors(tmp_path / "verbs.vec.gz", "verb"))
    full = np.log1p(values.toarray())
    full /= np.linalg.norm(full, axis=1, keepdims=True)
    assert (vectors.index_to_key, vectors.vector_size) == (list(map(str, rows)), 300)
    assert vectors.vectors @ vectors.vectors.T == pytest.approx(full @ full.T, abs=1e-4)


def test_the_reduction_is_the_truncated_svd_and_is_seeded():
    random = np.random.default_rng(1)
    weights = np.kron(np.eye(5), np.ones((40, 30))) * random.uniform(5, 9, (200, 150)) + random.random((200, 150))
    unit = np.log1p(weights) / np.linalg.norm(np.log1p(weights), axis=1, keepdims=True)
    left, sizes, _ = np.linalg.svd(unit)
    best = left[:, :5] * sizes[:5]
    found, again = (reduced(scipy.sparse.csr_array(weights), 5, seed=7) for _ in range(2))
    assert found @ found.T == pytest.approx(best @ best.T, abs=1e-4)
    assert np.array_equal(found, again)


def test_lemmas_with_spaces_stay_distinct_in_a_tiny_corpus(store, url, tmp_path):
    (tmp_path / "counts.tsv").write_text(
        "obj\tlove\tNew York/PROPN\t3\nobj\tsee\tNew_York/PROPN\t2\nobj\teat\tice cream\t2\n"
    )
    store.import_counts(tmp_path / "counts.tsv")
    assert invoke("export-vectors", tmp_path / "tiny", "--as", "word2vec", "--dimensions", 8, db=url).exit_code == 0
    vectors = KeyedVectors.load_word2vec_format(tmp_path / "tiny")
    assert set(vectors.index_to_key) == {"New_York/PROPN", "New__York/PROPN", "ice_cream/NOUN"}
    assert vectors.vector_size == 8
    assert "no adverb" in invoke("export-vectors", tmp_path / "none.npz", "--space", "adverb", db=url).stderr


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("x.doc", {}, "Cannot tell a format"),
        ("x.npz", {"space": "pronoun"}, "no space"),
        ("x.npz", {"dimensions": 5}, "Only word2vec"),
        ("x.vec", {"dimensions": 0}, "dimensions must"),
        ("x.sm.gz", {}, "compressed"),
        ("missing/x.sm", {}, "Cannot write"),
    ],
)
def test_mistakes_leave_no_file(sample, tmp_path, name, options, message):
    with pytest.raises(UsageError, match=message):
        sample.export_vectors(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
