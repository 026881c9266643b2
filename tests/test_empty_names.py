"""An empty name, as an unset shell variable gives, never stands for a default."""

import click
import pytest

import depstore
from depstore import DepstoreError, UsageError, cli
from tests.exchange.helpers import invoke
from tests.paths import ROOT, SAMPLE

STIMULI = ROOT / "docs" / "stimuli.csv"


@pytest.fixture(autouse=True)
def nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DEPSTORE_DB", raising=False)
    yield
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", [("drop", "", "-y"), ("drop", "-y", "--corpus", ""), ("--corpus", " ", "drop", "-y")])
def test_drop_keeps_the_only_corpus(store, url, words):
    store.load(SAMPLE)
    assert "empty" in invoke(*words, db=url).stderr
    assert list(store) == ["main"]


@pytest.mark.parametrize("name", cli.depstore.commands)
def test_no_option_takes_an_empty_value(name):
    options = [each for each in cli.depstore.commands[name].params if isinstance(each, click.Option)]
    for option in (each.opts[-1] for each in options if not each.is_flag):
        assert f"'{option}'" in invoke(name, option, "", db="missing").stderr.splitlines()[-1]


def test_the_store(monkeypatch):
    assert "empty" in invoke("load", SAMPLE, db="").stderr
    with pytest.raises(UsageError, match="empty"):
        depstore.connect("")
    monkeypatch.setenv("DEPSTORE_DB", "")
    with pytest.raises(UsageError, match="DEPSTORE_DB is empty"):
        depstore.connect()


@pytest.mark.parametrize(
    "call",
    [
        "store.info('')",
        "store.drop('')",
        "store.rules('')",
        "store['']",
        "store.load('', 'refused')",
        "store.load(SAMPLE, '')",
        *(
            f"store.load(SAMPLE, 'refused', {name}='')"
            for name in ("rules", "language", "parse", "cluster", "encoding")
        ),
        "store.import_counts('', 'refused')",
        "store.info().write('')",
        "store.info().write('a.csv', '')",
        "corpus.reweigh(measure='')",
        "corpus.export_counts('', 'csv')",
        "corpus.export_vectors('', format='npz')",
        "corpus.export_vectors('', format='dissect')",
        "corpus.export_vectors('a.npz', format='')",
        "corpus.similarity('dog', 'cat', recipe='')",
        "corpus.paradigmatic_class('run', 'obj', space='')",
        "corpus.thematic_fit('')",
        "corpus.thematic_fit(STIMULI, '')",
        "corpus.thematic_fit(STIMULI, encoding='')",
        "corpus.thematic_fit(STIMULI, columns={'verb': ''})",
        "depstore.evaluate(corpus, 'observed', '')",
    ],
)
def test_the_api(common_store, sample, call):
    with pytest.raises(DepstoreError, match=r"empty|''|Cannot (tell|write)"):
        eval(call, globals(), {"store": common_store, "corpus": sample})
    assert "refused" not in common_store
