"""From anything that a user may type to a phrase: a graph of the corpus's words."""

from depstore._words import split_word, tags_called_for
from depstore.phrases._notation import Term, is_notation, write_term
from depstore.phrases._tokenized import parse_tokenized
from depstore.phrases._word_order import DEPENDENT_FIRST, word_order

__all__ = [
    "DEPENDENT_FIRST",
    "Term",
    "is_notation",
    "parse_tokenized",
    "split_word",
    "tags_called_for",
    "word_order",
    "write_term",
]
