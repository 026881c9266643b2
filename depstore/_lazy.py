"""The modules that are imported when first used, as `_lazy.loading.load(...)`.

They bring in numba, SciPy, SQLAlchemy or Flask, each of which takes longer to import than a look-up takes to run.
Everything else is imported at the top of its file.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

MODULES = {
    "analyses": "depstore.workbench._analyses",
    "batches": "depstore.workbench._batches",
    "biases": "depstore.workbench._biases",
    "compose": "depstore.compose",
    "composing": "depstore.workbench._composing",
    "count_files": "depstore.exchange._counts",
    "evaluation": "depstore.evaluation",
    "explanations": "depstore.workbench._explanations",
    "filelock": "filelock",
    "loading": "depstore.load._loading",
    "matching": "depstore.workbench._matching",
    "matrix": "depstore.exchange._matrix",
    "migration": "depstore.storage._migration",
    "observations": "depstore.workbench._observations",
    "parsed": "depstore.load._relations.parsed",
    "plausibility": "depstore.workbench._plausibility",
    "precomputing": "depstore.workbench._precomputing",
    "predicting": "depstore.workbench._predicting",
    "rapidfuzz": "rapidfuzz",
    "rebuilding": "depstore.load._rebuilding",
    "sense_concordances": "depstore.workbench._senses.concordances",
    "sense_entries": "depstore.workbench._senses.entries",
    "sense_filters": "depstore.workbench._senses.filters",
    "sense_shares": "depstore.workbench._senses.shares",
    "similarity": "depstore.workbench._similarity",
    "sparse": "depstore.compose._sparse",
    "substitutes": "depstore.workbench._substitutes",
    "thematic": "depstore.workbench._thematic",
    "thesaurus": "depstore.workbench._thesaurus",
    "token_files": "depstore.exchange._tokens.writing",
    "token_results": "depstore.exchange._tokens.results",
    "tokens": "depstore.exchange._tokens.streaming",
    "vector_files": "depstore.exchange._vector_files",
    "vectors": "depstore.vectors",
    "web": "depstore.web",
    "xopen": "xopen",
}

if TYPE_CHECKING:
    import filelock as filelock
    import rapidfuzz as rapidfuzz
    import xopen as xopen

    import depstore.compose as compose
    import depstore.compose._sparse as sparse
    import depstore.evaluation as evaluation
    import depstore.exchange._counts as count_files
    import depstore.exchange._matrix as matrix
    import depstore.exchange._tokens.results as token_results
    import depstore.exchange._tokens.streaming as tokens
    import depstore.exchange._tokens.writing as token_files
    import depstore.exchange._vector_files as vector_files
    import depstore.load._loading as loading
    import depstore.load._rebuilding as rebuilding
    import depstore.load._relations.parsed as parsed
    import depstore.storage._migration as migration
    import depstore.vectors as vectors
    import depstore.web as web
    import depstore.workbench._analyses as analyses
    import depstore.workbench._batches as batches
    import depstore.workbench._biases as biases
    import depstore.workbench._composing as composing
    import depstore.workbench._explanations as explanations
    import depstore.workbench._matching as matching
    import depstore.workbench._observations as observations
    import depstore.workbench._plausibility as plausibility
    import depstore.workbench._precomputing as precomputing
    import depstore.workbench._predicting as predicting
    import depstore.workbench._senses.concordances as sense_concordances
    import depstore.workbench._senses.entries as sense_entries
    import depstore.workbench._senses.filters as sense_filters
    import depstore.workbench._senses.shares as sense_shares
    import depstore.workbench._similarity as similarity
    import depstore.workbench._substitutes as substitutes
    import depstore.workbench._thematic as thematic
    import depstore.workbench._thesaurus as thesaurus
else:

    def __getattr__(name: str) -> ModuleType:
        if name not in MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(MODULES[name])
