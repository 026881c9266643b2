"""What each token of a plain text may be: a function word, or one of the corpus's words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from depstore._words import fold, split_word
from depstore.load._grammar.events import Shape, shape_of
from depstore.load._grammar.learning import PAUSES
from depstore.load._grammar.model import NUMBER
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry
from depstore.phrases._plain.markers import Markers
from depstore.phrases._plain.tokens import is_headline
from depstore.phrases._plain.weights import FUNCTION_WORD
from depstore.phrases._spellings import Evidence

_MOST_OPTIONS = 4
_NOISE, _SLIP = 1e-3, 1 / 30
"""A use that is so much rarer than another of the same spelling, or than the function word, is the parser's mistake."""
_NAME_IN_LOWER_CASE, _ODD_CAPITAL = 0.002, 0.02
_UNKNOWN, _RARE_PAUSE = 1e-7, 1e-3
_PARTICLE_APART = 0.1
"""For each token between a verb and its particle."""
_FARTHEST_PARTICLE = 5


class Option(NamedTuple):
    symbol: str
    """A function word's symbol, or a content word's kind."""
    score: float
    """The log of the chance that something with that symbol is spelt so."""
    shape: Shape | None = None
    """None for a function word."""
    entry: Entry | None = None
    particle: int = 0
    """How many tokens later its particle stands, if it has one."""


