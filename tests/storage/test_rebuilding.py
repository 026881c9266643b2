"""Corpora made from stored sentences equal those loaded from files."""

import json
import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import depstore
from depstore import InputError, UsageError
from depstore.cli import depstore as cli
from depstore.load._archive import Archive
from depstore.load._budget import Budget
from tests.load.helpers import sentence
from tests.paths import SAMPLE
from tests.storage.helpers import leftovers, rows, state
from tests.storage.sentences import read_sentences

SENTENCES = [each + "\n\n" for each in SAMPLE.read_text("utf-8").strip().split("\n\n")]
GENRES = ("news", "blog", "fiction")


def documents(genres=GENRES):
    """The sample in documents of ten sentences. Those of other genres are blank lines, so that the rest keep theirs."""
    texts = []
    for number, start in enumerate(range(0, len(SENTENCES), 10)):
        text = f"# newdoc id = d{number}\n# genre = {GENRES[number % 3]}\n" + "".join(SENTENCES[start : start + 10])
        texts.append(text if GENRES[number % 3] in genres else "\n" * text.count("\n"))
    return "".join(texts)


def everything(url, corpus="c"):
    forms = """SELECT form, lemma, pos, f.count FROM depstore.stored_corpora c
        JOIN depstore.stored_forms f ON f.part = generation
        JOIN depstore.stored_words w ON w.part = generation AND w.id = word
        WHERE name = %s"""
    return state(url, corpus), read_sentences(url, corpus), sorted(rows(url, forms, [corpus]))


def invoke(store, *arguments, **options):
    return CliRunner().invoke(cli, ["--db", store.url, *map(str, arguments)], catch_exceptions=False, **options)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "documents.conllu").write_text(documents(), "utf-8")
    return tmp_path / "documents.conllu"


@pytest.mark.parametrize("genres", ["news", ["blog", "fiction"]])
def test_a_subcorpus_equals_loading_its_sentences(store, path, texts, monkeypatch, genres):
    monkeypatch.setattr(Budget, "of", lambda _: Budget(2, 4096, 1000, segment_tokens=500))
    store.load(path, "c", labels={"year": "2020"}, language="en")
    store.load(texts.a.path, "c", labels={"genre": "news", "year": "1999"})
    store["c"].reweigh("ppmi", 7)
    report = store.subcorpus("c", "part", where={"genre": genres, "year": 2020})
    path.write_text(documents(genres), "utf-8")
    assert report.tokens == store.load(path, "direct", labels={"year": "2020"}, language="en").tokens
    store["direct"].reweigh("ppmi", 7)
    assert everything(store.url, "part") == everything(store.url, "direct")

    path.write_text(documents(), "utf-8")  # it grows like any other
    store.load(path, "part")
    assert store.info("part").records()[0]["sentences"] == len(SENTENCES)
    assert leftovers(store.url) == 0


def test_a_subcorpus_by_command_and_its_mistakes(store, path):
    assert invoke(store, "load", path, "--corpus", "c", "--label", "kind=a = b").exit_code == 0
    where = ["--where", "document=d1", "--where", "document=d2", "--where", "kind=a = b", "--where", f"source={path}"]
    assert "20 sentences" in invoke(store, "subcorpus", "part", *where).stdout
    for arguments, message in [
        (["part", "--where", "genre=news"], "already a corpus named 'part'"),
        (["part", "--where", "genre=news", "--replace"], "This destroys the corpus 'part'"),
        (["new", "--where", "genre=poems"], "values of that key: blog, fiction, news"),
        (["new", "--where", "gnre=news"], "Its keys: document, genre, kind, source"),
        (["new", "--where", "genre=news", "--where", "document=d1"], "no sentence where genre is news and document"),
        (["new", "--where", "genre"], "is not KEY=VALUE"),
    ]:
        result = invoke(store, "subcorpus", "--corpus", "c", *arguments)
        assert result.exit_code != 0
        assert message in result.stderr
    for where in ({}, "genre=news", {"genre": None}, {"genre": []}):
        with pytest.raises(UsageError, match="filter"):
            store.subcorpus("c", "new", where=where)
    assert [(row["corpus"], row["sentences"]) for row in store.info().records()] == [("c", 145), ("part", 20)]


def test_a_comment_may_have_the_key_source(store, path):
    path.write_text(documents().replace("# genre", "# source"), "utf-8")
    store.load(path, "c")
    assert store.subcorpus("c", "news", where={"source": "news"}).sentences == 50
    corpus, news = store["c"], {"source": "news"}
    assert corpus.concordance("new", None, where=news) == store["news"].concordance("new", None) != []
    assert sum(row.sentences for row in corpus.documents(None, where=news)) == 50
    assert "news" in [row.value for row in corpus.metadata("source")]
    with pytest.raises(UsageError, match="has no source"):
        corpus.concordance("new", where={"source": ["news", "nwes"]})


