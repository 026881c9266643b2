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
from depstore import InputError, MissingExtra, UsageError, cli, evaluate
from depstore.evaluation._lookup import look_up
from depstore.evaluation._suite import PUBLISHED, read_set
from tests.evaluation.layouts import FILES, VERB_PAIRS
from tests.paths import ROOT, SAMPLE

WORDS = [("car", "truck", 9), ("coffee", "tea", 8), ("cat", "dog", 6), ("car", "coffee", 2), ("team", "club", 7)]


@pytest.fixture
def pairs(sample, tmp_path):
    def score(rows, header="a\tb\trating", **options):
        path = tmp_path / "pairs.tsv"
        path.write_text("\n".join([header, *("\t".join(map(str, row)) for row in rows)]), "utf-8")
        return {row.system: row for row in evaluate(sample, "pairs", path, **options)}

    return score


@pytest.mark.parametrize("name", PUBLISHED)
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
    assert [str(entry.word) for entry in (*a.phrase.entries, b.head_entry)] == [
        "mouse/NOUN",
        "chase/VERB",
        "drink/VERB",
    ]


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


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("car", "bus", "high"), "line 3: the rating 'high' is not a number"),
        (("car", "", 3), "line 3: the b is blank"),
        (("obj(drive car)", "bus", 3), "line 3: a phrase is malformed"),
    ],
)
def test_a_bad_row_names_its_line(pairs, row, message):
    with pytest.raises(InputError, match=message):
        pairs([WORDS[0], row])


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


def test_sbert_names_its_extra(pairs, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(MissingExtra, match="sbert"):
        pairs(WORDS, sbert="model")


def test_notation_gets_english_wording_for_sbert(sample):
    texts = ("amod(coffee, hot) obj(drink, coffee) nsubj(drink, student) prep_in(drink, café)", "run/VERB")
    assert [side.text for side in look_up(sample, [texts])[0]] == ["student drink hot coffee in café", "run"]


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
    printed = invoke(script("reproduce_papers.py"), sets, "--held-out", SAMPLE, store=common_store)
    tables = [table.splitlines() for table in printed.strip().split("\n\n")]
    assert [len(table) - 3 for table in tables] == [7, 7, 4, 12, 13]
    (ours,) = evaluate(sample, "gs2011", sets / "gs2011", recipe="paper", readout="head", steps=1, baselines=False)
    assert tables[3][6].split()[:3] == ["vn_head", "0.360", f"{ours.score:.3f}"]


def test_results(sample, common_store, sets):
    lines = invoke(script("results.py"), sets, store=common_store).splitlines()
    ours = evaluate(sample, "gs2011", sets / "gs2011")[0]
    assert lines[2].startswith(f"| gs2011 | yes | ρ | **{ours.score:.3f}** |")
    assert lines[-1].startswith("| lexsub2007 test | no | GAP |")
    assert len({line.count("|") for line in lines}) == 1
