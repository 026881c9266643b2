"""The sets of words in sentences: their readers, the parsing of a target, and the scores."""

import shutil

import numpy as np
import pytest
from scipy.stats import spearmanr

from depstore import InputError, UsageError, Word, evaluate
from depstore.evaluation import _uses
from depstore.evaluation._items import Use
from depstore.evaluation._suite import read_set
from tests.evaluation.layouts import AS_OBJECT, BUSINESS, COMPUTING, RUNS, USE_SETS, parse

RUN = Use("run", "VERB", tuple(BUSINESS[0].split()), 2)


@pytest.fixture
def corpus(sample, monkeypatch):
    monkeypatch.setattr(sample, "parser", parse)
    return sample


@pytest.fixture
def copy(sets, tmp_path):
    return shutil.copytree(sets, tmp_path / "sets")


def scores_of(table):
    return {(row.system, row.measure): row.score for row in table}


def cosine(corpus, a, b):
    return corpus.compose(parse(a))[3].cosine(corpus.compose(parse(b))[3])


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_wic_takes_its_threshold_from_train(sets):
    train, dev = read_set("wic", sets / "wic").values()
    assert (train.tested, train.training, dev.tested, dev.training) == (range(4), range(4), range(2), range(2, 6))
    assert (dev.uses[0], dev.uses[4:], dev.is_same[:2]) == (RUN, train.uses, [True, False])
    assert read_set("wic", sets / "wic/dev.data.txt") == {"dev": dev}


def test_scws_keeps_the_sentence_of_the_target(copy):
    append(copy / "scws/ratings.txt", "5\tApple\tn\tred\ta\t<b> Apple </b> sells\tNo ! so <b>red</b>\t1" + "\t1" * 10)
    task = read_set("scws", copy / "scws")[""]
    assert (task.uses[0], task.ratings[0]) == (RUN, [8, 9] * 5)
    assert task.uses[-2:] == [Use("Apple", "PROPN", ("Apple", "sells"), 0), Use("red", "ADJ", ("so", "red"), 1)]


def test_sawc_finds_the_word(sets):
    task = read_set("sawc", sets / "sawc")[""]
    assert (task.uses[0], task.ratings) == (Use("club", "NOUN", tuple(AS_OBJECT[0].split()), 4), [[5], [2], [4.5]])


def test_coarsewsd_takes_the_first_hundred_uses_and_examples_from_train(copy):
    append(copy / "coarsewsd/club/test.data.txt", "".join(f"0\tclub {number}\n" for number in range(150)))
    append(copy / "coarsewsd/club/test.gold.txt", "0\n" * 150)
    train, test = read_set("coarsewsd", copy / "coarsewsd/club").values()
    (word,) = test.words
    assert (np.bincount(word.senses).tolist(), test.uses[99].text) == ([100, 2], "club 97")
    assert word.examples.shape == (10, 2, 3)
    for sense in (0, 1):
        assert {test.uses[each] for each in word.examples[:, sense].ravel()} == set(train.uses[4 * sense :][:4])
    assert all(len(set(draw.ravel())) == 6 for draw in word.examples)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("wic/dev.data.txt", "2-2", "2-6", "line 1: .*6 tokens has no token '6'"),
        ("wic/dev.data.txt", "2-2", "2--1", "line 1: .*no token '-1'"),
        ("wic/dev.data.txt", "\tV\t", "\tX\t", "line 1: .*'x' is unknown"),
        ("wic/dev.gold.txt", "F", "maybe", "line 2: .*'maybe' is unknown"),
        ("wic/train.gold.txt", "F", "", "its 3 answers are not for the 4 items of train.data.txt"),
        ("coarsewsd/club/test.data.txt", "4\t", "four\t", "line 1: .*no token 'four'"),
        ("coarsewsd/club/test.gold.txt", "0", "zero", "line 1: 'zero' does not fit"),
        ("coarsewsd/club/test.gold.txt", "0\n0", "1\n1", "all its uses have one sense"),
        ("coarsewsd/club/test.gold.txt", "0", "7", "it has 0 uses of sense 7"),
        ("scws/ratings.txt", "<b>", "", "line 1: .*no word between <b> and </b>"),
        ("scws/ratings.txt", "\t9\n", "\tnan\n", "line 1: .*'nan' is not a rating"),
        ("sawc/sawc_avg_relatedness.csv", "the club", "the clubs", "line 2: its Sentence_1 lacks the word 'club'"),
        ("sawc/sawc_avg_relatedness.csv", ",4.5", ",high", "line 4: .*high"),
        ("sawc/sawc_avg_relatedness.csv", "Sentence_2", "Other", "Sentence_2"),
    ],
)
def test_a_fault_is_named(copy, file, old, new, message):
    (copy / file).write_text((copy / file).read_text().replace(old, new, 1))
    name = file.split("/")[0]
    with pytest.raises(InputError, match=message):
        read_set(name, copy / name)


