"""Streams that are made of other things."""

import io
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, cast


def stream_of(pieces: Iterable[bytes]) -> BinaryIO:
    return cast(BinaryIO, io.BufferedReader(_Pieces(iter(pieces))))


class _Pieces(io.RawIOBase):
    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._rest = pieces, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(filter(None, self._pieces), b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


class Rewound:
    """A stream with what was read of its start put back."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def read(self, size: int) -> bytes:
        data = self._start.read(size)
        return data + self._rest.read(size - len(data)) if len(data) < size else data

    def readline(self, size: int) -> bytes:
        line = self._start.readline(size)
        return line if line.endswith(b"\n") else line + self._rest.readline(size - len(line))
