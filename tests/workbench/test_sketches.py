import json
import math
from itertools import groupby

import pytest

from depstore import UnknownRelation, UnknownWord, UsageError, Word


def groups(rows):
    return {key: list(group) for key, group in groupby(rows, lambda row: row[:2])}


@pytest.mark.parametrize("measure", ["log_dice", "llr", "count"])
@pytest.mark.parametrize("topn", [1, 4, None])
@pytest.mark.parametrize("word", ["v0", "v7", "n0", "n1", "n40"])
def test_a_sketch_has_the_best_rows_of_the_view(zipf, word, topn, measure):
    found = groups(zipf.sketch(word, topn, measure=measure))
    assert {relation for relation, _ in found} == {"nsubj", "obj"}
    for (relation, direction), rows in found.items():
        expected = zipf.preferences(word, relation, topn, inverse=direction == "up", measure=measure)
        assert [row[2:] for row in rows] == expected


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
    assert house.sketch("saw").title == "saw/VERB, frequency 1; saw may also be see/VERB"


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
        (["completions", "c"], sample.completions("c")),
        (["examples", "drink coffee"], sample.examples("obj(drink, coffee)")),
        (["thesaurus", "car", "--contexts", 1], sample.thesaurus("car", contexts=1)),
        (
            ["substitutes", "run team", "run", "manage", "eat"],
            sample.substitutes("run team", "run", candidates=["manage", "eat"]),
        ),
    ]:
        assert json.loads(cli(*arguments, "--format", "json")) == table.records() != []
