"""Words and their attested partners."""

from collections.abc import Iterable

from depstore._checks import checked_choice, checked_count
from depstore._ids import DOWN, UP
from depstore._session import Session
from depstore._tables import Table
from depstore._words import DIRECTIONS, SPACE_OF, SPACES, Context, Word
from depstore.choices import RANKINGS
from depstore.phrases._lexicon import WordLike, as_term, tags_for
from depstore.phrases._phrase import Entry
from depstore.results import Candidate, Completion, Member, Preference


def lookup(session: Session, word: WordLike) -> Table[Candidate]:
    return candidate_table(session.lexicon.candidates(as_term(word)))


def lookups(session: Session, words: list[WordLike], as_lemmas: bool) -> list[Table[Candidate]]:
    terms = list(map(as_term, words))
    session.lexicon.prepare(term.lemma for term in terms)
    return [candidate_table(session.lexicon.candidates(term, as_lemma=as_lemmas)) for term in terms]


def candidate_table(entries: Iterable[Entry]) -> Table[Candidate]:
    return Table((Candidate(entry.word, entry.tokens, entry.contexts) for entry in entries), Candidate._fields)


def completions(session: Session, prefix: str, topn: int | None) -> Table[Completion]:
    entries = session.lexicon.beginning(prefix, checked_count(topn))
    return Table((Completion(entry.word, entry.tokens) for entry in entries), Completion._fields)


def preferences(
    session: Session, word: WordLike, relation: str, topn: int | None, inverse: bool, measure: str
) -> Table[Preference]:
    order = {"by": checked_choice("measure", measure, RANKINGS), "limit": checked_count(topn)}
    relation = session.lexicon.relation(relation)
    direction, (id, total) = UP if inverse else DOWN, session.lexicon.relations[relation]
    found, note = session.lexicon.explained(word, [tags_for((relation, direction))])
    rows = session.snapshot.rows("preferences", word=found.id, relation=id, direction=direction, total=total, **order)
    title = f"{relation}(_, {found.word})" if inverse else f"{relation}({found.word}, _)"
    return Table((Preference(Word(lemma, pos), *rest) for lemma, pos, *rest in rows), Preference._fields, title + note)


def paradigmatic_class(
    session: Session, word: WordLike, relation: str, topn: int | None, inverse: bool, space: str | None
) -> Table[Member]:
    own, theirs = (UP, DOWN) if inverse else (DOWN, UP)
    relation = session.lexicon.relation(relation)
    found, note = session.lexicon.explained(word, [tags_for((relation, own))])
    usual = next((SPACE_OF[tag] for tag in tags_for((relation, theirs))), found.space_name)
    context = {"relation": relation, "direction": DIRECTIONS[theirs], **found.word._asdict()}
    space = checked_choice("space", usual if space is None else space, SPACES)
    rows = session.snapshot.rows("paradigmatic_class", space=space, **context, limit=checked_count(topn))
    title = f"The {space}s in {Context(relation, DIRECTIONS[theirs], found.word)}{note}"
    return Table((Member(Word(lemma, pos), *rest) for lemma, pos, *rest in rows), Member._fields, title)
