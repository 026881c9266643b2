import json
import math
from collections import Counter
from itertools import groupby

import pytest

from depstore import UnknownRelation, UnknownWord, UsageError, Word
from depstore.workbench._surfaces import surface
from tests.workbench.corpora import clause, conllu


def groups(rows):
    return {key: list(group) for key, group in groupby(rows, lambda row: row[:2])}


@pytest.mark.parametrize("measure", ["log_dice", "llr", "count"])
@pytest.mark.parametrize("topn", [1, 4, None])
@pytest.mark.parametrize("word", ["v0", "v7", "n0", "n1", "n40"])
def test_a_sketch_has_the_best_rows_of_the_view(zipf, word, topn, measure):
    found = groups(zipf.sketch(word, topn, measure=measure, min_count=1))
    assert {relation for relation, _ in found} == {"nsubj", "obj"}
    for (relation, direction), rows in found.items():
        expected = zipf.preferences(word, relation, topn, inverse=direction == "up", measure=measure)
        assert [row[2:6] for row in rows] == expected


def test_the_commonest_relation_comes_first(sample):
    totals = [sum(row.count for row in rows) for rows in groups(sample.sketch("run", None)).values()]
    assert len(totals) > 3
    assert totals == sorted(totals, reverse=True)


def test_a_sketch_can_be_narrowed(sample):
    rows = sample.sketch("run", relations=["obj"], min_count=2)
    assert {(row.relation, row.word.lemma) for row in rows} == {("obj", "club"), ("obj", "program")}
    assert sample.sketch("run", 0) == []


def test_the_title_names_the_lemma_and_its_rival(house):
    assert house.sketch("broke").title.startswith("break/VERB")
    assert house.sketch("saw").title == "see/VERB, frequency 3; saw may also be saw/VERB"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"word": "runn"}, UnknownWord),
        ({"measure": "mi"}, UsageError),
        ({"topn": -1}, UsageError),
        ({"min_count": "2"}, UsageError),
        ({"relations": ["ob"]}, UnknownRelation),
    ],
)
def test_bad_arguments(sample, options, error):
    with pytest.raises(error):
        sample.sketch(**{"word": "run"} | options)


def test_a_difference_sorts_collocates_by_side(sample):
    rows = groups(sample.diff("drink", "pour"))["obj", "down"]
    by_word = {row.word.lemma: row for row in rows}
    assert [by_word[word].prefers for word in ("milk", "coffee")] == ["a", "both"]
    assert (by_word["coffee"].count_a, by_word["coffee"].count_b) == (3, 1)
    assert math.isnan(by_word["milk"].log_dice_b)
    assert [row.difference for row in rows] == sorted((row.difference for row in rows), reverse=True)


def test_a_difference_counts_collocates_outside_the_other_words_best(zipf):
    rows = groups(zipf.diff("v0", "v5", 4))["obj", "down"]
    counts = {row.word: row.count for row in zipf.preferences("v5", "obj", None)}
    assert len(rows) == 4
    assert [row.count_b for row in rows] == [counts.get(row.word, 0) for row in rows]
    assert {"a", "b"} <= {row.prefers for row in rows}


def test_one_word_in_two_corpora(house, zipf, bench_store, cli):
    found = house.diff("break", other=zipf)
    counts = {row.word: row[3:5] for row in found if row.relation == "obj"}
    assert counts[Word("record", "NOUN")] == (0, 1)
    assert counts[Word("vase", "NOUN")] == (3, 1)
    assert found.title == "a: break/VERB in house, b: break/VERB in zipf"
    printed = cli("diff", "break", "--other", "zipf", "--format", "json", db=bench_store.url, corpus="house")
    assert json.loads(printed) == found.records()


def test_a_difference_needs_two_sides(cli):
    assert "second word" in cli("diff", "run", status=1)


def test_completions(sample, house):
    assert [row.word.lemma for row in sample.completions("CO", 3)] == ["company", "computer", "coach"]
    assert [row.word.lemma for row in house.completions("zoë")] == ["Zoë"]
    assert sample.completions("%") == []


def test_commands_mirror_methods(sample, cli):
    for arguments, table in [
        (["sketch", "ran", "-r", "obj", "--measure", "llr"], sample.sketch("run", relations="obj", measure="llr")),
        (["sketch", "drink coffee", "--all-relations"], sample.sketch("obj(drink, coffee)")),
        (["completions", "c"], sample.completions("c")),
        (["examples", "drink coffee"], sample.examples("obj(drink, coffee)")),
        (["thesaurus", "car", "--contexts", 1], sample.thesaurus("car", contexts=1)),
        (
            ["substitutes", "run team", "run", "manage", "eat"],
            sample.substitutes("run team", "run", candidates=["manage", "eat"]),
        ),
    ]:
        assert json.loads(cli(*arguments, "--format", "json")) == table.records() != []


def test_the_default_leaves_out_what_is_rare_for_a_word(zipf, sample):
    rows = zipf.sketch("v1", 100)
    assert rows.title.endswith("collocates seen at least 2 times")
    assert rows == [row for row in zipf.sketch("v1", None) if row.count >= 2] != zipf.sketch("v1", None)
    assert sample.sketch("run") == sample.sketch("run", None)


