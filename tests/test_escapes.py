"""Control characters from a corpus or a file's name never reach a terminal."""

import os
import pty
import subprocess
import sys

import pytest

from depstore import UnknownWord
from tests.exchange.helpers import invoke

LEMMA = "dog\x1b[2J\x9b\u202e"
SHOWN = r"dog\x1b[2J\x9b\u202e"


@pytest.fixture
def path(tmp_path):
    path = tmp_path / f"{LEMMA}.conllu"
    path.write_text(
        f"1\t{LEMMA}\t{LEMMA}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tran\trun\tVERB\t_\t_\t0\troot\t_\t_\n\n", "utf-8"
    )
    return path


def assert_spelt_out(text):
    assert SHOWN.lower() in text.lower()
    assert not set("\x1b\x9b\u202e") & set(text)


def test_did_you_mean(store, path):
    store.load(path)
    with pytest.raises(UnknownWord, match="Did you mean") as caught:
        store.corpus().vector(LEMMA.replace("o", "u"))
    assert_spelt_out(str(caught.value))


def test_messages_and_titles(store, url, path):
    store.load(path)
    for words in (
        ("load", path),
        ("load", path, "--format", "csv"),
        ("load", path.with_suffix(".missing")),
        ("info", path),
        ("drop",),
    ):
        assert_spelt_out(invoke(*words, db=url, input="n", color=True).output)
    assert_spelt_out(invoke("compose", f"nsubj(run, {LEMMA})", "--format", "csv", db=url, color=True).stderr)


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_cells_are_spelt_out_in_a_terminal_and_exact_in_a_pipe(store, url, path, format):
    store.load(path)
    words = ["preferences", "run", "nsubj", "--format", format]
    assert LEMMA.lower() in invoke(*words, db=url).stdout
    screen, terminal = pty.openpty()
    subprocess.run([sys.executable, "-m", "depstore", "--db", url, *words], stdout=terminal, check=True)
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        assert_spelt_out(shown.read(10_000).decode())
