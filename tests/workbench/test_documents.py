import json
import math
from collections import Counter, defaultdict

import pytest

from depstore import UsageError, Word
from tests.paths import SAMPLE


def test_the_view_of_sentences(sentences, bench_store):
    found = bench_store.sql("SELECT * FROM depstore.sentences WHERE corpus = 'stories' ORDER BY source, line")
    assert [row[1:] for row in found] == [
        (each.source, each.line, each.sent_id or None, each.document, each.metadata, len(each.tokens), each.text)
        for each in sentences
    ]


def test_documents_have_what_all_their_sentences_have(stories, sentences):
    parts = defaultdict(list)
    for sentence in sentences:
        parts[sentence.source, sentence.document].append(sentence)
    rows = stories.documents()
    assert {row[:2]: row[2:4] for row in rows} == {
        key: (len(own), sum(len(each.tokens) for each in own)) for key, own in parts.items()
    }
    assert [row.metadata for row in rows[:3]] == [
        {"genre": "news", "shelf": "a"},
        {"genre": "Zoë's; 100%", "shelf": "a"},
        {"shelf": "a"},
    ]
    chosen = stories.documents(1, where={"genre": "tale", "speaker": "s0"})
    assert (chosen, chosen.title) == ([rows[3]], "Documents where genre is tale and speaker is s0: 2")


def test_metadata(stories, sentences):
    tokens = Counter(pair for each in sentences for pair in each.metadata.items() for _ in each.tokens)
    assert {row[:2]: row.tokens for row in stories.metadata()} == tokens
    assert [row.value for row in stories.metadata("shelf", 1)] == [max("abc", key=lambda name: tokens["shelf", name])]
    with pytest.raises(UsageError, match="Its keys"):
        stories.metadata("year")


@pytest.mark.parametrize("key", ["genre", "speaker", "document", "source"])
@pytest.mark.parametrize("shelves", ["abc", "a"])
def test_frequencies(stories, sentences, key, shelves):
    tokens, owls, meals = Counter(), Counter(), Counter()
    for each in sentences:
        if each.metadata["shelf"] in shelves:
            value = (each.metadata | {"document": each.document, "source": each.source}).get(key)
            tokens[value] += len(each.tokens)
            owls[value] += each.words.count("owl/NOUN")
            meals[value] += {"eat/VERB", "élan/NOUN"} <= set(each.words)
    for phrase, counts in [("owl", owls), ("obj(eat, élan)", meals)]:
        rows = stories.frequencies(phrase, key, where=None if shelves == "abc" else {"shelf": shelves})
        assert {row.value: row[1:] for row in rows} == {
            value: (counts[value], size, pytest.approx(1e6 * counts[value] / size)) for value, size in tokens.items()
        }
        assert rows == sorted(rows, key=lambda row: -row.per_million)


def test_frequencies_need_a_key_that_the_corpus_has(stories):
    with pytest.raises(UsageError, match="Its keys"):
        stories.frequencies("owl", "year")


def g_squared(a, b, size_a, size_b):
    share = (a + b) / (size_a + size_b)
    cells = [(a, size_a * share), (b, size_b * share), (size_a - a, size_a * (1 - share))]
    cells.append((size_b - b, size_b * (1 - share)))
    return 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)


def test_keywords(house, zipf, bench_store, cli):
    """One of the two keeps no sentences."""

    def counts(corpus):
        statement = """SELECT lemma || '/' || pos, count FROM depstore.words WHERE corpus = %(name)s UNION ALL
            SELECT format('%%s(%%s/%%s, %%s/%%s)', relation, head, head_pos, dependent, dependent_pos), count
            FROM depstore.preferences WHERE corpus = %(name)s"""
        size = bench_store.info(corpus.name).records()[0]["tokens"]
        return Counter(dict(bench_store.sql(statement, {"name": corpus.name}))), size

    (ours, size), (theirs, other_size) = counts(house), counts(zipf)
    rows = house.keywords(zipf, None, min_count=2)
    assert {row.item for row in rows} == {item for item, count in ours.items() if count >= 2}
    assert {row.kind for row in rows if row.other_count} == {"word", "dependency"}
    for row in rows:
        a, b = ours[row.item], theirs[row.item]
        ratio = math.log2((a / size) / ((b or 0.5) / other_size))
        figures = a, b, 1e6 * a / size, 1e6 * b / other_size, g_squared(a, b, size, other_size), ratio
        assert row[2:] == pytest.approx(figures)
    assert rows == sorted(rows, key=lambda row: (row.kind != "word", -row.llr))
    best = [row for kind in ("word", "dependency") for row in [row for row in rows if row.kind == kind][:3]]
    printed = cli("keywords", "zipf", "-n", 3, "--min-count", 2, "--format", "json", db=bench_store.url, corpus="house")
    assert [row["item"] for row in json.loads(printed)] == [row.item for row in best]
    assert str(Word("break", "VERB")) not in {row.item for row in zipf.keywords(house, None, min_count=1)}
    assert house.keywords(house) == []


def test_keywords_need_a_corpus_of_the_same_store(house, sample):
    for other in (sample, "zipf"):
        with pytest.raises(UsageError, match="same store"):
            house.keywords(other)


@pytest.mark.parametrize("kind", ["no examples", "counts", "text and counts"])
def test_a_corpus_that_lacks_sentences_says_why(store, tmp_path, kind):
    (tmp_path / "counts.tsv").write_text("relation\thead\tdependent\tcount\nobj\tdrink\tcoffee\t9\n", "utf-8")
    if kind != "counts":
        store.load(SAMPLE, "c", examples=kind != "no examples")
    if kind != "no examples":
        store.import_counts(tmp_path / "counts.tsv", "c")
    corpus = store["c"]
    remedy = "again with --examples" if kind == "no examples" else "counts.tsv. Ready counts have no sentences"
    for ask in (
        lambda: corpus.concordance("obj(drink, coffee)"),
        lambda: corpus.export_concordance("drink", tmp_path / "hits.csv"),
        lambda: corpus.frames("drink"),
        lambda: corpus.frequencies("drink", "source"),
        lambda: corpus.sketch("obj(drink, coffee)"),
        corpus.documents,
        corpus.metadata,
    ):
        with pytest.raises(UsageError, match=remedy):
            ask()
    for view in ("frames", "documents", "metadata", "sentences"):
        assert store.sql(f"SELECT * FROM depstore.{view}") == []
    assert corpus.sketch("drink")
    if kind == "text and counts":
        assert len(corpus.examples("obj(drink, coffee)")) == 3
    if kind == "no examples":
        store.load(SAMPLE, "c", examples=True)
        assert corpus.concordance("obj(drink, coffee)").total == 3
    else:
        with pytest.raises(UsageError, match="in tokens"):
            corpus.keywords(corpus)
