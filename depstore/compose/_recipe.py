"""The protocol that the engine asks a recipe through: weigh, prefer, restrict and compare."""

import inspect
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self, dataclass_transform

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_choice, whole_number
from depstore.choices import ORDERS
from depstore.compose._model import Model, Rows, Slot
from depstore.compose._restriction import Restrictions, Uses
from depstore.compose._sparse import EMPTY, Sparse, weighted_sum
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry, Link, Phrase

Operator = Callable[[Sparse, Sparse], Sparse]
Measure = Callable[[Array, Array, Array, Array], Array]
NAMED: dict[str, "Recipe"] = {}
"""The recipes that have a name. Each one's file adds it."""
_OPERATORS: dict[str, Operator] = {"multiply": operator.mul, "add": operator.add}
_ASKED_EACH_TIME = ("name", "order", "steps", "operator", "objects", "readout")
"""In the built-in recipes nothing that is cached depends on these options, so varying them keeps the cache."""


class Step(NamedTuple):
    """One dependency, as it restricts one of its two words."""

    phrase: Phrase
    node: int
    """The word's number in the phrase."""
    sense: Sparse
    """The word's sense so far."""
    slot: Slot
    """The place that the dependency gives the word."""
    first_slot: Slot
    """That of the word's first step."""
    is_first: bool
    sibling: tuple[Entry, Sparse] | None
    """For a dependent: its head's latest other dependent in the same space, with its sense."""

    @property
    def word(self) -> Entry:
        return self.phrase.entry(self.node)


class Bulk(Protocol):
    """The senses that a recipe's steps would give, from all of a word's slots at once. Slots are context ids."""

    def sense(self, model: Model, phrase: Phrase, node: int, start: Sparse | None, slots: Sequence[int]) -> Sparse:
        """Of a word in a phrase of several. `start` is None for the word's own vector."""

    def senses(self, model: Model, uses: Uses) -> Restrictions:
        """Of the words of running text, from arrays."""


class Composed(NamedTuple):
    """A word or phrase to compare."""

    phrase: Phrase
    root: int
    links: list[Link]
    """Its dependencies, in the order of composition."""
    senses: dict[int, Sparse]
    """By the number of each word in the phrase."""

    @property
    def head(self) -> Sparse:
        return self.senses[self.root]


class Match(NamedTuple):
    """Two words of two phrases, by their numbers, and the senses that were compared."""

    a: int
    b: int
    sense_a: Sparse
    sense_b: Sparse


class Comparison(NamedTuple):
    score: float
    matches: Sequence[Match] = ()
    """What `explain_similarity` shows."""


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _Options:
    """Makes each subclass a frozen dataclass, so that a recipe's options cannot change behind its cache."""

    def __init_subclass__(cls) -> None:
        annotations = dict(inspect.get_annotations(cls))
        if "name" not in vars(cls):
            cls.name = cls.__name__.lower()  # type: ignore[attr-defined]
        for name, field in getattr(cls, "__dataclass_fields__", {}).items():
            if name in vars(cls):  # a dataclass would pass over a new default that has no annotation
                annotations.setdefault(name, field.type)
        cls.__annotations__ = annotations
        dataclass(frozen=True, kw_only=True)(cls)


