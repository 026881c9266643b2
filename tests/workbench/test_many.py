"""Looking up and reading many words and phrases at once."""

import pytest

from depstore import Node, UnknownWord, UsageError, Word
from depstore.phrases import word_order


def test_many_words_are_found_as_each_one_is(sample):
    words = ["mice", "zorble", "drink/VERB", Word("car", "NOUN")]
    assert sample.lookups(words) == list(map(sample.lookup, words))
    known = [words[0], *words[2:]]
    assert sample.vectors(known, recipe="default") == [sample.vector(word, recipe="default") for word in known]
    with pytest.raises(UnknownWord, match="zorble"):
        sample.vectors(words)
    with pytest.raises(UsageError, match="takes a list"):
        sample.lookups("car")


def test_the_vocabulary_is_the_matrixs_rows(sample):
    words = sample.vocabulary("verb", min_contexts=3)
    assert [row.word for row in words] == sample.matrix("verb", min_contexts=3).rows
    assert 0 < len(words) < len(sample.vocabulary("verb"))


def test_relations_have_their_counts(sample, common_store):
    query = "SELECT relation, sum(count) FROM depstore.preferences WHERE corpus = 'sample' GROUP BY 1"
    assert sample.relations == dict(common_store.sql(query))


def test_an_analysis_has_the_keys_and_dependencies_of_the_senses(sample):
    for phrase in ("the old coach ran teams", "obj(chase, dog#2) nsubj(chase, dog)"):
        analysis, senses = sample.analysis(phrase), sample.compose(phrase)
        assert {key: node.word for key, node in analysis.words.items()} == {key: senses[key].word for key in senses}
        assert (analysis.dependencies, analysis.words[analysis.head].word.pos) == (senses.dependencies, "VERB")


def test_an_analysis_names_unknown_words_and_a_batch_its_faults(sample):
    partial, broken = sample.analyses(["obj(drank, zorble)", "obj(drink"])
    assert list(partial.words.values()) == [Node("drank", Word("drink", "VERB"), None), Node("zorble", None, None)]
    assert (partial.unknown, partial.error, broken.words) == (["zorble"], None, {})
    with pytest.raises(UsageError, match="expected ','") as raised:
        sample.analysis("obj(drink")
    assert str(raised.value) == str(broken.error)


def test_prepositions_stand_before_their_whole_phrase():
    row = word_order([("amod", "town", "old"), ("prep_out_of", "run", "town"), ("nsubj", "run", "dog")])
    assert list(row.items()) == [("dog", []), ("run", []), ("old", ["out", "of"]), ("town", [])]
