"""A bounded cache that threads may share."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Value = TypeVar("_Value")
_MISSING: Any = object()
_OVERHEAD = 400


class Cache:
    """Keeps about `limit` bytes, going by each value's `nbytes`, and forgets the half that was used less lately.

    It takes no lock, since each step is one operation on a dictionary. A race can only compute a value twice.
    A hit is one look-up, where an exact LRU cache also locks and reorders: that slows long results by half.
    """

    def __init__(self, limit: int) -> None:
        self.limit, self._size = limit, 0
        self._recent: dict[Hashable, Any] = {}
        self._older: dict[Hashable, Any] = {}

    def get(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        value: _Value = self._find(key)
        return self._put(key, compute()) if value is _MISSING else value

    def peek(self, key: Hashable) -> Any:
        """The value if it is kept, or else None."""
        value = self._find(key)
        return None if value is _MISSING else value

    def get_one(self, kind: Hashable, key: _Key, compute: Callable[[list[_Key]], Iterable[_Value]]) -> _Value:
        """`get_many` for one key."""
        value: _Value = self._find((kind, key))
        return self.get_many(kind, [key], compute)[0] if value is _MISSING else value

    def get_many(
        self, kind: Hashable, keys: Sequence[_Key], compute: Callable[[list[_Key]], Iterable[_Value]]
    ) -> list[_Value]:
        """The values for many keys, with one call of `compute` for all that are missing."""
        values = {key: self._find((kind, key)) for key in keys}
        if missing := [key for key, value in values.items() if value is _MISSING]:
            for key, value in zip(missing, compute(missing), strict=True):
                values[key] = self._put((kind, key), value)
        return [values[key] for key in keys]

    def _find(self, key: Hashable) -> Any:
        value = self._recent.get(key, _MISSING)
        if value is _MISSING and (value := self._older.get(key, _MISSING)) is not _MISSING:
            self._put(key, value)
        return value

    def _put(self, key: Hashable, value: _Value) -> _Value:
        if self._size > self.limit // 2:
            self._older, self._recent, self._size = self._recent, {}, 0
        self._recent[key] = value
        self._size += _OVERHEAD + getattr(value, "nbytes", 0)
        return value
