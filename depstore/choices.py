"""The names that arguments choose from, and the checks of a name or a path that a user gives."""

from depstore._checks import checked_name, checked_path
from depstore._words import SPACES

DEFAULT_CORPUS = "main"
"""The name of a store's first corpus, unless it is given one."""
SETS = (
    *("gs2011", "gs2012", "ml2008", "ml2010", "ks2014", "relpron", "sp10k", "simlex999", "reddy2011", "lexsub2007"),
    *("gamallo2021", "wic", "coarsewsd", "scws", "sawc", "pairs", "observed", "pseudowords", "induction"),
    *("dtfit", "nctti"),
)
"""What `evaluate` scores."""
MEASURES = ("llr", "ppmi", "lmi", "log_dice", "count")
"""What can rank each word's contexts."""
RANKINGS = ("llr", "log_dice", "count")
"""What can rank preferences and collocates."""
SORTS = ("left", "right", "keyword")
"""What can sort a concordance."""
VECTOR_FORMATS = ("npz", "dissect", "word2vec")
RECIPES = ("default", "paper", "depfunc")
ORDERS = ("right-to-left", "left-to-right", "listed", "least-ambiguous", "both")
RECIPE_OPTIONS = {
    "order": ORDERS,
    "operator": ("blend", "multiply", "add"),
    "classes": ("best", "top"),
    "scaling": ("unit-log", "log", "raw"),
    "objects": ("lemma", "lemma+rel"),
    "readout": ("aligned", "sentence", "head", "dependent"),
}

__all__ = [
    "DEFAULT_CORPUS",
    "MEASURES",
    "ORDERS",
    "RANKINGS",
    "RECIPES",
    "RECIPE_OPTIONS",
    "SETS",
    "SORTS",
    "SPACES",
    "VECTOR_FORMATS",
    "checked_name",
    "checked_path",
]
HIGHEST_TOP = 1_000_000
