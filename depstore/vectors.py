"""A word's vector, direct or contextualized, and the senses of a composed phrase."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from depstore._checks import checked_count
from depstore._tables import Table
from depstore._words import Context, Word
from depstore.errors import UnknownWord, UsageError
from depstore.phrases._notation import write_term

if TYPE_CHECKING:
    from depstore._labels import Labels
    from depstore.compose._comparison import Meaning
    from depstore.compose._model import Slot
    from depstore.compose._recipe import Recipe
    from depstore.compose._sparse import Sparse
    from depstore.phrases._phrase import Entry
    from depstore.phrases._reading import Reading

_SHOWN = 10
_PRINTED = re.compile(r".+\((.+/[A-Z]+, _|_, .+/[A-Z]+)\)")


class Weighted(NamedTuple):
    context: Context
    weight: float


class Dependency(NamedTuple):
    relation: str
    head: str
    dependent: str


class Origin(NamedTuple):
    """What a result was made from."""

    labels: Labels
    generation: int
    measure: str
    top: int
    recipe: Recipe | None


class _Shown(ABC):
    """Prints as its top rows, and converts to a data frame of all of them."""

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


class Vector(_Shown):
    """Weights on contexts. `measure`, `top_r` and `recipe` record how they were made."""

    def __init__(
        self,
        origin: Origin,
        entry: Entry,
        sparse: Sparse,
        before: Sparse | None = None,
        slots: tuple[Slot, ...] = (),
    ) -> None:
        self.word: Word = entry.word
        self.measure, self.top_r, self.recipe = origin.measure, origin.top, origin.recipe
        self._origin, self._entry, self._sparse, self._before, self._slots = origin, entry, sparse, before, slots
        origin.labels.register(self)

    @property
    def space(self) -> str:
        return self._entry.space_name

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

    def __reduce__(self) -> str:
        raise UsageError("A vector cannot be sent to another process. Send its top(None) instead.")

    def top(self, n: int | None = _SHOWN) -> Table[Weighted]:
        """The n contexts of highest weight, best first; all of them for None."""
        best = self._sparse.ranked(checked_count(n))
        rows = map(Weighted, self._origin.labels.contexts(best.ids.tolist()), best.weights.tolist())
        return Table(rows, Weighted._fields, f"{self.word}: {len(self):,} contexts")

    def to_scipy(self) -> Any:
        """A `csr_array` of one row, with a column for each context of the space.

        The columns are the same for all vectors of a space, until the corpus changes.
        """
        from scipy.sparse import csr_array

        from depstore.storage._counts import StoredCounts

        with self._origin.labels.snapshots.open() as snapshot:
            self._origin.labels.check(snapshot)
            columns = StoredCounts(snapshot).context_ids(self._entry.space)
        cells = (self._sparse.weights, columns.searchsorted(self._sparse.ids), [0, len(self)])
        return csr_array(cells, shape=(1, len(columns)), copy=True).sorted_indices()

    @cached_property
    def _weights(self) -> dict[Context, float]:
        return dict(self.top(None))

    @cached_property
    def _printed(self) -> dict[str, float]:
        return {str(context): weight for context, weight in self._weights.items()}


class Senses(_Shown, Mapping[Any, Vector]):
    """One vector for each known content word of a phrase.

    A key is a word as the phrase had it, or its lemma, with `/POS` or `#2` where one is needed. For a parsed
    sentence it may also be a token's number, counted from 1.
    """

    def __init__(self, origin: Origin, reading: Reading, meaning: Meaning, vectors: dict[int, Vector]) -> None:
        self.measure, self.top_r, self.recipe = origin.measure, origin.top, origin.recipe
        self._origin, self._reading, self._meaning, self._vectors = origin, reading, meaning, vectors

    def __getitem__(self, key: Any) -> Vector:
        node = self._nodes[key] if isinstance(key, str) and key in self._nodes else self._reading.node(key)
        if node not in self._vectors:
            raise UnknownWord(f"{self._keys[node]!r} has no sense, because the corpus lacks the word.")
        return self._vectors[node]

    def __iter__(self) -> Iterator[str]:
        return (self._keys[node] for node in sorted(self._vectors))

    def __len__(self) -> int:
        return len(self._vectors)

    def __reduce__(self) -> str:
        raise UsageError("Senses cannot be sent to another process. Send their top(None) instead.")

    @property
    def reading(self) -> str:
        """The phrase as it was understood, in notation."""
        return str(self._reading)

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
        unknown = f"; unknown: {', '.join(map(str, self.unknown))}" * bool(self.unknown)
        rows = [(vector.word, *row) for vector in self.values() for row in vector.top(n)]
        return Table(rows, ("word", *Weighted._fields), self.reading + self._reading.note() + unknown)

    @cached_property
    def _keys(self) -> list[str]:
        """Each node's shortest name that no other node has."""
        reading = self._reading
        peers: dict[str, list[int]] = {}
        for node, term in enumerate(reading.terms):
            peers.setdefault(term.lemma, []).append(node)
        keys = [term.lemma for term in reading.terms]
        for lemma, nodes in peers.items():
            for copy, node in enumerate(nodes if len(nodes) > 1 else (), 1):
                keys[node] = (
                    f"{lemma}#{copy}"
                    if reading.tokens
                    else lemma + write_term(reading.terms[node]._replace(lemma="_"))[1:]
                )
        return keys

    @cached_property
    def _nodes(self) -> dict[str, int]:
        return {key: node for node, key in enumerate(self._keys)}