@pytest.mark.parametrize("file", ["wic/dev.gold.txt", "coarsewsd/club/train.data.txt"])
def test_a_missing_file_is_named(copy, file):
    (copy / file).unlink()
    name = file.split("/")[0]
    with pytest.raises(InputError, match=file):
        read_set(name, copy / name)


@pytest.mark.parametrize("name", USE_SETS)
def test_a_parser_is_needed(sample, sets, name):
    with pytest.raises(UsageError, match="--parse"):
        evaluate(sample, name, sets / name)


def test_a_parser_must_give_a_parse(corpus, sets):
    corpus.parser = str.split
    with pytest.raises(UsageError, match="must give a conllu TokenList"):
        evaluate(corpus, "wic", sets / "wic")


@pytest.mark.parametrize(
    ("number", "change"),
    [
        (3, {"lemma": "ran", "upos": "NOUN"}),
        (3, {"upos": "PUNCT"}),
        (6, {"lemma": "out", "upos": "ADP", "deprel": "compound:prt"}),
    ],
)
def test_a_mistagged_or_merged_target_is_the_sets_word(corpus, number, change):
    corpus.parser = lambda text: [token | change if token["id"] == number else token for token in parse(text)]
    (use,) = _uses.parsed(corpus, [RUN])
    assert corpus.compose(use.parse)[use.number] == corpus.compose(parse(RUN.text))[3]


def test_a_target_taken_for_an_auxiliary_stays_in_its_sentence(corpus):
    changes = {2: {"head": 5}, 3: {"upos": "AUX", "head": 5, "deprel": "cop"}, 5: {"head": 0, "deprel": "root"}}
    corpus.parser = lambda text: [token | changes.get(token["id"], {}) for token in parse(text)]
    (use,) = _uses.parsed(corpus, [RUN])
    senses = corpus.compose(use.parse)
    assert (senses[use.number].word, list(senses)) == (Word("run", "VERB"), ["coach", "run", "team"])


def test_a_parser_may_split_the_sentence_anew(corpus):
    corpus.parser = lambda text: parse("The club ran the club .")
    uses = [Use("club", "NOUN", ("Theclub", "ranthe", "club"), 2), Use("club", "NOUN", ("The", "club", "ranthe"), 1)]
    assert [use.number for use in _uses.parsed(corpus, uses)] == [5, 2]


@pytest.mark.parametrize("change", [{"form": "other"}, {"head": 3}])
def test_a_target_that_is_lost_or_in_a_broken_parse_is_taken_alone(corpus, sets, change):
    corpus.parser = lambda text: [token | change for token in parse(text)]
    table = evaluate(corpus, "wic", sets / "wic", parts="dev")
    assert (table[0].score, table[0].unscored) == (0.5, 0)
    assert table.title.endswith("uses taken without their sentences: 4")


