"""`evaluate`, the command and the scripts, on the sample corpus."""

import json
import runpy
import shutil
import sys
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import spearmanr

import depstore
from depstore import InputError, MissingExtra, Recipe, UsageError, cli, evaluate
from depstore.compose import Paper
from depstore.evaluation._lookup import look_up
from depstore.evaluation._suite import PUBLISHED, read_set
from tests.evaluation.layouts import FILES, USE_SETS, VERB_PAIRS, parse
from tests.paths import ROOT, SAMPLE

WORDS = [("car", "truck", 9), ("coffee", "tea", 8), ("cat", "dog", 6), ("car", "coffee", 2), ("team", "club", 7)]


@pytest.fixture
def pairs(sample, tmp_path):
    def score(rows, header="a\tb\trating", **options):
        path = tmp_path / "pairs.tsv"
        path.write_text("\n".join([header, *("\t".join(map(str, row)) for row in rows)]), "utf-8")
        return {row.system: row for row in evaluate(sample, "pairs", path, **options)}

    return score


@pytest.mark.parametrize("name", [name for name in PUBLISHED if name not in (*USE_SETS, "induction")])
def test_every_layout_is_scored(sample, sets, name):
    own = [row for row in evaluate(sample, name, sets / name) if row.system == "default"]
    assert len(own) == len(read_set(name, sets / name))
    unjudged = ("reddy2011", "gamallo2021 es")  # the sample has neither compounds nor Spanish
    assert all(row.score > 0.5 for row in own if row.set not in unjudged)


@pytest.mark.parametrize("options", [{}, {"recipe": "paper", "order": "left-to-right", "readout": "head", "steps": 1}])
def test_rho_is_that_of_the_similarities(sample, sets, options):
    phrase = "nsubj({1}, {0}) obj({1}, {2})".format
    found = sample.similarities([(phrase(s, v, o), phrase(s, w, o)) for s, v, o, w, _ in VERB_PAIRS], **options)
    found, ratings = np.nan_to_num(found).round(10), [row[-1] for row in VERB_PAIRS]
    (row,) = evaluate(sample, "gs2011", sets / "gs2011", baselines=False, **options)
    assert row.score == pytest.approx(spearmanr(found, ratings).statistic)
    assert row.individual == pytest.approx(spearmanr([*found, *found], ratings + [r - 1 for r in ratings]).statistic)


def test_unknown_words_stay_in_the_score(sample, pairs):
    rows = [
        *WORDS,
        ("zorble", "car", 10),
        ("obj(zorble, car)", "obj(drive, car)", 5),
        ("amod(bus, zorbly)", "amod(truck, old)", 4),
        ("nsubj(drink, zorble) obj(drink, tea) amod(zorble, old)", "obj(sip, tea)", 3),
    ]
    left = [("bus", "amod(truck, old)"), ("obj(drink, tea)", "obj(sip, tea)")]
    scores = [*sample.similarities([row[:2] for row in WORDS]), 0, 0, *sample.similarities(left)]
    row = pairs(rows)["default"]
    assert row.score == pytest.approx(spearmanr(scores, [row[2] for row in rows]).statistic)
    assert (row.items, row.coverage, row.unscored, row.individual) == (9, 5 / 9, 2, None)


def test_the_title_names_unknown_words(sample, sets):
    assert evaluate(sample, "relpron", sets / "relpron").title.endswith("; unknown: barista")


def test_inflected_forms_find_their_lemmas(sample, tmp_path):
    (tmp_path / "set").write_text("participant1 chased mice drank 3 low")
    ((a, b),) = look_up(sample, read_set("ml2008", tmp_path / "set")[""].items)
    assert list(map(str, (*a.words, b.head_word))) == ["mouse/NOUN", "chase/VERB", "drink/VERB"]