class Recipe(_Options):
    """How to compose. A subclass overrides any of `weigh`, `prefer`, `restrict` and `compare`.

    Its annotated attributes are its options, which every method of a corpus takes as keywords. As it stands, it
    multiplies each word's stored vector by the sums of its classes, and compares the heads of two phrases.
    """

    choices: ClassVar[dict[str, tuple[str, ...]]] = {"order": ORDERS, "operator": tuple(_OPERATORS)}
    """The values of those options that take a name."""
    weighing_options: ClassVar[tuple[str, ...]] = ("measure", "top", "min_contexts")
    """Those that words' vectors, best members and neighbours depend on, under the built-in `weigh`."""

    name: str = "plain"
    order: str = "right-to-left"
    """The order of the dependencies. "both" is the mean of the two directions."""
    operator: str | Operator = "multiply"
    """How a preference restricts a sense: a name, or a function of the two."""
    measure: Measure | None = None
    """A function of arrays of counts, word totals, context totals and space totals, in place of the corpus's."""
    top: int | None = None
    """R. None is the corpus's."""
    min_contexts: int = 0
    """Leaves words with fewer distinct contexts out of classes and neighbours."""
    steps: int | None = None
    """Compose only so many dependencies, for partial compositions."""

    # The four steps.

    def weigh(self, rows: Rows) -> Array:
        """New weights for many words' top contexts. A context that gets 0 or less is left out."""
        return rows.weights

    def prefer(self, model: Model, slot: Slot, word: Entry | None) -> Sparse:
        """What a slot expects of its filler, which is `word` if that is known: the indirect vector."""
        total = model.remembered("class sum", slot, lambda slots: model.sums(self.members(model, slots)))
        if word is None or word.id not in self.members(model, [slot])[0].ids:
            return total
        return total.less(model.lent(word.id))

    def restrict(self, model: Model, step: Step) -> Sparse:
        """A word's sense after one more dependency."""
        return self.combine(step.sense, self.prefer(model, step.slot, step.word))

    def compare(self, model: Model, a: Composed, b: Composed) -> Comparison | float:
        """The similarity of two words, senses or phrases."""
        return Comparison(a.head.cosine(b.head), [Match(a.root, b.root, a.head, b.head)])

    # What those steps are made of.

    def begin(self, model: Model, phrase: Phrase, node: int, vector: Sparse) -> Sparse:
        """A word's sense before its first dependency. This is where a recipe can hear the whole sentence."""
        return vector

    def finish(self, model: Model, senses: Iterable[Sparse]) -> None:
        """Called with the senses of many phrases, for a recipe that works them out together."""

    def bulk(self) -> Bulk | None:
        """A quicker way to the same senses, with no `Step`."""
        return None

    def heard(self, phrase: Phrase, node: int, sense: Sparse) -> list[int]:
        """The words of the phrase, by their numbers, that had a say in a sense."""
        return sorted({branch.other for branch in phrase.branches[node]})

    def supporters(self, model: Model, word: Entry, slots: Sequence[Slot], contexts: Array) -> list[Sparse]:
        """For each context, the members of the slots' classes, and how much each speaks for it."""
        members = weighted_sum([(1, EMPTY), *((1, group) for slot in slots for group in self.lenders(model, slot))])
        members = members.where(members.ids != word.id)
        lent = np.array([model.lent(member).at(contexts) for member in members.ids.tolist()])
        return [
            members.reweighted(members.weights * row).positive() for row in lent.reshape(len(members), len(contexts)).T
        ]

    @property
    def restricts_by_preferences(self) -> bool:
        """Whether `restrict` calls `prefer`, so that composing should `prepare` for it."""
        return True

    def members(self, model: Model, slots: Sequence[Slot]) -> list[Sparse]:
        """Each slot's paradigmatic class: its words, and how much each counts."""
        return model.holders(slots)

    def lenders(self, model: Model, slot: Slot) -> list[Sparse]:
        """The groups of words that a slot's preference is summed from. A group's length is its share."""
        return [self.members(model, [slot])[0].unit()]

    def lend(self, rows: Rows) -> Array:
        """The weights with which words go into sums. Sums are as precise as this array's type."""
        return self.weigh(rows)

    def lent_top(self, top: int) -> int:
        """How many of its `top` contexts a word brings to a sum."""
        return top

    def prepare(self, model: Model, slots: Sequence[Slot]) -> None:
        """Do at once what `prefer` would do for these slots one by one."""
        self.members(model, slots)

    def combine(self, sense: Sparse, preference: Sparse) -> Sparse:
        """Apply the operator."""
        if isinstance(self.operator, str):
            result = _OPERATORS[self.operator](sense, preference)
        else:  # recipes with other operators share the cached vectors
            result = self.operator(sense.copy(), preference.copy())
        largest = abs(result.weights).max(initial=0) if isinstance(result, Sparse) else np.nan
        if not np.isfinite(largest):
            raise UsageError(
                "An operator must return a vector of finite weights, made from its two, such as `sense * preference`."
            )
        # A long chain of products would leave the range of floats. Scale matters to no cosine.
        return result if not largest or 1e-60 < largest < 1e60 else result / largest

    # Options.

    def __post_init__(self) -> None:
        for option, choices in self.choices.items():
            if option != "operator" or not callable(self.operator):
                checked_choice(option, getattr(self, option), choices)
        for option, lowest in (("top", 1), ("min_contexts", 0), ("steps", 0)):
            if getattr(self, option) is not None or option == "min_contexts":
                object.__setattr__(self, option, whole_number(option, getattr(self, option), lowest))
        if self.measure is not None and not callable(self.measure):
            raise UsageError(
                f"A recipe's measure is a function of four arrays, not {self.measure!r:.80}. "
                "To rank by a measure that has a name, use reweigh."
            )
        for option, value in self.options.items():
            if not isinstance(value, Hashable):
                raise UsageError(f"The option {option} could change behind the cache. Make it a number or a tuple.")

    @staticmethod
    def named(recipe: "str | Recipe" = "default", **options: Any) -> "Recipe":
        """The recipe of that name, or a given one, with any options changed that are not None."""
        if isinstance(recipe, type) and issubclass(recipe, Recipe):
            recipe = recipe()
        base = recipe if isinstance(recipe, Recipe) else NAMED[checked_choice("recipe", recipe, sorted(NAMED))]
        changes = {option: value for option, value in options.items() if value is not None}
        if isinstance(order := changes.get("order"), str):
            changes["order"] = order.replace("_", "-").replace(" ", "-")
        return base.varied(**changes) if changes else base

    @property
    def options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def varied(self, **changes: Any) -> "Self | Recipe":
        if unknown := changes.keys() - self.options.keys():
            raise UsageError(
                f"The recipe {self.name!r} has no option {min(unknown)!r}. Choose from: {', '.join(self.options)}."
            )
        return replace(self, **changes)

    def cache_key(self) -> tuple[Any, ...]:
        """All that cached results may depend on: the options, and the methods and numbers of a user's classes."""
        members = (member for each in self._users_classes for member in vars(each).items())
        return (
            type(self),
            self._cached_options,
            *(_as_key(value) for name, value in members if not name.startswith("__")),
        )

    def vectors_key(self) -> tuple[Any, ...]:
        """All that words' vectors depend on. A user's `weigh` may read anything."""
        if any("weigh" in vars(each) for each in self._users_classes):
            return self.cache_key()
        return type(self).weigh, *(getattr(self, option) for option in self.weighing_options)

    @property
    def is_users(self) -> bool:
        return bool(self._users_classes)

    @cached_property
    def _users_classes(self) -> list[type]:
        return [each for each in type(self).__mro__[:-1] if not each.__module__.startswith("depstore.")]

    @cached_property
    def _cached_options(self) -> tuple[Any, ...]:
        left_out = () if self.is_users else _ASKED_EACH_TIME
        return tuple(value for option, value in self.options.items() if option not in left_out)

    @property
    def weighs_as_indexed(self) -> bool:
        """Whether words' vectors are those of the index of neighbours that a load stores."""
        return False

    def scale(self) -> tuple[float, ...]:
        """What `weigh` makes of one fixed word. Recipes that agree on it have vectors that can be compared."""
        rows = Rows(np.array([0, 3]), np.arange(3), np.array([90.0, 9.0, 2.0]), np.full(3, 0.01, np.float32))
        return tuple(np.asarray(self.weigh(rows)).tolist())


def _as_key(value: object) -> Hashable:
    """An array, list or dictionary can change in place, so it goes by what it now holds."""
    if isinstance(value, np.ndarray):
        return value.tobytes()
    return value if isinstance(value, Hashable) else repr(value)