def test_spacy_keeps_the_sets_tokens(corpus):
    spacy = pytest.importorskip("spacy", reason="needs the spacy extra")
    from spacy.tokens import Doc

    @spacy.Language.component("six_words")
    def annotate(doc):
        tokens = parse(" ".join(token.text for token in doc))
        forms, lemmas, tags, labels = ([each[key] for each in tokens] for key in ("form", "lemma", "upos", "deprel"))
        return Doc(doc.vocab, forms, lemmas=lemmas, pos=tags, deps=labels, heads=[1, 2, 2, 4, 2, 2])

    corpus.parser = spacy.blank("en")
    corpus.parser.add_pipe("six_words")
    (use,) = _uses.parsed(corpus, [RUN._replace(tokens=("The", "ex-coach's", *RUN.tokens[2:]))])
    assert (use.number, use.parse[1]["form"], use.parse[2]["head"]) == (3, "ex-coach's", 0)


def test_wic_tells_senses_apart_where_the_word_alone_cannot(corpus, sets):
    assert scores_of(evaluate(corpus, "wic", sets / "wic", parts="dev")) == {
        ("default", "AUC"): 1,
        ("default", "accuracy"): 1,
        ("no context", "AUC"): 0.5,
        ("no context", "accuracy"): 0.5,
    }


def test_wic_without_train_has_no_accuracy(corpus, copy):
    (copy / "wic/train.data.txt").unlink()
    assert [row.measure for row in evaluate(corpus, "wic", copy / "wic", baselines=False)] == ["AUC"]


@pytest.mark.parametrize("answer", ["T", "F"])
def test_an_unscored_pair_favours_neither_class(corpus, copy, answer):
    append(copy / "wic/dev.data.txt", "zorble\tV\t0-0\tzorble it\tzorble them\n")
    append(copy / "wic/dev.gold.txt", answer)
    area, accuracy = table = evaluate(corpus, "wic", copy / "wic", parts="dev", baselines=False)
    assert (area.score, accuracy.score, area.coverage) == pytest.approx((0.75, 2.5 / 3, 2 / 3))
    assert [row[2:] for row in table.unscored] == [
        (2, None, "[zorble] it | [zorble] them", "The corpus lacks 'zorble'.")
    ]


def test_rho_is_that_of_the_senses_with_the_median_for_words_of_two_spaces(corpus, copy):
    contexts = BUSINESS[0].replace("ran", "<b> ran </b>"), COMPUTING[0].replace("program", "<b> program </b>")
    append(copy / "scws/ratings.txt", "5\trun\tv\tprogram\tn\t{}\t{}\t0".format(*contexts) + "\t0" * 10)
    cosines = [cosine(corpus, a, b) for a, b, _ in RUNS]
    (row,) = table = evaluate(corpus, "scws", copy / "scws", baselines=False)
    assert row.score == pytest.approx(spearmanr([*cosines, np.median(cosines)], [8.5, 1.5, 8.5, 1.5, 0]).statistic)
    assert (row.items, row.coverage, row.unscored) == (5, 1, 1)
    assert table.unscored[0].reason == "run/VERB and program/NOUN are in different spaces."


def test_sawc_has_no_rho_for_the_word_alone(corpus, sets):
    own, alone = evaluate(corpus, "sawc", sets / "sawc")
    assert own.score > 0
    assert np.isnan(alone.score)


def test_coarsewsd_is_a_mean_over_words_with_an_unknown_one_at_chance(corpus, sets):
    known = scores_of(evaluate(corpus, "coarsewsd", sets / "coarsewsd/club", parts="train"))
    table = evaluate(corpus, "coarsewsd", sets / "coarsewsd", parts="train")
    chance = {"balanced accuracy": 0.5, "ARI": 0}
    for measure, level in chance.items():
        assert known["default", measure] > known["no context", measure] == level
        assert scores_of(table)["default", measure] == pytest.approx((known["default", measure] + level) / 2)
    assert (table[0].items, table[0].coverage, table[0].unscored, len(table.unscored)) == (16, 0.5, 8, 8)
