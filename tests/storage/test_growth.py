import gzip
import shutil

import pytest
from click.testing import CliRunner

from depstore.cli import depstore as cli
from depstore.errors import InputError, UnknownCorpus, UnknownWord
from depstore.load._budget import Budget
from depstore.load._writing import grammar, recall
from tests.storage.helpers import VIEWS, leftovers, rows, state, stored_counts

PHRASES = [("nsubj(see, cat) obj(see, zebra)", "nsubj(eat, Zoë) obj(eat, éclair)"), ("amod(cat, big)", "amod(ab, old)")]


def parts(store):
    return store.sql("SELECT generation, dependency_part FROM depstore.stored_corpora WHERE name = 'c'")[0]


@pytest.mark.parametrize("budget", [None, Budget(threads=2, block_bytes=2048, rows=64)], ids=["roomy", "spilling"])
@pytest.mark.parametrize("second", ["b", "small"])
def test_loading_in_steps_equals_loading_at_once(store, texts, expected, monkeypatch, second, budget):
    first, other, at_once = texts.a, getattr(texts, second), expected("a", second)
    if budget:
        monkeypatch.setattr(Budget, "of", lambda _: budget)
        monkeypatch.setattr(recall, "_WORDS_AT_ONCE", 16)
    for corpus, order in (("c", (first, other)), ("reversed", (other, first))):
        for text in order:
            store.load(text.path, corpus)
        assert stored_counts(store.url, corpus) == first.counts + other.counts
        assert state(store.url, corpus) == at_once
    generation, dependency_part = parts(store)
    assert (generation != dependency_part) == (second == "small"), "each way of adding has its turn"
    assert store["c"].similarities(PHRASES) == pytest.approx(store["reversed"].similarities(PHRASES), rel=1e-5)
    assert list(store["c"].lookup("sees")) == list(store["reversed"].lookup("sees")) != []
    assert leftovers(store.url) == 0


def test_additions_survive_vacuum_and_reweighing(loaded, texts, expected):
    loaded.load(texts.small.path, "c")
    loaded.sql("VACUUM")
    loaded["c"].reweigh("count", 3)
    loaded.load(texts.b.path, "c")
    assert (loaded["c"].measure, loaded["c"].top) == ("count", 3)
    loaded["c"].reweigh("llr", 500)
    assert state(loaded.url) == expected("a", "b", "small")


def test_the_same_content_is_skipped_under_any_name(loaded, texts, expected, tmp_path):
    copy, twin = tmp_path / "copy.conllu.gz", tmp_path / "twin.conllu"
    copy.write_bytes(gzip.compress(texts.a.path.read_bytes()))
    shutil.copy(texts.b.path, twin)
    before = parts(loaded)
    report = loaded.load([texts.a.path, copy], "c")
    assert report.duplicates == {str(texts.a.path): str(texts.a.path), str(copy): str(texts.a.path)}
    assert str(copy) in str(report)
    assert parts(loaded) == before
    assert len(loaded.load([texts.b.path, twin, copy], "c").loaded) == 1
    assert stored_counts(loaded.url) == texts.a.counts + texts.b.counts


def test_a_changed_path_is_refused_and_its_ways_out_work(store, texts, tmp_path):
    path = shutil.copy(texts.small.path, tmp_path / "changing.conllu")
    store.load(path, "c")
    before = state(store.url)
    path.write_bytes(texts.b.path.read_bytes())
    with pytest.raises(InputError, match=r"changing\.conllu: it has changed.*--replace.*depstore remove"):
        store.load([texts.a.path, path], "c")
    assert state(store.url) == before
    store.load(texts.a.path, "c")
    store.remove("c", path)
    store.load(path, "c")
    assert stored_counts(store.url) == texts.a.counts + texts.b.counts
    path.write_bytes(texts.small.path.read_bytes())
    store.load(path, "c", replace=True)
    assert stored_counts(store.url) == texts.small.counts
    assert leftovers(store.url) == 0


def test_a_bad_file_undoes_the_whole_load(loaded, texts, expected, tmp_path):
    (tmp_path / "bad.conllu").write_text("1\tbroken\n")
    for replace in (False, True):
        with pytest.raises(InputError):
            loaded.load([texts.b.path, tmp_path / "bad.conllu"], "c", replace=replace)
        assert state(loaded.url) == expected("a")
    loaded.load(texts.b.path, "c")
    assert state(loaded.url) == expected("a", "b")


@pytest.mark.parametrize("command", ["drop", "load"])
def test_destroying_names_the_loss_and_needs_a_yes(loaded, texts, expected, command):
    arguments = ["drop", "c"] if command == "drop" else ["load", "--replace", str(texts.b.path)]

    def invoke(answer):
        return CliRunner().invoke(cli, arguments, input=answer, env={"DEPSTORE_DB": loaded.url})

    for answer in ("n\n", "\n", ""):
        result = invoke(answer)
        assert result.exit_code != 0
        assert all(fact in result.stderr for fact in ("'c'", "800 tokens", str(texts.a.path)))
        assert state(loaded.url) == expected("a")
    assert invoke("y\n").exit_code == 0
    assert state(loaded.url) == ({view: [] for view in VIEWS} if command == "drop" else expected("b"))
    assert leftovers(loaded.url) == 0


def test_dropping_one_corpus_leaves_the_others(loaded, texts, expected):
    loaded.load(texts.b.path, "it's 100% other")
    other = loaded["it's 100% other"]
    assert "cat" in other
    loaded.drop(other.name)
    with pytest.raises(UnknownCorpus, match="Stored corpora: c"):
        other.preferences("see", "obj")
    assert state(loaded.url) == expected("a")
    assert rows(loaded.url, "SELECT count(DISTINCT corpus) FROM depstore.stored_relations") == [(1,)]


@pytest.mark.parametrize("word", ["cat\tNOUN", "oh\tINTJ"])
def test_a_corpus_without_dependencies_works_and_grows(store, texts, tmp_path, word):
    for name, repeats in (("one", 1), ("two", 2)):
        (tmp_path / f"{name}.conllu").write_text(f"1\tx\t{word}\t_\t_\t0\troot\t_\t_\n\n" * repeats)
        store.load(tmp_path / f"{name}.conllu", "c")
    store["c"].reweigh("ppmi")
    filled = {view for view, found in state(store.url).items() if found}
    assert filled - {"frames"} == {"corpora", "sources", "documents", "sentences", "factors"}
    with pytest.raises(UnknownWord):
        store["c"].vector("cat")
    store.load(texts.b.path, "c")
    assert stored_counts(store.url) == texts.b.counts


def test_a_grammar_is_learnt_from_the_same_sample_of_new_and_of_stored_sentences(store, texts, monkeypatch):
    store.load([text.path for text in texts], "unsampled")
    monkeypatch.setattr(grammar, "_FEWEST", 30)
    monkeypatch.setattr(recall, "_TOKENS_AT_ONCE", 100)
    store.load([text.path for text in texts], "at once")
    for text in texts:
        store.load(text.path, "in turn")
    found = dict(store.sql("SELECT name, function_words || grammar FROM depstore.stored_corpora"))
    assert found["at once"] == found["in turn"] != found["unsampled"]
