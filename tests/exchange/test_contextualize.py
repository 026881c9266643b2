"""A sense for each token of files, sentences and hits. `compose` is the reference."""

import lzma
import pickle
from importlib.util import find_spec

import conllu
import numpy as np
import pytest
from scipy.sparse import vstack

import depstore
from depstore import InputError, Recipe, UsageError, Word
from depstore.compose.recipes.default import Default
from depstore.exchange._tokens import files, hits, sentences
from tests.paths import CASES, SAMPLE

PARSES = conllu.parse(SAMPLE.read_text("utf-8"))
ODD = """\
1	Dogs	dog	NOUN	_	_	2	nsubj	_	_
2	zorb	zorb	VERB	_	_	0	root	_	_

1	Oh	oh	INTJ	_	_	0	root	_	_

1	Coaches	Coach	PROPN	_	_	2	nsubj	_	_
2	drink	drink	VERB	_	_	0	root	_	_
3	betwixt	betwixt	ADP	_	_	4	case	_	_
4	cars	car	NOUN	_	_	2	obl	_	_
5	and	and	CCONJ	_	_	6	cc	_	_
6	cars	car	NOUN	_	_	4	conj	_	_

"""
"""An unknown word, no content word, a name that is known as a noun, an unknown relation, and a word twice."""


class Deaf(Default):
    def restrict(self, model, step):
        return step.sense


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(files, "BLOCK_BYTES", 8000)
    monkeypatch.setattr(sentences, "SENTENCES_AT_ONCE", 16)
    monkeypatch.setattr(hits, "HITS_AT_ONCE", 1)


def row_of(found, token):
    return found.matrices[token.space][[token.row]]


def assert_as_composed(corpus, found, phrases, **options):
    composed = [corpus.compose(phrase, **options) for phrase in phrases]
    assert len(found.tokens) == sum(len(each) + len(each.unknown) for each in composed) > 0
    for token in found.tokens:
        senses, row = composed[token.sentence], row_of(found, token)
        if not token.known:
            assert Word(token.lemma, token.pos) in senses.unknown
            assert (row.nnz, token.heard) == (0, False)
            continue
        is_parse = not isinstance(phrases[token.sentence], str) or corpus.parser
        sense = senses[token.token if is_parse else token.form]
        expected = sense.to_scipy()
        assert abs(row - expected).max() <= 1e-9 * expected.max(), token
        assert token.heard == bool(sense.heard), token


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": "left-to-right"},
        {"order": "both"},
        {"order": "least-ambiguous"},
        {"steps": 1},
        {"objects": "lemma+rel"},
        {"operator": "add"},
        {"recipe": "paper"},
        {"recipe": "depfunc"},
        {"recipe": Deaf()},
    ],
    ids=lambda options: str(options)[:30],
)
def test_each_row_is_the_sense_that_compose_gives(sample, tmp_path, options):
    parses = [*(PARSES[::12] if options else PARSES), *conllu.parse(ODD)]
    (path := tmp_path / "some.conllu").write_text("".join(parse.serialize() for parse in parses), "utf-8")
    assert_as_composed(sample, sample.contextualize(path, **options), parses, **options)


def test_only_the_default_steps_go_in_bulk():
    assert Recipe.named().bulk()
    assert not any(recipe.bulk() for recipe in (Deaf(), Recipe.named("paper"), Recipe.named(operator="add")))


def test_real_sentences_get_the_senses_that_compose_gives(store, shared):
    path = shared / "conllu/treebanks/en_ewt-ud-dev.conllu.xz"
    store.load(path, "ewt")
    text = lzma.decompress(path.with_name("en_ewt-ud-test.conllu.xz").read_bytes()).decode()
    parses = conllu.parse("\n\n".join(text.split("\n\n")[:-1:40]))
    assert_as_composed(store["ewt"], store["ewt"].contextualize(parses), parses)


