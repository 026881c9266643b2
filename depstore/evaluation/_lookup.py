"""Finding the items' words in a corpus, and what is left to compose where some are unknown."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from depstore._words import SPACE_OF
from depstore.compose._recipe import Recipe
from depstore.compose._sparse import EMPTY, Sparse
from depstore.corpus import Corpus
from depstore.evaluation._items import Expression, Item
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._notation import Term, is_notation
from depstore.phrases._phrase import Entry, Phrase
from depstore.phrases._reader import attempt
from depstore.phrases._reading import Reading
from depstore.workbench import _operands
from depstore.workbench._similarity import in_one_space

_BATCH = 256
_BEFORE_HEAD = ("nsubj", "amod", "compound", "advmod", "nmod:poss")


class Found(NamedTuple):
    """An item's word or phrase as the corpus has it."""

    phrase: Phrase
    head: int
    text: str
    given: str | None = None
    """A user's own text, if the corpus knows all of it."""
    unknown: tuple[str, ...] = ()

    @property
    def is_known(self) -> bool:
        return bool(self.phrase.entries) and all(self.phrase.entries)

    @property
    def head_entry(self) -> Entry | None:
        return self.phrase.entries[self.head] if self.phrase.entries else None

    def term(self, node: int) -> Term:
        return Term(*self.phrase.entry(node).word, node + 1)

    def known_part(self) -> Any:
        """The head and the known words that reach it, as a corpus's methods take them; None if the head is unknown."""
        if not self.head_entry or self.given:
            return self.given
        reached = [self.head]
        for node in reached:
            branches = self.phrase.branches[node]
            reached += {each.other for each in branches if each.link.relation >= 0 and each.other not in reached}
        links = [link for link in self.phrase.known_links if link.relation >= 0 and link.head in reached]
        return [(link.name, self.term(link.head), self.term(link.dependent)) for link in links] or self.head_entry.word


def entry_of(lexicon: Lexicon, spelling: str, pos: str) -> Entry | None:
    """The likeliest word of that space: *old* for "older", and a name if no common noun is spelt so."""
    found = lexicon.candidates(Term(spelling), [(pos,)])
    return next((entry for entry in found if entry.word.space == SPACE_OF[pos]), None)


def look_up(corpus: Corpus, items: Sequence[Item]) -> list[tuple[Found, ...]]:
    sides = dict.fromkeys(side for item in items for side in item)
    expressions = [side for side in sides if isinstance(side, Expression)]
    texts = [side for side in sides if isinstance(side, str)]
    with corpus._open() as session:
        session.lexicon.prepare(spelling for each in expressions for spelling, _ in each.words)
        found = {each: _of_expression(session.lexicon, each) for each in expressions}
        readings = dict(
            zip(
                texts,
                (
                    each if isinstance(each, Reading) else Reading(Phrase((None,)), (Term(text),))
                    for text, each in zip(texts, session.reader.read_all(texts, partly=True), strict=True)
                ),
                strict=True,
            )
        )

        def of_item(item: Item) -> tuple[Found, ...]:
            if isinstance(item[0], Expression):
                return tuple(found[side] for side in item if isinstance(side, Expression))
            a, b = (_operands.Operand.of(readings[str(side)]) for side in item)
            pair = attempt(in_one_space, session, a, b)
            return tuple(map(_of_text, map(str, item), pair if isinstance(pair, tuple) else (a, b)))

        return list(map(of_item, items))


def head_senses(corpus: Corpus, recipe: Recipe, phrases: Sequence[Found]) -> Iterator[Sparse]:
    """The sense of each phrase's head; empty if it is unknown."""
    for start in range(0, len(phrases), _BATCH):
        batch = [(each, each.known_part()) for each in phrases[start : start + _BATCH]]
        composed = iter(corpus.compositions([part for _, part in batch if part], recipe=recipe))
        for each, part in batch:
            key = each.term(each.head) if isinstance(part, list) else part
            yield next(composed)[key]._sparse if part else EMPTY


def _of_expression(lexicon: Lexicon, expression: Expression) -> Found:
    links = tuple(lexicon.link(*link) for link in expression.links)
    entries = tuple(entry_of(lexicon, *word) for word in expression.words)
    return Found(Phrase(entries, links), expression.head, str(expression), None, _unknown(expression.words, entries))


def _of_text(text: str, operand: _operands.Operand) -> Found:
    phrase, terms = operand.reading.phrase, operand.reading.terms
    dependents = {link.dependent for link in phrase.links}
    roots = (node for node in range(len(terms)) if node not in dependents)
    head = next(roots, 0) if phrase.top is None else phrase.top
    given = text if (operand.reading.tokens or all(phrase.entries)) and not operand.reading.word else None
    return Found(phrase, head, _wording(text, operand.reading, head), given, _unknown(terms, phrase.entries))


def _unknown(words: Sequence[Term | tuple[str, str]], entries: Sequence[Entry | None]) -> tuple[str, ...]:
    return tuple(word[0] for word, entry in zip(words, entries, strict=True) if not entry)


def _wording(text: str, reading: Reading, head: int) -> str:
    """Plain words for a sentence encoder. Notation has no word order, so it takes that of English."""
    terms, links = reading.terms, reading.phrase.links
    if not is_notation(text):
        return terms[0].lemma if len(terms) == 1 and not reading.tokens else text
    below = defaultdict(list)
    for link in links:
        below[link.head].append(link)
    words, seen = [], set()
    pending: list[int | str] = [*reversed(range(len(terms))), head]
    while pending:
        if isinstance(item := pending.pop(), str):
            words.append(item)
        elif item not in seen:
            seen.add(item)
            before: list[int | str] = []
            after: list[int | str] = []
            for link in below[item]:
                (before if link.name in _BEFORE_HEAD else after).extend([*link.name.split("_")[1:], link.dependent])
            pending += reversed([*before, terms[item].lemma, *after])
    return " ".join(words)
