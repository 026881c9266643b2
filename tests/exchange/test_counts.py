"""Importing and exporting ready counts."""

import gzip
import math

import pandas as pd
import pytest

from depstore import InputError, UsageError
from depstore.load._counting import ready_counts
from tests.exchange.helpers import contents, invoke


def counts(store):
    return set(store.sql("SELECT relation, head, head_pos, dependent, dependent_pos, count FROM depstore.preferences"))


@pytest.fixture
def table(tmp_path):
    def write(text, name="counts.tsv"):
        path = tmp_path / name
        path.write_text(text, "utf-8")
        return path

    return write


@pytest.mark.parametrize("name", ["counts.tsv", "counts.csv.gz", "counts.parquet"])
def test_a_corpus_moves_between_stores_whole(store, sample, expected, tmp_path, name, monkeypatch):
    monkeypatch.setattr(ready_counts, "_BATCH", 20)
    monkeypatch.setattr(ready_counts, "_BATCHES_A_TALLY", 3)
    assert sample.export_counts(tmp_path / name) == len(expected["preferences"])
    store.import_counts(tmp_path / name, "copy")
    assert contents(store, "copy") == expected

    sample.export_counts(tmp_path / "first.tsv")
    store["copy"].export_counts(tmp_path / "second.tsv")
    assert (tmp_path / "first.tsv").read_bytes() == (tmp_path / "second.tsv").read_bytes()


def test_odd_lemmas_survive_every_format(store, tmp_path):
    lemmas = ["=1+1", "'=x", '"quoted"', "a,b;c", "null", "NA", "007", "km/h", "a/NOUN", "New York", "é" * 9000, "#x"]
    rows = [("conj", a, b, 2, "PROPN", "PROPN") for a, b in zip(lemmas, lemmas[::-1], strict=True)]
    pd.DataFrame(rows, columns=list(ready_counts.COLUMNS)[:6]).to_parquet(tmp_path / "odd.parquet")
    store.import_counts(tmp_path / "odd.parquet", "odd")
    original = contents(store, "odd")
    assert {row[0] for row in original["words"]} == set(lemmas)
    for ending in ("tsv", "csv"):
        store["odd"].export_counts(tmp_path / f"odd.{ending}")
        store.import_counts(tmp_path / f"odd.{ending}", ending)
        assert contents(store, ending) == original


def test_the_ways_of_writing_a_table_are_one_content(store, table):
    first = table("obj\tDrink/VERB\tcafe\u0301/NOUN\t3\nobj\tdrink/verb\tcafé/NOUN\t2\namod\tRome/PROPN\told/ADJ\t1\n")
    others = [
        table("Freq;Head;Dependent;Relation\n1;Rome/PROPN;old;amod\n5;drink;café;obj\n0;eat;cake;obj\n", "bare.csv"),
        table("relation,head,head_pos,dependent,count\nobj,drink,VERB,café,5.0\namod,Rome,PROPN,OLD,1\n", "pos.csv"),
    ]
    report = store.import_counts([first, *others])
    assert (report.loaded, list(report.duplicates), report.dependencies) == ([str(first)], list(map(str, others)), 6)
    assert counts(store) == {("obj", "drink", "VERB", "café", "NOUN", 5), ("amod", "Rome", "PROPN", "old", "ADJ", 1)}
    assert dict(store.sql("SELECT lemma, count FROM depstore.words")) == {"drink": 5, "café": 5, "Rome": 1, "old": 1}

    assert store.import_counts(first).duplicates == {str(first): str(first)}
    table("obj\tdrink\ttea\t1\n")
    with pytest.raises(InputError, match="changed since it was loaded"):
        store.import_counts(first)


