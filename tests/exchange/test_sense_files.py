"""The files that `depstore contextualize` writes."""

import gzip
import json
import re
from urllib.parse import unquote

import conllu
import numpy as np
import pyarrow.parquet
import pytest
from click.testing import CliRunner
from scipy.sparse import load_npz

from depstore import InputError, UsageError
from depstore.choices import SPACES
from depstore.cli import depstore as command
from depstore.exchange._tokens import files
from tests.paths import CASES, SAMPLE

BASE = CASES / "base.conllu"


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 8000)


@pytest.fixture
def write(sample, common_store, tmp_path):
    def write(name, *arguments):
        store = ["--db", common_store.url, "--corpus", "sample"]
        result = CliRunner().invoke(
            command, [*store, "contextualize", *map(str, arguments), "-o", str(tmp_path / name)]
        )
        assert result.exit_code == 0, result.output
        return tmp_path / name

    return write


def records(found):
    return [{key: value for key, value in record.items() if key != "row"} for record in found.tokens.records()]


def without_neighbours(data):
    return re.sub(rb"\|Neighbours=\S+", b"", re.sub(rb"\tNeighbours=\S+", b"\t_", data))


def test_npz_is_one_scipy_matrix_with_the_spaces_side_by_side(sample, write):
    path, found = write("out.npz", SAMPLE, BASE), sample.contextualize([SAMPLE, BASE])
    matrix, file = load_npz(path), np.load(path)
    assert json.loads(file["tokens.json"]) == records(found)
    names, bounds = file["columns.txt"].decode().split("\n")[:-1], file["space_bounds"]
    assert matrix.nnz == sum(each.nnz for each in found.matrices.values())
    for space, start, end in zip(SPACES, bounds, bounds[1:], strict=False):
        assert names[start:end] == list(map(str, sample.columns(space)))
        rows = [place for place, token in enumerate(found.tokens) if token.space == space]
        assert (matrix[rows][:, start:end] != found.matrices[space]).nnz == 0


def test_a_words_hits_have_just_the_columns_of_its_space(sample, write):
    expected = sample.contextualize(word="drink", topn=4).matrices["verb"]
    assert (load_npz(write("out.npz", "--word", "drink", "-n", 4)) != expected).nnz == 0
    assert load_npz(write("none.npz", "--word", "drink", "-n", 0)).shape == (0, expected.shape[1])


def test_dense_files_have_a_vector_for_each_token(sample, write):
    found = sample.contextualize(SAMPLE, dimensions=32)
    expected = np.array([found.matrices[token.space][token.row] for token in found.tokens])
    assert np.array_equal(np.load(write("out.npz", SAMPLE, "--dimensions", 32))["vectors"], expected)
    table = pyarrow.parquet.read_table(write("out.parquet", SAMPLE, "--dimensions", 32))
    assert np.array_equal(table["vector"].to_pylist(), expected)
    assert table.drop_columns("vector").to_pylist() == records(found)


def test_parquet_names_its_columns_in_a_second_file(sample, write):
    path = write("out.parquet", SAMPLE, "--recipe", "paper")
    rows, columns = (
        pyarrow.parquet.read_table(each).to_pylist() for each in (path, path.with_suffix(".columns.parquet"))
    )
    names = {(each["space"], each["column"]): each["context"] for each in columns}
    composed = sample.compositions(conllu.parse(SAMPLE.read_text("utf-8")), recipe="paper")
    assert len(rows) > 400
    for row in rows:
        weights = {
            names[row["space"], column]: weight for column, weight in zip(row["columns"], row["weights"], strict=True)
        }
        sense = composed[row["sentence"]][row["token"]] if row["known"] else {}
        assert weights == pytest.approx({str(context): sense[context] for context in sense})


def test_conllu_gains_the_neighbours_and_nothing_else(sample, write):
    path = write("out.conllu", SAMPLE, "--neighbours", 3)
    assert without_neighbours(path.read_bytes()) == SAMPLE.read_bytes()
    for sentence in conllu.parse(path.read_text("utf-8"))[::10]:
        senses = sample.compose(sentence)
        found = {
            token["id"]: token["misc"]["Neighbours"] for token in sentence if "Neighbours" in (token["misc"] or {})
        }
        nearest = {number: sample.most_similar(senses[number], 3) for number in range(1, 40) if number in senses}
        assert (
            found == {number: ",".join(str(word) for word, _ in rows) for number, rows in nearest.items() if rows} != {}
        )
    assert gzip.decompress(write("again.conllu.gz", path, "--neighbours", 3).read_bytes()) == path.read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "same-more-ranges-and-empty-nodes.conllu",
        "same-feats-misc-oddities.conllu",
        "same-no-final-newline.conllu",
        "same-trailing-tab.conllu",
        "same-plus-extra-columns.conllup",
        "bad-cycle.conllu",
    ],
)
def test_odd_input_stays_as_it_was(write, name):
    written = write("out.conllu", CASES / name, "--skip-bad").read_bytes()
    assert b"Neighbours=" in written
    assert without_neighbours(written) == (CASES / name).read_bytes()


def test_several_files_and_short_lines_make_sound_conllu(sample, write):
    paths = [CASES / "same-no-final-newline.conllu", CASES / "same-eight-columns.conll", BASE]
    assert len(sample.contextualize(write("out.conllu", *paths))) == 3 * len(sample.contextualize(BASE))


def test_a_neighbours_spelling_cannot_break_misc(store, tmp_path):
    odd = "a|b=c, d%20"
    (source := tmp_path / "in.conllu").write_text(SAMPLE.read_text("utf-8").replace("\tcoffee\tNOUN", f"\t{odd}\tNOUN"))
    store.load(source, "odd")
    store["odd"].export_senses(tmp_path / "out.conllu", source, word="tea")
    tokens = [token for each in conllu.parse((tmp_path / "out.conllu").read_text("utf-8")) for token in each]
    lists = [token["misc"]["Neighbours"] for token in tokens if token["lemma"] == "tea"]
    assert f"{odd}/NOUN" in {unquote(word) for each in lists for word in each.split(",")}


@pytest.mark.parametrize("name", ["out.npz", "out.parquet", "out.conllu"])
def test_a_failure_leaves_the_old_file(sample, tmp_path, name):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(InputError):
        sample.export_senses(path, [SAMPLE, CASES / "bad-cycle.conllu"])
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.csv", {}, "End it in .npz"),
        ("out.npz.gz", {}, "compressed"),
        ("out.npz", {"neighbours": 3}, "Only CoNLL-U"),
        ("out.conllu", {"dimensions": 3}, "no vectors"),
        ("in.conllu", {}, "one of the files to read"),
        ("out.conllu", {"source": None, "word": "tea"}, "copy of files"),
    ],
)
def test_mistakes_are_named(sample, tmp_path, name, options, message):
    (source := tmp_path / "in.conllu").write_bytes(BASE.read_bytes())
    with pytest.raises(UsageError, match=message):
        sample.export_senses(tmp_path / name, **{"source": source} | options)
