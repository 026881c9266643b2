"""A semantic store on PostgreSQL: selectional preferences in SQL, contextualized word vectors in Python."""

from typing import TYPE_CHECKING, Any

from depstore import _lazy
from depstore._tables import Table, TableFile, open_table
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
    Analysis,
    Bias,
    Candidate,
    Change,
    Collocate,
    Completion,
    Composite,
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
    MatchedPair,
    Member,
    Neighbour,
    Node,
    Precomputed,
    Prediction,
    Preference,
    RankedSense,
    RankedSenses,
    Scored,
    SenseCollocate,
    SenseHit,
    SenseHits,
    SenseShare,
    Shared,
    SharedContexts,
    Sketch,
    Value,
    Weighted,
    WordSense,
    WordSenses,
    WordShare,
)
from depstore.store import Store, connect, default_rules, find_sources

if TYPE_CHECKING:
    from depstore.compose import Recipe
    from depstore.evaluation import Evaluation, Result, evaluate
    from depstore.exchange._matrix import Matrix
    from depstore.exchange._tokens.results import Contextualized, TokenRow, TokenTally
    from depstore.vectors import Senses, Vector
    from depstore.workbench._batches import Scores
    from depstore.workbench._observations import Observations

_LAZY_NAMES = {
    "Contextualized": "token_results",
    "Evaluation": "evaluation",
    "Matrix": "matrix",
    "Observations": "observations",
    "Recipe": "compose",
    "Result": "evaluation",
    "Scores": "batches",
    "Senses": "vectors",
    "TokenTally": "token_results",
    "TokenRow": "token_results",
    "Vector": "vectors",
    "evaluate": "evaluation",
}
__all__ = [
    "Analysis", "Bias", "Candidate", "Change", "ClusterError", "Collocate", "Completion", "Composite", "Concordance",
    "Context", "Contextualized", "Contrast", "Contrasts", "Corpus", "Dependency", "DepstoreError", "Document",
    "Evaluation", "Example", "Frame", "Frequency", "Hit", "InputError", "Keyword", "LoadReport", "MatchedPair",
    "Matrix", "Member", "MissingExtra", "Neighbour", "NoStore", "Node", "Observations", "Precomputed", "Prediction",
    "Preference", "RankedSense", "RankedSenses", "Recipe", "Result", "Scored", "Scores", "SenseCollocate", "SenseHit",
    "SenseHits", "SenseShare", "Senses", "Shared", "SharedContexts", "Sketch", "Store", "StoreError", "Table",
    "TableFile", "TokenRow", "TokenTally", "UnknownCorpus", "UnknownRelation", "UnknownWord", "UsageError", "Value",
    "Vector", "Weighted", "Word", "WordSense", "WordSenses", "WordShare", "connect", "default_rules", "evaluate",
    "find_sources", "open_table",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY_NAMES:
        raise AttributeError(f"module 'depstore' has no attribute {name!r}")
    return getattr(getattr(_lazy, _LAZY_NAMES[name]), name)


def __dir__() -> list[str]:
    return __all__
