"""A semantic store on PostgreSQL: selectional preferences in SQL, contextualized word vectors in Python."""

from depstore.api.corpus import Corpus
from depstore.api.report import LoadReport
from depstore.api.store import Store, connect, default_rules
from depstore.api.vectors import Senses, Vector
from depstore.errors import (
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

__all__ = [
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
]
