"""From anything that a user may type to a phrase: a graph of the corpus's words."""

from depstore._words import split_word
from depstore.phrases._notation import is_notation

__all__ = ["is_notation", "split_word"]
