"""Storing what only Python can compute, for the views in sql/precomputed.sql."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from psycopg.sql import SQL, Identifier
from psycopg.types.json import Jsonb

from depstore._checks import checked_count, whole_number
from depstore._session import Session
from depstore._words import SPACES
from depstore.errors import UsageError
from depstore.load._progress import Progress
from depstore.phrases._phrase import Entry
from depstore.results import Precomputed
from depstore.storage import _catalog
from depstore.storage._database import Connection, Database
from depstore.storage._resources import query
from depstore.workbench._composer import Composer
from depstore.workbench._senses.entries import described
from depstore.workbench._senses.inventory import inventory_of
from depstore.workbench._thesaurus import nearest_of_all

_MOST_NEIGHBOURS = 1000
_Row = tuple[Any, ...]


def precompute(
    database: Database,
    name: str,
    open_session: Callable[[], AbstractContextManager[Session]],
    topn: int,
    words: int | None,
    shown: bool | None,
) -> Precomputed:
    """It holds the corpus's lock for writers, so no load can make its work stale before it is stored."""
    limit, count = whole_number("topn", topn, 1, _MOST_NEIGHBOURS), checked_count(words, "words")
    with (
        Progress(shown) as progress,
        _catalog.writing(database, name, lambda: progress.announce("Waiting for a load")) as connection,
        open_session() as session,
        connection.transaction(),
    ):
        snapshot = session.snapshot
        if count:
            _need_sentences(session)
        entries = session.lexicon.entries([id for (id,) in snapshot.rows("commonest_words", limit=count)])
        connection.execute(query("forget_precomputed"), {"id": snapshot.state.id})
        progress.announce("Finding neighbours")
        thesaurus = _copy(connection, "stored_neighbours", session, _neighbour_rows(session, limit))
        senses = _copy(connection, "stored_senses", session, _sense_rows(session, entries, limit, progress))
        connection.execute("ANALYZE (SKIP_LOCKED) depstore.stored_neighbours, depstore.stored_senses")
    return Precomputed(thesaurus, len(entries), senses)


def _need_sentences(session: Session) -> None:
    try:
        session.snapshot.rows("need_sentences")
    except UsageError as error:
        raise UsageError(f"{error} For the thesaurus alone, ask for the senses of no words: --words 0.") from error


def _copy(connection: Connection, table: str, session: Session, rows: Iterable[_Row]) -> int:
    state, cursor = session.snapshot.state, connection.cursor()
    with cursor.copy(SQL("COPY {} FROM STDIN").format(Identifier("depstore", table))) as copy:
        for row in rows:
            copy.write_row((state.id, state.generation, *row))
    return cursor.rowcount


def _neighbour_rows(session: Session, limit: int) -> Iterator[_Row]:
    model = Composer.of(session, {}).model
    for space in range(len(SPACES)):
        for batch in nearest_of_all(model, space, limit):
            yield from (
                (word, nearest.ids.tolist(), nearest.weights.tolist()) for word, nearest in batch if len(nearest)
            )


def _sense_rows(session: Session, entries: list[Entry], limit: int, progress: Progress) -> Iterator[_Row]:
    for done, entry in enumerate(entries):
        progress.announce(f"Finding senses: {done:,} of {len(entries):,} words")
        inventory = inventory_of(session.lexicon, entry)
        for found in described(session, inventory, limit):
            shown_by = str(inventory.sample_for(found.sense).entry.word)
            collocates = Jsonb([[relation, direction, *other] for relation, direction, other in found.collocates])
            neighbours = list(map(str, found.neighbours))
            yield entry.id, *found[:3], neighbours, collocates, found.frames, found.examples, shown_by
