"""Concordances: a page of hits, or all of them in a file."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from typing import Any, NamedTuple

from depstore._checks import ALL, checked_choice, checked_count, whole_number
from depstore._session import Session
from depstore._tables import write_rows
from depstore._tables.files import FilePath
from depstore.choices import SORTS
from depstore.errors import UsageError
from depstore.load._filters import filter_note, read_filter, refuse_unknown_values
from depstore.load._inputs import Where
from depstore.phrases._reader import PhraseLike
from depstore.results import Concordance, Hit
from depstore.workbench._frames import stored_frame
from depstore.workbench._search import Search, count_hits, for_hits, read_search, reading_note

_HIGHEST_SEED = (1 << 63) - 1


class Request(NamedTuple):
    topn: int | None
    skip: int
    where: Where | None
    frame: str | None
    sort: str | None
    seed: int | None


def concordance(
    session: Session, item: PhraseLike, request: Request, reopen: Callable[[], AbstractContextManager[Session]]
) -> Concordance:
    session = for_hits(session, item)
    snapshot, search = session.snapshot, read_search(session, item)
    parameters, generation = parameters_of(session, search, request), snapshot.state.generation
    filters, frame, skip = parameters["filters"], parameters["frame"], parameters["skip"]
    hits = list(map(Hit._make, snapshot.rows("concordance", **parameters)))
    if not hits:
        refuse_unknown_values(snapshot, filters)

    def count_later() -> int:
        with reopen() as later:
            if later.snapshot.state.generation != generation:
                raise UsageError("The corpus has changed since this concordance was made. Ask for it again.")
            return count_hits(later.snapshot, search, filters, frame)

    total: int | Callable[[], int] = count_later  # it takes every hit, which a page does not
    if len(hits) < parameters["limit"] and (hits or not skip):
        total = skip + len(hits)
    elif len(search.links) <= 1 and not filters and not frame:
        total = count_hits(snapshot, search)
    return titled(hits, total, str(search.reading), parameters, reading_note(session, search))


def titled(
    hits: list[Hit], total: int | Callable[[], int], sought: str, parameters: dict[str, Any], note: str
) -> Concordance:
    frame, skip = parameters["frame"], parameters["skip"]
    sought += f"{f' in the frame {frame}' if frame else ''}{filter_note(parameters['filters'])}"
    selection = f"showing {skip + 1:,} to {skip + len(hits):,}" if hits else "showing none"
    if parameters["seed"] is not None:
        selection += " of a random order"
    return Concordance(hits, total, sought, selection, note)


def export(session: Session, item: PhraseLike, path: FilePath, request: Request) -> int:
    session = for_hits(session, item)
    snapshot, written = session.snapshot, 0
    parameters = parameters_of(session, read_search(session, item), request)

    def counted(batches: Iterator[list[tuple[Any, ...]]]) -> Iterator[list[tuple[Any, ...]]]:
        nonlocal written
        for batch in batches:
            written += len(batch)
            yield batch
        if not written:
            refuse_unknown_values(snapshot, parameters["filters"])

    with closing(snapshot.batches("concordance", **parameters)) as batches:
        write_rows(path, Hit._fields, counted(batches))
    return written


def parameters_of(session: Session, search: Search, request: Request) -> dict[str, Any]:
    topn, skip, where, frame, sort, seed = request
    return {
        "phrase": search.items,
        "limit": checked_count(topn),
        "skip": whole_number("skip", skip, 0, ALL),
        "filters": read_filter(session.snapshot, where),
        "frame": None if frame is None else stored_frame(session, search, frame),
        "sort": None if sort is None else checked_choice("sort", sort, SORTS),
        "seed": None if seed is None else whole_number("seed", seed, 0, _HIGHEST_SEED),
    }
