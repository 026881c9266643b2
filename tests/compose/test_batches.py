"""One item that cannot be used, or Ctrl-C, in a batch."""

import math
import pickle
import sys

import conllu
import numpy as np
import pytest
from click.testing import CliRunner

import depstore
from depstore.cli import depstore as command
from depstore.compose import cosines
from tests.workbench.corpora import conllu as written

GOOD = "obj(drink, tea)"
(PARSE,) = conllu.parse(written(["drank/drink/VERB/0/root tea//NOUN/1/obj"]))
(CIRCLE,) = conllu.parse(written(["drank/drink/VERB/2/obj tea//NOUN/1/obj"]))
BAD = [
    (None, "Cannot take None"),
    (math.nan, "Cannot take nan"),
    ("", "no word ''"),
    ("obj(drink, tea", "expected ')'"),
    ("obj(drink, xyzzy)", "no word 'xyzzy'"),
    ("prep_under(drink, tea)", "no relation 'prep_under'"),
    ([("obj", "drink", 3)], "A word is"),
    ([(3, "drink", "tea")], "Cannot take"),
    ("the cat chased the mouse " * 50, "too many to read"),  # also for an installed model
    ("obj(a, b) " * 10_001, "limit of 10,000"),
    ("x" * 1_000_001, "limit of 1,000,000"),
    (CIRCLE, "Cannot compose the sentence"),
]
ITEMS = [each for item, _ in BAD for each in (item, PARSE)] * 10  # more than one batch


@pytest.mark.parametrize("method", ["plausibilities", "compositionalities", "similarities"])
def test_a_bad_item_is_nan_and_says_why(sample, method):
    def scored(items):
        return getattr(sample, method)([(item, "obj(sip, coffee)") for item in items] if method[0] == "s" else items)

    scores = scored(ITEMS)
    assert np.isnan(scores[::2]).all()
    assert set(scores[1::2].tolist()) == set(scored([GOOD]).tolist())
    assert list(scores.errors) == list(range(0, len(ITEMS), 2))
    for place, (_, reason) in enumerate(BAD):
        assert reason in str(scores.errors[2 * place])


def test_a_bad_phrase_has_no_senses_and_raises_its_error_when_asked_for_one(sample):
    bad, good = sample.compositions(["obj(drink, xyzzy)", GOOD])
    assert (good.error, good) == (None, sample.compose(GOOD))
    assert (len(bad), "drink" in bad, type(bad.error)) == (0, False, depstore.UnknownWord)
    for use in (lambda: bad["drink"], lambda: sample.similarity(bad, good)):
        with pytest.raises(depstore.UnknownWord, match="xyzzy"):
            use()


def test_every_nan_has_a_reason(sample):
    pairs = [None, ("tea", "drink"), ("obj(drink, rifle)", GOOD), ("tea", "coffee")]
    scores = sample.similarities(pairs, recipe="paper")
    reasons = [str(error) for error in scores.errors.values()]
    assert [part in reason for part, reason in zip(("no pair", "spaces", "empty"), reasons, strict=True)] == [True] * 3
    assert list(pickle.loads(pickle.dumps(scores)).errors) == [0, 1, 2]
    assert (type(scores + 1), type(scores[3:].mean()), scores[3:].errors) == (np.ndarray, np.float64, {})


def test_a_mistake_in_the_call_itself_is_raised(sample):
    with pytest.raises(depstore.UsageError, match="list of pairs"):
        sample.similarities(["tea", "coffee"])
    with pytest.raises(depstore.UsageError, match="reweigh"):
        sample.similarities([(GOOD, GOOD)], top=5000)


def test_a_command_scores_the_good_phrases_and_fails_for_the_bad(sample, common_store):
    arguments = ["plausibility", GOOD, "obj(drink", "--db", common_store.url, "--corpus", "sample"]
    result = CliRunner().invoke(command, arguments)
    assert (result.exit_code, "obj(drink/VERB, tea/NOUN)" in result.stdout) == (1, True)
    assert "obj(drink: Cannot read" in result.stderr


@pytest.mark.parametrize(
    "call",
    [
        lambda corpus, a, b: corpus.similarities([(a, b)])[0],
        lambda corpus, a, b: (a + b).norm,
        lambda corpus, a, b: a.cosine(b),
        lambda corpus, a, b: a.top(1)[0].weight,
        lambda corpus, a, b: cosines([a.sparse], [b.sparse])[0, 0],
    ],
    ids=["batch", "sum", "cosine", "top", "cosines"],
)
def test_ctrl_c_while_a_compiled_loop_returns_is_a_keyboard_interrupt(sample, call):
    def interrupt(frame, event, argument):
        if frame.f_code.co_name == "_numba_unpickle":
            sys.settrace(None)
            raise KeyboardInterrupt

    arguments = sample, sample["tea"], sample["coffee"]
    call(*arguments)
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(*arguments)
    finally:
        sys.settrace(None)
    assert call(*arguments) > 0


def test_an_item_that_is_no_pair_spoils_no_other_analysis(sample):
    bad, good = sample.paired_analyses([None, ("tea", "coffee")])
    assert "no pair" in str(bad[0].error)
    assert [each.head for each in good] == ["tea", "coffee"]
