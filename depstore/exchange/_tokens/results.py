"""What `contextualize` gives: a table of tokens, and a matrix for each space."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse, vstack

from depstore._arrays import Array
from depstore._tables import Table
from depstore._words import SPACES, Context, Word
from depstore.errors import InputError
from depstore.exchange._tokens.stretches import Citations
from depstore.load._reader.texts import Texts
from depstore.load._reader.trees import FAULTS_LISTED


class TokenRow(NamedTuple):
    source: str | None
    line: int | None
    """The file, and the line of the sentence's first word."""
    sentence: int
    """The sentence's place among all that were read, from 0."""
    sent_id: str | None
    token: int
    """Its ID in the sentence, from 1."""
    form: str
    lemma: str
    pos: str
    space: str
    row: int
    """In the matrix of that space."""
    known: bool
    """If the corpus lacks the word, the row is all zeros."""
    heard: bool
    """If it heard no other word, the row is the word's own vector."""
    sense: int | None
    """With `tag_senses`, its number among the word's `word_senses`."""


class TokenColumns(NamedTuple):
    """Some tokens of a stretch. They become Python objects only when someone reads the table."""

    citations: Citations
    first_sentence: int
    sentences: Array
    numbers: Array
    forms: Texts
    words: list[Word]
    word_numbers: Array
    spaces: Array
    is_known: Array
    has_heard: Array
    sense_numbers: Array
    """0 for none."""

    def rows(self, next_rows: Array) -> Iterator[TokenRow]:
        """`next_rows` has each space's first free row, and is moved on."""
        rows = np.empty(len(self.spaces), np.int64)
        for space in range(len(SPACES)):
            count = np.count_nonzero(self.spaces == space)
            rows[self.spaces == space] = next_rows[space] + np.arange(count)
            next_rows[space] += count
        (sources, lines, sent_ids), words = self.citations, self.words
        sentences = list(
            zip(sources, lines, range(self.first_sentence, self.first_sentence + len(lines)), sent_ids, strict=True)
        )
        columns = self.sentences, self.numbers, self.word_numbers, self.spaces, rows, self.is_known, self.has_heard
        return (
            TokenRow._make((*sentences[at], id, form, *words[word], SPACES[space], *rest, sense or None))
            for form, sense, at, id, word, space, *rest in zip(
                self.forms, self.sense_numbers.tolist(), *map(np.ndarray.tolist, columns), strict=True
            )
        )


class TokenTally(NamedTuple):
    tokens: int = 0
    unknown: int = 0
    """Tokens whose words the corpus lacks."""
    unheard: int = 0
    """Other tokens that heard nothing."""
    skipped: int = 0
    """Sentences that `skip_bad` left out."""
    faults: tuple[InputError, ...] = ()
    """Why the first of them were."""

    def plus(self, other: "TokenTally") -> "TokenTally":
        tokens, unknown, unheard, skipped = (ours + theirs for ours, theirs in zip(self[:4], other[:4], strict=True))
        return TokenTally(tokens, unknown, unheard, skipped, (self.faults + other.faults)[:FAULTS_LISTED])

    def __str__(self) -> str:
        text = f"{self.tokens:,} content tokens; the corpus lacks {self.unknown:,}, and {self.unheard:,} heard nothing"
        return f"{text}; sentences skipped: {self.skipped:,}" if self.skipped else text


def stacked(matrices: list[Any]) -> Any:
    return vstack(matrices, format="csr") if issparse(matrices[0]) else np.concatenate(matrices)


class Contextualized:
    """The senses of many tokens. It needs no store, and it pickles."""

    def __init__(
        self,
        parts: list[TokenColumns],
        matrices: dict[str, Any],
        columns: dict[str, Sequence[Context]],
        tally: TokenTally,
    ) -> None:
        self._parts = parts
        self.matrices = matrices
        """By space, a row for each of its tokens: a `scipy.sparse.csr_array`, or with `dimensions` a NumPy array."""
        self.columns = columns
        """By space, the contexts that name a sparse matrix's columns."""
        self.tally = tally

    @classmethod
    def joined(cls, batches: list["Contextualized"]) -> "Contextualized":
        """Of at least one. It takes their matrices from them, so that no more than one space is held twice."""
        matrices, tally = {}, TokenTally()
        for space in list(batches[0].matrices):
            matrices[space] = stacked([batch.matrices.pop(space) for batch in batches])
        for batch in batches:
            tally = tally.plus(batch.tally)
        return cls([part for batch in batches for part in batch._parts], matrices, batches[0].columns, tally)

    @cached_property
    def tokens(self) -> Table[TokenRow]:
        """In the order of the text."""
        next_rows = np.zeros(len(SPACES), np.int64)
        return Table(
            (token for part in self._parts for token in part.rows(next_rows)), TokenRow._fields, str(self.tally)
        )

    def __len__(self) -> int:
        return self.tally.tokens

    def __repr__(self) -> str:
        return f"<depstore.Contextualized: {self.tally}>"
