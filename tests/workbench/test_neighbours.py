import csv
import math

import pytest

from depstore import UnknownWord


def test_the_thesaurus_explains_the_nearest_words(sample):
    rows = sample.thesaurus("car", 3, contexts=2)
    assert [row[:2] for row in rows] == sample.most_similar("car", 3)
    for word, _, contexts in rows:
        assert contexts == [row.context for row in sample.explain_similarity("car", word, 2)] != []


def test_the_export_agrees_with_single_look_ups(sample, cli, tmp_path):
    cli("export-thesaurus", tmp_path / "all.csv", "-n", 2)
    rows = list(csv.DictReader((tmp_path / "all.csv").read_text("utf-8").splitlines()))
    assert {row["pos"] for row in rows} == {"NOUN", "VERB", "ADJ"}
    for lemma in ("car", "drink", "red"):
        written = [(row["neighbour"], float(row["score"])) for row in rows if row["lemma"] == lemma]
        assert written == [
            (word.lemma, pytest.approx(score, abs=1e-5)) for word, score, _ in sample.thesaurus(lemma, 2)
        ]
    assert ".csv" in cli("export-thesaurus", tmp_path / "all.doc", status=1)


def test_substitutes_follow_the_phrase(sample):
    assert sample.substitutes("director ran company", "ran")[0].word.lemma in ("manage", "direct", "lead")
    assert sample.substitutes("computer ran program", "run")[0].word.lemma in ("execute", "launch", "load")


def test_substitutes_hear_the_topic_in_both_orders(sample):
    """One dependency has one order."""
    one, both = (sample.substitutes("obj(run, team)", "run", order=order) for order in ("listed", "both"))
    assert dict(both) == pytest.approx(dict(one))
    assert len(one) > 1


def test_every_candidate_is_ranked(sample):
    rows = sample.substitutes("obj(fire, rifle)", "fire", 1, candidates=["zzz", "dismissed", "car", "shoot"])
    assert [row.word.lemma for row in rows] == ["shoot", "dismiss", "zzz", "car"]
    assert [math.isnan(row.score) for row in rows] == [False, False, True, True]
    with pytest.raises(UnknownWord, match="Choose from"):
        sample.substitutes("obj(fire, rifle)", "gun")
