"""Many texts as slices of one array of bytes. Making Python strings of a block's lemmas would hold the GIL."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, copy_slices, gather, grown, kernel
from depstore.load._reader.interner import Interner, intern

_MOST_BYTES = (1 << 31) - 16
WIDE, CAPITAL, BLANK, ALPHANUMERIC, JOINER = 1, 2, 4, 8, 16
"""Bits for the bytes that a text holds: beyond ASCII; A to Z; spaces or controls; ASCII letters or digits; + | <."""
_KINDS = np.zeros(256, np.uint8)
_KINDS[128:] = WIDE
_KINDS[ord("A") : ord("Z") + 1] = CAPITAL
_KINDS[: ord(" ") + 1] = BLANK
_KINDS[[byte for byte in range(128) if chr(byte).isalnum()]] |= ALPHANUMERIC
_KINDS[list(b"+|<")] = JOINER


class Texts(Sequence[str]):
    """UTF-8, with no newline in any text."""

    def __init__(self, data: Array, starts: Array, ends: Array) -> None:
        self.data, self.starts, self.ends = data, starts, ends

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Texts":
        return texts if isinstance(texts, Texts) else cls.of_lines("\n".join([*texts, ""]).encode())

    @classmethod
    def of_lines(cls, lines: bytes) -> "Texts":
        data = np.frombuffer(lines, np.uint8)
        ends = np.flatnonzero(data == ord("\n"))
        return cls(data, np.append(0, ends + 1)[:-1], ends)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: Any) -> Any:
        """One text, or for a slice or an array those texts."""
        if isinstance(index, slice | np.ndarray):
            return Texts(self.data, self.starts[index], self.ends[index])
        return self.data[self.starts[index] : self.ends[index]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines().split("\n")[:-1])

    def __add__(self, other: "Texts") -> "Texts":
        first, second = self._compact(), other._compact()
        starts = np.concatenate([first.starts, second.starts.astype(np.int64) + len(first.data)])
        ends = np.concatenate([first.ends, second.ends.astype(np.int64) + len(first.data)])
        return Texts(np.concatenate([first.data, second.data]), starts, ends)

    def _compact(self) -> "Texts":
        """The same texts, in data that holds little else."""
        if len(self.data) <= 2 * (self.ends - self.starts).sum():
            return self
        bounds, data = self.packed()
        return Texts(data, bounds[:-1], bounds[1:])

    def __reduce__(self) -> tuple[Any, ...]:
        return Texts.of_lines, (self.lines().encode(),)

    def packed(self) -> Ragged:
        return gather(self.data, self.starts, self.ends)

    def lines(self) -> str:
        """All the texts, each with a newline after it."""
        return self.followed_by(ord("\n")).data.tobytes().decode()

    def followed_by(self, byte: int, others: "Texts | None" = None) -> "Texts":
        """Each text with that byte after it, and then the other text of its row."""
        lengths = self.ends - self.starts
        bounds = bounds_of(lengths + 1 if others is None else lengths + 1 + others.ends - others.starts)
        data = np.full(bounds[-1], byte, np.uint8)
        copy_slices(self.data, self.starts, data, bounds[:-1], lengths)
        if others is not None:
            copy_slices(others.data, others.starts, data, bounds[:-1] + lengths + 1, others.ends - others.starts)
        return Texts(data, bounds[:-1], bounds[1:])

    def split_at_nul(self) -> tuple["Texts", "Texts"]:
        """What stands before and after the first NUL, which each text must hold."""
        bounds, data = self.packed()
        nuls = np.flatnonzero(data == 0)
        firsts = nuls[np.searchsorted(nuls, bounds[:-1])]
        return Texts(data, bounds[:-1], firsts), Texts(data, firsts + 1, bounds[1:])

    def replaced(self, rows: Array, texts: Iterable[str]) -> "Texts":
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return (self + Texts.of(texts))[order]  # type: ignore[no-any-return]

    def places_in(self, known: Sequence[str]) -> Array:
        """Each text's place among some distinct texts; `len(known)` if it is none of them."""
        wanted, places = Texts.of(known), np.full(len(self), len(known))
        is_likely = np.zeros(1 << 16, bool)
        is_likely[wanted._outlines()] = True
        rows = np.flatnonzero(is_likely.take(self._outlines()))
        both = wanted + self[rows]
        numbers = intern(both.data.tobytes() + bytes(8), both.starts, both.ends)[0]
        places[rows] = np.minimum(numbers[len(known) :], len(known))
        return places

    def _outlines(self) -> Array:
        """Each text's length and first byte, in 16 bits."""
        lengths = np.minimum(self.ends - self.starts, 255)
        firsts = self.data.take(self.starts, mode="clip") if len(self.data) else 0
        return np.asarray(lengths << 8 | np.where(lengths, firsts, 0))

    def kinds(self) -> Array:
        """For each text, the bits from `WIDE` to `JOINER`."""
        starts, ends = (np.ascontiguousarray(each, np.int64) for each in (self.starts, self.ends))
        data = self.data.view()
        data.flags.writeable = False  # one compiled version then serves every caller
        return _kinds(starts, ends, data)


@kernel
def _kinds(starts: Array, ends: Array, data: Array) -> Array:
    kinds = np.zeros(len(starts), np.uint8)
    for row in range(len(kinds)):
        found = np.uint8(0)
        for position in range(np.uint64(starts[row]), np.uint64(ends[row])):
            found |= _KINDS[data[position]]
        kinds[row] = found
    return kinds


class Numbering:
    """Numbers texts from 0 in the order met, and sums a count for each. Threads may add at once."""

    def __init__(self) -> None:
        self._interner, self._data, self._size = Interner(), np.zeros(8, np.uint8), 0
        self._counts = np.zeros(0, np.int64)
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return self._interner.count

    @property
    def texts(self) -> Texts:
        starts, lengths = self._interner.places.T
        return Texts(self._data, starts, starts + lengths)

    @property
    def counts(self) -> Array:
        return self._counts[: len(self)]

    def add(self, texts: Iterable[str], counts: Array | int = 0) -> Array:
        bounds, data = Texts.of(texts).packed()
        with self._lock:
            size, before = self._size, len(self)
            if size + len(data) > _MOST_BYTES:
                raise MemoryError("the vocabulary is past 2 GB")
            self._data = grown(self._data, size + len(data) + 8)
            self._data[size : size + len(data)] = data
            numbers, firsts = self._interner.add(self._data, size + bounds[:-1], size + bounds[1:])
            new = gather(data, bounds[firsts], bounds[firsts + 1])  # only these stay
            self._size += len(new.values)
            self._data[size : self._size], self._interner.places[before:, 0] = new.values, size + new.bounds[:-1]
            self._counts = grown(self._counts, len(self))
            np.add.at(self._counts, numbers, counts)
        return numbers.astype(np.int32)
