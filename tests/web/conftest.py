"""A store with two corpora, the page as a Flask client sees it, and the page as `depstore serve` serves it."""

import os
import signal
import subprocess
import sys

import pytest

import depstore
from depstore.web import create_app
from tests.paths import CASES, SAMPLE
from tests.web.pages import ODD_LEMMAS, ODD_MARKER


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
def address(two_corpora):
    """The URL that `depstore serve --port 0` printed. At the end, Ctrl-C must stop it quietly."""
    command = [sys.executable, "-m", "depstore", "serve", "--port", "0", "--corpus", "sample"]
    environment = os.environ | {"DEPSTORE_DB": two_corpora.url}
    with subprocess.Popen(
        command,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    ) as server:
        try:
            yield server.stdout.readline().strip()
            server.send_signal(signal.SIGINT)
            assert (*server.communicate(timeout=60), server.returncode) == ("", "", 0)
        finally:
            server.kill()
