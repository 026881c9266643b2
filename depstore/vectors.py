"""A word's vector, direct or contextualized, and the senses of a composed phrase."""

import math
import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import scipy

from depstore._checks import checked_choice, checked_count
from depstore._context_names import ContextNames, StoredNames
from depstore._tables import Table
from depstore._words import DIRECTIONS, SPACES, Context, Word, rows_of, usual_tag
from depstore.compose import Recipe, Sparse
from depstore.compose._engine import Meaning
from depstore.errors import DepstoreError, UnknownWord, UsageError
from depstore.phrases._phrase import Entry
from depstore.phrases._reading import Reading
from depstore.results import Dependency, Weighted
from depstore.storage._columns import columns_of

_SHOWN = 10
_LONGEST_NAME = 60
_PRINTED = re.compile(r".+\((.+/[A-Z]+, _|_, .+/[A-Z]+)\)")
NO_WORD = -1
"""The id of a vector that is no one word's."""
AS_STORED = "paper"
"""The recipe whose vectors have the weights that are stored."""


class Origin(NamedTuple):
    """What a result was made from."""

    names: ContextNames
    corpus: str | None
    generation: int
    measure: str
    top: int
    recipe: Recipe | None
    """None for weights as they are stored."""


class History(NamedTuple):
    """How a sense was composed."""

    meaning: Meaning
    node: int


class _Result(ABC):
    """Records how it was made, prints as its top rows, and converts to a data frame of all of them."""

    _origin: Origin

    @property
    def measure(self) -> str:
        return self._origin.measure

    @property
    def top_r(self) -> int:
        return self._origin.top

    @property
    def recipe(self) -> Recipe | None:
        return self._origin.recipe

    @abstractmethod
    def top(self, n: int | None = None) -> Table[Any]: ...

    def __repr__(self) -> str:
        return repr(self.top())

    def _repr_html_(self) -> str:
        return self.top()._repr_html_()

    def to_pandas(self) -> Any:
        return self.top(None).to_pandas()

    def to_polars(self) -> Any:
        return self.top(None).to_polars()


