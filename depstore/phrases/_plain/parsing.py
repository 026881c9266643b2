"""Handing hard sentences to a spaCy model, where one is installed for the corpus's language."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec

from depstore._words import SPACE_OF, fold
from depstore.errors import DepstoreError
from depstore.load._grammar.trees import Arc
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry
from depstore.phrases._plain.reading import MOST_SHORT, reading_of
from depstore.phrases._plain.roles import in_voice
from depstore.phrases._plain.tokens import is_headline, is_sentence
from depstore.phrases._reading import Reading

_WORD = re.compile(r"\w+")
_SURE, _SURE_OF_HEADLINE = 0.95, 0.55
_FEWEST_WORDS = 4
_MOST_WORDS = 200
"""A longer text is no sentence, and takes a parser that was asked for."""


@cache
def installed_model(language: str | None) -> str | None:
    """The name of a spaCy model for a language. Finding it imports nothing."""
    if not language or not language.isidentifier() or not find_spec("spacy"):
        return None
    names = (f"{language}_core_{text}_{size}" for size in ("md", "lg", "sm") for text in ("web", "news"))
    return next(filter(find_spec, names), None)


def needs_parser(text: str, own: Reading | DepstoreError) -> bool:
    """A sentence, a long phrase or a headline does, unless the reading without a parser is sure."""
    words = text.split()
    if len(words) > _MOST_WORDS or not "".join(words).isprintable():
        return False
    if isinstance(own, DepstoreError):
        return len(words) > MOST_SHORT
    confidence = 0 if None in own.phrase.entries else own.confidence
    if is_sentence(text) or len(own.terms) > MOST_SHORT:
        return confidence < _SURE
    return len(words) >= _FEWEST_WORDS and words[0][0].isupper() and confidence < _SURE_OF_HEADLINE


def for_parser(text: str, own: Reading | DepstoreError) -> str:
    """A model takes a headline's words for names, so they keep their capitals only where the other reading has one."""
    words = text.split()
    if isinstance(own, DepstoreError) or not is_headline(words):
        return " ".join(words)
    names = {"I", *(part for term in own.terms if term.pos == "PROPN" for part in _WORD.findall(term.lemma))}
    lowered = _WORD.sub(lambda word: word[0] if word[0] in names else word[0].lower(), " ".join(words))
    return lowered[:1].upper() + lowered[1:]


def as_plain(lexicon: Lexicon, parsed: Reading, forms: list[str], own: Reading | DepstoreError) -> Reading:
    """A parse's reading with its words under their own spellings, as plain words have them.

    It is as sure as the reading without a parser bears it out.
    """
    words = []
    for term, entry, number in zip(parsed.terms, parsed.phrase.entries, parsed.tokens, strict=False):
        form, tag = forms[number - 1], str(term.pos)
        found = entry or _by_form(lexicon, form, tag)
        words.append((form, found.word.pos if found else tag, found))
    arcs = [Arc(link.name, link.head, link.dependent) for link in parsed.phrase.links]
    places = [number - 1 for number in parsed.tokens]
    arcs = in_voice(arcs, forms, places, [entry for _, _, entry in words], lexicon.language_table)
    confidence = 1.0
    if isinstance(own, Reading):
        ours = _spelt([Arc(link.name, link.head, link.dependent) for link in own.phrase.links], own.terms)
        theirs = _spelt(arcs, words)
        confidence = 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours | theirs else 1.0
    return reading_of(lexicon, words, arcs, parsed.phrase.top, confidence)


def _spelt(arcs: list[Arc], words: Sequence[tuple[str, *tuple[object, ...]]]) -> set[tuple[str, str, str]]:
    return {(name, fold(words[head][0]), fold(words[dependent][0])) for name, head, dependent in arcs}


def _by_form(lexicon: Lexicon, form: str, tag: str) -> Entry | None:
    """For a word that the model gives another lemma than the corpus's parser did."""
    found = lexicon.candidates(Term(form), [[each for each in SPACE_OF if SPACE_OF[each] == SPACE_OF[tag]]])
    return found[0] if found else None
