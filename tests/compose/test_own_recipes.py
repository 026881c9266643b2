"""Recipes, operators and measures that users write."""

import math

import numpy as np
import pytest

import depstore
from depstore import Recipe, Word
from depstore.compose import Default, Paper
from depstore.storage._counts import StoredCounts
from tests.compose import reference
from tests.storage.helpers import write_corpus

A, B = "nsubj(run, coach) obj(run, team)", "nsubj(manage, coach) obj(manage, club)"
CLAUSE = [("obj", Word("run", "VERB"), Word("team", "NOUN")), ("nsubj", Word("run", "VERB"), Word("coach", "NOUN"))]


def weights(vector):
    return dict(vector.top(None))


class Rooted(Recipe):
    power: float = 0.5

    def weigh(self, rows):
        return rows.weights**self.power

    def prefer(self, model, slot, word):
        return model.sum(model.best_members([slot])[0].members.ranked(2))

    def restrict(self, model, step):
        return step.sense.unit() + self.prefer(model, step.slot, step.word).unit()

    def compare(self, model, a, b):
        return a.head.cosine(b.head) ** 2


def test_each_step_of_a_recipe_is_the_users(sample):
    def rooted(word):
        return {context: math.sqrt(weight) for context, weight in weights(sample[word]).items()}

    def unit(vector):
        return {key: weight / math.hypot(*vector.values()) for key, weight in vector.items()}

    preference = {}
    for member in sample.paradigmatic_class("team", "obj", 2, inverse=True):
        preference = reference.add(preference, {c: member.weight * w for c, w in rooted(member.word).items()})
    sense = sample.compose("obj(run, team)", recipe=Rooted())["run"]
    assert weights(sense) == pytest.approx(reference.add(unit(rooted("run/VERB")), unit(preference)))
    assert sample.similarity(sense, "manage") == pytest.approx(reference.cosine(weights(sense), rooted("manage")) ** 2)
    assert sense.recipe.name == "rooted"


CALLS = {
    "vector": lambda corpus, **o: corpus.vector("run/VERB", **o).top(),
    "indirect_vector": lambda corpus, **o: corpus.indirect_vector("run", "obj", "team", **o).top(),
    "compose": lambda corpus, **o: corpus.compose(A, **o).top(),
    "compositions": lambda corpus, **o: corpus.compositions([A], **o)[0].top(),
    "similarity": lambda corpus, **o: corpus.similarity(A, B, steps=1, **o),
    "similarities": lambda corpus, **o: corpus.similarities([(A, B)], steps=1, **o).tolist(),
    "explain_similarity": lambda corpus, **o: corpus.explain_similarity(A, B, **o),
    "explain_sense": lambda corpus, **o: corpus.explain_sense(corpus.compose(A, **o)["run"]),
    "most_similar": lambda corpus, **o: corpus.most_similar(A, **o),
    "thesaurus": lambda corpus, **o: corpus.thesaurus("car", **o),
    "substitutes": lambda corpus, **o: corpus.substitutes(A, "run", **o),
    "matrix": lambda corpus, **o: corpus.matrix("verb", **o).values.data.tolist(),
}


@pytest.mark.parametrize("method", CALLS)
def test_every_method_uses_a_users_recipe_and_its_numbers(sample, method):
    class Powered(Paper):
        power: float = 1

        def weigh(self, rows):
            return rows.weights**self.power

    call = CALLS[method]
    assert call(sample, recipe=Powered()) == call(sample, recipe="paper") != call(sample, recipe=Powered(), power=0.1)
    assert call(sample, recipe="paper", operator=lambda a, b: a + b) == call(sample, recipe="paper", operator="add")


@pytest.mark.parametrize(
    ("operator", "by_hand"),
    [
        (np.minimum, lambda a, b: {key: min(a[key], b[key]) for key in a.keys() & b.keys()}),
        (lambda a, b: 2 * a + np.sqrt(b), lambda a, b: reference.add(reference.add(a, a), {k: b[k] ** 0.5 for k in b})),
    ],
)
def test_a_function_is_the_operator_of_every_equation(sample, common_store, operator, by_hand):
    senses = sample.compose(CLAUSE, recipe="paper", order="listed", operator=operator)
    for word, sense in reference.compose(reference.direct_vectors(common_store, "sample"), CLAUSE, by_hand).items():
        assert weights(senses[word]) == pytest.approx(sense)
    assert sample.compose(A, operator=operator) != sample.compose(A)


def test_a_changed_number_gives_no_stale_answer(sample):
    class Mine(Default):
        power = 1

        def weigh(self, rows):
            return super().weigh(rows) ** self.power

    before = sample.similarity(A, B, recipe=Mine())
    assert before == sample.similarity(A, B)
    Mine.power = 2
    assert sample.similarity(A, B, recipe=Mine()) != before
    for option, value in {
        "noise": 1,
        "damping": 1,
        "like_classes": 2,
        "borrowing": 3,
        "head_weight": 1,
    }.items():
        assert sample.similarity(A, B, **{option: value}) != before, option
    with pytest.raises(AttributeError):
        Mine().noise = 1


@pytest.mark.parametrize("kind", [list, np.array])
def test_a_number_that_is_changed_in_place_or_in_a_mixin_gives_no_stale_answer(sample, kind):
    class Numbers:
        powers = kind([1])

    class Mine(Recipe, Numbers):
        def weigh(self, rows):
            return rows.weights ** self.powers[0]

    before = sample.vector("car", recipe=Mine())
    Numbers.powers[0] = 2
    assert weights(sample.vector("car", recipe=Mine())) == pytest.approx(weights(before * before))


