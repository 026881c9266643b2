"""Which relation the prepositions of a plain text name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from depstore.load._grammar.events import AFTER, BEFORE, PREPOSITION
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._notation import Term

_LONGEST = 3
_NOISE = 1e-5
"""A marker that the sample of sentences did not show needs this share of the tokens."""
_MOSTLY = 0.4


class Markers:
    def __init__(self, lexicon: Lexicon) -> None:
        self._words, self._relations = lexicon.function_words, lexicon.relations
        self._determiners = lexicon.language_table.determiners
        spellings = lexicon.language_table.marker_spellings
        lexicon.prepare(spellings)
        self._contractions = {  # and not a verb such as *follow*, whose marker is *following*
            short: full
            for short, full in spellings.items()
            if short in self._words or not lexicon.candidates(Term(short, "VERB"))
        }
        before, after = (sum(lexicon.grammar.outcomes("kind", side + PREPOSITION).values()) for side in (BEFORE, AFTER))
        self.follow_their_nouns = before > after
        self.relation = lru_cache(1 << 12)(self._relation)

    def parts(self, forms: Sequence[str]) -> dict[int, int]:
        """The places of the words that may be part of a marker, each with that marker's count."""
        parts: dict[int, int] = {}
        for start, stop, name in self._found(forms):
            for place in range(start, stop):
                parts[place] = max(parts.get(place, 0), self._relations[name].total)
        return parts

    def _relation(self, forms: tuple[str, ...]) -> str | None:
        """For a gap: its longest marker, and of those the last that is mostly a marker.

        A word that is an article too is one after another marker, as in Portuguese *com a*.
        """

        def rank(found: tuple[int, int, str]) -> tuple[bool, int, float, int]:
            start, stop, name = found
            tokens = self._words.tokens_of(forms[start])
            share = min(self._relations[name].total / (tokens + 1), _MOSTLY)
            return forms[stop - 1] not in self._determiners, stop - start, share, start

        best = max(self._found(forms), key=rank, default=None)
        return best[2] if best else None

    def _found(self, forms: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        words, relations = self._words, self._relations
        for start, form in enumerate(forms):
            learnt = None if self.follow_their_nouns else words.markers.get(form)
            if learnt in relations:
                yield start, start + 1, str(learnt)
            name = "prep"
            for stop, part in enumerate(forms[start : start + _LONGEST], start + 1):
                stem, name = name, f"{name}_{part}"
                if name not in relations:
                    name = f"{stem}_{self._contractions.get(part, part)}"
                is_usual = name in relations and relations[name].total >= _NOISE * words.corpus_tokens
                if is_usual and (stop > start + 1 or not learnt):
                    yield start, stop, name
