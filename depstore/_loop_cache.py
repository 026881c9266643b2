"""Keeping compiled loops on disk, so that they load quickly and are never out of date."""

import hashlib
from collections.abc import Callable, Iterator
from enum import EnumType
from types import CodeType
from typing import Any

import numpy as np
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys


class LoopCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own first imports all that it could ever compile, SciPy too: half of the time of a command.

        A compiled loop needs only the runtime. One that is not yet compiled makes the compiler import the rest.
        """
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            try:
                return self._load_overload(signature, context)
            except (AttributeError, ImportError):  # it was compiled for a class that has since moved
                self.flush()
        return None

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba notices changes in a loop's own file only, but it compiles in helpers and constants from others."""
        digest = hashlib.sha256(repr(list(_compiled_in(self._py_func, set()))).encode()).hexdigest()
        return super()._index_key(signature, codegen), digest


def _compiled_in(function: Callable[..., Any], seen: set[object]) -> Iterator[object]:
    """A function's code, the global constants that it reads, and the same of each loop that it calls."""
    yield function.__defaults__
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        yield code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]
        for value in map(function.__globals__.get, code.co_names):
            if isinstance(value, Dispatcher):
                if value not in seen:
                    seen.add(value)
                    yield from _compiled_in(value.py_func, seen)
            elif isinstance(value, np.ndarray):
                yield value.dtype, value.shape, value.tobytes()
            elif isinstance(value, EnumType):
                yield dict(value.__members__)
            elif isinstance(value, int | float | str | bytes | tuple | np.generic):
                yield value
