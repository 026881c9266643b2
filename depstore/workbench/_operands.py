"""Bringing phrases, senses, vectors and SciPy rows to the one form in which they are composed and compared."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from depstore._checks import checked_choice
from depstore._context_names import StoredNames
from depstore._ids import context_id
from depstore._session import Session
from depstore._words import DIRECTIONS, SPACES, Word
from depstore.compose import Sparse
from depstore.compose._engine import Meaning
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry, Phrase
from depstore.phrases._reading import Reading
from depstore.storage._columns import column_counts, columns_of
from depstore.vectors import NO_WORD, Origin, Senses, Vector, nameless_entry


class Operand(NamedTuple):
    reading: Reading
    meaning: Meaning
    made_of: Sequence[Word] = ()
    """For a sum or product of vectors, their words."""

    @classmethod
    def of(cls, reading: Reading) -> "Operand":
        return cls(reading, Meaning(reading.phrase))

    @property
    def spaces(self) -> set[int]:
        return {entry.space for entry in self.reading.phrase.entries if entry}


def is_row(item: object) -> bool:
    """Whether it is one of SciPy's sparse arrays."""
    return hasattr(item, "tocoo")


def is_made(item: object) -> bool:
    """Whether it has weights of its own, unlike a word or a phrase."""
    return isinstance(item, Vector | Senses) or is_row(item)


def is_unit_row(row: Any) -> bool:
    """The default recipe's vectors have length 1. Any other row is taken to hold weights as they are stored."""
    return bool(np.isclose(np.linalg.norm(row.tocoo().data), 1, atol=1e-4))


def row_as_vector(session: Session, origin: Origin, row: Any, space: str | None) -> Vector:
    """Unless the space is given, the row's width tells it."""
    if row.shape[:-1] not in ((), (1,)):
        raise UsageError(f"A vector is one row, and this array has the shape {row.shape}. Pass one of its rows.")
    widths = {name: column_counts(session.snapshot).get(number, 0) for number, name in enumerate(SPACES)}
    asked = SPACES if space is None else [checked_choice("space", space, SPACES)]
    fitting = [name for name in asked if widths[name] == row.shape[-1]]
    if not fitting:
        sizes = ", ".join(f"{name} {widths[name]:,}" for name in asked)
        raise UsageError(
            f"The row has {row.shape[-1]:,} columns, and the corpus's spaces have: {sizes}. "
            "Columns change when the corpus does, so make the row again."
        )
    if len(fitting) > 1:
        raise UsageError(f"The row fits the {' and '.join(fitting)} spaces. Use corpus.vector(row, space=...).")
    cells, entry = row.tocoo(copy=True), nameless_entry("(row)", SPACES.index(fitting[0]))
    cells.sum_duplicates()
    if not np.isfinite(cells.data).all():
        raise UsageError("The row holds NaN or infinity.")
    sparse = Sparse(columns_of(session.snapshot, entry.space).ids[cells.coords[-1]], cells.data.astype(np.float64))
    return Vector(origin, entry, sparse.nonzero(), made_of=frozenset())


def is_ours(session: Session, item: Vector | Senses) -> bool:
    """Whether it has the corpus's ids. If not, it must be one that was pickled or built, and is matched by its text."""
    origin, name = item._origin, session.snapshot.state.name
    if session.names.numbers_like(origin.names):
        return True
    if isinstance(origin.names, StoredNames) or origin.corpus not in (None, name):
        raise UsageError(
            "The vector is from another corpus, or from before this one was replaced. Make it again, "
            "or bring its weights over with corpus.vector(vector)."
        )
    return False


def brought_over(session: Session, vector: Vector) -> Vector:
    """The vector under this corpus's ids, without the contexts whose word or relation the corpus lacks."""
    lexicon, state, space = session.lexicon, session.snapshot.state, vector._entry.space
    contexts = vector._origin.names.contexts(vector._sparse.ids.tolist())
    words = lexicon.known({vector.word, *(context.other for context in contexts)})
    relations, ids = lexicon.relations, np.full(len(contexts), -1)
    for place, (name, direction, other) in enumerate(contexts):
        if other in words and name in relations:
            ids[place] = context_id(words[other].id, relations[name].id, DIRECTIONS.index(direction), space)
    entry = words.get(vector.word) if vector._entry.id != NO_WORD else None
    return Vector(
        vector._origin._replace(names=session.names, corpus=state.name, generation=state.generation),
        entry or nameless_entry(vector.word.lemma, space),
        Sparse(ids, vector._sparse.weights).where(ids >= 0),
        made_of=vector._made_of,
    )


def reading_brought_over(session: Session, reading: Reading) -> Reading:
    lexicon, phrase = session.lexicon, reading.phrase
    known = lexicon.known({entry.word for entry in phrase.entries if entry})
    entries: list[Entry | None] = [known.get(entry.word) if entry else None for entry in phrase.entries]
    links = tuple(lexicon.link(link.name, link.head, link.dependent) for link in phrase.links)
    ours = replace(reading, phrase=Phrase(tuple(entries), links, phrase.top))
    if not ours.tokens:
        session.reader.refuse_unknown(ours)
    return ours
