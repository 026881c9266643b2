"""LexFunc, against ridge regression with a whole matrix."""

import numpy as np
import pytest

from depstore import UsageError
from depstore.compose import LexFunc
from depstore.evaluation._observed import KINDS
from tests.paths import SAMPLE


def dense(vectors):
    """At length 1, and the contexts of the columns."""
    columns = list({context: None for vector in vectors for context in vector})
    rows = np.array([[vector[context] for context in columns] for vector in vectors])
    return rows / np.linalg.norm(rows, axis=1, keepdims=True), columns


def regressed(nouns, composites, noun, ridge):
    (*inputs, own), _ = dense([*nouns, noun])
    outputs, columns = dense(composites)
    centre = np.mean(inputs, 0)
    x, y = inputs - centre, outputs - outputs.mean(0)
    matrix = np.linalg.solve(x.T @ x + ridge * np.eye(len(centre)), x.T @ y)
    weights = (own - centre) @ matrix + outputs.mean(0)
    return {context: weight for context, weight in zip(columns, weights, strict=True) if weight > 1e-9}


@pytest.mark.parametrize(("part", "function", "noun"), [("AN", "dependent", "head"), ("NV", "head", "dependent")])
def test_a_composite_is_regressed_from_its_functions_others(sample, part, function, noun):
    (observed,) = sample.observe(SAMPLE, [KINDS[part]])
    composites = observed.composites()
    vectors = dict(zip(composites, observed.vectors(composites, recipe=LexFunc()), strict=True))
    recipe = LexFunc(training=observed.training(composites, recipe=LexFunc()), ridge=0.3)
    most_examples = 0
    for each in composites:
        others = [
            other
            for other in composites
            if other != each and getattr(other, function) == getattr(each, function) and len(vectors[other])
        ]
        own, *nouns = sample.vectors([getattr(one, noun) for one in (each, *others)], recipe=recipe)
        expected = regressed(nouns, [vectors[other] for other in others], own, 0.3) if others else {}
        sense = sample.compose([each[:3]], recipe=recipe)[each.head]
        assert {context: weight for context, weight in sense.top(None) if weight > 1e-9} == pytest.approx(expected)
        most_examples = max(most_examples, len(others))
    assert most_examples >= 2  # with one, the nouns would not matter


def test_it_refuses_to_compose_without_examples_for_the_corpus(sample, store):
    store.load(SAMPLE.parent.parent / "tests" / "cases" / "base.conllu", "other")
    (observed,) = store["other"].observe(SAMPLE, [KINDS["AN"]])
    for training in (None, observed.training(observed.composites())):
        with pytest.raises(UsageError, match="needs examples"):
            sample.compose("amod(coffee, hot)", recipe=LexFunc(training=training))