def test_the_baselines_follow_their_definitions(sample, pairs):
    phrases = [("beer", "coffee"), ("milk", "tea"), ("bus", "car"), ("computer", "truck"), ("dog", "cat")]
    rows = [(a, b, index) for index, (a, b) in enumerate((a, b) for a in phrases for b in phrases if a < b)]

    def neighbours(word):
        summed = Counter()
        for context, weight in sample.vector(word, recipe="default").top(None):
            summed[context.other] += weight
        return {other: weight / np.linalg.norm([*summed.values()]) for other, weight in summed.items()}

    def cosine(operator, *pair):
        vectors = [[neighbours(word) for word in phrase] for phrase in pair]
        others = {other for phrase in vectors for word in phrase for other in word}
        a, b = (np.array([operator([word.get(each, 0) for word in phrase]) for each in others]) for phrase in vectors)
        return a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1)

    found = pairs([("prep_in({}, {})".format(*a), "prep_in({}, {})".format(*b), rating) for a, b, rating in rows])
    for system, scores in {
        "head": [sample.similarity(a[0], b[0]) for a, b, _ in rows],
        "additive": [cosine(sum, a, b) for a, b, _ in rows],
        "multiplicative": [cosine(np.prod, a, b) for a, b, _ in rows],
    }.items():
        assert found[system].score == pytest.approx(spearmanr(np.round(scores, 10), range(len(rows))).statistic)


def test_a_relation_that_the_corpus_lacks_composes_under_the_papers_recipe(sample, sets, tmp_path):
    folder = shutil.copytree(sets / "lexsub2007", tmp_path / "set")
    (folder / "lst_all.conll").write_text(FILES["lexsub2007/lst_all.conll"].replace("dobj", "iobj"))
    assert evaluate(sample, "lexsub2007", folder, recipe="paper", parts="trial")[0].unscored == 0


def test_context_helps_substitution(sample, sets):
    scores = {row.system: row.score for row in evaluate(sample, "lexsub2007", sets / "lexsub2007", parts="trial")}
    assert scores == {"default": 1, "no context": pytest.approx(0.75)}


def test_repeated_pairs_are_individual_ratings(pairs):
    row = pairs([*WORDS, ("car", "truck", 1)], header="Word 1\tWord 2\tHuman (mean)")["default"]
    assert row.items == len(WORDS)
    assert row.individual is not None
    assert row.score == pairs([("car", "truck", 5), *WORDS[1:]], header="")["default"].score


def test_plain_phrases_are_read(pairs):
    plain = [(f"{s} {v} {o}", f"{s} {w} {o}", rating) for s, v, o, w, rating in VERB_PAIRS]
    phrase = "nsubj({1}, {0}) obj({1}, {2})".format
    written = [(phrase(s, v, o), phrase(s, w, o), rating) for s, v, o, w, rating in VERB_PAIRS]
    assert pairs(plain, baselines=["head", "additive"]) == pairs(written, baselines=["head", "additive"])


def test_a_rating_that_is_no_number_names_its_line(pairs):
    with pytest.raises(InputError, match="line 3: the rating 'high' is not a number"):
        pairs([WORDS[0], ("car", "bus", "high")])


BAD_ITEMS = {
    "blank": (None, "is blank"),
    "unclosed": ("obj(drive, car", "expected ')' at character 15"),
    "too many words": ("old car " * 120, "words, too many"),
    "too many dependencies": ("obj(drive, car) " * 10_001, "limit of 10,000"),
    "no such relation": ("objet(drive, car)", "no relation 'objet'"),
}


@pytest.mark.parametrize("kind", BAD_ITEMS)
def test_a_bad_item_is_unscored_and_explained(sample, kind):
    phrase, reason = BAD_ITEMS[kind]
    rows = [*WORDS[:2], (phrase, "bus", 3), *WORDS[2:]]
    result = evaluate(sample, "pairs", rows)
    scores = np.insert(sample.similarities([row[:2] for row in WORDS]), 2, 0)
    assert result[0].score == pytest.approx(spearmanr(scores, [row[2] for row in rows]).statistic)
    assert {(row.unscored, row.coverage) for row in result} == {(1, 1)}
    ((_, system, item, line, _, why),) = result.unscored
    assert (system, item, line) == ("default", 2, None)
    assert reason in why
    assert result.title.endswith("intervals; cannot be used: item 2")


