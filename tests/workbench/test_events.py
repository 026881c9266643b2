"""Plausibility, prediction, verb bias, matched fillers and compositionality."""

import json
import math
import subprocess
import sys

import pytest

from depstore import UnknownRelation, UsageError, Word
from depstore.compose import _events
from depstore.storage._factors import Factors
from tests.paths import ROOT
from tests.workbench.corpora import clause, conllu
from tests.workbench.reference_events import Events

CLAUSES = [
    "cat chase mouse",
    "mouse chase cat",
    "coach run program",
    "student sip beer",
    "soldier drink rifle",
    "coach drink team",
]


@pytest.fixture(scope="module")
def by_hand(common_store, sample):
    return Events(common_store, "sample")


def words_of(text):
    return [Word(*each) for each in zip(text.split(), ("NOUN", "VERB", "NOUN"), strict=True)]


def links_of(text):
    subject, verb, noun = words_of(text)
    return [("nsubj", verb, subject), ("obj", verb, noun)]


@pytest.mark.parametrize("text", CLAUSES)
def test_the_documented_formulas(sample, by_hand, text):
    subject, verb, noun = words_of(text)
    assert sample.plausibility(links_of(text)) == pytest.approx(by_hand.plausibility(subject, verb, noun), abs=0.002)
    expected, found = by_hand.objects(subject, verb), sample.predict(links_of(text)[:1], "obj", None)
    assert dict(found) == pytest.approx(expected, rel=1e-3)
    assert found.entropy == pytest.approx(-sum(p * math.log2(p) for p in expected.values()), abs=1e-3)
    assert sample.surprisal(links_of(text)) == pytest.approx(-math.log2(expected[noun]), abs=1e-3)


def test_words_without_factors_are_summed_by_formula(common_store, sample, monkeypatch, tmp_path):
    rows = Factors.rows
    monkeypatch.setattr(Factors, "rows", lambda self, ids: (found := rows(self, ids)) * (found < 30))
    corpus = type(sample)(sample._snapshots.database, "sample")  # with a cache of its own
    found = corpus.predict("nsubj(chase, cat)", "obj", None)
    nouns = [row.word for row in found if row.word.pos == "NOUN"]
    (tmp_path / "a.csv").write_text("subject,verb,object\n" + "".join(f"cat,chase,{noun}\n" for noun in nouns))
    for noun, row in zip(nouns, corpus.thematic_fit(tmp_path / "a.csv").records(), strict=True):
        assert (row["surprisal"], row["entropy"]) == pytest.approx((-math.log2(dict(found)[noun]), found.entropy), 1e-3)


def test_a_common_word_is_sampled_without_bias(stories, monkeypatch):
    whole = stories.plausibility("obj(see, mouse)")
    monkeypatch.setattr(_events, "_MOST_HITS", 20)
    sampled = type(stories)(stories._snapshots.database, "stories").plausibility("obj(see, mouse)")
    assert sampled != whole
    assert sampled == pytest.approx(whole, abs=0.05)


def test_plausibility_knows_roles_and_ranks_unseen_pairs(sample):
    assert sample.plausibility("the cat chased the mouse") > sample.plausibility("the mouse chased the cat")
    seen, unseen, absurd, unknown = sample.plausibilities(f"obj(sip, {n})" for n in ("tea", "beer", "rifle", "xyzzy"))
    assert 1 > seen > unseen > absurd > 0
    assert math.isnan(unknown)
    assert sample.plausibility("obj(sip, tea)") == seen == sample.plausibility("obj(sip, tea)", recipe="paper")


def test_a_subjects_conjuncts_do_not_leak_into_its_object(town, tmp_path):
    assert [row.word.lemma for row in town.predict("the man rode", "obj", 2)] == ["horse", "camel"]
    (tmp_path / "a.csv").write_text("subject,verb,object\nman,rode,woman\nman,rode,camel\n")
    woman, camel = town.thematic_fit(tmp_path / "a.csv").records()
    assert woman["object_fit_given_subject"] <= woman["object_fit"] < camel["object_fit_given_subject"]


