from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest

import depstore
from tests.storage.helpers import state, write_corpus


class Text(NamedTuple):
    path: Path
    counts: Counter


class Texts(NamedTuple):
    a: Text
    b: Text
    """Large enough that adding it to `a` writes all dependencies anew."""
    small: Text
    """Small enough that adding it to `a` changes them in place."""


@pytest.fixture(scope="session")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("texts")
    paths = {folder / "a.conllu": 200, folder / "b.conllu": 80, folder / "small.conllu": 3}
    return Texts(*(Text(path, write_corpus(path, size, seed=size)) for path, size in paths.items()))


@pytest.fixture(scope="session")
def template_with_a(new_database, template, texts):
    with new_database(template) as url:
        with depstore.connect(url) as store:
            store.load(texts.a.path, "c")
        yield url


@pytest.fixture
def loaded(new_database, template_with_a):
    """A store that holds text `a` as the corpus "c"."""
    with new_database(template_with_a) as url, depstore.connect(url) as store:
        yield store


@pytest.fixture(scope="session")
def expected(new_database, template, texts):
    """The state that loading the named texts at once gives: `expected("a", "b")`."""
    with new_database(template) as url, depstore.connect(url) as store:

        def find(*names):
            if (corpus := " ".join(names)) not in store:
                store.load([getattr(texts, name).path for name in names], corpus)
            return state(url, corpus)

        yield find
