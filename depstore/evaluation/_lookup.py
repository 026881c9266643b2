"""Finding the items' words in a corpus, and what is left to compose where some are unknown."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from depstore import Analysis, Corpus, DepstoreError, UnknownWord, UsageError, Word
from depstore.compose import EMPTY, Recipe, Sparse
from depstore.evaluation._encoders import Wording, spans_in
from depstore.evaluation._items import Expression, Item, Link
from depstore.phrases import is_notation, split_word, word_order

_BATCH = 256


class Found(NamedTuple):
    """An item's word or phrase as the corpus has it."""

    expression: Expression
    words: tuple[Word | None, ...]
    """For each of the expression's words, the corpus's."""
    links: tuple[Link, ...]
    """Those between known words, in relations that the corpus has."""
    unknown: Sequence[str] = ()
    given: str | None = None
    """A user's own text, if it can be composed as it is."""
    fault: DepstoreError | None = None
    """Why it cannot be read, unless the cause is an unknown word."""

    @property
    def head_word(self) -> Word | None:
        return self.words[self.expression.head] if self.words else None

    def key(self, node: int) -> str:
        """A word in notation, with a number that keeps it apart from a like one."""
        return f"{self.words[node]}#{node + 1}"

    def known_part(self) -> Any:
        """The head and the known words that reach it, as a corpus's methods take them; None if the head is unknown."""
        if not self.head_word or self.given:
            return self.given
        reached = {self.expression.head}
        while more := {node for _, *pair in self.links if not reached.isdisjoint(pair) for node in pair} - reached:
            reached |= more
        links = [(name, self.key(head), self.key(other)) for name, head, other in self.links if head in reached]
        return links or self.head_word

    def wording(self) -> Wording:
        expression, text = self.expression, str(self.expression)
        spans = spans_in(text, [spelling for spelling, _ in expression.words])
        nodes = {name: other for name, head, other in expression.links if head == expression.head}
        placed = {role: spans[node] for role, node in {"head": expression.head, **nodes}.items() if spans}
        return Wording(text, {role: span for role, span in placed.items() if span})


def likeliest(corpus: Corpus, words: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Word | None]:
    """For each spelling and tag, a word of that space: *old* for "older", and a name if no common noun is spelt so."""
    wanted = list(dict.fromkeys(words))
    meant: dict[tuple[str, str], Word | None] = {}
    candidates = corpus.lookups((spelling for spelling, _ in wanted), as_lemmas=True)
    for (spelling, pos), found in zip(wanted, candidates, strict=True):
        kin = [row.word for row in found if row.word.space == Word(spelling, pos).space]
        meant[spelling, pos] = min(kin, key=lambda word: word.pos != pos, default=None)
    return meant


def look_up(corpus: Corpus, items: Sequence[Item]) -> list[tuple[Found, ...]]:
    """A set's items are all expressions, or all a user's pairs."""
    expressions = dict.fromkeys(side for item in items for side in item if isinstance(side, Expression))
    if not expressions:
        pairs = zip(items, corpus.paired_analyses(items), strict=True)
        return [tuple(map(_of_text, map(str, item), analyses)) for item, analyses in pairs]
    meant, relations = likeliest(corpus, (word for each in expressions for word in each.words)), corpus.relations
    found: dict[Any, Found] = {
        each: of_expression(each, [meant[word] for word in each.words], relations) for each in expressions
    }
    return [tuple(found[side] for side in item) for item in items]


def of_expression(expression: Expression, words: Sequence[Word | None], relations: Collection[str]) -> Found:
    links = tuple(link for link in expression.links if link[0] in relations and words[link[1]] and words[link[2]])
    unknown = [spelling for (spelling, _), word in zip(expression.words, words, strict=True) if not word]
    return Found(expression, tuple(words), links, unknown)


def head_senses(corpus: Corpus, recipe: Recipe, phrases: Sequence[Found]) -> Iterator[Sparse]:
    """The sense of each phrase's head; empty if it is unknown."""
    for start in range(0, len(phrases), _BATCH):
        batch = [(each, each.known_part()) for each in phrases[start : start + _BATCH]]
        composed = iter(corpus.compositions([part for _, part in batch if part], recipe=recipe))
        for each, part in batch:
            key = each.key(each.expression.head) if isinstance(part, list) else part
            yield next(composed)[key].sparse if part else EMPTY


def _of_text(text: str, analysis: Analysis) -> Found:
    if not text:
        return Found(Expression(()), (), (), fault=UsageError("A word or phrase is blank."))
    if isinstance(analysis.error, UnknownWord):
        return Found(Expression((), wording=text), (), (), [analysis.error.spelling or text])
    if analysis.error or analysis.head is None:
        fault = analysis.error or UsageError("It has no content word.")
        return Found(Expression((), wording=text), (), (), fault=fault)

    nodes, keys, wording = analysis.words, list(analysis.words), text
    is_parse = nodes[analysis.head].token is not None
    if analysis.unknown and len(keys) > 1 and not is_parse and not is_notation(text):  # its reading is a guess
        return Found(Expression((), wording=text), (), (), analysis.unknown)
    if analysis.dependencies and is_notation(text):
        row = word_order(analysis.dependencies)
        keys, wording = list(row), " ".join(each for key in row for each in (*row[key], nodes[key].spelling))
    elif len(keys) == 1 and not is_parse:
        wording = split_word(text)[0]
    numbers = {key: number for number, key in enumerate(keys)}
    links = tuple((name, numbers[head], numbers[dependent]) for name, head, dependent in analysis.dependencies)
    expression = Expression(tuple((nodes[key].spelling, "") for key in keys), links, numbers[analysis.head], wording)
    found = of_expression(expression, [nodes[key].word for key in keys], {name for name, _, _ in links})
    return found._replace(given=text) if is_parse or (links and not found.unknown) else found