def test_a_file_names_the_lines_of_its_unscored_and_unrated_items(sample, common_store, tmp_path):
    rows = [
        "car,truck,7",
        "car,truck,6",
        "",
        "obj(drive car),bus,3",
        "car,zorble,2",
        "tea,coffee,NA",
        ",,9",
        "cat,dog,5",
    ]
    (tmp_path / "pairs.csv").write_text("\n".join(["a,b,rating", *rows]))
    result = evaluate(sample, "pairs", tmp_path / "pairs.csv", baselines=False)
    assert (result[0].items, result[0].unscored) == (4, 2)
    assert result.title.endswith("; unknown: zorble; cannot be used: line 5, line 7, line 8")
    assert [(row.item, row.line) for row in result.unscored] == [(2, 5), (3, 6), (4, 7), (5, 8)]
    assert result.unscored[1][-2:] == ("car | zorble", "The corpus lacks 'zorble'.")
    options = ["--unscored", "--format", "json"]
    printed = invoke(cli.depstore, "evaluate", "pairs", tmp_path / "pairs.csv", *options, store=common_store)
    assert json.loads(printed) == result.unscored.records()


def test_an_item_may_have_one_word_twice(sample, tmp_path):
    assert not evaluate(sample, "pairs", [*WORDS, ("prep_in(team, team)", "prep_in(club, club)", 5)]).unscored
    (tmp_path / "set").write_text("p1 coach run coach manager manage manager 5")
    (row,) = evaluate(sample, "ks2014", tmp_path / "set", baselines=False)
    assert (row.unscored, row.coverage) == (0, 1)


def test_lone_words_meet_in_one_space_for_the_baselines_too(sample):
    ((a, b),) = look_up(sample, [("drink", "sip")])
    assert (str(a.head_word), str(b.head_word)) == ("drink/VERB", "sip/VERB")


def smaller(sense, preference):
    return np.minimum(sense.unit(), preference.unit())


class Unchanged(Recipe):
    def restrict(self, model, step):
        return step.sense


def test_a_users_operator_and_recipe_are_scored_and_named(sample, sets):
    phrase = "nsubj({1}, {0}) obj({1}, {2})".format
    found = sample.similarities([(phrase(s, v, o), phrase(s, w, o)) for s, v, o, w, _ in VERB_PAIRS], operator=smaller)
    result = evaluate(sample, "gs2011", sets / "gs2011", operator=smaller)
    assert result.title.startswith("gs2011 on sample, operator=smaller: ")
    assert result[0].score == pytest.approx(spearmanr(found.round(10), [row[-1] for row in VERB_PAIRS]).statistic)
    own, head = evaluate(sample, "gs2011", sets / "gs2011", recipe=Unchanged, baselines="head")
    assert own == head._replace(system="unchanged")
    namesakes = evaluate(sample, "gs2011", sets / "gs2011", recipe=["paper", Paper(operator=smaller)], baselines=False)
    assert [row.system for row in namesakes] == ["paper operator=multiply", "paper operator=smaller"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("ml2011", {}, "no set 'ml2011'. Choose from: gs2011"),
        ("ml2010", {"parts": "NV"}, "no part 'NV'. Choose from: AN, NN, VO"),
        ("gs2011", {"parts": "AN"}, "has no parts"),
        ("gs2011", {"baselines": "sum"}, "no baseline 'sum'"),
        ("gs2011", {"seed": -1}, "seed must be"),
        ("observed", {"sbert": "model"}, "cannot be compared"),
    ],
)
def test_bad_arguments(sample, sets, name, options, message):
    with pytest.raises(UsageError, match=message):
        evaluate(sample, name, sets / name, **options)


def test_several_recipes_have_their_own_baselines(sample, sets):
    rows = evaluate(sample, "gs2011", sets / "gs2011", recipe=["paper", "default"], baselines="head")
    assert [row.system for row in rows] == ["paper", "head (paper)", "default", "head (default)"]


