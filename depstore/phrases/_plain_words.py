"""What the words of a plain phrase may be: content words of the corpus, or grammar around them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from depstore._words import fold
from depstore.errors import UsageError
from depstore.load._relations.rules import OTHER_LANGUAGE, Language, read_rules
from depstore.phrases._lexicon import Evidence, Lexicon, as_term
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry

MOST_WORDS = 5
_MOST_TOKENS, _MOST_SPLITS, _MOST_CANDIDATES = 20, 32, 4
_NOISE = 50
"""A use that is so many times rarer than another of the same spelling is taken for the parser's mistake."""
_ODD_CASE = math.log(0.001)
_STRANDED = math.log(1e-6)
"""For a preposition that no content word follows, or that opens the phrase though it may well be one: *like*."""
_AUXILIARY = math.log(0.01)
"""Twice as much at the start of a phrase, where no subject comes before it."""
_EDGES = re.compile(r"""^["“”„«»'‘(\[¿¡]+|["“”«»'’)\].,;:!?…]+$""")


class Option(NamedTuple):
    entry: Entry
    score: float
    """The log of the chance that the word is spelt so."""
    is_inflected: bool


class Unit(NamedTuple):
    """A content word, with the grammar that stands between it and the one before."""

    spelling: str = ""
    options: tuple[Option, ...] = ()
    marker: str = ""
    """A preposition, as relations spell it."""
    opens: bool = False
    """An article, a pronoun or other grammar stands before it, so that no modifier of the word comes earlier."""
    after_determiner: bool = False
    after_copula: bool = False
    after_auxiliary: bool = False
    after_conjunction: bool = False
    after_relative: bool = False
    owns: bool = False


class Split(NamedTuple):
    units: tuple[Unit, ...]
    score: float


def language_of(lexicon: Lexicon) -> Language:
    """The corpus's language. Rules that say nothing of plain phrases leave that to the built-in ones.

    An unknown language passes over the grammar words of all known ones, unless its corpus has them as common words.
    """
    name = lexicon.language or OTHER_LANGUAGE
    language = lexicon.rules.languages.get(name) or read_rules().languages[OTHER_LANGUAGE]
    if language.determiners or language.pronouns:
        return language
    built_in = read_rules().languages
    if name != OTHER_LANGUAGE and name in built_in:
        return built_in[name]
    borrowed = sorted(
        {word for each in built_in.values() for word in each.determiners + each.pronouns + each.copula_forms}
    )
    lexicon.prepare(borrowed)
    tags = {word: {each.entry.word.pos for each in lexicon.evidence(word)} for word in borrowed}
    return replace(language, pronouns=[word for word in borrowed if tags[word] <= {"PROPN"}])


def splits(lexicon: Lexicon, language: Language, text: str) -> list[Split]:
    """The ways to divide a text into content words and grammar."""
    tokens = [token for piece in text.replace("’", "'").split() for token in _tokens(lexicon, language, piece)]
    found = _Splitter(lexicon, language).splits(tokens, Unit(), True) if len(tokens) <= _MOST_TOKENS else iter(())
    if short := [split for split in islice(found, _MOST_SPLITS) if len(split.units) <= MOST_WORDS]:
        return short
    raise UsageError(
        f"{text[:80]!r} has more than {MOST_WORDS} content words, too many to read without a parser. Write it in "
        "notation, such as 'nsubj(run, coach) obj(run, team)', or name a spaCy model with --parse or `corpus.parser`."
    )


def _tokens(lexicon: Lexicon, language: Language, piece: str) -> list[str]:
    """A piece without its punctuation, and apart from a clitic such as *'s* or *l'*."""
    if not any(map(str.isalnum, piece)):
        return []
    bare = _EDGES.sub("", piece)
    if piece.endswith(".") and [len(lexicon.evidence(each)) > 0 for each in (bare, f"{bare}.")] == [False, True]:
        return [f"{bare}."]
    grammar = language.determiners + language.pronouns + language.auxiliaries + language.possessives
    for clitic in (each for each in grammar if "'" in each and fold(bare) not in grammar and fold(piece) != each):
        if clitic.endswith("'") and fold(bare).startswith(clitic):
            return [clitic, bare[len(clitic) :]]
        if fold(bare).endswith(clitic):
            return [bare[: -len(clitic)], clitic]
    if fold(piece) in grammar:
        return [piece]
    return [bare]


