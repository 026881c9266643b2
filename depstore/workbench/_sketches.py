"""Sketches of words and phrases, and the difference of two."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product, zip_longest
from typing import Any, Literal, NamedTuple

from depstore._checks import ALL, checked_choice, checked_count, whole_number
from depstore._session import Session
from depstore._words import DIRECTIONS, Context, Word
from depstore.choices import RANKINGS
from depstore.phrases._lexicon import WordLike, also_note, as_term, other_lemmas
from depstore.phrases._phrase import Entry
from depstore.phrases._reader import PhraseLike
from depstore.results import Collocate, Contrast, Contrasts, Sketch
from depstore.storage._pairs import Ids, Pair, read_pairs
from depstore.workbench._search import Search, count_hits, read_search, reading_note
from depstore.workbench._surfaces import surface

_MOST_GROUPS = 12
_COMMON = 4
"""A homograph is common if the likeliest word has at most so many times its tokens."""
_BANDS = ("a", "both", "b")
_CLEAR_DIFFERENCE = 2
"""In logDice, which makes it four times as strong."""


class Selection(NamedTuple):
    """Which collocates to list."""

    topn: int | None
    measure: str
    relations: Iterable[str] | None
    min_count: int | None
    all_relations: bool

    @property
    def groups(self) -> int:
        """How many relations to list, counting each direction as one."""
        return ALL if self.all_relations or self.relations or self.topn == ALL else _MOST_GROUPS

    def fewest(self, frequency: int) -> int:
        """The lowest count to list. Stray parses grow with the text: by default 2 from 81 tokens, and 5 at 10,000."""
        if self.min_count is not None:
            return self.min_count
        return 1 if self.topn == ALL else max(1, int(frequency**0.25 / 2 + 0.5))


def sketch(session: Session, item: PhraseLike, selection: Selection) -> Sketch:
    search = read_search(session, item)
    if search.word:
        frequency, find = search.word.tokens, partial(_of_word, session, search.word)
    else:
        frequency, find = count_hits(session.snapshot, search), partial(_of_phrase, session, search)
    title = f"{search.reading}, frequency {frequency:,}{reading_note(session, search)}"
    table = tabulated(session, title, frequency, find, selection)
    table.is_of_phrase = not search.word
    return table


def tabulated(
    session: Session, title: str, frequency: int, find: Callable[[Selection], list[Collocate]], selection: Selection
) -> Sketch:
    """What `find` gives for the selection, with the limits that applied in its title."""
    selection = _named([session], selection)
    fewest = selection.fewest(frequency)
    rows = find(selection._replace(min_count=fewest))
    if selection.min_count is None and fewest > 1:
        if rows:
            title += f"; collocates seen at least {fewest} times"
        else:
            rows = find(selection._replace(min_count=1))
    if len({(row.of, row.relation, row.direction) for row in rows}) == selection.groups:
        title += f"; the {selection.groups} commonest relations"
    return Sketch(rows, Collocate._fields, title)


def _of_word(session: Session, entry: Entry, selection: Selection) -> list[Collocate]:
    return with_surfaces(session, _collocates(session, entry, selection))


def with_surfaces(session: Session, found: list[tuple[Ids, Collocate]]) -> list[Collocate]:
    rows = [row for _, row in found]
    if rows and session.snapshot.state.sentence_part is not None:
        heads, relations, dependents = map(list, zip(*(ids for ids, _ in found), strict=True))
        wordings = session.snapshot.rows("commonest_wordings", heads=heads, relations=relations, dependents=dependents)
        for place, pieces, *tokens in wordings:
            rows[place] = rows[place]._replace(surface=surface(pieces, tokens))
    return rows


def _of_phrase(session: Session, search: Search, selection: Selection) -> list[Collocate]:
    rows = []
    found = session.snapshot.rows("phrase_sketch", phrase=search.items, **parameters_of(selection, 0))
    for node, relation, up, lemma, pos, count, llr, log_dice, uses in found:
        ((wording, _),) = Counter(surface(*use) for use in uses).most_common(1)
        own = search.words[node]
        rows.append(Collocate(relation, DIRECTIONS[up], Word(lemma, pos), count, llr, log_dice, wording, own))
    return rows


def diff(sessions: tuple[Session, Session], a: WordLike, b: WordLike, selection: Selection) -> Contrasts:
    entries, note = _comparable(sessions, a, b)
    sides, selection = list(zip(sessions, entries, strict=True)), _named(sessions, selection)
    whole = selection._replace(all_relations=True)  # the cut comes once both words are counted
    groups = _strongest([[row for _, row in _collocates(*side, whole)] for side in sides], selection.topn)
    contexts = [context for group in groups for context in group]
    pairs = zip(contexts, *(_pairs(*side, contexts) for side in sides), strict=True)
    contrasts = {context: _contrast(context, *both) for context, *both in pairs}
    ordered = [sorted(map(contrasts.__getitem__, group), key=_place) for group in groups]
    ordered.sort(key=lambda rows: -sum(row.count_a + row.count_b for row in rows))
    names = [
        f"{entry.word}" if sessions[0] is sessions[1] else f"{entry.word} in {session.snapshot.state.name}"
        for session, entry in sides
    ]
    title = f"a: {names[0]}, b: {names[1]}{note}"
    if len(ordered) > selection.groups:
        title += f"; the {selection.groups} commonest relations"
    table = Contrasts((row for rows in ordered[: selection.groups] for row in rows), Contrast._fields, title)
    table.words = [entry.word for entry in entries]
    return table


def _place(row: Contrast) -> tuple[int, float]:
    return _BANDS.index(row.prefers), -row.difference


def _named(sessions: Iterable[Session], selection: Selection) -> Selection:
    """The selection, checked, and with its relations under their stored names."""
    checked_choice("measure", selection.measure, RANKINGS)
    lexicons = [session.lexicon for session in sessions]
    asked = [selection.relations] if isinstance(selection.relations, str) else selection.relations or ()
    names = [next((each for each in lexicons if name in each.relations), lexicons[0]).relation(name) for name in asked]
    return selection._replace(
        topn=checked_count(selection.topn),
        min_count=None if selection.min_count is None else whole_number("min_count", selection.min_count, 0, ALL),
        relations=names or None,
    )


def parameters_of(selection: Selection, frequency: int) -> dict[str, Any]:
    limits = {"limit": selection.topn, "groups": selection.groups, "min_count": selection.fewest(frequency)}
    return {"by": selection.measure, "relations": selection.relations, **limits}


def _collocates(session: Session, entry: Entry, selection: Selection) -> list[tuple[Ids, Collocate]]:
    """Each with its dependency, and as yet without its surface."""
    if selection.topn == 0:
        return []
    rows = session.snapshot.rows("sketch", word=entry.id, **parameters_of(selection, entry.tokens))
    if not rows and selection.min_count is None:
        return _collocates(session, entry, selection._replace(min_count=1))
    return collocates_in(session, entry, rows)


def collocates_in(session: Session, entry: Entry, rows: list[tuple[Any, ...]]) -> list[tuple[Ids, Collocate]]:
    found = []
    for name, up, other, lemma, pos, count, llr, log_dice in rows:
        head, dependent = (other, entry.id) if up else (entry.id, other)
        row = Collocate(name, DIRECTIONS[up], Word(lemma, pos), count, llr, log_dice, None, entry.word)
        found.append(((head, session.lexicon.relations[name].id, dependent), row))
    return found


def _comparable(sessions: tuple[Session, Session], a: WordLike, b: WordLike) -> tuple[list[Entry], str]:
    """The words that a sketch would take, and a note of their other lemmas. One spelling is one word in both corpora.

    Of two words in different spaces, one gives way to a common homograph in the other's space, if it has one.
    """
    (ours, theirs), terms = (session.lexicon for session in sessions), (as_term(a), as_term(b))
    choices = ours.serious_candidates(terms[0]), theirs.serious_candidates(terms[1])
    first, second = choices[0][0], choices[1][0]
    if terms[0] == terms[1]:
        if not (same := theirs.known([first.word])):
            raise theirs.unknown(as_term(first.word))
        second = same[first.word]
    elif first.space != second.space:
        common = ([each for each in found if each.tokens * _COMMON >= found[0].tokens] for found in choices)
        alike = (pair for pair in product(*common) if pair[0].space == pair[1].space)
        first, second = max(alike, key=lambda pair: pair[0].tokens * pair[1].tokens, default=(first, second))
    notes = (
        also_note(term, other_lemmas([entry, *found]))
        for term, entry, found in zip(terms, (first, second), choices, strict=True)
    )
    return [first, second], "".join(dict.fromkeys(notes))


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
