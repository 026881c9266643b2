"""Refusing what a corpus holds already, where there are no fingerprints to compare."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from depstore._arrays import Array, joined, run_bounds
from depstore.errors import InputError
from depstore.load._admission import Admission
from depstore.load._counting.counted import Counted, Reading
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.tally import ROW, Tally
from depstore.load._merging.compacting import compact
from depstore.load._report import listed
from depstore.load._writing.addition import Fate, SourceRow
from depstore.storage._binary import fetch_arrays
from depstore.storage._catalog import State
from depstore.storage._database import Connection
from depstore.storage._resources import query

_SAMPLE = 2000
"""How many rows of each of a table's tallies are compared."""
_TELLING_ROWS, _TELLING_EXPORTED_ROWS = 1000, 3
_OPENING, _TELLING_OPENING = 500, 200
"""Even a large corpus lacks a third of a new text's dependencies."""
_TELLING_SENTENCES, _LONG_SENTENCES = 3, 10


def refuse_own_counts(connection: Connection, state: State, readings: list[Reading], admission: Admission) -> None:
    """A table is the corpus's own if the corpus has all its counts, and they are too many for a coincidence.

    That holds for an export from before the corpus grew too, and for one from which rows were deleted.
    """
    for (counted,), pieces in readings:
        if counted not in admission.entries:
            continue
        compared = 0
        for tally in (piece for piece in pieces() if isinstance(piece, Tally) and len(piece.rows)):
            rows = tally.rows[:: -(-len(tally.rows) // _SAMPLE)]
            if not _holds(connection, state, tally, rows):
                break
            compared += len(rows)
        else:
            is_whole = counted.statistics.dependencies == sum(state.space_totals) // 2
            if is_whole or compared >= (_TELLING_EXPORTED_ROWS if counted.statistics.has_tokens else _TELLING_ROWS):
                raise InputError(
                    counted.name,
                    None,
                    f"{state.name!r} already has every one of its counts, as it would if they were exported from it, "
                    "so they would count twice",
                    "Import it into another --corpus, or in place of the corpus's content with --replace.",
                )


def _holds(connection: Connection, state: State, tally: Tally, rows: Array) -> bool:
    heads, dependents = ([tally.words[word].split("\0") for word in rows[name].tolist()] for name in ("word", "other"))
    parameters = {
        "id": state.id,
        "generation": state.generation,
        "dependency_part": state.dependency_part,
        "relations": [tally.relations[relation] for relation in (rows["relation"] >> 1).tolist()],
        "heads": [lemma for lemma, _ in heads],
        "head_tags": [tag for _, tag in heads],
        "dependents": [lemma for lemma, _ in dependents],
        "dependent_tags": [tag for _, tag in dependents],
        "counts": rows["count"].tolist(),
    }
    return bool(connection.execute(query("holds_counts"), parameters).fetchall()[0][0])


def refuse_old_text(
    connection: Connection, state: State, stored: list[SourceRow], readings: list[Reading], admission: Admission
) -> None:
    """For a corpus with tables of counts, or with sources of the first format: these have no fingerprints."""
    restored = {entry.id for entry in admission.entries.values() if entry.stored}
    old = {row.source.id: row.source.name for row in stored if not len(row.counted) and row.source.id not in restored}
    if old and state.excerpt_part and admission.has_text:
        _compare_excerpts(connection, state, old, dict(_keys(readings, admission)))
    elif old:
        for counted, tally in _openings(readings, admission):
            if len(tally.rows) >= _TELLING_OPENING and _holds(connection, state, tally, tally.rows):
                raise InputError(
                    counted.name,
                    None,
                    f"{state.name!r} already has all of its first {len(tally.rows):,} dependencies, so it seems to "
                    f"repeat what came from {listed(list(old.values()))}, whose sentences the corpus does not know",
                    "Load all the corpus's files again with --replace, or load it into another --corpus.",
                )


def _openings(readings: list[Reading], admission: Admission) -> Iterator[tuple[Counted, Tally]]:
    """The first distinct dependencies of each source of which all seems new."""
    for counted, pieces in readings:
        entries = enumerate(map(admission.entries.get, counted))
        waiting = {number for number, entry in entries if entry and (entry.fates == Fate.COUNTED).all()}
        for piece in takewhile(lambda _: waiting, pieces()):  # noqa: B023 (used up in this turn)
            if isinstance(piece, Sentences):
                owners = np.repeat(piece.sources, np.diff(piece.dependency_bounds))
                for number in waiting & set(owners.tolist()):
                    waiting.remove(number)
                    edges = np.flatnonzero(owners == number)[:_OPENING]
                    rows, words = np.ones(len(edges), ROW), piece.words.numbers
                    rows["word"], rows["other"] = words[piece.heads[edges]], words[piece.dependents[edges]]
                    rows["relation"] = 2 * piece.relations.numbers[edges].astype(np.int32)
                    yield counted[number], Tally(piece.words.texts, words[:0], piece.relations.texts, compact(rows))


def _compare_excerpts(connection: Connection, state: State, old: dict[int, str], new: dict[Counted, Array]) -> None:
    """Nearly all the sentences of the `old` sources are kept as examples, under the keys that the `new` ones have."""
    if not new:
        return
    ((keys, sources),) = fetch_arrays(connection, query("excerpt_keys"), [state.excerpt_part, list(old)])
    if keys is None:
        return
    order = np.lexsort((sources, keys))
    order = order[run_bounds(keys[order], sources[order])[:-1]]
    keys, sources, sizes = keys[order], sources[order], np.bincount(sources[order])
    for counted, own in new.items():
        places = np.searchsorted(keys, own).clip(max=len(keys) - 1)
        places = places[keys[places] == own]
        if len(places) < _TELLING_SENTENCES:
            continue
        shares = np.bincount(sources[places], minlength=len(sizes))
        long_shares = np.bincount(sources[places[keys[places] >> 60 <= 2]], minlength=len(sizes))  # 6 to 45 words
        is_contained = (shares == sizes) & (shares >= _TELLING_SENTENCES)
        is_mostly_shared = (long_shares >= _LONG_SENTENCES) & (2 * shares >= np.minimum(sizes, len(own)))
        if len(places) == len(own) or is_contained.any() or is_mostly_shared.any():
            name = old[int(np.argmax(shares * (is_contained | is_mostly_shared) + shares))]
            raise InputError(
                counted.name,
                None,
                f"it repeats text of {name}, which depstore 1.0 loaded without keeping its sentences",
                "Load that file again with it, so that the two can be compared; or load all the corpus's files again "
                "with --replace.",
            )


def _keys(readings: list[Reading], admission: Admission) -> Iterator[tuple[Counted, Array]]:
    """The distinct keys of the sentences of each source that is new."""
    for counted, pieces in readings:
        entries = [admission.entries.get(each) for each in counted]
        wanted: dict[int, list[Array]] = {n: [] for n, entry in enumerate(entries) if entry and not entry.stored}
        for piece in pieces() if wanted else ():
            if isinstance(piece, Sentences) and piece.text:
                for number in wanted.keys() & set(piece.sources.tolist()):
                    wanted[number].append(piece.text.keys[piece.sources == number])
        for number, keys in wanted.items():
            if keys:
                yield counted[number], np.unique(joined(keys, np.int64))
