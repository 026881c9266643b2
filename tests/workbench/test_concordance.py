import csv
import json
import pickle
from collections import Counter
from itertools import product
from pathlib import Path

import pytest

from depstore import StoreError, UnknownWord, UsageError, connect
from tests.paths import SAMPLE
from tests.workbench.corpora import clause, conllu

SEE, CAT, MOUSE, BIG = "see/VERB", "cat/NOUN", "mouse/NOUN", "big/ADJ"
SEARCHES = {
    "word": [CAT],
    "pair": [("obj", SEE, MOUSE)],
    "star": [("nsubj", SEE, CAT), ("obj", SEE, MOUSE)],
    "chain": [("amod", CAT, BIG), ("obj", SEE, MOUSE), ("nsubj", SEE, CAT)],
    "two cats": [("nsubj", SEE, CAT), ("obj", SEE, f"{CAT}#2")],
    "twins": [("amod", CAT, BIG), ("amod", CAT, f"{BIG}#2")],
    "rare with common": [("nsubj", SEE, CAT), ("obj", SEE, "=1+1;%s/NOUN")],
}


def phrase(search):
    return search[0] if isinstance(search[0], str) else search


def plain_hits(sentences, search):
    """Each hit as its sentence and its tokens, by trying every choice of tokens; in a concordance's own order."""
    links = [] if isinstance(search[0], str) else search
    names = list(dict.fromkeys(name for _, *pair in links for name in pair)) or search
    hits = []
    for sentence in sorted(sentences, key=lambda each: (each.key >> 32, each.source, each.line)):
        found = {}
        places = [[n for n, word in enumerate(sentence.words) if word == name.partition("#")[0]] for name in names]
        for tokens in product(*places):
            token = dict(zip(names, tokens, strict=True))
            has_links = all((name, token[head], token[other]) in sentence.dependencies for name, head, other in links)
            if has_links and len(set(tokens)) == len(tokens):
                found.setdefault(frozenset(tokens), tokens)
        hits += [(sentence, tokens) for tokens in found.values()]
    return hits


def as_row(sentence, tokens):
    pieces, first, last = sentence.tokens, min(tokens), max(tokens)
    parts = ("".join(part).strip() for part in (pieces[:first], pieces[first : last + 1], pieces[last + 1 :]))
    marks = [[len("".join(pieces[:token])), len("".join(pieces[: token + 1]).rstrip())] for token in tokens]
    return *parts, *sentence[:2], sentence.sent_id or None, sentence.document, sentence.metadata, sentence.text, marks


@pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
def test_every_hit_and_every_page(stories, sentences, search):
    wanted = [as_row(*hit) for hit in plain_hits(sentences, search)]
    assert stories.concordance(phrase(search), None) == wanted != []
    for skip, topn in [(0, 0), (0, 3), (2, 7), (245, 10), (900, 400), (len(wanted) - 2, 20), (len(wanted) + 5, 20)]:
        page = stories.concordance(phrase(search), topn, skip=skip)
        assert page == wanted[skip : skip + topn]
        assert page.total == len(wanted)


def test_hits_add_up_to_every_count(sample, common_store):
    statement = """SELECT count, (SELECT count(*) FROM depstore.concordance(corpus, {})) FROM depstore.{}
        WHERE corpus = 'sample'"""
    pair = "ARRAY[relation, head || '/' || head_pos, dependent || '/' || dependent_pos]"
    for view, search in [("words", "ARRAY[lemma || '/' || pos]"), ("preferences", pair)]:
        counts, hits = zip(*common_store.sql(statement.format(search, view)), strict=True)
        assert counts == hits


@pytest.mark.parametrize("search", ["word", "pair", "chain"])
@pytest.mark.parametrize(
    "where",
    [{"genre": "tale"}, {"genre": ["Zoë's; 100%", "tale"], "speaker": "s1"}, {"document": "a1"}, {"shelf": ("a", "z")}],
)
def test_filters(stories, sentences, search, where):
    def passes(sentence):
        values = sentence.metadata | {"document": sentence.document}
        return all(values.get(key) in ([each] if isinstance(each, str) else each) for key, each in where.items())

    wanted = [as_row(*hit) for hit in plain_hits(filter(passes, sentences), SEARCHES[search])]
    page = stories.concordance(phrase(SEARCHES[search]), 60, skip=5, where=where)
    assert page == wanted[5:65] != []
    assert page.total == len(wanted)


