"""Nearest words with the contexts that they share, for one word or for all."""

from collections.abc import Iterator

from depstore._checks import checked_count
from depstore._parallel import cores, in_threads
from depstore._session import Session
from depstore._tables import Table, file_format, write_rows
from depstore._tables.files import FilePath
from depstore._words import SPACES
from depstore.compose import _neighbours
from depstore.compose._model import Model
from depstore.compose._sparse import Sparse
from depstore.phrases._lexicon import WordLike
from depstore.results import Neighbour
from depstore.workbench._composer import Composer, Options

_COLUMNS = ("lemma", "pos", "rank", "neighbour", "neighbour_pos", "score")
_BATCH = 500


def thesaurus(session: Session, word: WordLike, topn: int | None, contexts: int, options: Options) -> Table[Neighbour]:
    model = Composer.of(session, options).model
    entry, note = session.lexicon.explained(word)
    vector, shown = model.vector(entry.id), checked_count(contexts, "contexts")
    nearest = _neighbours.nearest(model, vector, entry.space, checked_count(topn), [entry.id])
    shared = [(vector * each.vector).ranked(shown).ids.tolist() for each in model.directs(nearest.ids.tolist())]
    names = iter(session.contexts([id for ids in shared for id in ids]))
    rows = zip(session.lexicon.words(nearest.ids.tolist()), nearest.weights.tolist(), shared, strict=True)
    return Table(
        (Neighbour(other, score, [next(names) for _ in ids]) for other, score, ids in rows),
        Neighbour._fields,
        f"Nearest to {entry.word}{note}",
    )


def export(session: Session, path: FilePath, topn: int | None, options: Options) -> int:
    model = Composer.of(session, options).model
    file_format(path)
    limit, spaces = checked_count(topn), range(len(SPACES))
    write_rows(path, _COLUMNS, (rows for space in spaces for rows in _space_rows(session, model, space, limit)))
    return sum(len(_neighbours.candidates(model, space)) for space in spaces)


def _space_rows(session: Session, model: Model, space: int, limit: int) -> Iterator[list[tuple[object, ...]]]:
    ids = _neighbours.candidates(model, space).tolist()
    words = dict(zip(ids, session.lexicon.words(ids), strict=True))
    for batch in nearest_of_all(model, space, limit):
        yield [
            (*words[id], rank, *words[other], round(score, 6))
            for id, nearest in batch
            for rank, (other, score) in enumerate(zip(nearest.ids.tolist(), nearest.weights.tolist(), strict=True), 1)
        ]


def nearest_of_all(model: Model, space: int, limit: int) -> Iterator[list[tuple[int, Sparse]]]:
    """Each word that can be a neighbour, with its own nearest words: a batch at a time."""
    ids = _neighbours.candidates(model, space)

    def read(start: int) -> list[tuple[int, Sparse]]:
        batch = ids[start : start + _BATCH]
        bounds, contexts, weights, _ = model.read_rows(batch)
        parts = map(slice, bounds[:-1], bounds[1:])
        return [(id, Sparse(contexts[part], weights[part])) for id, part in zip(batch.tolist(), parts, strict=True)]

    def search(vectors: list[tuple[int, Sparse]]) -> list[tuple[int, Sparse]]:
        return [(id, _neighbours.nearest(model, vector, space, limit, [id])) for id, vector in vectors]

    return in_threads(search, map(read, range(0, len(ids), _BATCH)), cores())
