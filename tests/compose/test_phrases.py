"""The ways to give a phrase, and the mistakes."""

import lzma
import math
from contextlib import suppress

import conllu
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import depstore
from depstore import Word
from depstore.phrases._notation import Term, read_notation, write_term
from tests.paths import CASES
from tests.workbench.corpora import conllu as written

terms = st.builds(
    Term,
    st.text(min_size=1, max_size=8) | st.text("a/NOU#2\"'\\(), ", min_size=1),
    st.sampled_from([None, "NOUN", "ADV"]),
    st.integers(1, 3),
    meant=st.none(),
)


def sentence(tokens):
    return conllu.parse(written([tokens]))[0]


def tops(senses):
    return {vector.word: vector.top(None) for vector in senses.values()}


@settings(max_examples=500)
@given(st.lists(st.tuples(st.sampled_from(["obj", "nmod:poss", "prep_à"]), terms, terms), min_size=1, max_size=3))
def test_notation_holds_any_lemma(dependencies):
    text = " ".join(f"{name}({write_term(head)}, {write_term(dependent)})" for name, head, dependent in dependencies)
    assert read_notation(text) == dependencies


@settings(max_examples=600)
@given(
    st.lists(st.sampled_from([*"(),;\"'\\#/ 2\0\ud800", "obj(", "nsubj(", "run", "team", "cat", ", ", "/VERB", "#2"]))
)
def test_any_text_composes_or_is_refused(sample, pieces):
    with suppress(depstore.DepstoreError):
        assert all(len(sense) for sense in sample.compose("".join(pieces)).values())


def test_notation_tuples_plain_words_and_a_parse_agree(sample):
    parsed = sentence("The/the/DET/2/det coach//NOUN/3/nsubj ran/run/VERB/0/root teams/team/NOUN/3/obj")
    expected = tops(sample.compose("nsubj(run, coach) obj(run, team)"))
    for phrase in ([("nsubj", "run", "coach"), ("obj", Word("run", "VERB"), "TEAM")], "coach ran team", parsed):
        assert tops(sample.compose(phrase)) == expected


def test_senses_belong_to_tokens(sample):
    senses = sample.compose("nsubj(chase, dog) obj(chase, dog#2)")
    assert list(senses) == ["chase", "dog", "dog#2"]
    assert senses["dog"].top() != senses["dog#2"].top()
    parsed = sample.compose(sentence("dogs/dog/NOUN/2/nsubj chase//VERB/0/root dogs/dog/NOUN/2/obj"))
    assert parsed[3].top() == parsed["dog#2"].top() == senses["dog#2"].top()
    with pytest.raises(depstore.UnknownWord, match="several words"):
        parsed["dog"]


def test_a_relative_clause_restricts_its_noun(sample):
    tokens = "gun//NOUN/0/root that//PRON/4/obj soldiers/soldier/NOUN/4/nsubj fire//VERB/1/acl:relcl"
    senses = sample.compose(sentence(tokens))
    assert set(senses.dependencies) == {("obj", "fire", "gun"), ("nsubj", "fire", "soldier")}
    assert sample.most_similar(senses, 1)[0].word.lemma == "rifle"


def test_a_pronoun_in_a_parse_can_start_from_a_sense(sample):
    cat = sample.compose("nsubj(chase, cat)")["cat"]
    senses = sample.compose(sentence("It/it/PRON/2/nsubj ate/eat/VERB/0/root"), start={"it": cat})
    assert senses[1].word == senses["it"].word == cat.word
    assert senses.dependencies[0].relation == "nsubj"


def test_unknown_words_of_a_parse_are_listed_and_the_rest_composes(sample):
    senses = sample.compose(sentence("Zoë//PROPN/2/nsubj drank/drink/VERB/0/root tea//NOUN/2/obj"))
    assert senses.unknown == [Word("Zoë", "PROPN")]
    assert tops(senses) == tops(sample.compose("obj(drink, tea)"))


def test_a_bare_word_takes_the_part_of_speech_that_its_relation_calls_for(store, tmp_path):
    sentences = ["long//ADJ/2/amod run//NOUN/0/root"] * 3 + ["run//VERB/0/root shop//NOUN/1/obj"]
    (tmp_path / "a.conllu").write_text(written(sentences))
    store.load([tmp_path / "a.conllu", CASES / "base.conllu"], "a")
    assert store["a"].vector("RUN").word == Word("run", "NOUN")
    assert store["a"].compose("obj(run, shop)")["run"].word == Word("run", "VERB")
    assert store["a"].similarity("run", "drink") == 0