def test_changing_a_vector_in_place_changes_no_other_answer(sample):
    def in_place(sense, preference):
        sense.weights *= preference.at(sense.ids)
        preference.weights[:] = 0
        return sense.nonzero()

    before = weights(sample["team"]), sample.compose(A, recipe="paper").top(None)
    assert set(sample.compose(A, recipe="paper", operator=in_place).top(None)) == set(before[1])
    sample["team"].sparse.weights[:] = 1
    assert (weights(sample["team"]), sample.compose(A, recipe="paper").top(None)) == before


def test_a_recipe_cannot_change_a_cached_vector(sample):
    class Rebinding(Paper):
        def restrict(self, model, step):
            step.sense.weights = step.sense.weights + 1
            return step.sense

    class InPlace(Paper):
        def restrict(self, model, step):
            step.sense.weights[0] = 0

    before = weights(sample["team"])
    assert weights(sample.compose(A, recipe=Rebinding())["team"]) == {key: each + 1 for key, each in before.items()}
    for start in (None, {"team": sample.vector("team", recipe="paper")}):
        with pytest.raises(ValueError, match="read-only"):
            sample.compose("obj(run, team)", start=start, recipe=InPlace())
    assert weights(sample["team"]) == weights(sample.vector("team", recipe=Rebinding())) == before


def test_a_users_steps_may_read_any_option(sample):
    class Ordered(Recipe):
        def weigh(self, rows):
            return rows.weights * (2 if self.order == "listed" else 1)

    plain = sample.vector("car", recipe=Ordered())
    assert sample.vector("car", recipe=Ordered(), order="listed") == 2 * plain != plain
    assert sample.vector("car", recipe="default") != plain  # which a sum would refuse


def test_options_that_change_only_senses_share_the_words_vectors(sample, monkeypatch):
    usual = sample.similarity(A, B)
    monkeypatch.setattr(StoredCounts, "top_contexts", None)
    assert sample.similarity(A, B, damping=0.9, borrowing=2) != usual


def test_a_subclass_can_change_an_option_without_annotating_it(sample):
    class Additive(Paper):
        operator = "add"

    assert sample.similarity(A, B, recipe=Additive()) == sample.similarity(A, B, recipe="paper", operator="add")


@pytest.mark.parametrize("recipe", ["default", "paper", "depfunc"])
def test_a_users_measure_gives_what_reweighing_by_it_would(store, tmp_path, recipe):
    def lmi(count, word_total, context_total, total):
        return count * np.log2(count * total / (word_total * context_total))

    write_corpus(tmp_path / "a.conllu", 1500, seed=1)
    store.load(tmp_path / "a.conllu", "a")
    corpus, phrase, options = store["a"], "nsubj(see, cat) obj(see, zebra)", {"recipe": recipe, "top": 7}
    if recipe == "default":
        options["operator"] = "add"  # its own operator uses the factors, which only reweighing fits anew
    stored, senses = corpus.vector("cat", measure=lmi), corpus.compose(phrase, measure=lmi, **options)
    neighbours, by_llr = corpus.most_similar("cat", measure=lmi, **options), corpus.most_similar("cat", **options)
    corpus.reweigh("lmi")
    assert (stored.measure, weights(stored)) == ("lmi", pytest.approx(weights(corpus["cat"])))
    for key, sense in corpus.compose(phrase, **options).items():
        assert weights(senses[key]) == pytest.approx(weights(sense), rel=1e-5)
    assert dict(by_llr) != dict(neighbours) == pytest.approx(dict(corpus.most_similar("cat", **options)), rel=1e-5)


class Unweighable(Recipe):
    def weigh(self, rows):
        return rows.weights[1:]


class Forgetful(Recipe):
    def restrict(self, model, step):
        step.sense.unit()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"operator": lambda a, b: 3}, "must return a vector"),
        ({"operator": lambda a, b: a * math.inf}, "finite weights"),
        ({"measure": lambda o, r, c, n: math.log(o)}, "numpy's functions"),
        ({"measure": lambda o, r, c, n: o * math.nan}, "no NaN"),
        ({"measure": "ppmi"}, "use reweigh"),
        ({"recipe": Unweighable()}, "one finite number for each"),
        ({"recipe": Forgetful()}, "restrict must return"),
        ({"recipe": Rooted(), "power": [1]}, "a number or a tuple"),
        ({"recipe": "depfunc", "operator": "blend"}, "no operator 'blend'"),
        ({"recipe": "paper", "noise": 1}, "has no option 'noise'"),
    ],
)
def test_mistakes_are_named(sample, options, message):
    with pytest.raises(depstore.UsageError, match=message):
        sample.compose(A, **options)


def test_contexts_that_get_no_positive_weight_are_left_out(sample):
    class Shifted(Recipe):
        def weigh(self, rows):
            return rows.weights - 5

    expected = {context: weight - 5 for context, weight in weights(sample["car"]).items() if weight > 5}
    assert weights(sample.vector("car", recipe=Shifted())) == pytest.approx(expected)
    assert 0 < len(expected) < len(sample["car"])


def test_senses_that_are_weighed_differently_do_not_compare(sample):
    with pytest.raises(depstore.UsageError, match="same recipe"):
        sample.similarity(sample.compose(A, recipe="paper")["run"], sample.compose(A, recipe=Rooted())["run"])
