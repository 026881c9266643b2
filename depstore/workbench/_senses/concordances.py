"""A word's concordance, for one sense or sense by sense."""

from contextlib import closing
from typing import Any

import numpy as np

from depstore._checks import ALL
from depstore._session import Session
from depstore._tables import write_rows
from depstore._tables.files import FilePath
from depstore.load._filters import filter_note, refuse_unknown_values
from depstore.phrases._reader import PhraseLike
from depstore.results import Concordance, Hit, SenseHit, SenseHits
from depstore.workbench._concordance import Request, parameters_of, titled
from depstore.workbench._search import Search, reading_note
from depstore.workbench._senses.filters import all_senses, one_word, sense_name
from depstore.workbench._senses.inventory import labelled
from depstore.workbench._senses.uses import read


def concordance(session: Session, item: PhraseLike, request: Request, sense: int) -> Concordance:
    search, _, inventory = one_word(session, item)
    name, parameters = sense_name(session, inventory, sense), parameters_of(session, search, request)
    total, page = _page(session, search, parameters, sense)
    hits = list(map(Hit._make, session.snapshot.rows("concordance_among", **page)))
    return titled(hits, total, name, parameters, reading_note(session, search))


def export(session: Session, item: PhraseLike, path: FilePath, request: Request, sense: int) -> int:
    search, _, inventory = one_word(session, item)
    parameters = parameters_of(session, search, request)
    total, page = _page(session, search, parameters, inventory.checked(sense))
    with closing(session.snapshot.batches("concordance_among", **page)) as batches:
        write_rows(path, Hit._fields, batches)
    return int(min(max(total - parameters["skip"], 0), parameters["limit"]))


def sense_concordance(session: Session, item: PhraseLike, request: Request) -> SenseHits:
    search, entry, inventory = one_word(session, item)
    pages = {sense: concordance(session, entry.word, request, sense) for sense in inventory.senses}
    rows = (SenseHit(sense, *hit) for sense, page in pages.items() for hit in page)
    totals = ", ".join(f"{page.total:,}" for page in pages.values())
    filters = filter_note(parameters_of(session, search, request)["filters"])
    title = f"{all_senses(session, inventory)}; hits{filters}: {totals}{reading_note(session, search)}"
    return SenseHits(rows, SenseHit._fields, title)


def _page(session: Session, search: Search, parameters: dict[str, Any], sense: int) -> tuple[int, dict[str, Any]]:
    """How many hits pass, and the parameters that fetch those which were asked for."""
    every = labelled(session.lexicon, search.reading.phrase.entry(0), None)
    places, tokens = every.hits.keys[every.senses == sense], every.hits.tokens[every.senses == sense]
    if any(parameters[name] is not None for name in ("filters", "frame", "seed")):
        ((places, passing),) = read(session.snapshot, "placed_hits", **parameters)
        is_wanted = np.isin(passing, tokens)
        places, tokens = places[is_wanted], passing[is_wanted]
        if not len(passing):
            refuse_unknown_values(session.snapshot, parameters["filters"])

    skip, limit, total = parameters["skip"], parameters["limit"], len(tokens)
    sorts_all = parameters["sort"] is not None and parameters["seed"] is None
    passed, drawn = (0, ALL) if sorts_all else (skip, skip + limit)
    if 0 < drawn < total:  # hits in equal sentences have one place, and SQL puts them in order
        is_needed = places <= np.sort(places)[drawn - 1]
        places, tokens = places[is_needed], tokens[is_needed]
    page = {"places": places.tolist(), "tokens": tokens.tolist(), "passed": passed, "drawn": drawn}
    return total, parameters | page | {"skip": skip - passed}