def test_the_table_cites_tokens_and_shows_the_unknown_and_the_unheard(sample, tmp_path):
    (path := tmp_path / "my odd file.conllu").write_text("# sent_id = first\n" + ODD, "utf-8")
    found = sample.contextualize(str(path))
    assert found.tokens[:3] == [
        (str(path), 2, 0, "first", 1, "Dogs", "dog", "NOUN", "noun", 0, True, False, None),
        (str(path), 2, 0, "first", 2, "zorb", "zorb", "VERB", "verb", 0, False, False, None),
        (str(path), 7, 2, None, 1, "Coaches", "Coach", "PROPN", "noun", 1, True, True, None),
    ]
    assert found.tally[:3] == (6, 1, 1)
    assert (row_of(found, found.tokens[0]) != sample.vector("dog", recipe="default").to_scipy()).nnz == 0


def test_columns_are_those_of_the_corpus_and_outlive_the_store(sample, common_store):
    with depstore.connect(common_store.url) as store:
        found = store["sample"].contextualize(PARSES[0])
    found = pickle.loads(pickle.dumps(found))
    assert list(found.matrices) == ["noun", "verb", "adjective", "adverb"]
    for space, names in found.columns.items():
        expected = sample.columns(space)
        assert names == expected
        assert found.matrices[space].shape[1] == len(expected)
    names, expected = found.columns["noun"], sample.columns("noun")
    assert (names[-1], names[[2, 0]], names[1:3]) == (expected[-1], [expected[2], expected[0]], expected[1:3])


def test_sentences_may_be_any_phrases_from_any_iterable(sample):
    phrases = ["obj(run, team) nsubj(run, coach)", *PARSES[:20], "nsubj(run, coach) obj(run, team)", "sip beer", "tea"]
    found = sample.contextualize(iter(phrases))
    assert_as_composed(sample, found, phrases)
    assert {token.sent_id for token in found.tokens if token.sentence == 1} == {PARSES[0].metadata.get("sent_id")}
    assert sample.contextualize([]).matrices["verb"].shape == (0, len(sample.columns("verb")))


def test_batches_add_up_to_the_whole(sample):
    whole, batches = sample.contextualize(SAMPLE), list(sample.contextualize_batches(SAMPLE))
    assert len(batches) > 3
    assert [token._replace(row=0) for batch in batches for token in batch.tokens] == [
        token._replace(row=0) for token in whole.tokens
    ]
    assert (vstack([batch.matrices["verb"] for batch in batches]) != whole.matrices["verb"]).nnz == 0
    assert (row_of(batches[-1], batches[-1].tokens[-1]) != row_of(whole, whole.tokens[-1])).nnz == 0


def test_batches_read_no_further_than_they_must(sample):
    batches = sample.contextualize_batches(iter(lambda: PARSES[0], None))  # it never ends
    assert len(next(batches)) == 16 * len(sample.compose(PARSES[0]))
    batches.close()
    assert sample.similarity("tea", "coffee") > 0


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_hits_are_the_tokens_of_the_loaded_files(store, tmp_path, recipe):
    (path := tmp_path / "odd.conllu").write_text(ODD, "utf-8")
    store.load(SAMPLE, "two")
    store.load(path, "two")
    corpus = store["two"]
    for word in ("car", "drink/VERB"):
        found, read = (corpus.contextualize(source, word=word, recipe=recipe) for source in (None, [SAMPLE, path]))
        assert [token._replace(sentence=0) for token in found.tokens] == [t._replace(sentence=0) for t in read.tokens]
        assert len({token.sentence for token in found.tokens}) == len({token.sentence for token in read.tokens}) > 2
        ((space, matrix),) = found.matrices.items()
        assert abs(matrix - read.matrices[space]).max() <= 1e-9 * matrix.max()
    assert [len(corpus.contextualize(Word("car", "NOUN"), topn=count)) for count in (0, 3)] == [0, 3]


def test_hits_need_the_sentences(store):
    store.load(SAMPLE, "bare", examples=False)
    with pytest.raises(UsageError, match="--examples"):
        store["bare"].contextualize(word="coach")
    assert len(store["bare"].contextualize(SAMPLE, word="coach")) > 5


