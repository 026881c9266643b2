"""Reading a few plain words, without a parser, as their best-attested dependencies.

A reading is a tree whose arcs do not cross. Its score is the log of the chance that the corpus would produce it:
the head, and then for each dependent its relation given its head, and the word given both.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from depstore._ids import DOWN, UP
from depstore._words import SPACE_OF
from depstore.errors import UsageError
from depstore.load._relations.rules import Language
from depstore.phrases._lexicon import Lexicon, tags_for
from depstore.phrases._notation import Term
from depstore.phrases._phrase import Entry
from depstore.phrases._plain_words import Option, Split, language_of, splits
from depstore.storage._pairs import Pair, read_pairs

_BARE = ("nsubj", "obj", "iobj", "amod", "compound", "advmod", "xcomp")
_ONCE = ("nsubj", "obj", "iobj", "xcomp")
_NOUNS = ("NOUN", "PROPN")
_UNUSUAL = math.log(0.05)
_NOVELTY = 0.5
"""The share of a head's dependents that is set aside for words that it was never seen with."""


class _Arc(NamedTuple):
    relation: str
    head: int
    dependent: int


class _Tree(NamedTuple):
    score: float
    head: int
    options: dict[int, Option]
    arcs: tuple[_Arc, ...]

    @property
    def tag(self) -> str:
        return self.options[self.head].entry.word.pos

    @property
    def roles(self) -> dict[str, int]:
        """The head's dependents, by relation."""
        return {arc.relation: arc.dependent for arc in self.arcs if arc.head == self.head}

    @property
    def is_whole(self) -> bool:
        """An indirect object needs a direct one after it."""
        roles = self.roles
        return "iobj" not in roles or roles.get("obj", -1) > roles["iobj"]


def best_reading(lexicon: Lexicon, text: str) -> list[tuple[str, Term, Term]] | Term:
    """The dependencies in the order of their dependents, or the word itself if there is only one."""
    language = language_of(lexicon)
    readings = [
        (split.score + tree.score, split, tree)
        for split in splits(lexicon, language, text)
        for tree in _Reader(lexicon, language, split).trees()
    ]
    if not readings:
        raise UsageError(
            f"Cannot read {text[:80]!r} as content words that depend on each other. "
            "Write it in notation, such as 'nsubj(run, coach) obj(run, team)'."
        )
    _, split, tree = max(readings, key=lambda reading: reading[0])
    terms = _terms(split, tree)
    arcs = sorted(tree.arcs, key=lambda arc: arc.dependent)
    return [(arc.relation, terms[arc.head], terms[arc.dependent]) for arc in arcs] or terms[0]


def _terms(split: Split, tree: _Tree) -> list[Term]:
    terms, seen = [], Counter[tuple[str, str]]()
    for place, unit in enumerate(split.units):
        lemma, pos = tree.options[place].entry.word
        seen[unit.spelling, pos] += 1
        terms.append(Term(unit.spelling, pos, seen[unit.spelling, pos], lemma))
    return terms


