"""The default recipe. docs/method.md has the formulas that its numbers stand in."""

import inspect
import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from depstore._arrays import Array
from depstore._checks import whole_number
from depstore._ids import NOISE, STORED_TOP, context_parts, other_word
from depstore.choices import RECIPE_OPTIONS
from depstore.compose._alignment import aligned
from depstore.compose._cells import classes_of
from depstore.compose._model import Model, Rows, Slot
from depstore.compose._pending import AtOnce, Sense, is_same, work_out
from depstore.compose._recipe import NAMED, Bulk, Comparison, Composed, Match, Operator, Step
from depstore.compose._restriction import Numbers, support
from depstore.compose._sparse import Sparse, summed
from depstore.compose.recipes.paper import Paper
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry, Phrase

_LARGEST = 500
"""Some numbers are exponents."""
_MOST_NARROWING = 30
"""This one is an exponent in single precision, and the sum that it weighs is then squared."""


class Default(Paper):
    """A sense is the word's own contexts, weighed again by its classes and by what its sentence is about.

    Each step has an option whose other values give the paper's step back.
    """

    choices: ClassVar[dict[str, tuple[str, ...]]] = RECIPE_OPTIONS
    weighing_options: ClassVar[tuple[str, ...]] = (*Paper.weighing_options, "noise")

    name: str = "default"
    top: int | None = STORED_TOP
    scaling: str = "unit-log"
    """ln(1 + weight / noise), with each vector at length 1."""
    classes: str = "best"
    """A preference is summed from the words most associated with a context, and with its other word in any relation."""
    operator: str | Operator = "blend"
    """Restrict through the corpus's factors, which stand in for preferences, and borrow some typical contexts."""
    readout: str = "aligned"
    """Compare the heads, and their dependents relation by relation."""

    noise: float = NOISE
    """An LLR under about 4 (p = 0.05) is little more than chance."""

    # Senses
    damping: float = 0.0003
    """A word with this share of the corpus's content words counts half in what its sentence is about."""
    class_topics: float = 0.2
    """The weight of what a class's members are about, beside the sentence's 1."""
    like_classes: float = 0.5
    """What a context gains for having a class like those that the word is put in."""
    like_words: float = 1.3
    """What it gains for being one of the word's dependencies, or that with a like word."""
    narrowing: float = 5
    """How much more a class member counts for being like the dependent that it restricts."""
    later: float = 0.8
    """The weight of each dependency, against the one before it."""
    kept: float = 0.007
    """Over the cube root of a word's share of the tokens, the weight of its own vector: rare words have few senses."""
    borrowing: float = 0.26
    """Times the root of how many words are heard, the weight of typical contexts beside the 1 of the word's own."""
    most_heard: int = 32
    """More words than this add no more to that weight."""

    # Similarity
    head_weight: float = 0.75
    """The heads' part in the similarity of two phrases. The dependents have the rest."""
    subject_weight: float = 0.5
    """A subject says less of its verb than other dependents do."""
    doubt: float = 4
    """The odds against two phrases with the same dependents, if one of them has no fit at all."""
    fit_weight: float = 26
    """How quickly that doubt falls as words are like their classes."""
    seen_weight: float = 1
    """The weight of having seen a pair, beside that likeness."""
    topic_weight: float = 0.15
    """Between a word and a phrase, the part that their topics have: a head's sense has few of a hyponym's contexts."""

    # Preferences
    backoff: float = 0.75
    """The weight of a word's associates in a preference, beside the class's 1. They fill in where a class is small."""

    # These bound time and memory. Wider bounds change little.
    faintest: float = 0.01
    """A sense, at length 1, drops the weights that are no higher. For n contexts it counts up to 0.5 / √n."""
    class_size: int = 50
    lent_contexts: int = 300
    preference_size: int = 3000
    associates: int = 150
    """How many of a word's partners, in any relation, stand for what goes with it."""

    def weigh(self, rows: Rows) -> Array:
        if self.scaling != "unit-log":
            return super().weigh(rows)
        return rows.unit(np.log1p(rows.weights / self.noise))

    def prefer(self, model: Model, slot: Slot, word: Entry | None) -> Sparse:
        """The word stays in its class, where it is one of many, so that each preference is computed once."""
        if self.classes != "best":
            return super().prefer(model, slot, word)
        return model.remembered("preference", slot, lambda slots: self._preferences(model, slots))

    def begin(self, model: Model, phrase: Phrase, node: int, vector: Sparse) -> Sparse:
        if self.operator != "blend" or len(phrase.entries) == 1:
            return vector
        is_own = is_same(vector, model.vector(phrase.entry(node).id))
        return Sense(model, self.numbers, phrase, node, None if is_own else vector)

    def restrict(self, model: Model, step: Step) -> Sparse:
        if self.operator != "blend":
            return super().restrict(model, step)
        before = step.sense
        start, slots = (before.start, before.slots) if type(before) is Sense else (before, ())
        if step.slot.relation >= 0:
            slots = (*slots, step.slot.id)
        return self.in_position(step, Sense(model, self.numbers, step.phrase, step.node, start, slots))

    def compare(self, model: Model, a: Composed, b: Composed) -> Comparison | float:
        if self.readout != "aligned":
            return super().compare(model, a, b)
        matches = [Match(a.root, b.root, a.head, b.head)]
        heads = a.head.cosine(b.head)
        for word, phrase in ((a, b), (b, a)):
            if len(word.senses) == 1 and type(phrase.head) is Sense and phrase.head.topic.any():
                return Comparison(self._with_topic(model, heads, word, phrase.head), matches)
        if len(a.senses) == len(b.senses) == 1:
            return Comparison(self._of_two_senses(model, a, b, heads), matches)
        if not a.links or not b.links or not heads >= 0:
            return Comparison(heads, matches)
        dependents = repeated = room = 0.0
        for role in aligned(a, b):
            importance = self._importance(role.relation)
            room += importance * role.room
            for one, other in role.pairs:
                matches.append(Match(one, other, a.senses[one], b.senses[other]))
                dependents += importance * max(0, a.senses[one].cosine(b.senses[other]))
                if a.phrase.entries[one] == b.phrase.entries[other]:
                    repeated += importance
        if not room:
            return Comparison(heads, matches)
        dependents /= room
        # Each takes a little of the other, so that one that is 0 does not decide alone.
        mean = (0.95 * heads + 0.05 * dependents) ** self.head_weight
        mean *= (0.95 * dependents + 0.05 * heads) ** (1 - self.head_weight)
        # Shared dependents make two phrases alike only if both make sense.
        doubt = (
            self.doubt * (repeated / room) ** 2 * math.exp(-max(min(self._fit(a), self._fit(b)), -10))
            if repeated
            else 0
        )
        return Comparison(float(mean / (mean + (1 - mean) * (1 + doubt))), matches)

    def finish(self, model: Model, senses: Iterable[Sparse]) -> None:
        work_out(model, senses)

    def bulk(self) -> Bulk | None:
        steps = ("begin", "restrict", "in_position", "finish", "heard")
        is_as_written = all(getattr(type(self), step) is getattr(Default, step) for step in steps)
        if not is_as_written or self.operator != "blend" or self.objects != "lemma":
            return None
        return AtOnce(self.numbers)

    def heard(self, phrase: Phrase, node: int, sense: Sparse) -> list[int]:
        if self.operator != "blend":
            return super().heard(phrase, node, sense)
        others = (other for other in phrase.nodes if other != node)
        if type(sense) is not Sense:  # it was cut to one position
            return sorted(others)
        linked = set(map(other_word, sense.slots))
        return sorted(
            other
            for other in others
            if phrase.entry(other).id in linked
            or (sense.is_audible(other) and phrase.entry(other) != phrase.entry(node))
        )

    def supporters(self, model: Model, word: Entry, slots: Sequence[Slot], contexts: Array) -> list[Sparse]:
        if self.operator != "blend" or not (slots := [slot for slot in slots if slot.relation >= 0]):
            return super().supporters(model, word, slots, contexts)
        members, scores = zip(
            *(support(model, self.numbers, word.id, slot.id, contexts) for slot in slots), strict=True
        )
        return [summed(np.concatenate(members), row.astype(np.float64)).positive() for row in np.hstack(scores)]

    def members(self, model: Model, slots: Sequence[Slot]) -> list[Sparse]:
        if self.classes != "best":
            return super().members(model, slots)
        return [each.members.reweighted(np.log1p(each.members.weights)) for each in model.best_members(slots)]

    def lenders(self, model: Model, slot: Slot) -> list[Sparse]:
        if self.classes != "best":
            return super().lenders(model, slot)
        associates = model.associates(slot.other, slot.space, self.associates)
        return [*super().lenders(model, slot), associates * self.backoff]

    def lend(self, rows: Rows) -> Array:
        """Rare contexts say more of a class than common ones."""
        if self.classes != "best":
            return super().lend(rows)
        return np.asarray(self.weigh(rows) * np.log1p(1 / rows.shares) ** 2, np.float32)

    def lent_top(self, top: int) -> int:
        return min(top, self.lent_contexts) if self.classes == "best" else top

    def prepare(self, model: Model, slots: Sequence[Slot]) -> None:
        if self.classes != "best":
            super().prepare(model, slots)
        else:
            model.all_remembered("preference", slots, lambda missing: self._preferences(model, missing))

    @property
    def restricts_by_preferences(self) -> bool:
        return self.operator != "blend"

    @cached_property
    def weighs_as_indexed(self) -> bool:
        is_as_written = type(self).weigh is Default.weigh and not self.measure and not self.min_contexts
        return is_as_written and (self.scaling, self.noise, self.top) == ("unit-log", NOISE, STORED_TOP)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers._make(kind(getattr(self, name)) for name, kind in Numbers.__annotations__.items())

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, kind in inspect.get_annotations(Default).items():
            value = getattr(self, name)
            if kind is int:
                whole_number(name, value, 1)
            elif kind is float and not (isinstance(value, int | float) and 0 <= value <= _LARGEST):
                raise UsageError(f"{name} must be a number from 0 to {_LARGEST}, not {value!r:.80}.")
        if not (self.noise and self.damping and self.later <= 1 and max(self.head_weight, self.topic_weight) <= 1):
            raise UsageError("noise and damping must be over 0, and later, head_weight and topic_weight at most 1.")
        if self.narrowing > _MOST_NARROWING:
            raise UsageError(f"narrowing must be at most {_MOST_NARROWING}, not {self.narrowing}.")

    def _preferences(self, model: Model, slots: list[Slot]) -> list[Sparse]:
        def add_up(missing: list[tuple[int, int]]) -> list[Sparse]:
            groups = [model.associates(word, space, self.associates) for word, space in missing]
            return model.sums(groups, self.preference_size)

        extras = model.all_remembered("surroundings", [(slot.other, slot.space) for slot in slots], add_up)
        return model.sums(self.members(model, slots), self.preference_size, extras, self.backoff)

    def _of_two_senses(self, model: Model, a: Composed, b: Composed, cosine: float) -> float:
        """Any two words borrow alike in like sentences, so borrowed contexts count as far as the words are related."""
        one, other = a.phrase.entry(a.root), b.phrase.entry(b.root)
        if one == other or min(one.id, other.id) < 0 or not cosine > 0:
            return cosine
        if is_same(a.head, model.vector(one.id)) or is_same(b.head, model.vector(other.id)):
            return cosine
        typical = classes_of(model).typical(one.space)
        borrowed = float(a.head.at(typical) @ b.head.at(typical)) / (a.head.norm * b.head.norm)
        related = _alike(_topic(model, one.id), _topic(model, other.id)) ** 2
        return max(cosine - (1 - related) * borrowed, 0)

    def _with_topic(self, model: Model, cosine: float, side: Composed, sense: Sense) -> float:
        """The similarity of a word and a phrase. A sense in the word's place has no topic of its own."""
        word = side.phrase.entry(side.root).id
        if not is_same(side.head, model.vector(word)):
            return cosine
        return (1 - self.topic_weight) * cosine + self.topic_weight * _alike(_topic(model, word), sense.topic)

    def _importance(self, relation: str | None) -> float:
        return self.subject_weight if relation == "nsubj" else 1.0

    def _fit(self, side: Composed) -> float:
        """How well the head and the words that are linked to it suit each other's classes."""
        head_id, total, room = side.phrase.entry(side.root).id, 0.0, 0.0
        names = {link.relation: link.name for link in side.links}
        for node, sense in side.senses.items():
            if type(sense) is not Sense:
                continue
            for slot, (likeness, seen) in zip(sense.slots, sense.fits, strict=True):
                other, relation, _, _ = context_parts(slot)
                if node == side.root or other == head_id:
                    importance = self._importance(names.get(relation))
                    total, room = total + importance * (likeness + self.seen_weight * seen), room + importance
        return self.fit_weight * total / room if room else math.inf


def _topic(model: Model, word: int) -> Array:
    factors = model.counts.factors()
    topic = factors.topics[factors.rows(np.array([word]))[0]].astype(np.float32)
    return np.asarray(topic / (np.linalg.norm(topic) or 1))


def _alike(topic: Array, other: Array) -> float:
    return min(max(float(topic @ other), 0), 1)


NAMED["default"] = Default()
