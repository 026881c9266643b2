"""The likeliest ways to choose among the tokens' options, by the order of their kinds alone."""

import math
from typing import NamedTuple

from depstore._words import fold
from depstore.load._grammar.events import EDGE, Gap, Row, step, step_ending
from depstore.load._grammar.model import Grammar
from depstore.phrases._phrase import Entry
from depstore.phrases._plain.options import Option
from depstore.phrases._plain.weights import FRAGMENT, LONE_WORD, ORDER, WORD_OF_PHRASE, WORD_OF_SENTENCE

_BEAM, _KEPT = 10, 4
_MARGIN = 7.0
"""A tagging whose score is so far below the best is given up."""


class Tagging(NamedTuple):
    score: float
    row: Row
    entries: list[Entry | None]
    places: list[int]
    """Each content word's token."""
    function_words: list[tuple[str, ...]]
    """For each gap."""


class _Path(NamedTuple):
    spelling: float
    order: float
    before: str
    previous: str
    ending: str
    particles: tuple[int, ...]
    """The tokens that belong to a verb."""
    chosen: tuple[Option | None, ...]

    @property
    def score(self) -> float:
        return self.spelling + self.order


def taggings(grammar: Grammar, tokens: list[str], options: list[list[Option]], is_sentence: bool) -> list[Tagging]:
    paths = [_Path(0, 0, EDGE, EDGE, "", (), ())]
    for place, choices in enumerate(options):
        longer = []
        for path in paths:
            if place in path.particles:
                longer.append(path._replace(chosen=(*path.chosen, None)))
            else:
                longer += [_extended(grammar, path, option, place, is_sentence) for option in choices]
        paths = _best(longer, _BEAM, 3 * _MARGIN)
    ended = [path._replace(order=path.order + math.log(_chance(grammar, path, EDGE, is_sentence))) for path in paths]
    with_content = [path for path in ended if any(option and option.shape for option in path.chosen)]
    return [_tagging(path, tokens, is_sentence) for path in _best(with_content, _KEPT, _MARGIN)]


def _best(paths: list[_Path], most: int, margin: float) -> list[_Path]:
    paths.sort(key=lambda path: -path.score)
    return [path for path in paths[:most] if path.score > paths[0].score - margin]


def _chance(grammar: Grammar, path: _Path, symbol: str, is_sentence: bool) -> float:
    """A phrase may begin anywhere and leave out words, so its order says less than a sentence's."""
    chance = grammar.chance(step(path.before, path.previous, path.ending, symbol))
    return chance if is_sentence else (1 - FRAGMENT) * chance + FRAGMENT * grammar.chance(("step", symbol))


def _extended(grammar: Grammar, path: _Path, option: Option, place: int, is_sentence: bool) -> _Path:
    chance, ending = _chance(grammar, path, option.symbol, is_sentence), option.shape.ending if option.shape else ""
    if ending:
        chance *= grammar.chance(step_ending(path.previous, option.symbol, ending))
    particles = (*path.particles, place + option.particle) if option.particle else path.particles
    spelling, order = path.spelling + option.score, path.order + math.log(chance)
    return _Path(spelling, order, path.previous, option.symbol, ending, particles, (*path.chosen, option))


def _tagging(path: _Path, tokens: list[str], is_sentence: bool) -> Tagging:
    shapes, entries, places = [], [], []
    gaps: list[Gap] = [()]
    forms: list[tuple[str, ...]] = [()]
    for place, option in enumerate(path.chosen):
        if option and option.shape:
            shapes.append(option.shape)
            entries.append(option.entry)
            places.append(place)
            gaps.append(())
            forms.append(())
        elif option:
            gaps[-1] += (option.symbol,)
            forms[-1] += (fold(tokens[place]),)
    odds = (WORD_OF_SENTENCE if is_sentence else WORD_OF_PHRASE) ** len(shapes)
    if len(shapes) == 1 and not is_sentence:
        odds *= LONE_WORD
    return Tagging(path.spelling + ORDER * path.order + math.log(odds), Row(shapes, gaps), entries, places, forms)
