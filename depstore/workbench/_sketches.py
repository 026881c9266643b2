"""Word sketches, and the difference of two."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import Literal, NamedTuple

from depstore._checks import ALL, checked_choice, checked_count, whole_number
from depstore._session import Session
from depstore._tables import Table
from depstore._words import DIRECTIONS, Context, Word
from depstore.choices import RANKINGS
from depstore.phrases._lexicon import WordLike, also_note, as_term, other_lemmas
from depstore.phrases._phrase import Entry
from depstore.results import Collocate, Contrast, Contrasts
from depstore.storage._pairs import Pair, read_pairs

_CLEAR_DIFFERENCE = 2
"""In logDice, which makes it four times as strong."""


class Selection(NamedTuple):
    """Which collocates to list."""

    topn: int | None
    measure: str
    relations: Iterable[str] | None
    min_count: int


def sketch(session: Session, word: WordLike, selection: Selection) -> Table[Collocate]:
    entry, note = session.lexicon.explained(word)
    spellings = [each.word for each in session.lexicon.candidates(as_term(word))[1:]]
    homographs = ", ".join(str(each) for each in spellings if each.lemma == entry.word.lemma)
    title = f"{entry.word}, frequency {entry.tokens:,}{note}"
    if homographs:
        title += f"; see also {homographs}"
    return Table(_collocates(session, entry, _named([session], selection)), Collocate._fields, title)


def diff(sessions: tuple[Session, Session], a: WordLike, b: WordLike, selection: Selection) -> Contrasts:
    entries, note = _comparable(sessions, a, b)
    sides, selection = list(zip(sessions, entries, strict=True)), _named(sessions, selection)
    groups = _strongest([_collocates(*side, selection) for side in sides], selection.topn)
    contexts = [context for group in groups for context in group]
    pairs = zip(contexts, *(_pairs(*side, contexts) for side in sides), strict=True)
    contrasts = {context: _contrast(context, *both) for context, *both in pairs}
    ordered = [sorted(map(contrasts.__getitem__, group), key=lambda row: -row.difference) for group in groups]
    ordered.sort(key=lambda rows: -sum(row.count_a + row.count_b for row in rows))
    names = [
        f"{entry.word}" if sessions[0] is sessions[1] else f"{entry.word} in {session.snapshot.state.name}"
        for session, entry in sides
    ]
    title = f"a: {names[0]}, b: {names[1]}{note}"
    table = Contrasts((row for rows in ordered for row in rows), Contrast._fields, title)
    table.words = [entry.word for entry in entries]
    return table


def _named(sessions: Iterable[Session], selection: Selection) -> Selection:
    """The selection, checked, and with its relations under their stored names."""
    checked_choice("measure", selection.measure, RANKINGS)
    lexicons = [session.lexicon for session in sessions]
    asked = [selection.relations] if isinstance(selection.relations, str) else selection.relations or ()
    names = [next((each for each in lexicons if name in each.relations), lexicons[0]).relation(name) for name in asked]
    return selection._replace(
        topn=checked_count(selection.topn),
        min_count=whole_number("min_count", selection.min_count, 0, ALL),
        relations=names or None,
    )


def _collocates(session: Session, entry: Entry, selection: Selection) -> list[Collocate]:
    topn, measure, relations, min_count = selection
    if topn == 0:
        return []
    rows = session.snapshot.rows(
        "sketch", word=entry.id, by=measure, limit=topn, relations=relations, min_count=min_count
    )
    return [Collocate(name, DIRECTIONS[up], Word(lemma, pos), *rest) for name, up, lemma, pos, *rest in rows]


def _comparable(sessions: tuple[Session, Session], a: WordLike, b: WordLike) -> tuple[list[Entry], str]:
    """The likeliest two words, of one space if their spellings allow it, and a note of their other lemmas."""
    sides = [(session.lexicon, as_term(word)) for session, word in zip(sessions, (a, b), strict=True)]
    firsts = [lexicon.find(term) for lexicon, term in sides]
    choices = [lexicon.candidates(term) for lexicon, term in sides]
    alike = [[one, other] for one in choices[0] for other in choices[1] if one.space == other.space]
    is_one_word = sides[0][1] == sides[1][1]
    if firsts[0].space != firsts[1].space or (is_one_word and firsts[0].word != firsts[1].word):
        firsts = max(alike, key=lambda pair: pair[0].tokens * pair[1].tokens, default=firsts)
    notes = (
        also_note(term, other_lemmas([first, *found]))
        for (_, term), first, found in zip(sides, firsts, choices, strict=True)
    )
    return firsts, "".join(dict.fromkeys(notes))


def _strongest(sketches: list[list[Collocate]], topn: int | None) -> list[list[Context]]:
    """For each relation and direction, the two sketches' best collocates in turn."""
    groups: dict[tuple[str, str], list[list[Context]]] = defaultdict(lambda: [[] for _ in sketches])
    for side, rows in enumerate(sketches):
        for row in rows:
            groups[row.relation, row.direction][side].append(Context(row.relation, row.direction, row.word))
    return [
        list(dict.fromkeys(context for turn in zip_longest(*sides) for context in turn if context))[:topn]
        for sides in groups.values()
    ]


def _pairs(session: Session, entry: Entry, contexts: list[Context]) -> list[Pair]:
    lexicon, ids = session.lexicon, {}
    lexicon.prepare(context.other.lemma for context in contexts)
    for context in contexts:
        other, relation = lexicon.exactly(context.other), lexicon.relations.get(context.relation)
        if other and other.word == context.other and relation:
            head, dependent = (entry, other) if context.direction == "down" else (other, entry)
            ids[context] = head.id, relation.id, dependent.id
    found = dict(zip(ids, read_pairs(session.snapshot, list(ids.values())), strict=True))
    return [found.get(context, Pair()) for context in contexts]


def _contrast(context: Context, a: Pair, b: Pair) -> Contrast:
    if a.count and b.count:
        difference = a.log_dice - b.log_dice
        side = 0 if abs(difference) < _CLEAR_DIFFERENCE else 1 if difference > 0 else -1
    else:
        side = 1 if a.count else -1
        difference = side * max((a if a.count else b).log_dice, 0)
    prefers: Literal["a", "both", "b"] = "both" if not side else "a" if side > 0 else "b"
    return Contrast(*context, a.count, b.count, a.log_dice, b.log_dice, difference, prefers)