class Vector(_Result):
    """Weights on contexts. `measure`, `top_r` and `recipe` record how they were made.

    It is a value: `+`, `-` and `*` work context by context, `*` and `/` scale by a number, and it pickles.
    """

    __array_ufunc__ = None  # or numpy's numbers would take it for a sequence of contexts

    def __init__(
        self,
        origin: Origin,
        entry: Entry,
        sparse: Sparse,
        history: History | None = None,
        made_of: frozenset[Word] | None = None,
    ) -> None:
        self._origin, self._entry, self._sparse, self._history = origin, entry, sparse, history
        self._made_of = frozenset([entry.word]) if made_of is None else made_of
        """The words that are not listed among its neighbours."""
        origin.names.register(self)

    @classmethod
    def from_weights(cls, weights: Mapping[Context, float], space: str, name: str = "vector") -> "Vector":
        """A vector of your own. A corpus compares it with its words' stored weights."""
        if not all(map(_is_context, weights)):
            raise UsageError("A vector's keys are contexts, such as Context('obj', 'up', Word('drink', 'VERB')).")
        if not all(isinstance(each, Real) and math.isfinite(each) for each in weights.values()):
            raise UsageError("A vector's weights are finite numbers.")
        entry = nameless_entry(name, SPACES.index(checked_choice("space", space, SPACES)))
        names, ids = ContextNames.numbering(weights, entry.space)
        sparse = Sparse(np.array(ids, np.int64), np.array(list(weights.values()), np.float64)).nonzero()
        return cls(Origin(names, None, 0, "", len(sparse), None), entry, sparse, made_of=frozenset())

    @property
    def word(self) -> Word:
        """The word that it belongs to. A sum or product has its formula for a lemma."""
        return self._entry.word

    @property
    def space(self) -> str:
        return self._entry.space_name

    @property
    def heard(self) -> list[Word]:
        """For a sense, the other words of its phrase that had a say in it. With none, it is the word's own vector."""
        if not self._history or not self.recipe:
            return []
        meaning, node = self._history
        phrase, sense = meaning.as_composed, meaning.runs[0].senses[node]
        return [phrase.entry(other).word for other in self.recipe.heard(phrase, node, sense)]

    @property
    def norm(self) -> float:
        """Its Euclidean length."""
        return self._sparse.norm

    @property
    def sparse(self) -> Sparse:
        """Its weights as a recipe sees them, for quick arithmetic. The ids mean the same only within one corpus."""
        return self._sparse.copy()

    def __len__(self) -> int:
        return len(self._sparse)

    def __iter__(self) -> Iterator[Context]:
        return iter(self._weights)

    def __contains__(self, context: object) -> bool:
        return context in (self._printed if isinstance(context, str) else self._weights)

    def __getitem__(self, context: Context | str) -> float:
        """The weight of a context, which may be given as it prints; 0 if the vector lacks it."""
        if isinstance(context, str) and _PRINTED.fullmatch(context):
            return self._printed.get(context, 0.0)
        if not isinstance(context, Context):
            raise UsageError(f"A context is a Context, or a text such as 'obj(drink/VERB, _)', not {context!r:.80}.")
        return self._weights.get(context, 0.0)

    def __eq__(self, other: object) -> bool:
        """Whether two vectors have the same weights on the same contexts."""
        if not isinstance(other, Vector):
            return NotImplemented
        if self.space != other.space or len(self) != len(other):
            return False
        _, ours, theirs = self._beside(other)
        return not len(ours - theirs)

    def __hash__(self) -> int:
        return hash((self.space, len(self), self._sparse.weights.max(initial=0)))

    def __add__(self, other: "Vector") -> "Vector":
        return self._combined(operator.add, "+", other) if isinstance(other, Vector) else NotImplemented

    def __radd__(self, zero: int) -> "Vector":
        """For `sum`, which starts from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __sub__(self, other: "Vector") -> "Vector":
        return self._combined(operator.sub, "-", other) if isinstance(other, Vector) else NotImplemented

    def __mul__(self, other: "Vector | float") -> "Vector":
        if isinstance(other, Vector):
            return self._combined(operator.mul, "*", other)
        if not isinstance(other, int | float | np.number):
            return NotImplemented
        if not math.isfinite(other):
            raise UsageError(f"A vector cannot be multiplied by {other}.")
        entry = self._entry if other > 0 else nameless_entry(f"{other} * {self.word.lemma}", self._entry.space)
        return Vector(self._origin, entry, self._sparse * other, made_of=self._made_of)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Vector":
        return self * (1 / float(divisor)) if isinstance(divisor, int | float | np.number) else NotImplemented

    def __neg__(self) -> "Vector":
        return self * -1

    def __reduce__(self) -> tuple[Any, ...]:
        """The pickle holds the text of the contexts, so it can be read anywhere."""
        names = self._origin.names.for_pickling(self._sparse.ids.tolist())
        return Vector, (self._origin._replace(names=names), self._entry, self._sparse, None, self._made_of)

    def __copy__(self) -> "Vector":
        return self

    def __deepcopy__(self, memo: object) -> "Vector":
        return self

    def unit(self) -> "Vector":
        """The same at length 1."""
        return self / (self.norm or 1)

    def dot(self, other: "Vector") -> float:
        _, ours, theirs = self._beside(other)
        return ours.dot(theirs)

    def cosine(self, other: "Vector") -> float:
        """Of the weights as they are; NaN if either vector is empty."""
        _, ours, theirs = self._beside(other)
        return ours.cosine(theirs)

    def top(self, n: int | None = _SHOWN) -> Table[Weighted]:
        """The n contexts of highest weight, best first; all of them for None."""
        best = self._sparse.ranked(checked_count(n))
        rows = rows_of(
            Weighted, zip(self._origin.names.contexts(best.ids.tolist()), best.weights.tolist(), strict=True)
        )
        note = "; it heard no other word" if self._history and not self.heard else ""
        return Table(rows, Weighted._fields, f"{self.word}: {len(self):,} contexts{note}")

    def to_scipy(self) -> Any:
        """A `csr_array` of one row, with a column for each of `corpus.columns(space)`."""
        names = self._origin.names
        if not isinstance(names, StoredNames):
            raise UsageError("The vector is tied to no corpus, so it has no columns. Use corpus.vector(it).to_scipy().")
        with names.snapshots.open() as snapshot:
            names.check(snapshot)
            columns = columns_of(snapshot, self._entry.space)
        places = columns.places(self._sparse.ids)
        known = places >= 0
        cells: Any = self._sparse.weights[known], places[known], [0, np.count_nonzero(known)]
        return scipy.sparse.csr_array(cells, shape=(1, len(columns.ids))).sorted_indices()

    def _beside(self, other: "Vector") -> tuple[Origin, Sparse, Sparse]:
        """The two under one set of ids. Vectors of different corpora are matched by the text of their contexts."""
        if not isinstance(other, Vector):
            raise UsageError(f"This takes another vector, such as corpus['car'], not {other!r:.80}.")
        if self.space != other.space:
            raise UsageError(f"{self.word} and {other.word} are in different spaces, which share no contexts.")
        origin = other._origin if other.recipe and not self.recipe else self._origin
        if self._origin.names.numbers_like(other._origin.names):
            return origin, self._sparse, other._sparse
        contexts = [
            each for vector in (self, other) for each in vector._origin.names.contexts(vector._sparse.ids.tolist())
        ]
        names, ids = ContextNames.numbering(contexts, self._entry.space)
        ours, theirs = np.split(np.array(ids, np.int64), [len(self)])
        corpus = origin.corpus if self._origin.corpus == other._origin.corpus else None
        origin = origin._replace(names=names, corpus=corpus)
        return origin, Sparse(ours, self._sparse.weights), Sparse(theirs, other._sparse.weights)

    def _combined(self, function: Callable[[Sparse, Sparse], Sparse], sign: str, other: "Vector") -> "Vector":
        origin, ours, theirs = self._beside(other)
        if sign != "*":
            self._check_weighed_like(other)
        entry = nameless_entry(f"({self.word.lemma} {sign} {other.word.lemma})", self._entry.space)
        return Vector(origin, entry, function(ours, theirs), made_of=self._made_of | other._made_of)

    def _check_weighed_like(self, other: "Vector") -> None:
        """Stored weights run into the hundreds and a sense has length 1, so in their sum the sense would be lost."""
        ours, theirs = (each.recipe or Recipe.named(AS_STORED) for each in (self, other))
        if self.measure and other.measure and ours is not theirs and ours.scale() != theirs.scale():
            raise UsageError(
                f"{self.word} is weighed as in the recipe {ours.name!r}, and {other.word} as in {theirs.name!r}, so "
                "one would drown the other. Weigh a word like a sense with corpus.vector(word, recipe=sense.recipe)."
            )

    @cached_property
    def _weights(self) -> dict[Context, float]:
        return dict(self.top(None))

    @cached_property
    def _printed(self) -> dict[str, float]:
        return {str(context): weight for context, weight in self._weights.items()}


def _is_context(key: object) -> bool:
    return isinstance(key, Context) and key.direction in DIRECTIONS and isinstance(key.other, Word)


def nameless_entry(name: str, space: int) -> Entry:
    """The entry of a vector that is no one word's."""
    return Entry(NO_WORD, Word(name if len(name) <= _LONGEST_NAME else "(…)", usual_tag(SPACES[space])), space, 0, 0)