class _Splitter:
    def __init__(self, lexicon: Lexicon, language: Language) -> None:
        self.lexicon, self.language = lexicon, language
        self._particles: set[str] = set()

    def splits(self, tokens: list[str], pending: Unit, is_first: bool) -> Iterator[Split]:
        if not tokens:
            yield Split((), _STRANDED if pending.marker else 0)
            return
        token, rest, language = tokens[0], tokens[1:], self.language
        word, opened = fold(token), pending._replace(opens=True)
        is_name = token != word and len(token) > 1 and token.isupper() and not is_first
        if word in language.copula_forms:
            yield from self.splits(rest, opened._replace(after_copula=True), False)
        elif word in language.conjunctions:
            yield from self.splits(rest, opened._replace(after_conjunction=True), False)
        elif word in language.relative_pronouns and not is_name:
            yield from self.splits(rest, opened._replace(after_relative=True), False)
        elif (
            word in language.determiners + language.pronouns + language.function_words and not is_name
        ) or word.isdigit():
            passed = opened._replace(after_determiner=word in language.determiners)
            yield from self.splits(rest, passed if rest else Unit(), False)
        else:
            yield from self._open_word(tokens, pending, is_first)

    def _open_word(self, tokens: list[str], pending: Unit, is_first: bool) -> Iterator[Split]:
        """A word that is not always grammar: an auxiliary, a preposition, or a content word."""
        token, rest = tokens[0], tokens[1:]
        term, is_auxiliary = as_term(token), fold(token) in self.language.auxiliaries
        candidates = [each for each in self._candidates(term.lemma) if term.pos in (None, each.entry.word.pos)]
        uses = sum(each.tokens for each in candidates)
        full_uses = sum(each.tokens for each in candidates if each.entry.word.pos in ("NOUN", "VERB", "ADJ"))
        markers = [(name, size, total) for name, size, total in self._markers(tokens) if total * _NOISE > uses]
        if is_auxiliary and (rest or not candidates):
            for split in self.splits(rest, pending._replace(after_auxiliary=True), False):
                yield split._replace(score=split.score + (2 * _AUXILIARY if is_first else _AUXILIARY))
        for name, size, total in markers:
            is_stranded = bool(pending.marker) or (is_first and total < _NOISE * full_uses)
            for split in self.splits(tokens[size:], pending._replace(marker=name, opens=True), False):
                yield split._replace(score=split.score + (_STRANDED if is_stranded else 0))
        owns = bool(rest) and fold(rest[0]) in self.language.possessives
        unit = pending._replace(spelling=term.lemma, options=_options(term, candidates, is_first), owns=owns)
        readings = list(self._particle_verbs(unit, rest))
        if not (candidates or readings or markers or is_auxiliary or fold(token) in self._particles):
            raise self.lexicon.unknown(term)
        if candidates and not any(total > _NOISE * uses and size < len(tokens) for _, size, total in markers):
            readings.append((unit, rest[1:] if owns else rest))
        for each, later in readings:
            for split in self.splits(later, Unit(), False):
                yield Split((each, *split.units), split.score)

    def _candidates(self, spelling: str) -> list[Evidence]:
        """The words seen with a spelling. A noun or verb of which it would be a regular form counts as seen once."""
        seen = self.lexicon.evidence(spelling)
        stems = [spelling.removesuffix(ending) for ending in self.language.endings if spelling.endswith(ending)]
        return seen + [
            Evidence(entry, 1)
            for stem in stems
            for entry, *_ in self.lexicon.evidence(stem)
            if entry.word.lemma == fold(stem)
            and entry.word.pos in ("NOUN", "VERB")
            and all(each.entry != entry for each in seen)
        ]

    def _markers(self, tokens: list[str]) -> Iterator[tuple[str, int, int]]:
        """The prepositions that the tokens begin with: each one's name, length and count."""
        spellings = [  # a contraction is renamed, but not a verb such as *follow*, whose marker is *following*
            word if self.lexicon.candidates(Term(word, "VERB")) else self.language.marker_spellings.get(word, word)
            for word in map(fold, tokens[:3])
        ]
        for size in range(len(spellings), 0, -1):
            name = "_".join(spellings[:size])
            if relation := self.lexicon.relations.get(f"prep_{name}"):
                yield name, size, relation.total
            elif name in self.language.agent_markers + self.language.object_markers:
                yield name, size, 1

    def _particle_verbs(self, unit: Unit, rest: list[str]) -> Iterator[tuple[Unit, list[str]]]:
        """The word joined with a later one, as in *picked the parcel up*; and the other tokens."""
        lemmas = {each.entry.word.lemma: each.score for each in unit.options if each.entry.word.pos == "VERB"}
        verbs = {fold(unit.spelling): 0.0} | lemmas
        for place, particle in enumerate(map(fold, rest)):
            options = {
                entry: Option(entry, score, False)
                for verb, score in verbs.items()
                for entry, *_ in self.lexicon.evidence(self.language.particle_verb.format(verb=verb, particle=particle))
                if entry.word.pos == "VERB"
            }
            if options:
                self._particles.add(particle)
                yield unit._replace(options=tuple(options.values())), rest[:place] + rest[place + 1 :]


def _options(term: Term, candidates: list[Evidence], is_first: bool) -> tuple[Option, ...]:
    def case(entry: Entry) -> float:
        """A name is written with a capital, and no other noun or verb is, unless it comes first."""
        if term.lemma.islower():
            return _ODD_CASE if entry.word.pos == "PROPN" and not entry.word.lemma.islower() else 0
        is_odd = entry.word.pos in ("NOUN", "VERB") and not is_first
        return _ODD_CASE / 2 if is_odd or (entry.word.pos == "PROPN" and entry.word.lemma != term.lemma) else 0

    ranked = sorted(candidates, key=lambda each: (-math.log(each.tokens or 1) - case(each.entry), each.entry.word))
    most = max((each.tokens for each in candidates), default=0)
    kept = [each for each in ranked if each.tokens * _NOISE * 10 >= most] or ranked
    return tuple(
        Option(
            entry,
            math.log((tokens or 1) / (entry.tokens or 1)) + case(entry),
            fold(entry.word.lemma) != fold(term.lemma),
        )
        for entry, tokens, *_ in kept[:_MOST_CANDIDATES]
    )