class _Reader:
    def __init__(self, lexicon: Lexicon, language: Language, split: Split) -> None:
        self.units, self.language, self.relations = split.units, language, lexicon.relations
        self.total = sum(relation.total for relation in self.relations.values()) or 1
        self.best = cache(self._best)
        names = {*_BARE, "conj", "nmod:poss", *(f"prep_{unit.marker}" for unit in self.units)} & self.relations.keys()
        asked = [
            (head.entry.id, self.relations[name].id, dependent.entry.id)
            for one, other in permutations(self.units, 2)
            for head, name, dependent in product(one.options, names, other.options)
        ]
        self.pairs = dict(zip(asked, read_pairs(lexicon.snapshot, asked), strict=True))

    def trees(self) -> Iterator[_Tree]:
        """The best for each head. A preposition at the start that no arc names must be produced by itself."""
        opening = f"prep_{self.units[0].marker}" if self.units else ""
        for tree in self.best(0, len(self.units)):
            tokens = [tree.options[tree.head].entry.tokens + 1]
            if opening in self.relations and all(arc.relation != opening for arc in tree.arcs):
                tokens.append(self.relations[opening].total + 1)
            yield tree._replace(score=tree.score + sum(math.log(each / self.total) for each in tokens))

    def _best(self, start: int, end: int) -> list[_Tree]:
        """For each word of a span, and each thing that it may be, the best tree that it heads."""
        trees = []
        for head in range(start, end):
            for option in self.units[head].options:
                if self.units[head].after_auxiliary and option.entry.word.pos not in ("VERB", "ADV"):
                    continue
                is_odd = self.units[head].after_determiner and option.entry.word.pos == "VERB"
                alone = _Tree(option.score + (2 * _UNUSUAL if is_odd else 0), head, {head: option}, ())
                grown = (
                    whole for left in self._grown(alone, start, head) for whole in self._grown(left, head + 1, end)
                )
                trees += sorted((tree for tree in grown if tree.is_whole), key=lambda tree: -tree.score)[:1]
        return trees

    def _grown(self, tree: _Tree, start: int, end: int) -> Iterator[_Tree]:
        """The ways to hang a span from the head beside it."""
        if start == end:
            yield tree
        for middle in range(start + 1, end + 1):
            best: dict[tuple[str, bool], _Tree] = {}
            for part in self.best(start, middle):
                for arc, score in self._attachments(tree, part, start, middle):
                    arcs, kind = (*tree.arcs, arc, *part.arcs), (arc.relation, arc.head == tree.head)
                    longer = _Tree(tree.score + part.score + score, tree.head, tree.options | part.options, arcs)
                    best[kind] = max(best.get(kind, longer), longer, key=lambda each: each.score)
            for longer in best.values():
                yield from self._grown(longer, middle, end)

    def _attachments(self, tree: _Tree, part: _Tree, start: int, end: int) -> Iterator[tuple[_Arc, float]]:
        """The arcs that can join a part, which spans from `start` to `end`, to a tree; and their scores."""
        if self.units[start].after_relative and tree.head < start and tree.tag in _NOUNS and part.tag == "VERB":
            allowed = {"obj" if "nsubj" in part.roles or self._is_passive(part) else "nsubj": 0.0}
            tree, part = part, tree
        elif part.head < tree.head:
            allowed = self._before(tree, part, start, end)
        else:
            allowed = self._after(tree, part, start)
        head, dependent = tree.options[tree.head].entry, part.options[part.head].entry
        for name, score in allowed.items():
            if name in self.relations and not (name in _ONCE and name in tree.roles):
                pair = self.pairs[head.id, self.relations[name].id, dependent.id]
                if chance := self._chance(name, head, dependent, pair):
                    oddity = 0.0
                    if name == "compound" and part.options[part.head].is_inflected:  # its parts seldom inflect
                        oddity = _UNUSUAL if pair.count else 2 * _UNUSUAL
                    yield _Arc(name, tree.head, part.head), score + oddity + math.log(chance)

    def _before(self, tree: _Tree, part: _Tree, start: int, end: int) -> dict[str, float]:
        """The relations that the grammar words leave open to a part before its head, with the logs of their odds."""
        if self.units[end].marker or self.units[end].after_conjunction:
            return {}
        if self.units[part.head].owns:
            return {"nmod:poss": 0}
        if not start and self.units[0].marker and tree.tag == "VERB":
            return {f"prep_{self.units[0].marker}": 0}
        if part.tag in _NOUNS and any(unit.after_copula for unit in self.units[end : tree.head + 1]):
            return {"obj" if self._is_passive(tree) else "nsubj": 0}
        return self._unmarked(tree, part)

    def _after(self, tree: _Tree, part: _Tree, start: int) -> dict[str, float]:
        marker = self.units[start].marker
        if self.units[start].after_conjunction and not marker:
            return {"conj": 0} if SPACE_OF[tree.tag] == SPACE_OF[part.tag] else {}
        if not marker:
            return self._unmarked(tree, part)
        if part.tag == "VERB":
            return {"xcomp": 0}
        if marker in self.language.agent_markers and self._is_passive(tree):
            return {"nsubj": 0}
        if marker in self.language.object_markers:
            return {f"prep_{marker}": 0, "obj": 0}
        return {f"prep_{marker}": 0}

    def _unmarked(self, tree: _Tree, part: _Tree) -> dict[str, float]:
        """What word order allows. Only a participle modifies a noun."""
        (first, last), language = sorted((tree.head, part.head)), self.language
        is_before = part.head == first
        required, barred = (language.before_head, language.after_head)[:: 1 if is_before else -1]
        if any(unit.opens for unit in self.units[first + 1 : last + 1]):
            barred = [*barred, "amod", "compound"]
        if part.roles.keys() & {"nsubj", "obj"}:
            barred = [*barred, "amod", "compound", "advmod"]
        oddities = Counter(name for name in (_ONCE[1:] if is_before else _ONCE[:1]) if name not in required)
        oddities.update(
            nsubj={"VERB": 0, "ADJ": 1}.get(tree.tag, 3),
            xcomp=1,
            amod=2 if part.tag == "VERB" and not self._is_progressive(part) else 0,
        )
        return {name: _UNUSUAL * oddities[name] for name in _BARE if name not in barred}

    def _is_passive(self, tree: _Tree) -> bool:
        has_copula = any(unit.after_copula for unit in self.units[: tree.head + 1][-2:])
        return tree.tag == "VERB" and has_copula and not self._is_progressive(tree)

    def _is_progressive(self, tree: _Tree) -> bool:
        return self.units[tree.head].spelling.endswith(tuple(self.language.progressives))

    def _chance(self, name: str, head: Entry, dependent: Entry, pair: Pair) -> float:
        """Of the relation given the head, times that of the dependent given both. It is 0 if their tags forbid it."""
        sides = ((head, DOWN, pair.head_total), (dependent, UP, pair.dependent_total))
        suits = [entry.word.pos in (tags_for((name, side)) or entry.word.pos) for entry, side, _ in sides]
        is_clause = (name == "nsubj" and head.word.pos in _NOUNS) or (name == "amod" and dependent.word.pos == "VERB")
        if not all(suits) and not (is_clause and any(suits)):
            return 0
        total = self.relations[name].total or 1
        usual = total / self.total
        takes, fills = (
            (uses + usual * (1 if suit else 0.01)) / (entry.tokens + 1)
            for (entry, _, uses), suit in zip(sides, suits, strict=True)
        )
        anyone = fills * (dependent.tokens + 1) / (total + 1)
        return min(takes, 1) * (_NOVELTY * anyone + (1 - _NOVELTY) * pair.count / (pair.head_total + 1))
