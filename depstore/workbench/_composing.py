"""Direct vectors, indirect vectors, and the senses of phrases."""

from collections.abc import Iterable, Mapping
from typing import Any

from depstore._checks import listed
from depstore._session import Session
from depstore.compose._engine import mean_senses, slots_of
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._lexicon import WordLike, as_term
from depstore.phrases._phrase import Phrase
from depstore.phrases._reader import PhraseLike
from depstore.phrases._reading import Reading
from depstore.vectors import NO_WORD, History, Senses, Vector
from depstore.workbench._batches import in_batches
from depstore.workbench._composer import Composer, Options
from depstore.workbench._operands import Operand, brought_over, is_row, row_as_vector


def direct_vector(session: Session, word: Any, space: str | None, options: Options) -> Vector:
    if isinstance(word, Vector):
        return _adopted(session, word, space, options)
    if is_row(word):
        return row_as_vector(session, Composer.of(session, options, [word]).origin, word, space)
    composer = Composer.for_direct_vectors(session, options)
    entry = session.lexicon.find(word) if space is None else session.lexicon.find_in_space(word, space)
    return Vector(composer.origin, entry, composer.model.vector(entry.id))


def _adopted(session: Session, vector: Vector, space: str | None, options: Options) -> Vector:
    if space not in (None, vector.space) or any(value is not None for value in options.values()):
        raise UsageError("A vector keeps its space and its weights. To weigh its word anew, pass vector.word.")
    ours = brought_over(session, vector)
    if vector.recipe or session.names.numbers_like(vector._origin.names):
        return ours
    # With a word's id, it would stand for this corpus's word, and its own weights would go unused.
    return Vector(ours._origin, ours._entry._replace(id=NO_WORD), ours._sparse, made_of=ours._made_of)


def direct_vectors(session: Session, words: Iterable[WordLike], options: Options) -> list[Vector]:
    composer, terms = Composer.for_direct_vectors(session, options), list(map(as_term, listed(words)))
    session.lexicon.prepare(term.lemma for term in terms)
    entries = list(map(session.lexicon.find, terms))
    directs = composer.model.directs([entry.id for entry in entries])
    return [Vector(composer.origin, entry, direct.vector) for entry, direct in zip(entries, directs, strict=True)]


def indirect_vector(
    session: Session, word: WordLike, relation: str, other: WordLike, inverse: bool, options: Options
) -> Vector:
    composer = Composer.of(session, options)
    phrase = session.reader.read([(relation, other, word) if inverse else (relation, word, other)]).phrase
    node = 0 if inverse else 1
    preference = composer.recipe.prefer(composer.model, slots_of(phrase, node)[0], phrase.entry(node))
    return Vector(composer.origin, phrase.entry(node), preference.nonzero())


def compose(session: Session, phrase: PhraseLike, start: Mapping[Any, Vector] | None, options: Options) -> Senses:
    if start is not None and not (
        isinstance(start, Mapping) and all(isinstance(each, Vector) for each in start.values())
    ):
        raise UsageError("start maps words of the phrase to vectors, such as the senses of an earlier phrase.")
    composer = Composer.of(session, options, [phrase, *(start or {}).values()])
    if start:
        stand_ins = {key: None if vector._entry.id == NO_WORD else vector.word for key, vector in start.items()}
        reading, nodes = session.reader.read_with(phrase, stand_ins)
        starts = dict(zip(nodes, start.values(), strict=True))
        if any(
            each and each.space_name != starts[node].space for node in nodes if (each := reading.phrase.entries[node])
        ):
            raise UsageError("A word can only start from a vector of its own space.")
        operand = composer.with_starts(reading, starts)
    else:
        operand = composer.operand(phrase)
    return senses_of(composer, *composer.composed([operand]))


def compositions(session: Session, phrases: Iterable[PhraseLike], options: Options) -> list[Senses]:
    outcomes = in_batches(session, options, [(phrase,) for phrase in listed(phrases)], senses_of)
    origin, nothing = Composer.of(session, options).origin, Reading(Phrase(()), ())
    return [
        Senses(origin, nothing, {}, {}, error=each) if isinstance(each, DepstoreError) else each for each in outcomes
    ]


def senses_of(composer: Composer, operand: Operand) -> Senses:
    """Of an operand that has been composed."""
    origin, meaning, phrase = composer.origin, operand.meaning, operand.meaning.phrase
    vectors = {
        node: Vector(origin, phrase.entry(node), sense, History(meaning, node))
        for node, sense in mean_senses(meaning.runs).items()
    }
    starts = {
        node: Vector(origin, phrase.entry(node), each) for node, each in meaning.starts.items() if node in vectors
    }
    return Senses(origin, operand.reading, vectors, starts, meaning)