@pytest.mark.parametrize(
    ("phrase", "error", "message"),
    [
        ("obj(drink, cofee)", KeyError, "no word 'cofee'. Did you mean coffee"),
        ("obj(drink/NOUN, coffee)", depstore.UnknownWord, "Did you mean drink/VERB"),
        ("dobj(drink, coffee)", depstore.UnknownRelation, "Did you mean obj"),
        ("obj(drink coffee)", depstore.UsageError, "expected ',' at character 17"),
        ([], depstore.UsageError, "Cannot take"),
        ("obj(a, b) " * 10_001, depstore.UsageError, "limit of 10,000"),
        ("x" * 1_000_001, depstore.UsageError, "limit of 1,000,000"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_mistakes_are_named(sample, phrase, error, message):
    with pytest.raises(error, match=message):
        sample.compose(phrase)


def test_words_of_two_spaces_do_not_compare(sample):
    with pytest.raises(depstore.UsageError, match="different spaces"):
        sample.similarity("drink", "coffee")
    with pytest.raises(depstore.UsageError, match="different spaces"):
        sample.similarity("obj(drink, coffee)", "hot/ADJ")
    assert [math.isnan(x) for x in sample.similarities([("drink", "coffee"), ("tea", "xyzzy"), ("tea", "coffee")])] == [
        True,
        True,
        False,
    ]


def test_a_very_long_phrase_composes(sample):
    chain = [("obj", f"run#{number}", f"team#{number + side}") for number in range(1, 1001) for side in (0, 1)]
    senses = sample.compose(chain)
    assert len(senses) == 2001
    assert sample.similarity(senses, senses) == pytest.approx(1)
    star = sample.compose([("obj", "run", f"team#{number}") for number in range(1, 500)], recipe="paper")
    assert math.isfinite(star["run"].top(1)[0].weight)


def test_the_sentences_of_every_treebank_compose(store, shared):
    for path in sorted((shared / "conllu" / "treebanks").glob("*.xz")):
        store.load(path, "bank", replace=True)
        sentences = conllu.parse("\n\n".join(lzma.decompress(path.read_bytes()).decode().split("\n\n")[::10]))
        composed = store["bank"].compositions(sentences)
        assert sum(map(len, composed)) > 2 * len(composed), path
        assert all(len(sense) for senses in composed for sense in senses.values()), path


def test_a_lemma_with_brackets_is_a_word(store):
    store.load(CASES / "odd-formula.conllu", "odd")
    assert store["odd"].similarity("=SUM(A1)", "=sum(a1)/NOUN") == 1


@pytest.fixture(scope="module")
def drinks(common_store, tmp_path_factory):
    path = tmp_path_factory.mktemp("drinks") / "drinks.conllu"
    sentences = ["man//NOUN/2/nsubj drinks/drink/VERB/0/root cold//ADJ/4/amod drinks/drink/NOUN/2/obj"]
    path.write_text(written([*sentences, "man//NOUN/0/root and//CCONJ/3/cc boy//NOUN/1/conj"]))
    common_store.load(path, "drinks")
    return common_store["drinks"]


@pytest.mark.parametrize(
    "phrase",
    [
        "nsubj(drink, man) obj(drink, drink) amod(drink, cold)",
        "nsubj(drink, man) obj(drink, drink/NOUN) amod(drink/NOUN, cold)",
        "nsubj(drink/VERB, man) obj(drink/VERB, drink) amod(drink, cold)",
        [("nsubj", "drink", "man"), ("obj", "drink", "drink"), ("amod", "drink", "cold")],
        "the man drinks a cold drink",
    ],
    ids=str,
)
def test_a_word_that_seems_to_depend_on_itself_is_two_words(drinks, phrase):
    senses = drinks.compose(phrase)
    assert {(name, str(senses[head].word), str(senses[other].word)) for name, head, other in senses.dependencies} == {
        ("nsubj", "drink/VERB", "man/NOUN"),
        ("obj", "drink/VERB", "drink/NOUN"),
        ("amod", "drink/NOUN", "cold/ADJ"),
    }
    assert senses["drink/NOUN"].word == Word("drink", "NOUN")


def test_the_second_word_may_have_the_same_part_of_speech(drinks):
    assert list(drinks.compose("conj(man, man) conj(man, man#2)")) == ["man", "man#3", "man#2"]
    assert drinks.indirect_vector("drink", "obj", "drink").word == Word("drink", "NOUN")
    assert drinks.examples("obj(drink, drink)")[0].marked == "man [drinks] cold [drinks]"
