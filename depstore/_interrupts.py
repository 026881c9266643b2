"""Letting Ctrl-C through compiled loops as what it is."""

from collections.abc import Iterator
from contextlib import contextmanager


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
