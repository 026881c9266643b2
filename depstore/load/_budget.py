"""Turning the loader's memory bound into the sizes of its pieces of work."""

import re
from dataclasses import dataclass

from depstore._parallel import cores
from depstore.errors import UsageError

_DEFAULT = "2GB"
_LEAST = 1 << 28
_FIXED = 200 << 20
"""Python, numpy and the compiler, before any work."""
_PER_THREAD = 160 << 20
_PER_FIT = 400 << 20
_LARGEST_SEGMENT = 1 << 26
"""A word's hits in a segment must fit one value in PostgreSQL."""


@dataclass(frozen=True)
class Budget:
    threads: int
    block_bytes: int
    """How much text a thread reads at a time."""
    rows: int
    """How many rows a thread sorts at a time: as many as the CPU's cache holds, if memory allows."""
    most_rows: int = 0
    """How many memory allows."""
    segment_tokens: int = 0
    """How many tokens are indexed at a time."""
    fits: int = 1
    """How many sets of factors are fitted at a time."""

    @classmethod
    def of(cls, memory: int | str | None) -> "Budget":
        # Half is for the vocabulary, the one thing that cannot spill.
        working = max(_bytes(_DEFAULT if memory is None else memory) - _FIXED, _LEAST // 4) // 2
        threads = max(1, min(cores(), working // _PER_THREAD))
        share = working // threads
        return cls(
            threads,
            min(share // 20, 1 << 23),
            min(share // 400, 600_000),
            share // 400,
            min(working // 18, _LARGEST_SEGMENT),
            max(1, min(threads, working // _PER_FIT)),
        )


def _bytes(memory: int | str) -> int:
    size = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([KMGT]?)(?:I?B)?\s*", str(memory).upper())
    if not size or (value := int(float(size[1]) * 1024 ** " KMGT".index(size[2] or " "))) < _LEAST:
        raise UsageError(f"Cannot load in {memory!r} of memory. Give a size of at least 256MB, such as 4GB.")
    return value
