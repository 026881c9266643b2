import json
import random
from collections import Counter

import conllu as conllu_package
import numpy as np
import pytest

from depstore import UnknownWord, UsageError, Word, evaluate
from depstore.phrases._phrase import Entry
from depstore.workbench._senses import filters, inventory
from tests.workbench.corpora import clause, conllu, document, topical

TOPICS = ("music", "fish", "law", "farm", "trade", "war")
USES = {
    "old": [("music", "bass", 60), ("fish", "bass", 90), ("fish", "trout", 150), ("farm", "apple", 60)],
    "new": [("music", "bass", 140), ("fish", "bass", 10), ("trade", "Apple", 80), ("law", "tort", 3)],
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    chance, folder = random.Random(3), tmp_path_factory.mktemp("topics")
    for genre, uses in USES.items():
        sentences = [topical(chance, topic) for topic in TOPICS for _ in range(150)]
        sentences += [topical(chance, topic, noun) for topic, noun, count in uses for _ in range(count)]
        chance.shuffle(sentences)
        (folder / genre).write_text(document(genre, genre, sentences), "utf-8")
    return [folder / genre for genre in USES]


@pytest.fixture(scope="module")
def topics(bench_store, files):
    bench_store.load(files, "topics")
    return bench_store["topics"]


def parse(topic, noun):
    return conllu_package.parse(conllu([topical(random.Random(0), topic, noun)]))[0]


def test_a_word_has_a_sense_for_each_of_its_topics(topics):
    senses = topics.word_senses("bass")
    assert senses.word == Word("bass", "NOUN")
    assert [row[:3] for row in senses] == [(1, 2 / 3, 200), (2, 1 / 3, 100)]
    for row, topic in zip(senses, ("music", "fish"), strict=True):
        words = [*row.neighbours, *(context.other for context in row.collocates)]
        assert len(words) == 10
        assert all(word.lemma.startswith(topic) or word.lemma == "trout" for word in words)
        assert sorted(row.frames) == ["none", "prep_in"]
        assert [topic in example and "[bass]" in example for example in row.examples] == [True] * 3
    assert [row[:3] for word in ("trout", "tort") for row in topics.word_senses(word)] == [(1, 1, 150), (1, 1, 3)]
    assert ["takes 60 sentences" in topics.word_senses(word).title for word in ("trout", "tort")] == [False, True]


def test_a_use_gets_its_sense_with_the_words_that_decide(topics):
    for topic, order in (("music", [1, 2]), ("fish", [2, 1])):
        for phrase, word in ((parse(topic, "bass"), 4), (f"obj({topic}ize1, bass)", "bass")):
            best, other = ranked = topics.disambiguate(phrase, word)
            assert [row.sense for row in ranked] == order
            assert best.score > 0.9
            assert best.score + other.score == pytest.approx(1)
            assert {word.lemma[:4] for word in best.words} == {topic[:4]}
            assert other.words == []
    mixed = topics.disambiguate("obj(fishize1, bass) amod(bass, musical1)", "bass")
    assert {row.sense: row.words for row in mixed} == {1: [("musical1", "ADJ")], 2: [("fishize1", "VERB")]}
    assert [row.score for row in topics.disambiguate("bass", "bass")] == pytest.approx([2 / 3, 1 / 3])
    with pytest.raises(UnknownWord, match="the corpus lacks the word"):
        topics.disambiguate(parse("fish", "carp"), "carp")


def test_a_noun_has_the_senses_of_a_common_name_that_is_spelt_alike(topics, bench_store):
    senses = topics.word_senses("apple")
    assert [row.count for row in senses] == [60, 0]
    assert "mostly as Apple/PROPN: sense 2" in senses.title
    assert senses.shown_by == {1: ("apple", "NOUN"), 2: ("Apple", "PROPN")}
    assert "[Apple]" in senses[1].examples[0]
    tagged_as_name = parse("trade", "apple")
    tagged_as_name[3]["upos"] = "PROPN"
    for use in (parse("trade", "apple"), tagged_as_name):
        assert topics.disambiguate(use, 4)[0].sense == 2
    assert not topics.sketch("apple", sense=2) + topics.frames("apple", sense=2)
    assert [row.marked for row in topics.examples("apple", 3, sense=2)] == senses[1].examples
    topics.precompute(2, words=None)
    for view in ("word_senses", "sense_collocates"):
        query = f"SELECT sense, shown_by FROM depstore.{view} WHERE corpus = 'topics' AND lemma = 'apple'"
        assert set(bench_store.sql(query)) == {(1, "apple/NOUN"), (2, "Apple/PROPN")}
    assert len(topics.word_senses("Apple")) == 1


@pytest.mark.parametrize(
    "options", [{}, {"where": {"genre": "new"}}, {"frame": "prep_in"}, {"sort": "left"}, {"seed": 4}]
)
def test_a_concordance_by_sense_is_the_whole_one_filtered(topics, options, tmp_path):
    wanted = [hit for hit in topics.concordance("bass", None, **options) if "fish" in hit.sentence]
    page = topics.concordance("bass", 3, skip=2, sense=2, **options)
    assert (list(page), page.total) == (wanted[2:5], len(wanted))
    assert topics.export_concordance("bass", tmp_path / "a.json", skip=1, sense=2, **options) == len(wanted) - 1
    assert [row["line"] for row in json.loads((tmp_path / "a.json").read_text())] == [hit.line for hit in wanted[1:]]


def test_sketches_and_frames_by_sense_add_up_to_the_whole(topics):
    whole = {row[:3]: row for row in topics.sketch("bass", None)}
    parts = [row for sense in (1, 2) for row in topics.sketch("bass", None, sense=sense)]
    assert {row[:3]: (row.count, row.surface) for row in parts} == {
        key: (row.count, row.surface) for key, row in whole.items()
    }
    assert topics.sketch("trout", 3, sense=1).records() == list(map(pytest.approx, topics.sketch("trout", 3).records()))
    frames = [Counter({row.frame: row.count for row in topics.frames("bass", sense=each)}) for each in (1, 2, None)]
    assert frames[0] + frames[1] == frames[2]
    assert [row.frame for row in topics.frames("bass", having="prep_in", sense=2)] == ["prep_in"]
    assert ["fish" in row.sentence for row in topics.examples("bass", None, sense=2)] == [True] * 100


def test_grouping_by_sense(topics):
    assert topics.sense_sketch("bass", 2, relations=iter(["amod"])) == [
        (sense, *row[:-1]) for sense in (1, 2) for row in topics.sketch("bass", 2, relations="amod", sense=sense)
    ]
    assert topics.sense_concordance("bass", 2) == [
        (sense, *hit) for sense in (1, 2) for hit in topics.concordance("bass", 2, sense=sense)
    ]


def test_shares_by_a_key_and_in_another_corpus(topics, bench_store, files):
    new, old = [(1, 140, 14 / 15), (2, 10, 1 / 15)], [(1, 60, 0.4), (2, 90, 0.6)]
    rows = topics.sense_shares("bass", "genre")
    assert [(row.value, row[1:4]) for row in rows] == list(zip(["new", "new", "old", "old"], new + old, strict=True))
    assert [row.value for row in topics.sense_shares("bass", "speaker", 1)] == [None, None]
    bench_store.load(files[1], "new topics")
    rows = topics.sense_shares("bass", other=bench_store["new topics"])
    assert [row[:4] for row in rows] == [("topics", 1, 200, 2 / 3), ("topics", 2, 100, 1 / 3)] + [
        ("new topics", *row) for row in new
    ]
    with pytest.raises(UnknownWord, match="'new topics' has no word 'trout/NOUN'"):
        topics.sense_shares("trout", other=bench_store["new topics"])


@pytest.mark.parametrize("old_uses", [0, 100])
def test_a_sense_that_is_new_in_the_other_corpus(topics, bench_store, tmp_path, old_uses):
    """The first corpus has none of the new topic's words."""
    chance, name = random.Random(4), f"later {old_uses}"
    sentences = [topical(chance, topic) for topic in (*TOPICS, "web") for _ in range(150)]
    sentences += [topical(chance, topic, "trout") for topic in ["web"] * 70 + ["fish"] * old_uses]
    (tmp_path / "a.conllu").write_text(conllu(sentences), "utf-8")
    bench_store.load(tmp_path / "a.conllu", name)
    rows = topics.sense_shares("trout", other=bench_store[name])
    assert [row[:3] for row in rows] == [("topics", 1, 150), ("topics", 2, 0), (name, 1, old_uses), (name, 2, 70)]
    assert {word.lemma[:3] for word in rows[-1].neighbours} == {"web"}
    assert rows.title.endswith(f"new in {name}: sense 2")


def test_a_sample_has_sentences_of_any_length_and_does_not_depend_on_loading(topics, bench_store, files, monkeypatch):
    monkeypatch.setattr(inventory, "SAMPLE", 120)
    monkeypatch.setattr(filters, "MOST_HITS", 200)
    for path in reversed(files):
        bench_store.load(path, "topics in steps")
    ours, theirs = (type(topics)(topics._snapshots.database, name) for name in ("topics", "topics in steps"))
    assert ours.word_senses("bass", None) == theirs.word_senses("bass", None)
    assert ours.disambiguate(parse("fish", "bass"), 4) == theirs.disambiguate(parse("fish", "bass"), 4)
    assert ours.sketch("bass", sense=2) == theirs.sketch("bass", sense=2)
    assert topics.word_senses("tort").sample is None
    assert 90 < ours.word_senses("bass").sample < 150
    assert "of its 300 hits" in ours.sketch("bass", sense=2).title
    assert [row.count for row in ours.sense_shares("bass", "source")] == [140, 10, 60, 90]
    with ours._open() as session:
        hits = inventory.inventory_of(session.lexicon, session.lexicon.find("bass")).samples[0].hits
    assert 90 < len(hits.keys) < 150
    assert 0.2 < (hits.keys >> 28 > 0).mean() < 0.5  # a third of the sentences are long


def test_a_word_whose_hits_all_lie_in_copies_of_one_sentence(store, tmp_path, monkeypatch):
    monkeypatch.setattr(inventory, "SAMPLE", 2)
    (tmp_path / "a.conllu").write_text(conllu([clause("cat", "sees/see", "dog")] * 200), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    assert [(*row[:3], row.examples) for row in store["c"].word_senses("cat")] == [
        (1, 1, 200, ["the [cat] sees the dog"])
    ]


def test_counts_from_a_sample_add_up_to_the_word():
    sample = inventory.Labelled(Entry(0, Word("bass", "NOUN"), 0, 100, 1), None, None, np.array([1, 2, 3]), None)
    found = inventory.Inventory(np.eye(4), [sample])
    assert [found.count(sense) for sense in found.senses] == [33, 34, 33, 0]


def test_titles_name_the_sense_and_the_other_readings(store, tmp_path):
    sentences = [clause("boy", "saw/see", "dog"), clause("boy", "saws/saw", "wood"), clause("boy", "saw/saw", "wood")]
    (tmp_path / "a.conllu").write_text(conllu(sentences * 3), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    assert "saw may also be see/VERB" in store["c"].sense_sketch("saw").title
    assert store["c"].sketch("boy", sense=True).title.startswith("boy/NOUN in sense 1")


def test_refusals(topics, zipf):
    for call, message in [
        (lambda: topics.sketch("bass", sense=3), "bass/NOUN has 2 senses, and no sense 3"),
        (lambda: topics.frames("bass", sense="1"), "sense must be a whole number"),
        (lambda: topics.concordance("obj(fishize1, bass)", sense=1), "A sense belongs to a single word"),
        (lambda: topics.concordance("bass", sense=1, where={"genre": "x"}), "The values of that key: new, old"),
        (lambda: topics.sense_shares("bass", "year"), "has the key 'year'"),
        (lambda: topics.sense_shares("bass"), "Give one"),
        (lambda: topics.sense_shares("bass", other="news"), "other is a corpus"),
        (lambda: topics.sense_shares("bass", other=zipf), "needs all the sentences of the corpus 'zipf'"),
        (lambda: zipf.word_senses("boy"), "Load the same files again with --examples"),
        (lambda: zipf.precompute(), "For the thesaurus alone"),
        (lambda: zipf.contextualize(["nsubj(break, boy)"], tag_senses=True), "needs all the sentences"),
        (lambda: zipf.disambiguate("nsubj(break, boy)", "boy"), "needs all the sentences"),
    ]:
        with pytest.raises(UsageError, match=message):
            call()


def test_commands(topics, bench_store, cli):
    def rows(*arguments):
        return json.loads(cli(*arguments, "--format", "json", db=bench_store.url, corpus="topics"))

    assert rows("word-senses", "bass") == topics.word_senses("bass").records()
    assert [row["sense"] for row in rows("disambiguate", "obj(fishize1, bass)", "bass")] == [2, 1]
    for name in ("sketch", "frames", "examples", "concordance"):
        assert rows(name, "bass", "--sense", 2) == getattr(topics, name)("bass", sense=2).records()
    assert rows("sense-sketch", "bass") == topics.sense_sketch("bass").records()
    assert rows("sense-concordance", "bass") == topics.sense_concordance("bass").records()
    assert rows("sense-shares", "bass", "genre") == topics.sense_shares("bass", "genre").records()
    assert len(rows("sense-shares", "bass", "--other", "topics")) == 4


def test_a_word_in_place_of_a_file_is_explained(cli, tmp_path):
    assert "use --word run" in cli("contextualize", "run", "-o", tmp_path / "run.npz", status=1)


def test_tags_are_the_senses_that_the_concordance_has(topics, bench_store, files, tmp_path, cli):
    wanted = {(hit.line, hit.sense) for hit in topics.sense_concordance("bass", None, where={"genre": "old"})}
    tokens = topics.contextualize(files[0], word="bass", tag_senses=True).tokens
    assert {(token.line, token.sense) for token in tokens} == wanted
    hits = topics.contextualize(word="bass", tag_senses=True).tokens
    assert Counter(token.sense for token in hits) == {1: 200, 2: 100}
    assert {token.sense for token in topics.contextualize(word="bass", topn=3).tokens} == {None}

    text = conllu([topical(random.Random(0), "fish", noun) for noun in ("bass", "carp")])
    (tmp_path / "a.conllu").write_text(text.replace("\t_\n", "\tSense=9|Own=1\n"), "utf-8")
    arguments = "contextualize", tmp_path / "a.conllu", "-o", tmp_path / "b.conllu", "--tag-senses"
    cli(*arguments, db=bench_store.url, corpus="topics")
    known, unknown = (sentence[3]["misc"] for sentence in conllu_package.parse((tmp_path / "b.conllu").read_text()))
    assert (list(known), known["Sense"], unknown) == (["Own", "Neighbours", "Sense"], "2", {"Own": "1"})


def test_the_views_hold_what_python_computes_until_the_corpus_changes(bench_store, files, cli):
    def view(name, columns="*"):
        return list(
            bench_store.sql(f"SELECT {columns} FROM depstore.{name} WHERE corpus = 'stored' AND lemma = 'bass'")
        )

    bench_store.load(files[0], "stored")
    corpus = bench_store["stored"]
    assert corpus.precompute(2, words=0).senses == 0
    cli("precompute", "-n", 3, "--words", 30, db=bench_store.url, corpus="stored")
    senses = corpus.word_senses("bass", 3)
    assert len(senses) == 2
    assert view("word_senses") == [
        ("stored", "bass", "NOUN", *row[:3], list(map(str, row.neighbours)), row.frames, row.examples, "bass/NOUN")
        for row in senses
    ]
    assert view("sense_collocates", "sense, rank, relation, direction, other, other_pos") == [
        (row.sense, rank, *context[:2], *context.other)
        for row in senses
        for rank, context in enumerate(row.collocates, 1)
    ]
    assert view("thesaurus", "rank, neighbour, neighbour_pos, score") == [
        (rank, *row.word, pytest.approx(row.score, abs=1e-5)) for rank, row in enumerate(corpus.thesaurus("bass", 3), 1)
    ]
    bench_store.sql("UPDATE depstore.stored_senses SET generation = generation - 1")
    assert view("word_senses") == view("sense_collocates") == []
    corpus.reweigh(top=50)
    assert view("thesaurus") == []
    assert (
        list(
            bench_store.sql(
                "SELECT 1 FROM depstore.stored_corpora WHERE name = 'stored' AND id IN "
                "(SELECT corpus FROM depstore.stored_senses UNION SELECT corpus FROM depstore.stored_neighbours)"
            )
        )
        == []
    )


def test_the_induction_set_is_scored_by_disambiguate(topics, tmp_path, monkeypatch):
    uses = [parse(topic, "bass") for topic in ("music", "fish")]
    parses = {tuple(token["form"] for token in use): use for use in uses}
    monkeypatch.setattr(topics, "parser", "none")
    monkeypatch.setattr("depstore.evaluation._uses.parse_tokenized", lambda _, sentences: map(parses.get, sentences))
    (tmp_path / "test.data.txt").write_text("".join(f"3\t{' '.join(forms)}\n" * 2 for forms in parses))
    for gold, score in (("1 1 0 0", 1), ("0 1 0 1", -0.5)):
        (tmp_path / "test.gold.txt").write_text(gold.replace(" ", "\n"))
        assert [row.score for row in evaluate(topics, "induction", tmp_path)] == [pytest.approx(score)]