class Options:
    def __init__(self, lexicon: Lexicon, markers: Markers) -> None:
        self._lexicon, self._grammar, self._markers = lexicon, lexicon.grammar, markers
        self._language, self._words = lexicon.language_table, lexicon.function_words

    def spellings(self, tokens: list[str]) -> Iterator[str]:
        """Those that `of` will ask for, once the tokens themselves are looked up."""
        for place, token in enumerate(tokens):
            yield from self._stems(fold(token))
            yield from (joined for joined, _, _ in self._joins(tokens, place))

    def of(self, tokens: list[str]) -> list[list[Option]]:
        forms, cache = list(map(fold, tokens)), self._lexicon.snapshot.cache
        all_capitals, parts = is_headline(tokens), self._markers.parts(forms)
        options = []
        for place, token in enumerate(tokens):
            key = token, all_capitals or not place or tokens[place - 1] == ":", parts.get(place, 0)
            alone = cache.get_one("options", key, lambda keys: [self._alone(*keys[0])])
            options.append([*alone, *self._particle_verbs(tokens, place)])
        return options

    def _alone(self, token: str, may_be_capital: bool, as_marker: int) -> list[Option]:
        spelling, pos = split_word(token)
        form, found = fold(spelling), []
        odd_capital = 1 if may_be_capital or spelling == form or len(form) == 1 else _ODD_CAPITAL
        for each in self._evidence(form) if form not in PAUSES else ():
            lemma, tag = each.entry.word
            case = odd_capital
            if tag == "PROPN":
                is_odd = spelling == form and lemma != fold(lemma)
                case = _NAME_IN_LOWER_CASE if is_odd else 1 if lemma == spelling else _ODD_CAPITAL**0.5
            if pos in (None, tag):
                shape = shape_of(form, fold(lemma), tag)
                found.append((case * self._share(each, shape), shape.kind, shape, each.entry))
        found.sort(key=lambda each: (-each[0], each[3].word))
        symbol, share = self._function_word(form, as_marker)
        share = 0 if pos else share * odd_capital
        if share:  # a name such as *I* or *The* needs a capital that nothing else explains
            found = [each for each in found if each[1] != "PROPN" or (odd_capital < 1 and each[0] > share)]
        options = [(each[0], self._option(*each)) for each in found[:_MOST_OPTIONS] if each[0] > _SLIP * share]
        if share:
            options.append((share, self._option(share * FUNCTION_WORD, symbol)))
        if not options:
            return self._unknown(spelling, pos, may_be_capital)
        most = max(share for share, _ in options)
        return [option for share, option in options if share >= _NOISE * most]

    def _function_word(self, form: str, as_marker: int) -> tuple[str, float]:
        """Its symbol and its share of the tokens, which is 0 if it is none."""
        if form[0].isdigit() and not form[-1].isalpha():
            return NUMBER, self._grammar.chance(("step", NUMBER)) / 100
        symbol, share = self._words.symbols.get(form, "ADP"), self._words.shares.get(form, 0)
        if form in PAUSES and not share:
            return "PUNCT", _RARE_PAUSE
        return symbol, max(share, as_marker / self._words.corpus_tokens)

    def _evidence(self, form: str) -> list[Evidence]:
        """The words seen with a spelling. A noun or verb of which it would be a regular form counts as seen once."""
        seen = self._lexicon.without_slips(form)
        return seen + [
            Evidence(entry, 1)
            for stem in self._stems(form)
            for entry, *_ in self._lexicon.evidence(stem)
            if entry.word in ((stem, "NOUN"), (stem, "VERB")) and all(each.entry != entry for each in seen)
        ]

    def _stems(self, form: str) -> list[str]:
        if form in self._words:
            return []
        return [form.removesuffix(ending) for ending in self._language.endings if form.endswith(ending)]

    def _share(self, each: Evidence, shape: Shape) -> float:
        """Of all tokens, those that are this word in this spelling. A lemma's evidence takes in its other forms."""
        share = (each.tokens or each.entry.contexts) / self._words.corpus_tokens
        if each.is_lemma and each.is_inflected:
            bare, inflected = (self._grammar.chance(("step", kind)) for kind in (shape.tag, f"{shape.tag}+"))
            share *= bare / (bare + inflected)
        return share

    def _option(self, share: float, symbol: str, shape: Shape | None = None, entry: Entry | None = None) -> Option:
        usual = self._grammar.chance(("step", symbol))
        if shape and shape.ending:
            usual *= self._grammar.chance(("ending", symbol, shape.ending))
        return Option(symbol, math.log(share / usual), shape, entry)

    def _unknown(self, spelling: str, pos: str | None, may_be_capital: bool) -> list[Option]:
        form = fold(spelling)
        guesses = [(form, "NOUN", 1), (form, "ADJ", 0.5), ("", "VERB", 0.3), (form, "PROPN", 0.3)]
        if pos:
            guesses = [(form, pos, 1)]
        elif spelling != form:
            guesses = [(form, "PROPN", 3), *guesses[:3]] if may_be_capital else [(form, "PROPN", 3)]
        shapes = ((shape_of(form, lemma, tag), odds) for lemma, tag, odds in guesses)
        return [Option(shape.kind, math.log(_UNKNOWN * odds), shape) for shape, odds in shapes]

    def _joins(self, tokens: list[str], place: int) -> Iterator[tuple[str, Evidence | None, int]]:
        """The particle verbs that the token may begin: each one's spelling, its verb if known, and its distance."""
        lexicon, form = self._lexicon, fold(tokens[place])
        verbs = [each for each in lexicon.evidence(form) if each.entry.word.pos == "VERB"]
        if "{particle}" not in self._language.particle_verb or (lexicon.evidence(form) and not verbs):
            return
        for distance, particle in enumerate(map(fold, tokens[place + 1 : place + 1 + _FARTHEST_PARTICLE]), 1):
            if self._may_be_particle(particle):
                for verb in (None, *verbs):
                    stem = verb.entry.word.lemma if verb else form
                    yield self._language.particle_verb.format(verb=stem, particle=particle), verb, distance

    def _may_be_particle(self, form: str) -> bool:
        """It is not mostly a noun or a verb, as the parser's *walk_road* would have it."""
        found = self._lexicon.evidence(form)
        full = sum(each.tokens for each in found if each.entry.word.pos in ("NOUN", "VERB"))
        others = self._words.tokens_of(form)
        return form.isalpha() and full <= 3 * (others + sum(each.tokens for each in found) - full)

    def _particle_verbs(self, tokens: list[str], place: int) -> list[Option]:
        form, found = fold(tokens[place]), dict[tuple[Entry, int], Option]()
        for joined, verb, distance in self._joins(tokens, place):
            for each in self._lexicon.evidence(joined):
                if each.entry.word.pos == "VERB" and (each.entry, distance) not in found:
                    is_bare = each.is_lemma and (not verb or verb.is_lemma)
                    shape = shape_of(form, form if is_bare else "", "VERB")
                    seen = Evidence(each.entry, 1) if verb else each
                    share = self._share(seen, shape) * _PARTICLE_APART ** (distance - 1)
                    option = self._option(share, shape.kind, shape, each.entry)
                    found[each.entry, distance] = option._replace(particle=distance)
        return list(found.values())