def test_prediction_hears_the_subject_and_takes_roles(sample, town):
    assert sample.surprisal("the police chased the thief") < sample.surprisal("the cat chased the thief")
    assert town.predict("butcher carved turkey", "instrument", 1)[0].word.lemma == "knife"
    assert town.predict("carved", "agent", 1)[0].word.lemma == "butcher"
    assert not town.predict("carved", "agent", 0)
    with pytest.raises(UnknownRelation, match="The roles are"):
        town.predict("carved", "victim")


def test_a_time_is_not_a_place(store, tmp_path):
    def with_oblique(verb, marker, noun):
        return f"{clause('man', verb)} {marker}//ADP/5/case {noun}//NOUN/3/obl"

    uses = [("sleep/", "in", "bed")] * 9 + [("sleep/", "at", "night")] * 2 + [("sleep/", "at", "home")] * 3
    uses += [("work/", "in", "winter")] * 9 + [("work/", "at", "home")] * 2
    sentences = [with_oblique(*use) for use in uses]
    for verb, nouns in {"spend/": ("night", "winter"), "build/": ("bed", "home")}.items():
        sentences += [clause("man", f"{number}{verb}", noun) for noun in nouns for number in range(9)] * 3
    (tmp_path / "a.conllu").write_text(conllu(sentences), "utf-8")
    store.load(tmp_path / "a.conllu", "c", language="en")
    asked = [(f"{verb}/VERB", role) for verb in ("sleep", "work") for role in ("time", "location")]
    found = [store["c"].predict(*each, None) for each in asked]
    assert [rows[0].word.lemma for rows in found] == ["night", "bed", "winter", "home"]
    assert [sum(row.score for row in rows) for rows in found] == pytest.approx([1] * 4)


def test_a_phrase_that_is_to_have_an_object_has_a_verb(store, tmp_path):
    sentences = ["chef//NOUN/2/compound cut//NOUN/0/root"] * 20 + [clause("boy", "cut/", "bread")]
    (tmp_path / "a.conllu").write_text(conllu(sentences), "utf-8")
    store.load(tmp_path / "a.conllu", "c", language="en")
    corpus = store["c"]
    assert corpus.analysis("the chef cut").dependencies[0].relation == "compound"
    assert "obj(cut/VERB, _) after nsubj(cut/VERB, chef/NOUN)" in corpus.predict("the chef cut", "object").title


def test_a_phrase_may_break_off_with_a_preposition(town):
    assert town.predict("the soldier listened to the", "object") == town.predict("soldier listened", "prep_to")
    assert town.predict("the ham was carved by", "agent") == town.predict("obj(carve, ham)", "nsubj")
    assert "obj(turn_on/VERB, _)" in town.predict("turned on", "object").title
    assert "prep_at(eat/VERB, _)" in town.matched_fillers("the butcher ate at", "time").title


def test_surprisal_of_any_word_hears_only_what_comes_before(sample, cli):
    alone = sample.surprisal("obj(run, team)")
    assert sample.surprisal("obj(run, team) amod(team, large)", "team") == alone
    verbs = dict(sample.predict("nsubj(run, coach)", "obj", None))
    assert 2 ** -sample.surprisal("coach runs team") == pytest.approx(verbs[Word("team", "NOUN")], rel=1e-4)
    assert sample.surprisal("nsubj(chase, cat)", "chase") < sample.surprisal("nsubj(pour, cat)", "pour")
    scores = sample.surprisals(["obj(run, team)", "team", "obj(run, zzz)", "obj(run, team)"], [None, None, None, "cat"])
    assert (scores[0], list(scores.errors)) == (pytest.approx(alone), [1, 2, 3])
    assert json.loads(cli("surprisal", "obj(run, team)", "--format", "json"))[0]["surprisal"] == pytest.approx(alone)