def test_a_removed_source_leaves_no_trace(loaded, texts, tmp_path):
    before = everything(loaded.url)
    (secret := tmp_path / "secret.conllu").write_text(
        "# author = Xyzzy\n" + sentence("Xyzzy/PROPN see/VERB in/ADP cat/NOUN", "2.nsubj 0.root 4.case 2.obl")
    )
    loaded.load([secret, texts.b.path], "c")
    secret.unlink()
    assert loaded.remove("c", [tmp_path, texts.b.path]) == [str(secret), str(texts.b.path)]
    assert everything(loaded.url) == before
    assert leftovers(loaded.url) == 0
    for (table,) in rows(loaded.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'depstore'"):
        assert not rows(loaded.url, f"SELECT FROM depstore.{table} t WHERE t::text ~* 'xyzzy|secret|^[(].*,prep_in,'")
    assert loaded.load(texts.b.path, "c").loaded


def test_removing_names_the_loss_and_needs_a_yes(loaded, texts, expected, monkeypatch):
    loaded.load(texts.b.path, "c")
    monkeypatch.chdir(texts.b.path.parent)
    for answer in ("n\n", ""):
        result = invoke(loaded, "remove", "b.conllu", input=answer)
        assert result.exit_code != 0
        assert f"{texts.b.path}, 320 tokens" in result.stderr
    assert "has no source" in invoke(loaded, "remove", "b.conll", "--yes").stderr
    assert "is empty" in invoke(loaded, "remove", "", "--yes").stderr
    assert "sentences and examples" in invoke(loaded, "load", texts.small.path, "--no-examples").stderr
    assert state(loaded.url) == expected("a", "b")
    assert invoke(loaded, "remove", "b.conllu", input="y\n").exit_code == 0
    assert state(loaded.url) == expected("a")
    assert "destroys the corpus 'c'" in invoke(loaded, "remove", "a.conllu", "--yes").stderr
    assert (list(loaded), leftovers(loaded.url)) == ([], 0)


def test_a_corpus_without_sentences_says_why(loaded, texts, expected, tmp_path):
    (table := tmp_path / "counts.tsv").write_text("obj\tdrink\ttea\t3\n")
    loaded.import_counts(table, "c")
    loaded.load([texts.a.path, texts.b.path], "bare", examples=False)
    for corpus, reason in (("c", r"counts\.tsv came as ready counts"), ("bare", "again with --examples")):
        for method, arguments, options in [
            (loaded.subcorpus, ["part"], {"where": {"genre": "news"}}),
            (loaded.remove, [texts.a.path], {}),
            (loaded.recount, [], {}),
            (loaded.export_corpus, [tmp_path / "c.zip"], {}),
        ]:
            with pytest.raises(UsageError, match=reason):
                method(corpus, *arguments, **options)
    loaded.remove("c", table)
    assert state(loaded.url) == expected("a")


def test_counting_again_equals_loading_under_the_other_rules(store, path, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(depstore.default_rules().replace('amod = "amod"', 'amod = "modifier"'), "utf-8")
    store.load(path, "direct", rules=rules)
    store.load(path, "c")
    before = everything(store.url)
    path.unlink()
    assert invoke(store, "recount", "--corpus", "c", "--rules", rules, "--into", "new").exit_code == 0
    assert everything(store.url, "new") == everything(store.url, "direct") != before
    assert everything(store.url) == before
    store.recount("new")
    assert everything(store.url, "new") == everything(store.url, "direct")
    store.recount("new", built_in=True)
    assert everything(store.url, "new") == before

    rules.write_text('[labels.mine]\nsbj = "@subject"\n')
    with pytest.raises(InputError, match=r"documents\.conllu, line 5: the labels are in an unknown scheme"):
        store.recount("c", rules=rules)
    assert everything(store.url) == before


def test_a_corpus_moves_whole_to_another_store(store, new_database, template, path, texts, tmp_path):
    (longer := tmp_path / "longer.conllu").write_bytes(texts.a.path.read_bytes() + texts.b.path.read_bytes())
    store.load([path, texts.a.path, longer], "c", labels={"by": "Zoë"})
    store["c"].reweigh("lmi", 20)
    archive = tmp_path / "c.zip"
    assert invoke(store, "export-corpus", archive).exit_code == 0
    with new_database(template) as url, depstore.connect(url) as other:
        assert invoke(other, "import-corpus", archive).exit_code == 0
        assert everything(url) == everything(store.url)
        assert not other.load([path, longer], "c").loaded
        with pytest.raises(UsageError, match="already a corpus named 'c'"):
            other.import_corpus(archive)
        for each in (store, other):
            each.remove("c", texts.a.path)
        assert everything(url) == everything(store.url)
        assert len(read_sentences(url)) == 145 + 280


@pytest.fixture(scope="module")
def members(sample, common_store, tmp_path_factory):
    common_store.export_corpus("sample", path := tmp_path_factory.mktemp("export") / "sample.zip")
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def test_a_damaged_export_is_refused(store, members, tmp_path):
    known = json.loads(members["0.json"])
    for change, message in [
        ({"0.conllu.zst": members["0.conllu.zst"][:-9]}, "not a corpus as"),
        ({"0.json": json.dumps(known | {"sizes": known["sizes"][::-1]})}, "not those that were stored"),
        ({"0.json": json.dumps(known | {"is_spare": True})}, "lacks some of its sentences"),
        ({"corpus.json": '{"format": 2}'}, "newer release"),
    ]:
        with pytest.raises(InputError, match=message):
            store.import_corpus(zipped(tmp_path / "bad.zip", members | change))
    with pytest.raises(InputError, match="depstore load"):
        store.import_corpus(SAMPLE)
    assert not list(store)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(member=st.sampled_from(["corpus.json", "0.json"]), value=JSON, data=st.data())
def test_any_export_is_read_or_refused(members, tmp_path, member, value, data):
    known = json.loads(members[member])
    known[data.draw(st.sampled_from(sorted(known)))] = value
    try:
        archive = Archive(zipped(tmp_path / "fuzzed.zip", members | {member: json.dumps(known)}))
        sentences = sum(len(original.sources) for original, _ in archive.originals())
    except InputError:
        return
    assert sentences == 145
