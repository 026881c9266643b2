"""The views, under their paths."""

from depstore.web._views.contrasts import Comparison, Keywords
from depstore.web._views.entry import Entry
from depstore.web._views.home import Home
from depstore.web._views.phrase import Phrase
from depstore.web._views.sentences import Examples, Frequencies, Hits
from depstore.web._views.view import View

VIEWS: dict[str, type[View]] = {
    "": Home,
    "sketch": Entry,
    "examples": Examples,
    "concordance": Hits,
    "frequencies": Frequencies,
    "compare": Comparison,
    "keywords": Keywords,
    "phrase": Phrase,
}

__all__ = ["VIEWS", "View"]