def test_the_default_lists_the_commonest_relations(store, tmp_path):
    """And it lists single uses where there is nothing else."""
    texts = [f"go//VERB/0/root p{n % 14}//ADP/3/case n{n}//NOUN/1/obl" for n in range(14 * 7 - 2)]
    (tmp_path / "a.conllu").write_text(conllu([*texts, "come//VERB/0/root soon//ADV/1/advmod"]), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    corpus = store["c"]
    assert {relation for relation, _ in groups(corpus.sketch("go"))} == {f"prep_p{n}" for n in range(12)}
    assert corpus.sketch("go").title == "go/VERB, frequency 96; the 12 commonest relations"
    assert len(groups(corpus.sketch("go", all_relations=True))) == len(groups(corpus.sketch("go", None))) == 14
    assert len(groups(corpus.diff("go", "come"))) == 12
    assert len(groups(corpus.diff("go", "come", all_relations=True))) == 15


def test_a_collocate_has_its_commonest_wording(store, tmp_path):
    owned = "{}//NOUN/3/obl -//PUNCT/3/punct owned/own/VERB/4/amod bank//NOUN/0/root"
    texts = [owned.format("family"), *[owned.format("state")] * 2]
    texts += ["Central/central/ADJ/2/amod banks/bank/NOUN/0/root"] * 2 + ["central//ADJ/2/amod bank//NOUN/0/root"] * 2
    texts += ["all//DET/3/det central//ADJ/3/amod banks/bank/NOUN/0/root"]
    (tmp_path / "a.conllu").write_text(conllu(texts), "utf-8")
    store.load(tmp_path / "a.conllu", "c")
    rows = store["c"].sketch("bank")
    assert {row.word.lemma: row.surface for row in rows} == {"own": "state-owned bank", "central": "central banks"}


@pytest.mark.parametrize(
    ("pieces", "places", "wording"),
    [
        ("a |state|-|owned |bank|.", [3, 4], "state-owned bank"),
        ("big |bank |- |really|.", [0, 1], "big bank"),
        ("Zoë |'s |bank |.", [0, 2], "Zoë's bank"),
        ("ran |a |b |c |d |e |team", [6, 0], "ran … team"),
        ("y |dámelo |||pronto", [2, 4], "dámelo pronto"),
        ("中央|银行|。", [1, 0], "中央银行"),
    ],
)
def test_wordings(pieces, places, wording):
    assert surface(pieces.split("|"), places) == wording


def test_a_corpus_without_sentences_has_no_wordings(zipf):
    rows = zipf.sketch("v0")
    assert {row.surface for row in rows} == {None}
    assert "surface" not in rows.format()


def test_a_sketch_of_a_pair_counts_the_other_dependencies_of_its_hits(stories, sentences):
    wanted = Counter()
    for sentence in sentences:
        words = sentence.words
        for name, *pair in sentence.dependencies:
            if (name, *(words[token] for token in pair)) == ("nsubj", "see/VERB", "cat/NOUN"):
                wanted.update(
                    (words[head], relation, "down", words[dependent])
                    for relation, head, dependent in sentence.dependencies
                    if head in pair and dependent not in pair
                )
    rows = stories.sketch("nsubj(see, cat)", None)
    assert {(str(row.of), row.relation, row.direction, str(row.word)): row.count for row in rows} == wanted
    mouse = next(row for row in rows if row.word.lemma == "mouse")
    objects = sum(count for key, count in wanted.items() if key[1] == "obj")
    assert mouse.log_dice == pytest.approx(
        14 + math.log2(2 * mouse.count / (objects + stories.lookup("mouse")[0].count))
    )
    assert mouse.surface == "cat sees mice"
    heads = stories.sketch("amod(owl, big)", 1, relations=["nsubj"], measure="count")
    owls = stories.concordance("amod(owl, big) nsubj(see, owl)", None)
    assert [(row.direction, row.word.lemma, row.count) for row in heads] == [
        ("up", "see", len({(hit.source, hit.line) for hit in owls}))
    ]


def test_a_difference_takes_no_stray_entry_and_keeps_its_bands_apart(store, tmp_path):
    pair = "{}/2/amod {}/0/root".format
    verbs = [clause("judge", f"{verb}/") for verb in ("charge", "accuse")]
    lopsided = [pair("big//ADJ", "dog//NOUN")] * 20_000 + [pair("big//ADJ", "cat//NOUN")]
    texts = {
        "one": [pair("strong//ADJ", "power//NOUN")] * 9
        + [pair("old//ADJ", "Strong/Strong/PROPN"), pair("old//ADJ", "strong//NOUN")]
        + [pair("heavy//ADJ", "charge//NOUN")] * 3
        + [pair("old//ADJ", "Charge/Charge/PROPN"), *verbs],
        "two": [pair("old//ADJ", "Charge/Charge/PROPN"), clause("oil", "power/")] * 9
        + [pair("old//ADJ", "power//NOUN"), *lopsided, pair("red//ADJ", "fox//NOUN")]
        + [pair("red//ADJ", "cat//NOUN")] * 3,
    }
    for name, sentences in texts.items():
        (tmp_path / name).write_text(conllu(sentences), "utf-8")
        store.load(tmp_path / name, name, examples=False)
    one, two = store["one"], store["two"]
    assert one.diff("strong", "power").words == [("strong", "ADJ"), ("power", "NOUN")]
    assert one.diff("charge", "accuse").words == [("charge", "VERB"), ("accuse", "VERB")]
    assert one.diff("power", other=two).words == [("power", "NOUN")] * 2
    with pytest.raises(UnknownWord, match="'two' has no word 'charge/NOUN'"):
        one.diff("charge", other=two)
    rows = two.diff("cat", "fox", None)
    assert [band for band, _ in groupby(row.prefers for row in rows)] == ["a", "both"]
    assert rows[0].difference < rows[1].difference
