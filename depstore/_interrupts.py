"""Letting Ctrl-C through compiled loops as what it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


@contextmanager
def interruptible() -> Iterator[None]:
    """numba runs Python code to wrap a loop's results. Ctrl-C at that moment becomes the cause of a SystemError."""
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__ or cause.__context__
        if isinstance(cause, KeyboardInterrupt | SystemExit):
            raise cause from None
        raise


def interruptibly(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """The same for a function of a few microseconds, which `with` would slow down."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        try:
            return function(*arguments, **options)
        except SystemError:
            with interruptible():
                raise

    return call