def test_a_source_may_be_given_by_its_path_or_its_name(stories, sentences, monkeypatch):
    source = sentences[0].source
    monkeypatch.chdir(Path(source).parent.parent)
    for given in (source, "a", Path(source).relative_to(Path.cwd())):
        assert {hit.source for hit in stories.concordance("owl", None, where={"source": given})} == {source}


@pytest.mark.parametrize("search", ["word", "star"])
def test_a_seed_gives_one_order_of_all_the_hits(stories, search):
    sought = phrase(SEARCHES[search])
    shuffled = stories.concordance(sought, None, seed=7)
    assert sorted(map(repr, shuffled)) == sorted(map(repr, stories.concordance(sought, None)))
    assert stories.concordance(sought, 30, seed=7) == shuffled[:30] != stories.concordance(sought, 30, seed=8)
    assert stories.concordance(sought, 300, skip=400, seed=7) == shuffled[400:700]


def test_samples_favour_no_length_and_no_hit(stories, sample):
    def long_share(hits):
        return sum(len(hit.sentence.split()) > 25 for hit in hits) / len(hits)

    drawn = [hit for seed in range(60) for hit in stories.concordance("cat", 20, seed=seed)]
    assert long_share(stories.concordance("cat", 100)) == 0
    assert long_share(drawn) == pytest.approx(long_share(stories.concordance("cat", None)), abs=0.06)
    firsts = Counter(sample.concordance("drink coffee", 1, seed=seed)[0].line for seed in range(150))
    assert len(firsts) == 3
    assert min(firsts.values()) > 30


@pytest.mark.parametrize(
    ("sort", "words"),
    [
        ("left", lambda hit: hit.before.split()[::-1]),
        ("right", lambda hit: hit.after.split()),
        ("keyword", lambda hit: hit.keyword.split()),
    ],
)
def test_sorting(stories, sort, words):
    def ordered(hits):
        return sorted(hits, key=lambda hit: [word.lower() for word in words(hit)])

    for sought in ("dog", "obj(see, cat)"):
        wanted = ordered(stories.concordance(sought, None))
        assert stories.concordance(sought, None, sort=sort) == wanted
        assert stories.concordance(sought, 9, skip=50, sort=sort) == wanted[50:59]
        assert stories.concordance(sought, 40, sort=sort, seed=1) == ordered(stories.concordance(sought, 40, seed=1))


def test_the_order_does_not_depend_on_loading(stories, sentences, store):
    for source in sorted({sentence.source for sentence in sentences}):
        store.load(source, "c", labels={"shelf": source[-1]})
    assert store["c"].concordance("cat", 700) == stories.concordance("cat", 700)


def test_people_see_keywords_in_context(sample):
    assert sample.concordance("ran a team").format().splitlines()[0] == "obj(run/VERB, team/NOUN): 1 hit"
    title, _, _, *lines = repr(sample.concordance("coffee", 4, skip=1)).splitlines()
    assert title.endswith(" hits, showing 2 to 5")
    assert len({line.index("  coffee  ") for line in lines}) == 1


def test_a_total_is_never_that_of_another_state(url, tmp_path):
    (tmp_path / "more.conllu").write_text(conllu([clause("coach", "ran/run", "club")]), "utf-8")
    with connect(url) as store:
        store.load(SAMPLE, "c")
        early = store["c"].concordance("coach runs club", 1)
        with connect(url) as elsewhere:
            kept = elsewhere["c"].concordance("coach runs club", 1)
        copy = pickle.loads(pickle.dumps(store["c"].concordance("coach runs club", 1)))
        with connect(url) as elsewhere:
            late = elsewhere["c"].concordance("coach runs club", 1)
            store.load(tmp_path / "more.conllu", "c")
            with pytest.raises(UsageError, match="has changed"):
                _ = late.total
    assert (early.total, kept.total, copy.total, copy) == (1, 1, 1, kept)
    assert "showing 1 to 1" in repr(late)


