"""Bringing words, senses and phrases to one form, in which they are composed and compared."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice, product
from typing import Any, NamedTuple, Self, TypeVar

from depstore.api.lookup.lexicon import WordLike
from depstore.api.lookup.phrases import PhraseLike, Reading, is_parse, read_phrases, token_number
from depstore.api.session import Session
from depstore.api.vectors import Origin, Senses, Vector
from depstore.errors import UsageError
from depstore.semantics.comparison import Meaning
from depstore.semantics.composition import compose, mean_senses, orders, prepare, slot_of
from depstore.semantics.model import Model
from depstore.semantics.notation import Term, is_notation
from depstore.semantics.phrase import Entry, Phrase
from depstore.semantics.recipe import Recipe

_BATCH, _THREADS = 200, 3
_Result = TypeVar("_Result")


class Operand(NamedTuple):
    reading: Reading
    meaning: Meaning

    @property
    def is_known(self) -> bool:
        return bool(self.reading.tokens) or all(self.reading.phrase.entries)

    def checked(self, session: Session) -> Self:
        """Refuse unknown words, except in a parse, where the rest composes."""
        if not self.is_known:
            raise session.lexicon.unknown(self.reading.terms[self.reading.phrase.entries.index(None)])
        return self

    @property
    def word(self) -> Entry | None:
        """The word, if this is one word or sense and no phrase."""
        entries = self.reading.phrase.entries
        return entries[0] if len(entries) == 1 and not self.reading.tokens else None


def model_for(session: Session, recipe: str | Recipe | None, options: Mapping[str, Any], items: Sequence[Any]) -> Model:
    """The model of the recipe asked for, or else of the one that the first sense among the items was made with."""
    made_with = (item.recipe for item in items if isinstance(item, Vector | Senses) and item.recipe)
    return session.model(Recipe.named(recipe or next(made_with, "default"), **options))


def origin_of(session: Session, model: Model) -> Origin:
    state = session.snapshot.state
    return Origin(session.labels, state.generation, state.measure, model.top, model.recipe)


def listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise UsageError(f"This method takes a list, not {items!r:.80}. Its name in the singular takes one.")
    return list(items)


def in_batches(function: Callable[[list[Any]], Iterable[_Result]], items: Iterable[Any]) -> list[_Result]:
    """Apply `function` to the items in batches. While one thread waits for the server or sums, another composes."""
    items = listed(items)
    if len(items) <= _BATCH:
        return list(function(items)) if items else []
    pool = ThreadPoolExecutor(_THREADS)
    try:
        batches = (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
        return list(chain.from_iterable(pool.map(lambda batch: list(function(batch)), batches)))
    finally:
        pool.shutdown(cancel_futures=True)  # and wait, since the threads use this call's connection


def batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(listed(items))
    return iter(lambda: list(islice(rest, 5000)), [])


def one(session: Session, model: Model, item: Any) -> Operand:
    return many(session, model, [item])[0]


def many(session: Session, model: Model, items: Sequence[Any], *, lenient: bool = False) -> list[Operand]:
    fresh = iter(
        read_phrases(session, [item for item in items if not isinstance(item, Vector | Senses)], lenient=lenient)
    )
    return [_made(session, model, item) if isinstance(item, Vector | Senses) else _plain(next(fresh)) for item in items]


def of_entry(entry: Entry) -> Operand:
    return _plain(Reading(Phrase((entry,)), (Term(*entry.word),)))


def with_starts(session: Session, model: Model, phrase: PhraseLike, start: Mapping[Any, Vector]) -> Operand:
    """A phrase in which some words start from given senses, whose words also take their places."""
    if not all(isinstance(vector, Vector) for vector in start.values()):
        raise UsageError("start maps words of the phrase to vectors, such as the senses of an earlier phrase.")
    if isinstance(phrase, str) and session.parser and not is_notation(phrase):
        phrase = session.parse(phrase)
    if is_parse(phrase):
        from depstore.ingest.relations.parsed import tokens_of

        tokens = tokens_of(phrase)
        start = {token_number(tokens, key): vector for key, vector in start.items()}
    (reading,) = read_phrases(session, [phrase], {key: vector.word for key, vector in start.items()})
    if reading.tokens:  # the senses stay under the sentence's own words
        pairs = zip(reading.terms, reading.tokens, strict=True)
        terms = (term._replace(lemma=tokens[token - 1].lemma) if token in start else term for term, token in pairs)
        reading = replace(reading, terms=tuple(terms))
    starts = {reading.node(key): _made(session, model, vector).meaning.starts.get(0) for key, vector in start.items()}
    return Operand(reading, Meaning(reading.phrase, {node: each for node, each in starts.items() if each is not None}))


def in_one_space(session: Session, a: Operand, b: Operand) -> tuple[Operand, Operand] | None:
    """Two words as words of one space, if their spellings allow it. Phrases are left as they are."""
    if not a.word or not b.word or a.word.space == b.word.space:
        return a, b
    choices = [session.lexicon.candidates(each.reading.terms[0]) for each in (a, b)]
    pairs = [pair for pair in product(*choices) if pair[0].space == pair[1].space]
    if not pairs:
        return None
    best = max(pairs, key=lambda pair: pair[0].tokens * pair[1].tokens)
    return a if best[0] == a.word else of_entry(best[0]), b if best[1] == b.word else of_entry(best[1])


def direct_vector(session: Session, word: WordLike, recipe: str | Recipe | None, options: Mapping[str, Any]) -> Vector:
    is_plain = recipe is None and not options
    entry, model = session.lexicon.find(word), model_for(session, "paper" if is_plain else recipe, options, ())
    origin = origin_of(session, model)
    return Vector(origin._replace(recipe=None) if is_plain else origin, entry, model.vector(entry))


def indirect_vector(
    session: Session, model: Model, dependency: tuple[str, WordLike, WordLike], of_head: bool
) -> Vector:
    phrase, node = one(session, model, [dependency]).checked(session).meaning.phrase, 0 if of_head else 1
    preference = model.preference(slot_of(phrase, node, phrase.branches[node][0]), phrase.entry(node))
    return Vector(origin_of(session, model), phrase.entry(node), preference.positive())


def compositions(session: Session, model: Model, phrases: Iterable[PhraseLike]) -> list[Senses]:
    def compose_batch(batch: list[PhraseLike]) -> list[Senses]:
        return senses_of(session, model, [item.checked(session) for item in many(session, model, batch)])

    return in_batches(compose_batch, phrases)


def senses_of(session: Session, model: Model, items: Sequence[Operand]) -> list[Senses]:
    prepare(model, (item.meaning.phrase for item in items))
    origin = origin_of(session, model)
    return [_senses(origin, model, item) for item in items]


def _senses(origin: Origin, model: Model, item: Operand) -> Senses:
    phrase, starts = item.meaning.phrase, item.meaning.starts
    runs = [compose(model, phrase, links, starts) for links in orders(model, phrase)]
    vectors = {}
    for node, sense in mean_senses(runs).items():
        entry = phrase.entry(node)
        slots = tuple(slot_of(phrase, node, branch) for branch in phrase.branches[node])
        vectors[node] = Vector(origin, entry, sense, starts[node] if node in starts else model.vector(entry), slots)
    return Senses(origin, item.reading, Meaning(phrase, starts, runs), vectors)


def _plain(reading: Reading) -> Operand:
    return Operand(reading, Meaning(reading.phrase))


def _made(session: Session, model: Model, item: Vector | Senses) -> Operand:
    origin = item._origin
    if (
        origin.labels is not session.labels
        and origin.labels.snapshots.database.url != session.labels.snapshots.database.url
    ):
        raise UsageError("The vector is from another store. Vectors compare only within one corpus.")
    origin.labels.check(session.snapshot)
    if isinstance(item, Senses):
        is_current = (origin.generation, origin.recipe) == (session.snapshot.state.generation, model.recipe)
        return Operand(
            item._reading, item._meaning if is_current else Meaning(item._meaning.phrase, item._meaning.starts)
        )
    word = of_entry(item._entry)
    if origin.recipe is None:  # a direct vector as stored stands for its word, under any recipe
        return word
    return Operand(word.reading, Meaning(word.meaning.phrase, {0: item._sparse}))
