"""Sentences as their source wrote them, and where they come from. All else that a corpus holds derives from these."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of, gather
from depstore.load._reader.blocks import PADDING, Block
from depstore.load._relations.voice import Marks

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


class Origin(NamedTuple):
    source: int
    """The source's number among those that were read together; once it is stored, its id."""
    document: str | None
    metadata: dict[str, str]


@dataclass(frozen=True)
class Original:
    columns: tuple[str, ...]
    language: str
    scheme: str
    """The language and the usual label scheme under which the rules were applied."""
    conllu: bytes
    """The sound sentences with their comments, each with a blank line after it, compressed with Zstandard."""
    sizes: Array
    """Each sentence's bytes."""
    lines: Array
    """The line of each sentence's first word in its source."""
    origins: list[Origin]
    origin_numbers: Array
    """Each sentence's place in `origins`."""
    marks: Marks | None = None

    @property
    def sources(self) -> Array:
        """Each sentence's source."""
        return np.array([origin.source for origin in self.origins], np.int32).take(self.origin_numbers)

    def block(self, name: str) -> Block:
        return Block(name, zstd.decompress(self.conllu) + PADDING, 1, self.columns)

    def select(self, chosen: Array) -> "Original":
        """The sentences for which `chosen` is true, with no trace of the others."""
        if chosen.all():
            return self
        bounds = bounds_of(self.sizes)
        used, numbers = np.unique(self.origin_numbers[chosen], return_inverse=True)
        return replace(
            self,
            conllu=compressed(zstd.decompress(self.conllu), bounds[:-1][chosen], bounds[1:][chosen]),
            sizes=self.sizes[chosen],
            lines=self.lines[chosen],
            origins=[self.origins[number] for number in used.tolist()],
            origin_numbers=numbers,
        )


Originals = Iterable[tuple[Original, bool]]
"""Each with whether it is spare: left out of the counts, since another source has the same sentences."""


def check_size(original: Original, limit: int) -> None:
    """For one from outside: raise a `ValueError` unless its CoNLL-U is as long as it says, and within the limit."""
    decompressor = zstd.ZstdDecompressor()
    size = len(decompressor.decompress(original.conllu, limit))
    if not decompressor.eof or decompressor.unused_data or size != sum(original.sizes.tolist()):
        raise ValueError("the size of its CoNLL-U is wrong")


def compressed(data: bytes, starts: Array, ends: Array) -> bytes:
    """Those slices of the data."""
    if len(starts) and np.array_equal(starts[1:], ends[:-1]):
        return zstd.compress(memoryview(data)[starts[0] : ends[-1]], 1)
    return zstd.compress(gather(np.frombuffer(data, np.uint8), starts, ends).values.data, 1)
