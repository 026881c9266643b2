"""No text counts twice, and a sentence that merely recurs counts each time."""

import gzip
import io
import random
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from depstore import InputError
from depstore.load._merging.overlaps import Holdings, among
from tests.load.helpers import count, sentence
from tests.paths import SAMPLE
from tests.storage.helpers import state, stored_counts
from tests.storage.sentences import read_sentences

THANKS = sentence("thank/VERB folk/NOUN", "0.root 1.obj")


def clauses(start, end):
    arcs = "3.det 3.amod 4.nsubj 0.root 6.det 4.obj"
    return [sentence(f"the/DET old/ADJ n{n}/NOUN v{n % 7}/VERB a/DET n{n % 11}/NOUN", arcs) for n in range(start, end)]


TRAIN, DEV = [*clauses(0, 30), THANKS, THANKS], [THANKS, *clauses(30, 40)]


def shuffled(sentences):
    return random.Random(0).sample(sentences, len(sentences))


@pytest.fixture
def write(tmp_path):
    def write(name, sentences):
        text = "".join(f"# sent_id = {name}-{number}\n{each}" for number, each in enumerate(sentences)).encode()
        (tmp_path / name).write_bytes(gzip.compress(text) if name.endswith(".gz") else text)
        return tmp_path / name

    return write


def assert_holds(store, sentences):
    wanted = count("".join(sentences))
    assert stored_counts(store.url) == {(h, relation, d): n for (relation, h, d), n in wanted.dependencies.items()}
    assert {
        (lemma, pos): n for lemma, pos, n in store.sql("SELECT lemma, pos, count FROM depstore.words")
    } == wanted.words
    (info,) = store.info("c").records()
    assert (info["sentences"], info["tokens"]) == (len(sentences), wanted.statistics.tokens)
    if info["examples"]:
        assert len(read_sentences(store.url)) == len(sentences)


@pytest.mark.parametrize("examples", [True, False])
@pytest.mark.parametrize(
    "loads", ["all,dev,train", "train dev all", "all train dev", "dev all train", "mixed dev,train"]
)
def test_parts_and_their_union(store, write, loads, examples):
    texts = {"train": TRAIN, "dev": DEV, "all": TRAIN + DEV, "mixed": shuffled(TRAIN + DEV)}
    reports = [
        store.load([write(name, texts[name]) for name in names.split(",")], "c", examples=examples)
        for names in loads.split()
    ]
    assert_holds(store, TRAIN + DEV)
    assert sum(report.sentences for report in reports) == len(TRAIN + DEV)
    assert "already loaded" in str(reports[-1])


@pytest.mark.parametrize("way", ["same name", "new name", "gzipped", "link", "standard input"])
def test_a_file_that_has_grown(store, write, monkeypatch, way):
    path = write("log", TRAIN)
    store.load(path, "c")
    given = write({"new name": "longer", "gzipped": "log.gz"}.get(way, "log"), TRAIN + DEV)
    if way == "link":
        (given := path.with_name("link")).symlink_to(path)
    if way == "standard input":
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        given = "-"
    report = store.load(given, "c")
    assert_holds(store, TRAIN + DEV)
    assert (report.sentences, [each.sentences for each in report.left_out.values()]) == (len(DEV), [len(TRAIN)])
    assert "Left out a part of 1 source:\n  32 sentences of " in str(report)


@pytest.mark.parametrize("grown", [TRAIN + DEV, DEV + TRAIN], ids=["at its end", "at its start"])
def test_a_file_that_grew_in_place_is_as_if_loaded_whole(store, write, grown):
    other = write("other", clauses(50, 60))
    store.load([write("log", TRAIN), other], "c", labels={"genre": "news"})
    store.load(path := write("log", grown), "c")
    report = store.load(path, "c", labels={"genre": "blog"})
    assert report.duplicates == {str(path): str(path)}
    assert "keeps its labels" in str(report)
    store.load([path, other], "whole", labels={"genre": "news"})
    assert state(store.url) == state(store.url, "whole")
    assert read_sentences(store.url) == read_sentences(store.url, "whole")


def test_a_file_that_grows_beside_its_part_and_outlives_it(store, write):
    store.load([train := write("train", TRAIN), write("all", TRAIN + DEV)], "c")
    store.load(everything := write("all", TRAIN + DEV + clauses(40, 42)), "c")
    assert_holds(store, TRAIN + DEV + clauses(40, 42))
    store.remove("c", train)
    store.load(everything, "alone")
    assert state(store.url) == state(store.url, "alone")
    assert read_sentences(store.url) == read_sentences(store.url, "alone")


