"""A word's uses as arrays: its hits in the corpus, or its place in phrases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._ids import DOWN, UP, context_id
from depstore.phrases._phrase import Entry, Phrase
from depstore.storage._binary import fetch_arrays
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot

CHECKSUMS = 1 << 28
_HIT = np.dtype([("key", ">i4"), ("place", ">i8")])


class Hits(NamedTuple):
    """By their sentences' keys."""

    keys: Array
    tokens: Array
    frames: Array
    """Places in `frame_names`."""
    frame_names: list[str]
    part: float
    """The part of the corpus that they were drawn from."""

    def where(self, is_kept: Array) -> "Hits":
        return Hits(self.keys[is_kept], self.tokens[is_kept], self.frames[is_kept], self.frame_names, self.part)


class Company(NamedTuple):
    """The other content words of each use's sentence, use after use."""

    uses: Array
    words: Array
    distances: Array
    """In content words, from 1."""


class Partners(NamedTuple):
    """The dependencies of each use."""

    uses: Array
    words: Array
    relations: Array
    directions: Array

    def where(self, is_kept: Array) -> "Partners":
        return Partners(*(column[is_kept] for column in self))

    def contexts(self, space: int) -> Array:
        return context_id(self.words, self.relations, self.directions, space)


class Uses(NamedTuple):
    size: int
    company: Company
    partners: Partners


def drawn_hits(snapshot: Snapshot, entry: Entry, about: int | None) -> Hits:
    """All of a word's hits, or about so many. They are drawn by a checksum, so the order of loading plays no part."""
    part = 1.0 if about is None else min(about / entry.tokens, 1.0)
    hits = _hits_in(snapshot, entry, part)
    return hits if len(hits.keys) else _hits_in(snapshot, entry, 1.0)  # all may lie in copies of a few sentences


def _hits_in(snapshot: Snapshot, entry: Entry, part: float) -> Hits:
    names: dict[str, int] = {}
    pieces, frames = [np.zeros(0, _HIT)], [np.zeros(0, np.int64)]
    for lines, data in read(snapshot, "drawn_hits", word=entry.id, bound=int(CHECKSUMS * part)):
        pieces.append(np.frombuffer(data, _HIT))
        numbers = np.array([names.setdefault(name or "none", len(names)) for name in lines.split("\n")[:-1]])
        frames.append(numbers[pieces[-1]["place"] & 0xFFFFFF])
    hits = np.concatenate(pieces)
    found = Hits(hits["key"].astype(np.int64), hits["place"] >> 24, np.concatenate(frames), list(names), part)
    return found.where(np.lexsort((found.tokens, found.keys)))


def stored_uses(snapshot: Snapshot, tokens: Array) -> Uses:
    """docs/architecture.md describes the bytes that this reads."""
    rows = read(snapshot, "surroundings", tokens=tokens)
    row_firsts, firsts = (np.array([row[column] for row in rows], np.int64) for column in (0, 1))
    words = np.frombuffer(b"".join(row[2] for row in rows), ">i4").astype(np.int64)
    bounds = bounds_of([len(row[2]) // 4 for row in rows])
    places, content = bounds[:-1] + tokens - firsts, np.flatnonzero(words >= 0)

    packed = np.frombuffer(b"".join(row[3] for row in rows), ">u8").astype(np.int64)
    owners = np.repeat(np.arange(len(rows)), [len(row[3]) // 8 for row in rows])
    heads, dependents, own = packed >> 46 & 0x3FFFF, packed >> 28 & 0x3FFFF, (tokens - row_firsts)[owners]
    kept = np.flatnonzero((heads == own) | (dependents == own))
    owners, distances = owners[kept], heads[kept] + dependents[kept] - 2 * own[kept]
    directions = np.where(heads[kept] == own[kept], DOWN, UP)
    partners = Partners(owners, words[places[owners] + distances], packed[kept] & 0xFFFFFFF, directions)
    company = company_of(words[content], np.searchsorted(content, bounds), np.searchsorted(content, places))
    return Uses(len(tokens), company, partners)


def phrase_uses(places: Sequence[tuple[Phrase, int]]) -> Uses:
    """Each is a phrase and one of its nodes."""
    words = np.array([entry.id if entry else -1 for phrase, _ in places for entry in phrase.entries], np.int64)
    bounds = bounds_of([len(phrase.entries) for phrase, _ in places])
    links = [
        (use, phrase.entry(branch.other).id, branch.link.relation, branch.direction)
        for use, (phrase, node) in enumerate(places)
        for branch in phrase.branches[node]
        if branch.link.relation >= 0
    ]
    company = company_of(words, bounds, bounds[:-1] + np.array([node for _, node in places], np.int64))
    return Uses(len(places), company, Partners(*np.array(links, np.int64).reshape(-1, len(Partners._fields)).T))


def company_of(words: Array, bounds: Array, places: Array) -> Company:
    """`words` has a sentence for each use, between `bounds`. The use itself is at one of `places`."""
    uses = np.repeat(np.arange(len(places)), np.diff(bounds))
    is_other = words != words[places][uses]
    return Company(uses[is_other], words[is_other], np.abs(np.arange(len(words)) - places[uses])[is_other])


def read(snapshot: Snapshot, name: str, **parameters: object) -> list[tuple[Any, ...]]:
    """Run a query that takes or gives arrays."""
    return fetch_arrays(snapshot.connection, query(name), snapshot.parameters(**parameters))
