"""A word's draft entry: its senses, collocates, frames and similar words."""

from collections import defaultdict
from functools import cached_property
from typing import Any

from depstore import Candidate, Context, Example, Frame, Neighbour, Sketch, Table, UsageError, Word, WordSenses
from depstore.phrases import is_notation, split_word
from depstore.web import _links, _parameters
from depstore.web._views.view import View, by_relation

_EXAMPLES, _SENSE_COLLOCATES = 3, 20


class Entry(View):
    template = "sketch.html"
    needs = "word"
    tables = ("collocates", "senses", "frames", "examples", "thesaurus")

    @property
    def is_blank(self) -> bool:
        return not _parameters.typed("word")

    @property
    def facts(self) -> dict[str, Any]:
        return {"word": str(self.word), "count": self.entry.count}

    def elsewhere(self) -> str | None:
        text = _parameters.typed("word")
        if not text:
            return _links.to("")
        if (is_notation(text) or len(text.split()) > 1) and text not in self.corpus:
            return _links.to("phrase", phrase=text)
        return None

    @cached_property
    def entry(self) -> Candidate:
        text = _parameters.typed("word")
        candidates = self.corpus.lookup(text)
        if not candidates:
            self.corpus.vector(text)  # which says why, and what is near
        return candidates[0]

    @property
    def word(self) -> Word:
        return self.entry.word

    @cached_property
    def others(self) -> list[Candidate]:
        """What else the spelling may mean, the commonest first."""
        found = self.corpus.lookup(split_word(_parameters.typed("word"))[0])
        return sorted((each for each in found if each != self.entry), key=lambda each: -each.count)

    @cached_property
    def sense(self) -> int | None:
        """The one sense that the page is narrowed to."""
        return _parameters.sense()

    @cached_property
    def senses(self) -> WordSenses | None:
        """None if the corpus lacks the sentences that they are found in. It then has no frames or examples either."""
        word = self.word
        try:
            return self.corpus.word_senses(word, _SENSE_COLLOCATES)
        except UsageError:
            return None

    @cached_property
    def collocates(self) -> Sketch:
        return self.corpus.sketch(
            self.word,
            _parameters.topn(),
            measure=_parameters.measure(),
            min_count=_parameters.min_count(),
            all_relations=True,
            sense=self.sense,
        )

    @cached_property
    def groups(self) -> list[list[tuple[Context, Any]]]:
        return by_relation(self.collocates)

    @cached_property
    def frames(self) -> Table[Frame] | None:
        return self.corpus.frames(self.word, _parameters.topn(), sense=self.sense) if self.senses else None

    @cached_property
    def examples(self) -> Table[Example] | None:
        return self.examples_of(self.sense) if self.senses else None

    @cached_property
    def thesaurus(self) -> Table[Neighbour]:
        return self.corpus.thesaurus(self.word, _parameters.topn())

    def examples_of(self, sense: int | None) -> Table[Example]:
        return self.corpus.examples(self.word, _EXAMPLES, sense=sense)

    @staticmethod
    def in_groups(contexts: list[Context]) -> list[list[Context]]:
        """By relation and direction, the group of the best context first."""
        groups = defaultdict(list)
        for context in contexts:
            groups[context.relation, context.direction].append(context)
        return list(groups.values())
