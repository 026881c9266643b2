"""A semantic store on PostgreSQL: selectional preferences in SQL, contextualized word vectors in Python."""

from typing import TYPE_CHECKING, Any

from depstore.api.corpus import Corpus
from depstore.api.loading.report import LoadReport
from depstore.api.store import Store, connect, default_rules
from depstore.api.vectors import Senses, Vector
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
from depstore.semantics.recipe import Recipe
from depstore.tables import Table
from depstore.words import Context, Word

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
