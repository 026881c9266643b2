"""What one call of a corpus's method works with."""

from collections.abc import Sequence
from typing import Literal

from depstore._context_names import StoredNames
from depstore._words import Context
from depstore.load._sources.pipelines import Parser
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._reader import PhraseReader


class Session:
    """One state of a corpus, with the ways from a user's words to its ids and back."""

    def __init__(self, lexicon: Lexicon, names: StoredNames, parser: Parser | Literal[False] | None) -> None:
        self.snapshot, self.lexicon, self.names, self._parser = lexicon.snapshot, lexicon, names, parser
        self.reader = PhraseReader(lexicon, parser)

    def without_suggestions(self) -> "Session":
        """For a batch, which would spend longer on near spellings for its unknown words than on its work."""
        return Session(Lexicon(self.snapshot, suggests=False), self.names, self._parser)

    def with_lone_words(self) -> "Session":
        return Session(Lexicon(self.snapshot.with_lone_words()), self.names, self._parser)

    def contexts(self, ids: Sequence[int]) -> list[Context]:
        return self.names.contexts(ids, self.snapshot)
