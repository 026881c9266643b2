"""The words that go with a word in any relation, and the classes that they widen or narrow."""

from collections.abc import Sequence

from depstore.compose._model import Model, Slot
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import Sparse, weighted_sum


def surroundings(recipe: Recipe, model: Model, words_and_spaces: Sequence[tuple[int, int]]) -> list[Sparse]:
    """For each word, the sum of its associates in a space: what it expects of a neighbour, whatever their relation."""

    def add_up(missing: list[tuple[int, int]]) -> list[Sparse]:
        groups = [model.associates(word, space, recipe.fit.associates) for word, space in missing]
        return model.sums(groups, recipe.fit.surroundings_size)

    return model.all_remembered("surroundings", words_and_spaces, add_up)


def companions(recipe: Recipe, model: Model, slot: Slot, given: int) -> Sparse:
    """The words that go with `given`, another dependent of the slot's head.

    They are its associates. Where those are few, the fillers of this slot under its other heads join them:
    *cats* eat and catch, so they go with what is eaten and caught.
    """
    found, contexts = model.associates(given, slot.space, model.top), model.vector(slot.other).ids
    if len(found) >= recipe.fit.few_associates or not len(contexts):
        return found
    heads = model.associates(given, Slot.of(int(contexts[0])).space, recipe.fit.associates)
    heads = heads.where(heads.ids != slot.other).strongest(recipe.fit.few_associates)
    classes = recipe.members(model, [slot._replace(other=head) for head in heads.ids.tolist()])
    fillers = [(weight, members.unit()) for weight, members in zip(heads.weights.tolist(), classes, strict=True)]
    return weighted_sum([(1, found), *fillers]).unit()


def wide_class(recipe: Recipe, model: Model, slot: Slot, share: float) -> Sparse:
    """A slot's class, and in that share all the associates of its other word."""
    associates = model.associates(slot.other, slot.space, model.top)
    return recipe.members(model, [slot])[0].mixed(associates, (0.0, 1.0, share))


def class_given(recipe: Recipe, model: Model, slot: Slot, given: int) -> Sparse:
    """A slot's wide class, with the words that also go with `given` first."""
    members = wide_class(recipe, model, slot, 1.0)
    members = members.mixed(companions(recipe, model, slot, given), (1.0, 1.0, 1.0), evenly=True)
    return members.trimmed(recipe.fit.associates)