def test_an_export_has_every_hit_and_keeps_text_as_text(stories, tmp_path):
    hits = stories.concordance("see", None)
    assert stories.export_concordance("see", tmp_path / "hits.json") == len(hits)
    assert json.loads((tmp_path / "hits.json").read_text("utf-8")) == hits.records()
    assert stories.export_concordance("=1+1;%s", tmp_path / "hits.csv", where={"genre": "Zoë's; 100%"}) == 1
    with (tmp_path / "hits.csv").open(encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["keyword"], json.loads(row["metadata"])["genre"]) == ("'=1+1;%s", "Zoë's; 100%")


@pytest.mark.parametrize("name", ["hits.xlsx", "hits.parquet"])
def test_an_export_to_a_format_with_types(sample, tmp_path, name):
    pandas = pytest.importorskip("pandas")
    sample.export_concordance("drink coffee", tmp_path / name)
    frame = pandas.read_excel(tmp_path / name) if name.endswith("xlsx") else pandas.read_parquet(tmp_path / name)
    assert list(frame["sentence"]) == [hit.sentence for hit in sample.concordance("drink coffee")]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": {"genre": "new"}}, "has new as its genre. The values of that key: Zoë's; 100%, news, tale"),
        ({"where": {"genr": "news"}}, "Its keys: document, genre, shelf, source, speaker"),
        ({"where": {"source": "nowhere"}}, "has no source"),
        ({"where": "genre=news"}, "A filter gives a value for each key"),
        ({"where": {"genre": "a\0"}}, "must be a text"),
        ({"where": {"\ud800": "a"}}, "must be a text"),
        ({"sort": "up"}, "Choose from: left, right, keyword"),
        ({"skip": -1}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"frame": "obj ccomp"}, "Its commonest are: nsubj obj"),
        ({"phrase": "obj(see, cat)", "frame": "obj"}, "belongs to a single word"),
        ({"phrase": "obj(see, mouse) amod(owl, big)"}, "not all joined"),
        ({"phrase": [("amod", "cat", f"big#{n}") for n in range(1, 102)]}, "up to 100"),
    ],
)
def test_mistakes(stories, tmp_path, options, message):
    with pytest.raises(UsageError, match=message):
        stories.concordance(**{"phrase": "see"} | options)
    with pytest.raises(UsageError, match=message):
        stories.export_concordance(path=tmp_path / "hits.csv", **{"phrase": "see"} | options)
    assert not list(tmp_path.iterdir())


def test_what_the_corpus_lacks(stories, bench_store):
    with pytest.raises(UnknownWord):
        stories.concordance("obj(see, mousse)")
    assert stories.concordance("obj(see, owl)").total == 0
    assert stories.concordance("cat", where={"genre": "news", "shelf": "b"}).total == 0
    for items in ("{yeti/NOUN}", "{of,see/VERB,cat/NOUN}", "{obj,see/VERB,cat/NOUN,amod,cat/NOUN,wet/ADJ}"):
        assert bench_store.sql("SELECT * FROM depstore.concordance('stories', %s)", [items]) == []
    for items, message in [("{cat}", "part of speech"), ("{obj,see/VERB}", "A phrase is"), ("{}", "A phrase is")]:
        with pytest.raises(StoreError, match=message):
            bench_store.sql("SELECT * FROM depstore.concordance('stories', %s)", [items])


def test_commands_mirror_methods(stories, bench_store, cli, tmp_path):
    def ask(*arguments):
        return cli(*arguments, db=bench_store.url, corpus="stories")

    options = ["-n", 5, "--skip", 2, "--where", "genre=news", "--where", "genre=tale", "--sort", "left", "--seed", 3]
    hits = stories.concordance("saw", 5, skip=2, where={"genre": ["news", "tale"]}, sort="left", seed=3)
    assert ask("concordance", "saw", *options) == hits.format() + "\n"
    ask("export-concordance", "saw", tmp_path / "hits.json", *options)
    assert json.loads((tmp_path / "hits.json").read_text("utf-8")) == hits.records()
    for arguments, table in [
        (["frames", "see", "--having", "iobj"], stories.frames("see", having="iobj")),
        (["documents", "--where", "shelf=a"], stories.documents(where={"shelf": "a"})),
        (["metadata", "genre", "-n", 2], stories.metadata("genre", 2)),
        (["frequencies", "see mice", "genre"], stories.frequencies("obj(see, mouse)", "genre")),
    ]:
        assert json.loads(ask(*arguments, "--format", "json")) == table.records() != []
