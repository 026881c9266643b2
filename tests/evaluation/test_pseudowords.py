"""Pseudo-words, on a corpus in which coffee is drunk ten times as often as a truck is driven."""

import gzip

import conllu
import pytest

from depstore import InputError, UsageError, Word, evaluate
from depstore.evaluation._pseudowords import drawn
from tests.evaluation.layouts import parse


def text(counts):
    """Each subject stands once, so that only the objects have uses enough."""
    sentences = (
        parse(f"The {verb}er{number} {verb} the {noun} .") for (verb, noun), count in counts for number in range(count)
    )
    blank = dict.fromkeys(conllu.parser.DEFAULT_FIELDS)
    return "".join(conllu.TokenList([blank | token for token in each]).serialize() for each in sentences)


@pytest.fixture(scope="module")
def corpus(common_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("pseudowords") / "corpus.conllu"
    counts = {"drink coffee": 50, "pour coffee": 50, "drive truck": 5, "park truck": 5, "drive bus": 20, "pour tea": 20}
    path.write_text(text((pair.split(), count) for pair, count in counts.items()))
    common_store.load(path, "pseudowords", language="en")
    return common_store["pseudowords"]


@pytest.fixture
def held_out(tmp_path):
    def write(*pairs):
        path = tmp_path / "held-out.conllu.gz"
        path.write_bytes(gzip.compress(text((pair.split(), 6) for pair in pairs).encode()))
        return path

    return write


def test_words_ten_times_apart_are_paired_and_no_parse_tells_which_it_had(corpus, held_out):
    (item,) = drawn(corpus, held_out("drink coffee", "drive truck", "pour tea"), ["noun"], 0, None)["noun"].items
    assert item[:3] == (Word("coffee", "NOUN"), Word("truck", "NOUN"), 10 / 11)
    assert [use.tokens[use.position] for use in item.uses] == ["coffee"] * 5 + ["truck"] * 5
    assert {corpus.compose(use.parse)[use.number].word for use in item.uses} == {item.common}


@pytest.mark.parametrize(("verbs", "expected"), [(("drink", "drive"), 1), (("drive", "drink"), 0)])
def test_the_sentence_decides(corpus, held_out, verbs, expected):
    path = held_out(f"{verbs[0]} coffee", f"{verbs[1]} truck")
    table = evaluate(corpus, "pseudowords", path, parts="noun", recipe="paper", operator="multiply", classes="best")
    assert [(row.system, row.measure, row.score, row.items) for row in table] == [
        ("paper", "balanced accuracy", expected, 10),
        ("paper", "AUC", expected, 10),
        ("no context", "balanced accuracy", 0.5, 10),
        ("no context", "AUC", 0.5, 10),
    ]


def test_too_little_text_and_encoders_are_refused(corpus, held_out):
    with pytest.raises(UsageError, match="no two nouns"):
        evaluate(corpus, "pseudowords", held_out("drink coffee", "pour tea"))
    with pytest.raises(UsageError, match="Leave out the model"):
        evaluate(corpus, "pseudowords", held_out("drink coffee"), bert="model")


@pytest.mark.parametrize("content", [b"Plain text.\n", b"1\tcaf\xe9\n", b"one\ttwo\n", b"\x1f\x8b\x08cut short"])
def test_a_bad_file_is_named(corpus, tmp_path, content):
    (tmp_path / "bad.conllu").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.conllu: it cannot be read"):
        evaluate(corpus, "pseudowords", tmp_path / "bad.conllu")
