"""The counts and measures of given dependencies, seen or not."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from depstore._ids import DOWN, UP
from depstore.storage._snapshot import Snapshot

Ids = tuple[int, int, int]
"""Head, relation and dependent."""


class Pair(NamedTuple):
    count: int = 0  # type: ignore[assignment]
    transitive: int = 0
    head_total: float = 0
    """How often the head has any dependent in the relation."""
    dependent_total: float = 0
    llr: float = math.nan
    log_dice: float = math.nan


class Uses(NamedTuple):
    """How often a word is in each relation, by the relation's id."""

    as_head: dict[int, int]
    as_dependent: dict[int, int]
    total: int

    @property
    def nbytes(self) -> int:
        return 80 * (len(self.as_head) + len(self.as_dependent))


def read_pairs(snapshot: Snapshot, dependencies: Sequence[Ids]) -> list[Pair]:
    def read(missing: list[Ids]) -> list[Pair]:
        heads, relations, dependents = map(list, zip(*missing, strict=True))
        return [Pair(*row) for row in snapshot.rows("pairs", heads=heads, relations=relations, dependents=dependents)]

    return snapshot.cache.get_many("pairs", dependencies, read)


def read_counts(snapshot: Snapshot, dependencies: Sequence[Ids]) -> list[int]:
    """The counts alone, which is several times as fast."""

    def read(missing: list[Ids]) -> list[int]:
        heads, relations, dependents = (f"{{{','.join(map(str, column))}}}" for column in zip(*missing, strict=True))
        return list(snapshot.rows("pair_counts", heads=heads, relations=relations, dependents=dependents)[0][0])

    return snapshot.cache.get_many("pair count", dependencies, read)


def read_uses(snapshot: Snapshot, words: Sequence[int]) -> list[Uses]:
    def read(missing: list[int]) -> Iterator[Uses]:
        for positions, totals in snapshot.rows("uses", words=missing):
            sides: tuple[dict[int, int], ...] = {}, {}
            for position, total in zip(positions or (), totals or (), strict=True):
                sides[position & 1][position >> 1] = total
            yield Uses(sides[UP], sides[DOWN], sum(sides[UP].values()) + sum(sides[DOWN].values()))

    return snapshot.cache.get_many("uses", words, read)