class Senses(_Result, Mapping[Any, Vector]):
    """One vector for each known content word of a phrase.

    A key is a word as the phrase had it, or its lemma, with `/POS` or `#2` where one is needed. For a parsed
    sentence it may also be a token's number, counted from 1.
    """

    def __init__(
        self,
        origin: Origin,
        reading: Reading,
        vectors: dict[int, Vector],
        starts: dict[int, Vector],
        meaning: Meaning | None = None,
        error: DepstoreError | None = None,
    ) -> None:
        self._origin, self._reading, self._vectors, self._starts = origin, reading, vectors, starts
        self._meaning = meaning
        """Spares composing it again."""
        self.error = error
        """Why a phrase of a batch has no senses. Asking for one raises it."""

    def __getitem__(self, key: Any) -> Vector:
        if self.error:
            raise self.error
        node = self._nodes[key] if isinstance(key, str) and key in self._nodes else self._reading.node(key)
        if node not in self._vectors:
            raise UnknownWord(f"{self._keys[node]!r} has no sense, because the corpus lacks the word.")
        return self._vectors[node]

    def __contains__(self, key: object) -> bool:
        return not self.error and super().__contains__(key)

    def __iter__(self) -> Iterator[str]:
        return (self._keys[node] for node in sorted(self._vectors))

    def __len__(self) -> int:
        return len(self._vectors)

    def __reduce__(self) -> tuple[Any, ...]:
        origin = self._origin._replace(names=self._origin.names.for_pickling([]))
        return Senses, (origin, self._reading, self._vectors, self._starts, None, self.error)

    @property
    def reading(self) -> str:
        """The phrase as it was understood, in notation."""
        return str(self._reading)

    @property
    def doubt(self) -> bool:
        """Whether the phrase was plain words that may well be meant otherwise."""
        return self._reading.is_in_doubt

    @property
    def dependencies(self) -> list[Dependency]:
        """The same as tuples, with the words under their keys."""
        keys = self._keys
        return [Dependency(link.name, keys[link.head], keys[link.dependent]) for link in self._reading.phrase.links]

    @property
    def unknown(self) -> list[Word]:
        """The content words of a parsed sentence that the corpus lacks."""
        terms = self._reading.terms
        return [Word(term.lemma, term.pos or "") for node, term in enumerate(terms) if node not in self._vectors]

    @property
    def alternatives(self) -> dict[str, list[Word]]:
        """The other lemmas that a word may have meant, as *see* for *saw*."""
        return {self._keys[node]: words for node, words in self._reading.alternatives.items()}

    def top(self, n: int | None = 5) -> Table[tuple[Word, Context, float]]:
        """Each sense's n contexts of highest weight."""
        title = str(self.error) if self.error else self.reading + self._reading.note()
        if self.unknown:
            title += f"; unknown: {', '.join(map(str, self.unknown))}"
        if unmoved := [key for key, vector in self.items() if vector._history and not vector.heard]:
            title += f"; heard no other word: {', '.join(unmoved)}"
        rows = [(vector.word, *row) for vector in self.values() for row in vector.top(n)]
        return Table(rows, ("word", *Weighted._fields), title)

    @cached_property
    def _keys(self) -> list[str]:
        return self._reading.keys()

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {key: node for node, key in enumerate(self._keys)}
