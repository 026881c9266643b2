"""A semantic store on PostgreSQL: selectional preferences in SQL, contextualized word vectors in Python."""

from typing import TYPE_CHECKING, Any

from depstore import _lazy
from depstore._tables import Table
from depstore._words import Context, Word
from depstore.corpus import Corpus
from depstore.errors import (
    ClusterError,
    DepstoreError,
    InputError,
    MissingExtra,
    NoStore,
    StoreError,
    UnknownCorpus,
    UnknownRelation,
    UnknownWord,
    UsageError,
)
from depstore.load._report import LoadReport
from depstore.results import (
    Candidate,
    Change,
    Collocate,
    Completion,
    Concordance,
    Contrast,
    Contrasts,
    Dependency,
    Document,
    Example,
    Frame,
    Frequency,
    Hit,
    Keyword,
    Member,
    Neighbour,
    Preference,
    Scored,
    Shared,
    SharedContexts,
    Sketch,
    Value,
    Weighted,
)
from depstore.store import Store, connect, default_rules, find_sources

if TYPE_CHECKING:
    from depstore.compose import Recipe
    from depstore.evaluation import Result, evaluate
    from depstore.exchange._matrix import Matrix
    from depstore.vectors import Senses, Vector
    from depstore.workbench._batches import Scores

_LAZY_NAMES = {
    "Matrix": "matrix",
    "Recipe": "compose",
    "Result": "evaluation",
    "Scores": "batches",
    "Senses": "vectors",
    "Vector": "vectors",
    "evaluate": "evaluation",
}
__all__ = [
    "Candidate", "Change", "ClusterError", "Collocate", "Completion", "Concordance", "Context", "Contrast", "Contrasts",
    "Corpus", "Dependency", "DepstoreError", "Document", "Example", "Frame", "Frequency", "Hit", "InputError",
    "Keyword", "LoadReport", "Matrix", "Member", "MissingExtra", "Neighbour", "NoStore", "Preference", "Recipe",
    "Result", "Scored", "Scores", "Senses", "Shared", "SharedContexts", "Sketch", "Store", "StoreError", "Table",
    "UnknownCorpus", "UnknownRelation", "UnknownWord", "UsageError", "Value", "Vector", "Weighted", "Word", "connect",
    "default_rules", "evaluate", "find_sources",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY_NAMES:
        raise AttributeError(f"module 'depstore' has no attribute {name!r}")
    return getattr(getattr(_lazy, _LAZY_NAMES[name]), name)


def __dir__() -> list[str]:
    return __all__
