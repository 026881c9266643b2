"""The grammar that a corpus's own sentences give."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from itertools import product

import pytest
from click.testing import CliRunner

from depstore import UnknownWord
from depstore.cli import depstore
from scripts.plain_phrases import item_sets, measure
from tests.paths import SHARED
from tests.workbench.corpora import conllu
from tests.workbench.test_plain import reading

TREEBANKS = SHARED / "conllu" / "treebanks"
needs_model = pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's English model")
LONG = "The old mechanic, who had repaired the red car in the garage, quietly drank the coffee that Zoë had poured."


def load(store, folder, name, sentences, **options):
    (folder / name).write_text(conllu(sentences), "utf-8")
    store.load(folder / name, name, **options)
    store[name].parser = False
    return store[name]


def test_a_language_with_no_lists_is_read_in_its_own_order(bench_store, tmp_path):
    """The verb comes last, *ga* and *wo* mark the roles, and *de* follows a place."""
    nouns, sentences = ("inu", "neko", "tori", "uma"), []
    for one, other, verb in product(nouns, nouns, ("miru", "ou", "kamu")):
        subject, thing = f"{one}//NOUN/5/nsubj ga//PART/{{}}/mark", f"{other}//NOUN/5/obj wo//PART/{{}}/mark"
        sentences.append(f"{subject.format(1)} {thing.format(3)} {verb}//VERB/0/root")
        sentences.append(f"{thing.format(1)} {subject.format(3)} {verb}//VERB/0/root")
        sentences.append(f"dareka//PRON/4/nsubj {one}//NOUN/4/obl de//ADP/2/case {verb}//VERB/0/root")
    corpus = load(bench_store, tmp_path, "verb-last", sentences, language="other")
    assert reading(corpus, "inu ga neko wo kamu") == "nsubj(kamu, inu) obj(kamu, neko)"
    assert reading(corpus, "inu wo neko ga kamu") == "obj(kamu, inu) nsubj(kamu, neko)"
    assert reading(corpus, "dareka uma de miru") == "prep_de(miru, uma)"
    assert not corpus.compose("inu ga neko wo kamu").doubt
    unmarked = corpus.compose("inu neko kamu")
    assert unmarked.doubt
    assert corpus.analysis("inu neko kamu").doubt
    assert "in doubt" in unmarked.top().title
    with pytest.raises(UnknownWord, match="function word"):
        corpus.vector("dareka")


@pytest.mark.parametrize(
    ("language", "words", "text"),
    [
        ("es", ("obrero", "construido/construir", "puente"), "el puente ha sido construido por el obrero"),
        ("pt", ("governo", "aplicada/aplicar", "lei"), "a lei tem sido aplicada pelo governo"),
    ],
)
def test_perfect_passives_need_no_sentences(bench_store, tmp_path, language, words, text):
    agent, verb, patient = words
    sentences = [f"{agent}//NOUN/2/nsubj {verb}/VERB/0/root {patient}//NOUN/2/obj"]
    corpus, lemma = (
        load(bench_store, tmp_path, language, sentences, language=language, examples=False),
        verb.split("/")[1],
    )
    assert reading(corpus, text) == f"obj({lemma}, {patient}) nsubj({lemma}, {agent})"


def test_a_progressive_has_no_agent(bench_store, tmp_path):
    sentences = [
        "passenger//NOUN/0/root carried/carry/VERB/1/acl by//ADP/4/case train//NOUN/2/obl:agent",
        "train//NOUN/2/nsubj carrying/carry/VERB/0/root passenger//NOUN/2/obj",
        "go//VERB/0/root by//ADP/3/case bus//NOUN/1/obl",
    ]
    corpus = load(bench_store, tmp_path, "progressive", sentences * 20, language="en")
    assert reading(corpus, "passenger carried by train") == "obj(carry, passenger) nsubj(carry, train)"
    assert reading(corpus, "passenger carrying by train") == "nsubj(carry, passenger) prep_by(carry, train)"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("passou pela cidade", "prep_por(passar, cidade)"),
        ("falou com a imprensa", "prep_com(falar, imprensa)"),
        ("o suspeito detido pela polícia", "obj(deter, suspeito) nsubj(deter, polícia)"),
    ],
)
def test_only_a_participle_has_an_agent_and_an_article_is_no_marker(portuguese, text, expected):
    assert reading(portuguese, text) == expected


def test_the_parts_of_a_name_hang_from_its_last(portuguese):
    assert reading(portuguese, "Ana Maria Silva") == "compound(Silva, Ana) compound(Silva, Maria)"


@pytest.fixture(scope="module")
def portuguese(bench_store, tmp_path_factory):
    sentences = [
        "passou/passar/VERB/0/root por//ADP/3/case cidade//NOUN/1/obl",
        "falou/falar/VERB/0/root com//ADP/3/case imprensa//NOUN/1/obl",
        "falou/falar/VERB/0/root a//ADP/3/case imprensa//NOUN/1/obl",
        "suspeito//NOUN/0/root detido/deter/VERB/1/acl por//ADP/4/case polícia//NOUN/2/obl:agent",
        "Ana//PROPN/0/root Maria//PROPN/1/flat",
        "Maria//PROPN/0/root Silva//PROPN/1/flat",
        "polícia//NOUN/2/nsubj deteve/deter/VERB/0/root suspeito//NOUN/2/obj",
    ]
    return load(bench_store, tmp_path_factory.mktemp("pt"), "prepositions", sentences * 20, language="pt")


def test_the_order_of_loading_does_not_change_the_grammar(stories, bench_store):
    bench_store.subcorpus("stories", "stories again", where={"shelf": ["a", "b", "c"]})
    found = bench_store.sql("SELECT function_words, grammar FROM depstore.stored_corpora WHERE name LIKE 'stories%%'")
    bench_store.drop("stories again")
    assert len(found) == 2
    assert found[0] == found[1]
    assert ">obj" in " ".join(json.loads(found[0][1]))


def test_a_treebank_reads_its_own_language(bench_store):
    if not TREEBANKS.is_dir():
        pytest.skip("needs the treebanks")
    bench_store.load(TREEBANKS / "en_ewt-ud-dev.conllu.xz", "ewt")
    corpus = bench_store["ewt"]
    corpus.parser = False
    _, refused, _, _, f1, _, f1_if_sure, _ = measure(
        corpus, item_sets(corpus, TREEBANKS / "en_ewt-ud-test.conllu.xz")["clauses"]
    )
    assert refused < 3
    assert f1_if_sure > f1 > 0.6
    assert reading(corpus, "someone found herself 2 good jobs") == "amod(job, good) obj(find, job)"


@needs_model
def test_an_installed_model_reads_a_hard_sentence_unasked(sample, common_store):
    senses = sample.compose(LONG)
    assert {("nsubj", "drank", "mechanic"), ("obj", "poured", "coffee")} <= set(senses.dependencies)
    assert senses["drank"].word == senses["drink"].word
    too_long = f"{LONG} {LONG}"
    assert len(sample.analysis(too_long).dependencies) > 10
    arguments = ["--db", common_store.url, "--corpus", "sample", "compose", too_long, "--parse", "none"]
    assert "more than 30 words" in CliRunner().invoke(depstore, arguments).stderr


@needs_model
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The cake that the boy ate was sweet.", {"obj(eat, cake)", "nsubj(eat, boy)", "nsubj(sweet, cake)"}),
        ("The Boy Ate The Apple", {"nsubj(eat, boy)", "obj(eat, apple)"}),
        ("THE BOY ATE THE APPLE.", {"nsubj(eat, boy)", "obj(eat, apple)"}),
    ],
)
def test_a_model_gives_no_second_subject_and_no_name_for_capitals(orchard, monkeypatch, text, expected):
    monkeypatch.setattr("depstore.phrases._plain.parsing._SURE", 2)
    monkeypatch.setattr("depstore.phrases._plain.parsing._SURE_OF_HEADLINE", 2)
    assert set(re.findall(r"\w+\(.*?\)", reading(orchard, text))) == expected


@pytest.fixture(scope="module")
def orchard(bench_store, tmp_path_factory):
    eaten = [f"boy//NOUN/2/nsubj ate/eat/VERB/0/root {food}//NOUN/2/obj" for food in ("apple", "cake")]
    sweet = ["cake//NOUN/2/nsubj sweet//ADJ/0/root", "Apple//PROPN/2/nsubj sweet//ADJ/0/root"]
    corpus = load(bench_store, tmp_path_factory.mktemp("en"), "orchard", eaten * 20 + sweet, language="en")
    corpus.parser = None
    return corpus


def test_a_short_phrase_imports_no_parser(sample, common_store):
    program = (
        "import sys, depstore; corpus = depstore.connect(sys.argv[1])['sample']; corpus.examples('drink the coffee');"
        "corpus.examples('The cat chased the mouse.'); print('spacy' in sys.modules, 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, common_store.url], text=True) == "False False\n"