@pytest.mark.parametrize(("extra", "package"), [("sbert", "sentence_transformers"), ("bert", "torch")])
def test_an_encoder_names_its_extra(pairs, monkeypatch, extra, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(MissingExtra, match=f"'{extra}' extra"):
        pairs(WORDS, **{extra: "model"})


def test_notation_gets_english_wording_for_encoders(sample):
    texts = ("amod(coffee, hot) obj(drink, coffee) nsubj(drink, student) prep_in(drink, café)", "run/VERB")
    phrase, word = (side.wording() for side in look_up(sample, [texts])[0])
    assert (phrase.text, word) == ("student drink hot coffee in café", ("run", {"head": (0, 3)}))
    assert phrase.spans == {"nsubj": (0, 7), "head": (8, 13), "obj": (18, 24), "prep_in": (28, 32)}


def invoke(command, *arguments, store):
    result = CliRunner().invoke(command, [*map(str, arguments), "--db", store.url, "--corpus", "sample"])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_command(sample, common_store, sets):
    options = ["--part", "vo", "--recipe", "paper", "--seed", "3", "--format", "json"]
    printed = invoke(cli.depstore, "evaluate", "ml2010", sets / "ml2010", *options, store=common_store)
    expected = depstore.evaluate(sample, "ml2010", sets / "ml2010", parts="VO", recipe="paper", seed=3)
    assert json.loads(printed) == expected.records()


def script(name):
    return runpy.run_path(str(ROOT / "scripts" / name))["main"]


def test_reproduce_papers(sample, common_store, sets):
    options = ["--held-out", SAMPLE, "--training", SAMPLE, "--es", "sample"]
    printed = invoke(script("reproduce_papers.py"), sets, *options, store=common_store)
    tables = [table.splitlines() for table in printed.strip().split("\n\n")]
    assert [len(table) - 3 for table in tables] == [11, 11, 4, 12, 13, 13]
    assert [line.split()[0] for line in tables[0][7::2]] == ["paper", "depfunc", "default", "lexfunc"]
    options = {"recipe": ["paper", "depfunc"], "readout": "head", "steps": 1, "baselines": False}
    paper, depfunc = evaluate(sample, "gs2011", sets / "gs2011", **options)
    assert tables[3][6].split()[:3] == ["vn_head", "0.360", f"{paper.score:.3f}"]
    assert tables[3][6].split()[5] == f"{depfunc.score:.3f}"


def test_results(sample, common_store, sets):
    lines = invoke(script("results.py"), sets, store=common_store).splitlines()
    ours = evaluate(sample, "gs2011", sets / "gs2011")[0]
    assert lines[2].startswith(f"| gs2011 | yes | ρ | **{ours.score:.3f}** |")
    assert lines[-1].startswith("| lexsub2007 test | no | GAP |")
    assert len({line.count("|") for line in lines}) == 1


def test_results_of_words_in_sentences(sample, common_store, sets):
    main = script("results.py")
    main.callback.__globals__["PARSERS"].update(en=parse, es=parse)
    lines = invoke(main, sets, "--uses", "--spanish", "sample", store=common_store).splitlines()
    assert lines[0].endswith("| Coverage | Word alone |")
    assert lines[2].startswith("| wic dev | no | AUC | **1.000** |")
    assert [line.split(" | ")[0] for line in lines[4:]] == [*["| coarsewsd test"] * 2, "| scws", "| sawc"]


def test_rated_pairs_in_a_data_frame(sample):
    rows = [("car", "truck", 7), ("tea", "coffee", 6), ("car", "tea", 1)]
    frame = pytest.importorskip("pandas").DataFrame(rows, columns=["a", "b", "rating"])
    ours, wanted = (evaluate(sample, "pairs", each, baselines=False)[0] for each in (frame, rows))
    assert (ours.items, ours.score) == (3, wanted.score)