@pytest.mark.parametrize(
    ("second", "new"),
    [
        (shuffled(clauses(10, 50)), clauses(40, 50)),
        (clauses(28, 99), clauses(40, 99)),
        (clauses(0, 20) + clauses(21, 41), clauses(40, 41)),
    ],
    ids=["most of it", "its end", "an edited copy"],
)
def test_overlaps_in_part(store, write, second, new):
    store.load(write("first", clauses(0, 40)), "c")
    store.load(write("second", second), "c")
    assert_holds(store, clauses(0, 40) + new)


def test_a_sentence_that_recurs_counts_each_time(store, write):
    texts = [TRAIN, DEV, [THANKS], [THANKS] * 2, [THANKS], clauses(7, 8), [*clauses(50, 55), *clauses(0, 3), THANKS]]
    for number, text in enumerate(texts):
        report = store.load(write(str(number), text), "c")
        assert not report.left_out
    assert_holds(store, [each for text in texts for each in text])


def test_a_signature_among_many_tiny_files_counts_each_time(store, write):
    texts = [clauses(start, start + 3) for start in (*range(0, 180, 3), 0)]
    paths = [write(str(number), text) for number, text in enumerate(texts)]
    assert not store.load(paths, "c").duplicates
    everything = [each for text in texts for each in text]
    copies = [write(f"copy{number}", text) for number, text in enumerate([*texts[:9], clauses(200, 203)])]
    assert store.load([*copies, write("all", everything)], "c").sentences == 3
    assert_holds(store, everything + clauses(200, 203))


def test_many_tiny_parts_and_their_grown_union(store, write):
    store.load([write(str(number), [each]) for number, each in enumerate(clauses(0, 20))], "c")
    store.load(write("all", clauses(0, 30)), "c")
    assert_holds(store, clauses(0, 30))


def test_the_smallest_parts_of_a_union_are_known_by_the_others(store, write):
    store.load(write("all", TRAIN + DEV), "c")
    assert not store.load([write("thanks", [THANKS]), write("rest", clauses(0, 9))], "c").loaded


def test_a_corpus_does_not_take_its_own_counts(loaded, texts, tmp_path):
    loaded["c"].export_counts(early := tmp_path / "early.tsv")
    loaded.load(texts.b.path, "c")
    loaded["c"].export_counts(late := tmp_path / "late.csv.gz")
    lines = early.read_text("utf-8").splitlines(keepends=True)
    (tmp_path / "some.tsv").write_text("".join(lines[:20]), "utf-8")
    for path in (early, late, tmp_path / "some.tsv"):
        with pytest.raises(InputError, match=f"{path.name}: 'c' already has every one of its counts"):
            loaded.import_counts(path, "c")
    assert stored_counts(loaded.url) == texts.a.counts + texts.b.counts

    loaded.load(SAMPLE, "other")
    loaded["other"].export_counts(tmp_path / "other.tsv")
    (tmp_path / "few.tsv").write_text("obj\tsee\tcat\t1\n")
    assert len(loaded.import_counts([tmp_path / "other.tsv", tmp_path / "few.tsv"], "c").loaded) == 2


def test_a_corpus_does_not_take_the_text_of_its_imported_counts(store, sample, texts, tmp_path):
    sample.export_counts(tmp_path / "counts.tsv")
    store.import_counts(tmp_path / "counts.tsv", "c")
    with pytest.raises(InputError, match=r"seems to repeat what came from .*counts\.tsv"):
        store.load(SAMPLE, "c")
    assert store.load(texts.a.path, "c").loaded


TEXTS = st.lists(st.integers(0, 40).map(lambda number: number << 8 | 9), min_size=1, max_size=60).map(np.array)


@given(TEXTS, TEXTS)
def test_among_is_the_intersection_of_multisets(text, others):
    assert Counter(text[among(text, others)].tolist()) == Counter(text.tolist()) & Counter(others.tolist())


@given(st.lists(TEXTS, min_size=2, max_size=5))
def test_only_what_is_held_is_ever_left_out(texts):
    holdings, held = Holdings(texts), Counter()
    for source, text in enumerate(texts):
        repeated, holders = holdings.overlap(text)
        assert Counter(text[repeated].tolist()) <= held
        assert bool(holders) == repeated.any()
        holdings.add(source, text[~repeated])
        held.update(text[~repeated].tolist())
