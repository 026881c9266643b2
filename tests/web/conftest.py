"""A store with two corpora, the page as a Flask client sees it, and the page as `depstore serve` serves it."""

import pytest

import depstore
from depstore.web import create_app
from tests.paths import CASES, SAMPLE
from tests.web.pages import ODD_LEMMAS, ODD_MARKER
from tests.web.servers import served


def conllu_of(*tokens):
    lines = (
        f"{number}\t{lemma}\t{lemma}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (lemma, pos, head, label) in enumerate(tokens, 1)
    )
    return "".join(lines) + "\n"


@pytest.fixture(scope="package")
def two_corpora(new_database, template, tmp_path_factory):
    odd = tmp_path_factory.mktemp("web") / "<i>odd.conllu"
    sentences = [
        conllu_of(("😀", "SYM", 2, "dep"), ("notice", "VERB", 0, "root"), (lemma, "NOUN", 2, "obj"))
        for lemma in ODD_LEMMAS
    ]
    sentences += [
        conllu_of(("run", "VERB", 0, "root"), (ODD_MARKER, "ADP", 3, "case"), ("park", "NOUN", 1, "obl")),
        conllu_of(("run", "VERB", 0, "root"), ("team", "NOUN", 1, "obj"), ("run", "VERB", 1, "conj")),
        conllu_of(("long", "ADJ", 2, "amod"), ("run", "NOUN", 0, "root")),
    ]
    odd.write_text("".join(sentences), encoding="utf-8")
    with new_database(template) as url, depstore.connect(url) as store:
        store.load(SAMPLE, "sample")
        store.load([CASES / "odd-markup.conllu", odd], "odd")
        yield store


@pytest.fixture(scope="package")
def client(two_corpora):
    return create_app(two_corpora, "sample").test_client()


@pytest.fixture(scope="package")
def state_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("state")


@pytest.fixture(scope="package")
def printed(two_corpora, state_folder):
    with served(two_corpora, state_folder, "--corpus", "sample") as printed:
        yield printed


@pytest.fixture(scope="package")
def address(printed):
    """The page's URL without its token."""
    return printed.partition("?")[0]
