"""Vectors as values: arithmetic, pickles, and SciPy's rows."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import depstore
from depstore import Vector
from tests.compose import reference
from tests.paths import SAMPLE

SPORT = "nsubj(run, coach) obj(run, team)"


def weights(vector):
    return dict(vector.top(None))


def test_arithmetic_goes_context_by_context(sample):
    car, truck = sample["car"], sample["truck/NOUN"]
    a, b = weights(car), weights(truck)
    assert car == sample.vector("car") != truck
    assert weights(car + truck) == weights(sum([car, truck])) == pytest.approx(reference.add(a, b))
    assert weights(car * truck) == pytest.approx(reference.multiply(a, b))
    assert weights(truck - car) == pytest.approx({key: b.get(key, 0) - a.get(key, 0) for key in a | b})
    assert 2 * car == car * 2 == np.float32(2) * car == car / 0.5 == car + car == -(-2 * car)
    assert len(car - car) == len(0 * car) == 0
    assert car.cosine(truck) == pytest.approx(reference.cosine(a, b))
    assert car.unit().dot(truck.unit()) == pytest.approx(sample.similarity("car", "truck", recipe="paper"))
    assert len({car, sample["car"], copy.deepcopy(car), truck}) == 2
    assert weights(car) == a


def test_a_sense_is_summed_only_with_what_is_weighed_alike(sample):
    sense = sample.compose("obj(drink, coffee)")["coffee"]
    with pytest.raises(depstore.UsageError, match=r"recipe=sense\.recipe"):
        sample["tea"] + sense
    with pytest.raises(depstore.UsageError, match="drown"):
        sense - sample["tea"]
    tea = sample.vector("tea", recipe=sense.recipe)
    assert (tea + sense).cosine(sense) == pytest.approx((tea + sense).cosine(tea))
    assert len(sample["tea"] * sense) > 0


def test_what_makes_no_vector_is_refused(sample):
    with pytest.raises(depstore.UsageError, match="different spaces"):
        sample["car"] + sample["drink"]
    with pytest.raises(TypeError):
        sample["car"] + 1
    with pytest.raises(TypeError, match="unsupported operand"):
        sample["car"] / sample["truck"]
    with pytest.raises(depstore.UsageError, match="nan"):
        sample["car"] * np.nan
    with pytest.raises(depstore.UsageError, match="finite"):
        Vector.from_weights(dict.fromkeys(sample["car"], np.inf), "noun")
    with pytest.raises(depstore.UsageError, match="keys are contexts"):
        Vector.from_weights({depstore.Context("obj", "up", "drive"): 1}, "noun")
    with pytest.raises(depstore.UsageError, match="keeps its space and its weights"):
        sample.vector(sample["car"], recipe="default")
    with pytest.raises(depstore.UnknownWord):
        sample["xyzzy"]
    with pytest.raises(TypeError):
        list(sample)


@pytest.mark.parametrize("recipe", [None, "default"])
def test_the_neighbours_of_a_sum_are_its_highest_cosines_less_its_own_words(sample, recipe):
    vectors = {word: sample.vector(word, recipe=recipe) for word in sample.matrix("noun").rows}
    tea, beer, car = (sample.vector(word, recipe=recipe) for word in ("tea", "beer", "car"))
    total = tea + beer - 0.5 * car
    expected = {word: total.cosine(each) for word, each in vectors.items() if word.lemma not in ("tea", "beer", "car")}
    assert dict(sample.most_similar(total, None)) == pytest.approx(
        {w: s for w, s in expected.items() if s > 0}, rel=1e-5
    )
    assert sample.similarity(total, "coffee") == pytest.approx(total.cosine(sample.vector("coffee", recipe=recipe)))
    assert dict(sample.most_similar(3 * tea)) == pytest.approx(dict(sample.most_similar("tea")))


def test_a_sum_can_start_a_word_of_a_phrase(sample):
    pet = sample.vector("cat", recipe="default") + sample.vector("dog", recipe="default")
    sense = sample.compose("nsubj(drink, cat)", start={"cat": pet})["cat"]
    fresh = sample.compose("nsubj(drink, cat)")["cat"]
    of_dogs = [context for context, _ in sample.vector("dog").top(None) if not sample.vector("cat")[context]]
    assert sum(sense[context] for context in of_dogs) > sum(fresh[context] for context in of_dogs)
    with pytest.raises(depstore.UsageError, match="its own space"):
        sample.compose("nsubj(drink, cat)", start={"drink": pet})


def test_vectors_and_the_matrix_have_the_same_columns(sample):
    columns, matrix = sample.columns("verb"), sample.matrix("verb", min_contexts=3)
    assert columns == matrix.columns == sorted(columns)
    for vector in (
        sample["run/VERB"],
        sample.compose(SPORT)["run"],
        sample.indirect_vector("team", "obj", "run", inverse=True),
    ):
        row = vector.to_scipy()
        assert row.shape == (1, len(columns))
        assert {columns[column]: weight for column, weight in zip(row.indices, row.data, strict=True)} == weights(
            vector
        )
    place = matrix.rows.index(sample["run/VERB"].word)
    assert (matrix.values[[place]] != sample["run/VERB"].to_scipy()).nnz == 0


def test_a_scipy_row_has_the_neighbours_of_its_vector(sample):
    sense, matrix = sample.compose(SPORT)["run"], sample.matrix("noun")
    assert [row for row in sample.most_similar(sense.to_scipy(), None) if row.word != sense.word] == [
        (word, pytest.approx(score)) for word, score in sample.most_similar(sense, None)
    ]
    first, *others = sample.most_similar(matrix.values[[0]], 4)
    assert first == (matrix.rows[0], pytest.approx(1))
    assert dict(others) == pytest.approx(dict(sample.most_similar(matrix.rows[0], 3, recipe="paper")))
    assert sample.vector(sense.to_scipy()) == sense
    for wrong, message in ((matrix.values, "one row"), (matrix.values[[0]][:, :-1], "make the row again")):
        with pytest.raises(depstore.UsageError, match=message):
            sample.most_similar(wrong)


def test_a_pickle_is_whole_in_another_process_and_after_the_corpus_is_loaded_anew(store, tmp_path):
    store.load(SAMPLE, "a")
    senses = store["a"].compose(SPORT)
    expected = [
        senses["run"].top(None),
        store["a"].most_similar(senses["run"]),
        store["a"].similarity(senses, "manage"),
    ]
    assert pickle.loads(pickle.dumps(senses)) == senses
    assert (pickle.loads(pickle.dumps(senses["run"])).to_scipy() != senses["run"].to_scipy()).nnz == 0
    pickled = pickle.dumps(senses)

    (tmp_path / "reversed.conllu").write_text("\n\n".join(SAMPLE.read_text("utf-8").strip().split("\n\n")[::-1]))
    store.load(tmp_path / "reversed.conllu", "a", replace=True)  # words now have other ids
    program = """import pickle, sys, depstore