def test_verb_biases(town, zipf, cli, bench_store):
    assert town.verb_biases(["gave"]) == [(Word("give", "VERB"), 5, 0.4, 0.2, 0.2, 0.2)]
    assert [row.verb.lemma for row in town.verb_biases(["turned on", "listened to"])] == ["turn_on", "listen"]
    assert "give/VERB" in cli("verb-biases", "gave", db=bench_store.url, corpus="town")
    with pytest.raises(UsageError, match="sentences"):
        zipf.verb_biases(["break"])


def test_matched_fillers(sample, cli):
    rows = sample.matched_fillers("drank", "object")
    seen = {row.word for row in sample.preferences("drink", "obj", None)}
    assert len({row.low for row in rows}) == len(rows) > 1
    for row in rows:
        assert len(row.high.lemma) == len(row.low.lemma) == row.length
        assert 0.8 <= row.high_frequency / row.low_frequency <= 1.25
        assert row.low not in seen
        assert row.high_fit == pytest.approx(sample.plausibility([("obj", "drink", row.high)]))
        assert row.high_fit > 0.5 > row.low_fit
    assert str(rows[0].high) in cli("matched-fillers", "drank", "patient")


def test_an_idiom_keeps_other_company_than_its_words(store, tmp_path, cli):
    def text(modifier, noun, verb, other):
        return f"{modifier}//NOUN/2/compound {noun}//NOUN/3/nsubj {verb}//VERB/0/root {other}//NOUN/3/obj"

    fields = {
        ("stone brick", "tower wall"): ("guard flank", "castle gate moat"),
        ("ivory gold", "comb ring"): ("adorn grace", "bride queen lady"),
        ("ivory", "tower"): ("shelter teach", "scholar dean don"),
        ("old", "college school"): ("shelter teach", "scholar dean don"),
    }
    lines = [
        text(a, b, c, d)
        for (first, second), (verbs, nouns) in fields.items()
        for a in first.split()
        for b in second.split()
        for c in verbs.split()
        for d in nouns.split()
    ]
    (tmp_path / "pairs.conllu").write_text(conllu(lines), "utf-8")
    store.load(tmp_path / "pairs.conllu", "pairs")
    corpus = store["pairs"]
    phrases = ["ivory tower", "stone tower", "compound(wall, gold)", "zzz tower"]
    ivory, stone, unseen, unknown = corpus.compositionalities(phrases)
    assert max(ivory, unseen) < 0.3 < 0.7 < stone <= 1
    assert math.isnan(unknown)
    shares = corpus.explain_compositionality("stone tower")
    assert [(row.word.lemma, row.sentences) for row in shares] == [("tower", 6), ("stone", 6)]
    assert sum(row.share for row in shares) == corpus.compositionality("stone tower") == stone
    for command in ("compositionality", "explain-compositionality"):
        assert "compound(tower/NOUN, ivory/NOUN)" in cli(command, "ivory tower", db=store.url, corpus="pairs")
    with pytest.raises(UsageError, match="needs a pair"):
        corpus.compositionality("tower")


def test_a_corpus_without_sentences_is_judged_by_its_factors(zipf, tmp_path):
    assert 0 < zipf.plausibility("nsubj(break, boy) obj(break, vase)") < 1
    assert zipf.explain_compositionality("obj(break, vase)")[0].sentences == 0
    (tmp_path / "a.csv").write_text("verb,object\nbreak,vase\n")
    scored = zipf.thematic_fit(tmp_path / "a.csv")
    assert (scored.records()[0]["verb_passive"], "biases are blank" in scored.title) == (None, True)


def test_the_held_out_checks(common_store, sample, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu([clause("dog", "chased/chase", "mouse")]), "utf-8")
    arguments = [tmp_path / "a.conllu", "--db", common_store.url, "--corpus", "sample"]
    printed = subprocess.check_output([sys.executable, ROOT / "scripts" / "held_out_events.py", *arguments], text=True)
    assert "| All | 1 | 100.0% |" in printed
    assert f"subject too | {2 ** sample.surprisal('dog chased mouse'):.0f} |" in printed
