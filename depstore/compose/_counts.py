"""What composition needs to know of a corpus."""

from collections.abc import Sequence
from typing import Protocol

from depstore._arrays import Array


class Factors(Protocol):
    """Low-rank factors, at length 127. Each array has a row for each word that has any, after a row of zeros."""

    topics: Array
    words: Array
    topicality: Array
    shares: Array
    copy_number: int
    """Tells these arrays from others of the same corpus, in which other rows are filled."""

    def rows(self, word_ids: Array) -> Array:
        """Each word's row, or 0. A row is filled only once it has been asked for."""

    def typical(self, space: int) -> tuple[Array, Array]:
        """The ids of a space's typical contexts, and their class factors."""

    def common(self, space: int) -> tuple[Array, Array]:
        """The same for those of its other contexts that have the largest classes."""


class Counts(Protocol):
    """One unchanging state of a corpus. Ragged results are bounds, then columns, with a row for each item asked."""

    @property
    def top(self) -> int:
        """The corpus's R."""

    @property
    def space_totals(self) -> Sequence[int]: ...

    def top_contexts(self, words: Array, top: int) -> tuple[Array, Array, Array, Array]:
        """Each word's best contexts, best first: their ids, weights and `DETAIL`."""

    def best_members(self, contexts: Array, limit: int) -> tuple[Array, Array, Array, Array]:
        """Each context's members of highest positive weight, best first: their ids and weights. Then its total."""

    def members(self, contexts: Array) -> tuple[Array, Array]:
        """All the words that have each context, in the order of their text."""

    def indexed_words(self, space: int) -> Array:
        """The possible neighbours of a space in the stored index."""

    def indexed_holders(self, contexts: Array) -> tuple[Array, Array, Array, Array]:
        """A part of that index that covers the contexts: rising ids, bounds, places among those words, and weights."""

    def factors(self) -> Factors: ...

    def distinct_contexts(self, words: Array) -> Array: ...

    def vocabulary(self, space: int, min_contexts: int, limit: int | None) -> Array:
        """The ids of a space's words, those with the most contexts first, and then by text."""
