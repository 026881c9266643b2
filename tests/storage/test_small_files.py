"""Small files are read together, with the result of reading each alone."""

import gzip

import pytest

from depstore import InputError
from depstore.load._counting import batches
from tests.load.helpers import sentence
from tests.storage.test_rebuilding import SENTENCES, everything, invoke

SPANISH = sentence(
    "el/DET gato/NOUN de/ADP el/DET vecino/NOUN se/PRON lavar/VERB", "2.det 7.nsubj 5.case 5.det 2.nmod 7.expl 0.root"
)
SPACY = sentence("the/DET cat/NOUN sit/VERB on/ADP mat/NOUN", "2.det 3.nsubj 0.ROOT 3.prep 4.pobj")


@pytest.fixture
def folder(tmp_path):
    texts = [f"# newdoc\n# part = {start}\n" + "".join(SENTENCES[start : start + 2]) for start in range(0, 140, 2)]
    texts[3:3] = [
        SPANISH * 3,
        SPACY.rstrip(),
        texts[0],
        SPACY * 2 + "# newdoc id = empty\n",
        "\ufeff" + SENTENCES[140].replace("\n", "\r\n"),
        SENTENCES[141] + "1\tbroken\n",
        SENTENCES[142] + SPACY.replace("det", "strange"),
        "# global.columns = ID LEMMA UPOS HEAD DEPREL\n1\tdog\tNOUN\t2\tnsubj\n2\tbark\tVERB\t0\troot\n",
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"{number:02}.conllu").write_bytes(text.encode())
    (tmp_path / "50.conllu.gz").write_bytes(gzip.compress(SENTENCES[143].encode()))
    return tmp_path


def test_together_equals_one_by_one(store, folder, monkeypatch):
    alone, count_source = [], batches.count_source
    monkeypatch.setattr(batches, "count_source", lambda *given: alone.append(given[0]) or count_source(*given))
    together = store.load(folder, "c", skip_bad=True)
    assert len(alone) == 2
    monkeypatch.setattr(batches, "_FEWEST_FILES", 1000)
    singly = store.load(folder, "singly", skip_bad=True)
    assert everything(store.url) == everything(store.url, "singly")
    assert str(together).split(" s: ")[1] == str(singly).split(" s: ")[1]

    for corpus in ("c", "singly"):
        store.remove(corpus, folder / "20.conllu")
    assert everything(store.url) == everything(store.url, "singly")
    assert len(invoke(store, "info").stdout) < 24 * 160
    assert len(repr(store.info())) < 24 * 160
    assert len(invoke(store, "sources", "--corpus", "c").stdout.splitlines()) == 2 + 77


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n1\tbroken\n", "line 2: the line has 2"), ("", "holds no sentence"), (SPACY.replace("NOUN", "NN"), "line 2")],
)
def test_a_bad_file_among_them_is_named(store, folder, text, message):
    (folder / "08.conllu").write_text(text)
    with pytest.raises(InputError, match=rf"08\.conllu.*{message}"):
        store.load(folder, "c")
