"""The counts and measures of given dependencies, seen or not."""

import math
from collections.abc import Sequence
from typing import NamedTuple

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


def read_pairs(snapshot: Snapshot, dependencies: Sequence[Ids]) -> list[Pair]:
    def read(missing: list[Ids]) -> list[Pair]:
        heads, relations, dependents = map(list, zip(*missing, strict=True))
        return [Pair(*row) for row in snapshot.rows("pairs", heads=heads, relations=relations, dependents=dependents)]

    return snapshot.cache.get_many("pairs", dependencies, read)
