"""What every change to a corpus starts with: its lock, and a folder for scratch files."""

from collections.abc import Iterator
from contextlib import contextmanager

from depstore._folders import load_folder
from depstore.errors import StoreError
from depstore.load._budget import Budget
from depstore.load._merging.checkpoints import workspace
from depstore.load._progress import Progress
from depstore.load._writing.publishing import Publisher
from depstore.storage import _catalog
from depstore.storage._database import Database


@contextmanager
def publisher_of(database: Database, corpus: str, budget: Budget, progress: Progress) -> Iterator[Publisher]:
    """Exclusive access to a corpus, with a folder for scratch files."""
    try:
        with (
            _catalog.writing(database, corpus, lambda: progress.announce("Waiting for another load")) as connection,
            workspace(load_folder(database.name, corpus)) as folder,
        ):
            yield Publisher(database, connection, folder, budget, progress.announce)
    except OSError as error:
        raise StoreError(
            f"Cannot write scratch files in {error.filename or 'the cache'}: {error.strerror or error}. "
            "The store is as it was. Free some disk space there, or set DEPSTORE_CACHE to another folder."
        ) from error
    except MemoryError as error:
        raise StoreError("The loader ran out of memory. The store is as it was. Pass a smaller --memory.") from error
