"""The numbers that stand for contexts and spellings, in the tables and in vectors."""

import math
import zlib
from collections.abc import Sequence
from typing import Any, TypeVar

_Numbers = TypeVar("_Numbers", bound=Any)
DOWN, UP = 0, 1
POSITION = 0xFFFFFFFF
"""The half of a context's id that is not its other word."""
RELATION_AND_DIRECTION = 0xFFFFFFFC
DIRECTION = 4
"""Its bit in a context's id."""
CLASS_SIZE = 50
"""How many of a class's best members are stored."""
STORED_TOP = 1000
"""How many of a word's best contexts are stored, unless the corpus's R is higher."""
DIMENSIONS = 128
"""How many dimensions a factor has."""
FACTOR_LENGTH = 127
"""The length of a stored factor, whose numbers are signed bytes."""
DETAIL = [("share", "<f4"), ("space", "u1")]
"""Stored beside each of a word's best contexts: its share of its space's total, and its other word's space."""
NOISE = 4
"""The default recipe's `noise`, under which the index of neighbours is stored."""
MOST_NEIGHBOURS = 50_000
"""Unless a recipe sets `min_contexts`, a neighbour is among so many words of its space with the most contexts."""


def neighbour_floor(space_totals: Sequence[int]) -> int:
    """It also needs so many contexts: 14 in 5 million tokens, 44 in 50, and at most the paper's 100.

    Words with fewer are mostly typos and mistags, and one shared context would make them near.
    """
    return min(max(math.isqrt(sum(space_totals)) // 150, 1), 100)


def context_id(other: _Numbers, relation: Any, direction: Any, space: Any) -> _Numbers:
    """As `depstore.context_id` in SQL. `space` is that of the words that have the context. Arrays must be int64."""
    return other << 32 | relation << 3 | direction << 2 | space  # type: ignore[no-any-return]


def context_parts(context: _Numbers) -> tuple[_Numbers, _Numbers, _Numbers, _Numbers]:
    """Other word, relation, direction and space."""
    return context >> 32, (context & POSITION) >> 3, context >> 2 & 1, context & 3


def other_word(context: _Numbers) -> _Numbers:
    return context >> 32  # type: ignore[no-any-return]


def space_of(context: _Numbers) -> _Numbers:
    return context & 3  # type: ignore[no-any-return]


def direction_of(context: _Numbers) -> _Numbers:
    return context >> 2 & 1  # type: ignore[no-any-return]


def spelling_id(folded: str) -> int:
    return zlib.crc32(folded.encode(errors="surrogatepass")) >> 1
