"""A semantic store on PostgreSQL: selectional preferences in SQL, contextualized word vectors in Python."""

from typing import TYPE_CHECKING, Any

from depstore._tables import Table
from depstore._words import Context, Word
from depstore.compose._recipe import Recipe
from depstore.corpus import Corpus
from depstore.errors import (
    ClusterError,
    DepstoreError,
    InputError,
    MissingExtra,
    StoreError,
    UnknownCorpus,
    UnknownRelation,
    UnknownWord,
    UsageError,
)
from depstore.load._report import LoadReport
from depstore.store import Store, connect, default_rules
from depstore.vectors import Senses, Vector

if TYPE_CHECKING:
    from depstore.evaluation import evaluate

__all__ = [
    "ClusterError",
    "Context",
    "Corpus",
    "DepstoreError",
    "InputError",
    "LoadReport",
    "MissingExtra",
    "Recipe",
    "Senses",
    "Store",
    "StoreError",
    "Table",
    "UnknownCorpus",
    "UnknownRelation",
    "UnknownWord",
    "UsageError",
    "Vector",
    "Word",
    "connect",
    "default_rules",
    "evaluate",
]


def __getattr__(name: str) -> Any:
    if name != "evaluate":
        raise AttributeError(f"module 'depstore' has no attribute {name!r}")
    from depstore.evaluation import evaluate

    return evaluate