def test_tokens_count_once_for_each_source(store, table):
    header = "relation\thead\tdependent\tcount\thead_tokens\n"
    store.import_counts(table(header + "obj\tdrink\ttea\t2\t10\nobj\tdrink\tmilk\t3\t10\n", "a.tsv"))
    store.import_counts(table(header + "obj\tdrink\ttea\t1\t4\n", "b.tsv"))
    assert dict(store.sql("SELECT lemma, count FROM depstore.words")) == {"drink": 14, "tea": 3, "milk": 3}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("prep_in,drink,café,1,0", "has no part of speech"),
        ("nsubj,run,he/PRON,1,0", "not that of a content word"),
        ("nsubj,run,dog/NN,1,0", "not that of a content word"),
        ('obj,drink,"green\ntea",1,0', "line break"),
        ("obj,drink,t\0ea,1,0", "NUL"),
        (f"obj,drink,{'x' * 70_000},1,0", "longer than the limit"),
        ("obj,drink,,1,0", "blank"),
        ("obj,drink,tea,,0", "blank"),
        ("obj,drink,tea,-1,0", "whole number"),
        ("obj,drink,tea,1.5,0", "whole number"),
        ("obj,drink,tea,1,2", "transitive is more"),
        (f"obj,drink,tea,{2**53 - 1},0", "inexact"),
        (f"obj,drink,tea,{2**52},0", "add up to"),
    ],
    ids=lambda value: value[:24].replace("\0", ""),
)
def test_a_bad_row_is_refused_by_line(common_store, table, row, cause):
    path = table(f"relation,head,dependent,count,transitive\nobj,eat,cake,1,\n{row}\n", "bad.csv")
    with pytest.raises(InputError, match=cause) as caught:
        common_store.import_counts([table("obj\teat\tbread\t1\n"), path], "refused")
    assert (caught.value.source, caught.value.line) == (str(path), 3)
    assert "refused" not in common_store


def test_huge_counts_are_right_up_to_the_limit(store, table):
    a, b = 3 * 2**31, 2**50
    store.import_counts(table(f"obj\tdrink\ttea\t{a}\nobj\teat\tcake\t{b}\nobj\tdrink\ttea\t{a}\n"))
    ((count, ppmi),) = store.sql("SELECT count, ppmi FROM depstore.weights WHERE lemma = 'tea'")
    assert (count, ppmi) == (2 * a, pytest.approx(math.log2((2 * a + b) / (2 * a))))
    with pytest.raises(UsageError, match="inexact"):
        store.import_counts(table(f"obj\teat\tbread\t{3 * b}\n", "more.tsv"))
    assert len(counts(store)) == 2


def test_the_commands(url, store, tmp_path):
    text = b"obj\tdrink\ttea\t2\nobj\teat\tcake\t3\n"
    assert "5 dependencies" in invoke("import-counts", "-", db=url, input=gzip.compress(text)).stdout
    assert invoke("export-counts", tmp_path / "out.tsv", db=url).exit_code == 0
    assert (tmp_path / "out.tsv").read_text().splitlines()[1] == "obj\tdrink\ttea\t2\tVERB\tNOUN\t0\t2\t2"
    for wrong in (tmp_path / "out.tsv", tmp_path):
        assert "depstore import-counts" in invoke("load", wrong, "--corpus", "other", db=url).stderr
    assert "End its name" in invoke("export-counts", tmp_path / "out.doc", db=url).stderr


CORRECTABLE = "relation,head,dependent,count,transitive,head_tokens,dependent_tokens\nnsubj,eat,dog,5,{},{},{}\n"


@pytest.mark.parametrize("corrected", [(3, 9, 7), (2, 8, 7), (2, 9, 6), (2, 7, 9)])
def test_a_corrected_table_is_neither_skipped_nor_counted_twice(store, table, corrected):
    store.import_counts(table(CORRECTABLE.format(2, 9, 7), "a.csv"))
    for name in ("a.csv", "b.csv"):
        with pytest.raises(InputError, match=r"transitive or token columns have changed.*--replace"):
            store.import_counts(path := table(CORRECTABLE.format(*corrected), name))
    store.import_counts(path, replace=True)
    assert dict(store.sql("SELECT lemma, count FROM depstore.words")) == {"eat": corrected[1], "dog": corrected[2]}


def test_a_table_that_the_first_release_imported_is_not_counted_twice(store, table):
    store.import_counts(table(CORRECTABLE.format(2, 9, 7), "a.csv"))
    store.sql("UPDATE depstore.stored_sources SET digest = 'counts cc90e37b8abb13f7 5'")  # as that release wrote it
    for name in ("a.csv", "b.csv"):
        report = store.import_counts(path := table(CORRECTABLE.format(2, 9, 7), name))
        assert (report.loaded, list(report.duplicates)) == ([], [str(path)])
        assert "Only the counts were compared" in str(report)


def test_a_known_relation_is_one_in_any_case(store, table):
    store.import_counts(table("OBJ\tdrink\ttea\t3\nobj\tdrink\ttea\t2\nARG1\tdrink/VERB\ttea/NOUN\t1\n"))
    assert {(row[0], row[-1]) for row in counts(store)} == {("obj", 5), ("ARG1", 1)}
