"""The exceptions that depstore raises. Each message says what failed and what to do about it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from depstore.terminal import visible, visible_lines


class DepstoreError(Exception):
    """The root of every error that depstore raises. Its text spells out any control characters."""

    def __str__(self) -> str:
        return visible_lines(Exception.__str__(self))  # KeyError's would put the message in quotes


class UsageError(DepstoreError, ValueError):
    """An argument, a phrase or a setting cannot be used as given."""


class InputError(DepstoreError, ValueError):
    """A file cannot be read as it is."""

    def __init__(self, source: str, line: int | None, cause: str, remedy: str) -> None:
        super().__init__(source, line, cause, remedy)
        self.source, self.line, self.cause, self.remedy = source, line, cause, remedy

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return visible(f"{place}: {self.cause}. {self.remedy}")


class StoreError(DepstoreError):
    """The database is missing, unreachable or unusable."""


class ClusterError(DepstoreError):
    """A Dask cluster is unreachable, or failed."""


class NoStore(StoreError):
    """There is no store in that place."""


class UnknownCorpus(DepstoreError, KeyError):
    """The store holds no corpus of that name."""


class UnknownWord(DepstoreError, KeyError):
    """The corpus, or a composed phrase, holds no such word. `near` has the nearest spellings to `spelling`."""

    def __init__(self, message: str, spelling: str = "", near: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.spelling, self.near = spelling, list(near)


class UnknownRelation(DepstoreError, KeyError):
    """The corpus holds no such relation."""


class MissingExtra(DepstoreError, ImportError):
    """A feature needs an optional package that is not installed."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap the import of an optional package, so that its absence names the extra to install."""
    try:
        yield
    except ImportError as error:
        raise MissingExtra(
            f"{purpose} needs the '{extra}' extra ({error}). "
            f"Install it from depstore's source folder with: pip install '.[{extra}]'"
        ) from error
