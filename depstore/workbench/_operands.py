"""Bringing words, senses and phrases to one form, in which they are composed and compared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice, product
from math import prod
from typing import Any, NamedTuple, Self, TypeVar

from depstore._session import Session
from depstore.compose._comparison import Meaning
from depstore.compose._composition import compose, mean_senses, orders, prepare, slot_of
from depstore.compose._model import Model
from depstore.compose._recipe import Recipe
from depstore.errors import UsageError
from depstore.phrases._lexicon import WordLike
from depstore.phrases._notation import Term, is_notation
from depstore.phrases._phrase import Entry, Phrase
from depstore.phrases._reading import PhraseLike, Reading, is_parse, read_phrases, token_number
from depstore.vectors import Origin, Senses, Vector

_BATCH, _THREADS = 100, 2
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
            self.reading.refuse_unknown(session.lexicon)
        return self

    @property
    def word(self) -> Entry | None:
        """The word, if this is one word or sense and no phrase."""
        entries = self.reading.phrase.entries
        return entries[0] if len(entries) == 1 and not self.reading.tokens else None


def recipe_for(recipe: str | Recipe | None, options: Mapping[str, Any], items: Iterable[Any]) -> Recipe:
    """The recipe asked for, or else the one that the first sense among the items was made with."""
    made_with = (item.recipe for item in items if isinstance(item, Vector | Senses) and item.recipe)
    return Recipe.named(next(made_with, "default") if recipe is None else recipe, **options)


def model_for(session: Session, recipe: str | Recipe | None, options: Mapping[str, Any], items: Sequence[Any]) -> Model:
    return session.model(recipe_for(recipe, options, items))


def origin_of(session: Session, model: Model) -> Origin:
    state = session.snapshot.state
    return Origin(session.labels, state.generation, state.measure, model.top, model.recipe)


def listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, str) or not isinstance(items, Iterable):
        raise UsageError(f"This method takes a list, not {items!r:.80}. Its name in the singular takes one.")
    return list(items)


def in_batches(
    session: Session,
    recipe: str | Recipe | None,
    options: Mapping[str, Any],
    groups: Sequence[Sequence[Any]],
    function: Callable[[Model, list[Any]], Iterable[_Result]],
) -> list[_Result]:
    """One result for each group of items. `function` gets the items of many groups that have one recipe.

    While one thread waits for the server or sums classes, another composes.
    """
    usual, places = recipe_for(recipe, options, ()), defaultdict(list)
    for place, group in enumerate(groups):
        has_senses = any(isinstance(item, Vector | Senses) for item in group)
        places[recipe_for(recipe, options, group) if has_senses else usual].append(place)
    jobs = [
        (each, some[start : start + _BATCH]) for each, some in places.items() for start in range(0, len(some), _BATCH)
    ]

    def work(job: tuple[Recipe, list[int]]) -> list[tuple[int, _Result]]:
        items = [item for place in job[1] for item in groups[place]]
        return list(zip(job[1], function(session.model(job[0]), items), strict=True))

    pool = ThreadPoolExecutor(_THREADS)
    try:
        results = dict(chain.from_iterable((pool.map if len(jobs) > 1 else map)(work, jobs)))
    finally:
        pool.shutdown(cancel_futures=True)  # and wait, since the threads use this call's connection
    return [results[place] for place in range(len(groups))]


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
    if not isinstance(start, Mapping) or not all(isinstance(vector, Vector) for vector in start.values()):
        raise UsageError("start maps words of the phrase to vectors, such as the senses of an earlier phrase.")
    if isinstance(phrase, str) and session.parser and not is_notation(phrase):
        phrase = session.parse(phrase)
    if is_parse(phrase):
        from depstore.load._relations.parsed import tokens_of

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
    """The two in one space, if the spelling of a word allows it. Two phrases are left as they are."""
    if not (a.word or b.word) or _spaces(a) & _spaces(b) or not (_spaces(a) and _spaces(b)):
        return a, b
    choices = [
        [of_entry(entry) for entry in session.lexicon.candidates(each.reading.terms[0])] if each.word else [each]
        for each in (a, b)
    ]
    pairs = [(x, y) for x, y in product(*choices) if _spaces(x) & _spaces(y)]
    best = max(pairs, key=lambda pair: prod(each.word.tokens for each in pair if each.word), default=None)
    return best and (a if best[0].word == a.word else best[0], b if best[1].word == b.word else best[1])


def _spaces(item: Operand) -> set[int]:
    return {entry.space for entry in item.reading.phrase.entries if entry}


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


def compositions(
    session: Session, phrases: Iterable[PhraseLike], recipe: str | Recipe | None, options: Mapping[str, Any]
) -> list[Senses]:
    def compose_batch(model: Model, batch: list[PhraseLike]) -> list[Senses]:
        return senses_of(session, model, [item.checked(session) for item in many(session, model, batch)])

    return in_batches(session, recipe, options, [(phrase,) for phrase in listed(phrases)], compose_batch)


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
    made, wanted = (origin.measure, origin.recipe.scaling), (session.snapshot.state.measure, model.recipe.scaling)
    if made != wanted:
        raise UsageError(
            f"The sense of {item.word} has {made[1]} weights by {made[0]}, and this call needs {wanted[1]} weights "
            f"by {wanted[0]}. Compose it again, with the same recipe."
        )
    return Operand(word.reading, Meaning(word.meaning.phrase, {0: item._sparse}))
