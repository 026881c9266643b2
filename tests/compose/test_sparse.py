"""What a user's recipe may hand to the compiled loops, which check no bounds."""

import numpy as np
import pytest

from depstore import Recipe, UsageError
from depstore.compose import Sparse, summed

FIVE = Sparse(np.arange(5), np.arange(1.0, 6))


def entries(vector):
    return dict(zip(vector.ids.tolist(), vector.weights.tolist(), strict=True))


def in_a_recipe(corpus, function):
    """The function's result for a model and the class of things that are drunk."""
    found = []

    class Asking(Recipe):
        def prefer(self, model, slot, word):
            found.append(function(model, model.best_members([slot])[0].members))
            return model.vector(word.id)

    corpus.indirect_vector("drink", "obj", "tea", recipe=Asking())
    return found[0]


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Sparse(np.arange(5), np.ones(2)),
        lambda: Sparse(np.ones((2, 2), int), np.ones((2, 2))),
        lambda: summed(np.arange(5), np.ones(2)),
        lambda: FIVE.reweighted(np.ones(6)),
        lambda: FIVE.where(np.array([True])),
        lambda: FIVE.trimmed(-1),
        lambda: FIVE.strongest(-1),
        lambda: FIVE.ranked(1.5),
    ],
)
def test_lengths_and_counts_are_checked(mistake):
    with pytest.raises(UsageError):
        mistake()


@pytest.mark.parametrize("kind", [list, np.float32, np.int32, lambda values: np.repeat(values, 2)[::2]])
def test_weights_may_be_of_any_type(kind):
    assert entries(Sparse([7, 8, 9, 10], kind([1, 3, 1, 4])).trimmed(2)) == pytest.approx({8: 0.6, 10: 0.8})


def test_trimming_keeps_no_negative_weight():
    assert not len(Sparse(np.arange(100_000), -np.ones(100_000)).trimmed(3))


def test_sum_and_abs():
    assert entries(sum([FIVE, abs(-FIVE)])) == entries(2 * FIVE)


@pytest.mark.parametrize("factor", [0, -1, 5e-324])
def test_words_of_no_weight_add_nothing_to_a_sum(sample, factor):
    def both(model, members):
        ids = np.tile(members.ids, 10_000)
        return model.sums([Sparse(ids, np.append(np.full(len(ids) - 1, factor), 1))])[0], model.lent(ids[-1])

    total, last = map(entries, in_a_recipe(sample, both))
    assert {id: weight for id, weight in total.items() if abs(weight) > 1e-300} == pytest.approx(last)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda model, members: model.sum(model.vector(int(members.ids[0]))),
        lambda model, members: model.lent(-1),
        lambda model, members: model.sums([members], keep=-1),
    ],
)
def test_a_sum_takes_only_words(sample, mistake):
    with pytest.raises(UsageError):
        in_a_recipe(sample, mistake)