def test_dense_vectors_keep_cosines_and_ignore_the_rest_of_the_call(sample):
    sparse = sample.contextualize(SAMPLE, space="noun").matrices["noun"]
    found = sample.contextualize(SAMPLE, dimensions=1024)
    dense = found.matrices["noun"]
    assert (dense.shape, dense.dtype, found.columns) == ((sparse.shape[0], 1024), np.float32, {})
    assert np.abs(dense @ dense.T - (sparse @ sparse.T).toarray()).mean() < 0.04
    alone = sample.contextualize(PARSES[-1], dimensions=1024).matrices["noun"]
    assert np.array_equal(alone, dense[-len(alone) :])


def test_dense_vectors_do_not_depend_on_the_order_of_loading(sample, store, tmp_path):
    (path := tmp_path / "reversed.conllu").write_text("".join(parse.serialize() for parse in PARSES[::-1]), "utf-8")
    store.load(path, "reversed")
    ours, theirs = (
        each.contextualize(PARSES[:9], dimensions=64, recipe="paper") for each in (sample, store["reversed"])
    )
    assert ours.matrices["noun"].any()
    assert ours.matrices["noun"] == pytest.approx(theirs.matrices["noun"], abs=1e-6)


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="needs spaCy's model en_core_web_sm")
def test_raw_text_goes_through_the_parser(sample, tmp_path):
    corpus, texts = depstore.Corpus(sample._snapshots.database, "sample"), ["The coach drank tea.", "Dogs chase cats."]
    corpus.parser = "en_core_web_sm"
    (tmp_path / "note.txt").write_text("\n\n".join(texts))
    found = corpus.contextualize(tmp_path)
    assert [token.line for token in found.tokens] == [1, 1, 1, 3, 3, 3]
    assert_as_composed(corpus, found, texts)
    assert_as_composed(corpus, corpus.contextualize(texts), texts)
    assert len(corpus.contextualize(SAMPLE)) == len(sample.contextualize(SAMPLE))


def test_a_bad_sentence_is_refused_or_skipped(sample):
    with pytest.raises(InputError, match=r"bad-cycle.conllu, line \d+"):
        sample.contextualize(CASES / "bad-cycle.conllu")
    found = sample.contextualize(CASES / "bad-cycle.conllu", skip_bad=True)
    assert (found.tally.skipped, len(found.tally.faults)) == (1, 1)
    assert 0 < len(found) < len(sample.contextualize(CASES / "base.conllu"))
    with pytest.raises(UsageError, match="at index 17"):
        sample.contextualize([*PARSES[:17], conllu.parse(ODD.replace("0\troot", "1\troot", 1))[0], PARSES[0]])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "nothing to contextualize"),
        ({"source": "coach"}, "word="),
        ({"source": "no such file.conllu"}, "no such file"),
        ({"source": CASES / "bad-no-lemmas.conllu"}, "no word has a lemma"),
        ({"source": CASES / "bad-empty.conllu"}, "no sentence"),
        ({"source": 7}, "Cannot take 7"),
        ({"source": SAMPLE, "topn": 3}, "topn"),
        ({"source": SAMPLE, "dimensions": 10**9}, "dimensions"),
        ({"source": SAMPLE, "space": "nouns"}, "Choose from"),
        ({"word": "xyzzy"}, "no word"),
    ],
)
def test_mistakes_are_named(sample, arguments, message):
    with pytest.raises(depstore.DepstoreError, match=message):
        sample.contextualize(**arguments)


def test_senses_do_not_depend_on_what_the_cache_keeps(sample, common_store, monkeypatch):
    expected = sample.contextualize(PARSES[:9]).matrices["noun"]
    monkeypatch.setattr("depstore.storage._snapshot.CACHE_BYTES", 0)
    with depstore.connect(common_store.url) as store:
        assert (store["sample"].contextualize(PARSES[:9]).matrices["noun"] != expected).nnz == 0
