"""Every later release must open a store that an earlier one wrote.

A dump is made once, when its format is released, and is never made again:

    python -m tests.storage.test_released_format
"""

import gzip
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

import depstore
from depstore.storage._catalog import REVISION
from tests.folders import reachable_folder
from tests.storage.helpers import leftovers, rows

DUMPS = Path(__file__).parent / "dumps"
CLAUSES = ["cat drink milk"] * 3 + ["dog drink water", "dog eat meat", "cat eat fish", "dog eat fish"]


def conllu(clauses):
    sentence = "1\t{0}\t{0}\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t{1}s\t{1}\tVERB\t_\t_\t0\troot\t_\t_\n"
    sentence += "3\t{2}\t{2}\tNOUN\t_\t_\t2\tobj\t_\t_\n\n"
    return "".join(sentence.format(*clause.split()) for clause in clauses)


def make_dump():
    with reachable_folder() as folder, depstore.connect(folder / "store") as store:
        sys.stdin = io.TextIOWrapper(io.BytesIO(conllu(CLAUSES).encode()))
        store.load("-", "pets")
        command = [store._database.server.program("pg_dump"), "--no-owner", "--inserts", "-n", "depstore", store.url]
        text = subprocess.run(command, check=True, capture_output=True).stdout
    text = re.sub(rb"(?m)^(\\(un)?restrict |SET transaction_timeout).*\n", b"", text)  # so that any server runs it
    DUMPS.mkdir(exist_ok=True)
    (DUMPS / f"{REVISION}.sql.gz").write_bytes(gzip.compress(text, mtime=0))


@pytest.mark.parametrize("revision", sorted({REVISION, *(path.name.partition(".")[0] for path in DUMPS.glob("*"))}))
def test_a_released_store_opens_answers_and_grows(new_database, tmp_path, revision):
    with new_database() as url:
        rows(url, gzip.decompress((DUMPS / f"{revision}.sql.gz").read_bytes()))
        with depstore.connect(url, create=False) as store:
            pets = store["pets"]
            drinks = [(word.lemma, count, llr) for word, count, llr, _ in pets.preferences("drinks", "obj")]
            assert drinks == [
                ("milk", 3, pytest.approx(5.06203, abs=1e-4)),
                ("water", 1, pytest.approx(1.24295, abs=1e-4)),
            ]
            assert list(store.sql("SELECT marked FROM depstore.examples WHERE dependent = 'meat'")) == [
                ("dog [eats] [meat]",)
            ]
            assert [context for context, _ in pets.vector("milk").top()] == [("obj", "up", ("drink", "VERB"))]
            assert pets.most_similar("milk", 1)[0].word.lemma == "water"
            restored = pets.similarity("nsubj(drink, cat)", "nsubj(eat, dog)")
            assert 0 < restored < 1
            pets.reweigh(top=400)  # which writes the vectors and classes anew
            assert pets.similarity("nsubj(drink, cat)", "nsubj(eat, dog)") == pytest.approx(restored)

            (tmp_path / "same.conllu").write_text(conllu(CLAUSES))
            (tmp_path / "more.conllu").write_text(conllu(["cow drink water"] * 3))
            assert store.load(tmp_path, "pets").loaded == [str(tmp_path / "more.conllu")]
            drinks = [(word.lemma, count) for word, count, *_ in pets.preferences("drink", "obj", measure="count")]
            assert drinks == [("water", 4), ("milk", 3)]
            assert store.subcorpus("pets", "first", where={"source": "standard input"}).sentences == len(CLAUSES)
        assert leftovers(url) == 0


if __name__ == "__main__":
    make_dump()