senses = pickle.load(sys.stdin.buffer)
top, corpus = senses["run"].top(None), depstore.connect(sys.argv[1])["a"]
pickle.dump([top, corpus.most_similar(senses["run"]), corpus.similarity(senses, "manage")], sys.stdout.buffer)"""
    assert pickle.loads(subprocess.check_output([sys.executable, "-c", program, store.url], input=pickled)) == expected
    assert pickle.loads(pickled)["run"] == store["a"].compose(SPORT)["run"]


def test_vectors_of_two_corpora_meet_by_the_text_of_their_contexts(store, tmp_path):
    (tmp_path / "half.conllu").write_text("\n\n".join(SAMPLE.read_text("utf-8").strip().split("\n\n")[::-2]))
    store.load(SAMPLE, "whole")
    store.load(tmp_path / "half.conllu", "half")
    a, b = store["whole"]["run/VERB"], store["half"]["run/VERB"]
    assert 0 < a.cosine(b) == pytest.approx(reference.cosine(weights(a), weights(b)))
    assert weights(a + b) == pytest.approx(reference.add(weights(a), weights(b)))
    assert store["whole"].vector(b) == b
    assert store["whole"].similarity(store["whole"].vector(b), "run") == pytest.approx(a.cosine(b))
    assert a.cosine(b) < 0.99
    with pytest.raises(depstore.UsageError, match=r"corpus.vector\(vector\)"):
        store["whole"].most_similar(b)


def test_a_vector_can_be_built_from_weights(sample):
    built = Vector.from_weights(weights(sample["tea"]), "noun")
    assert built == sample["tea"]
    assert sample.most_similar(built, 1) == [(sample["tea"].word, pytest.approx(1))]
