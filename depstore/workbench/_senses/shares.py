"""How a word's uses divide among its senses, for each value of a key or in two corpora."""

from collections import Counter, defaultdict

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_count, checked_text
from depstore._session import Session
from depstore._tables import Table
from depstore.load._filters import refuse_unknown_key
from depstore.phrases._lexicon import Lexicon, WordLike, as_term
from depstore.phrases._notation import Term
from depstore.results import SenseShare
from depstore.workbench._search import reading_note
from depstore.workbench._senses.filters import MOST_HITS, one_word
from depstore.workbench._senses.inventory import Inventory, labelled, senses_of
from depstore.workbench._senses.neighbours import neighbours
from depstore.workbench._senses.uses import Uses, drawn_hits, read, stored_uses

_Counts = Counter[int]


def by_key(session: Session, word: WordLike, key: str, topn: int | None) -> Table[SenseShare]:
    limit, key = checked_count(topn), checked_text("key", key)
    search, entry, inventory = one_word(session, as_term(word))
    every, counts = labelled(session.lexicon, entry, None), defaultdict[str | None, _Counts](Counter)
    for value, sense, count in read(
        session.snapshot, "senses_by_value", key=key, tokens=every.hits.tokens, senses=every.senses
    ):
        counts[value][sense] = count
    if set(counts) == {None}:
        refuse_unknown_key(session.snapshot, key)
    values = sorted(counts, key=lambda value: (value is None, value or ""))
    kept = set(sorted(values, key=lambda value: -counts[value].total())[:limit])
    title = f"{entry.word}, frequency {entry.tokens:,}, by {key}"
    if len(values) > limit:
        title += f", showing {limit:,} of {len(values):,} values"
    rows = [row for value in values if value in kept for row in _rows(session, inventory, value, counts[value])]
    return Table(rows, SenseShare._fields, title + reading_note(session, search))


def by_corpus(session: Session, other: Session, word: WordLike) -> Table[SenseShare]:
    """The senses are those of the first corpus, which also reads the other's sentences."""
    search, entry, inventory = one_word(session, as_term(word))
    other.snapshot.rows("need_sentences")
    if not (twin := other.lexicon.known([entry.word]).get(entry.word)):
        raise other.lexicon.unknown(Term(*entry.word))
    uses = stored_uses(other.snapshot, drawn_hits(other.snapshot, twin, MOST_HITS).tokens)
    theirs = senses_of(session.snapshot, inventory, _brought_over(other.lexicon, session.lexicon, uses))
    ours, names = (
        labelled(session.lexicon, entry, MOST_HITS).senses,
        [each.snapshot.state.name for each in (session, other)],
    )
    rows = [
        row
        for name, senses in zip(names, (ours, theirs), strict=True)
        for row in _rows(session, inventory, name, Counter(senses.tolist()))
    ]
    title = f"{entry.word} in {names[0]} and {names[1]}, by its senses in {names[0]}"
    if max(entry.tokens, twin.tokens) > MOST_HITS:
        title += f", from up to about {MOST_HITS:,} hits in each"
    return Table(rows, SenseShare._fields, title + reading_note(session, search))


def _rows(session: Session, inventory: Inventory, value: str | None, counts: _Counts) -> list[SenseShare]:
    total = counts.total()
    return [
        SenseShare(value, sense, counts[sense], counts[sense] / total, neighbours(session.lexicon, inventory, sense))
        for sense in inventory.senses
    ]


def _brought_over(source: Lexicon, target: Lexicon, uses: Uses) -> Uses:
    """Uses from one corpus with the ids of another, less what that lacks."""
    company, partners = uses.company, uses.partners
    ids = np.unique(np.concatenate([company.words, partners.words]))
    words = source.words(ids.tolist())
    known = target.known(words)
    new_ids = np.array([known[word].id if word in known else -1 for word in words], np.int64)

    def renumbered(old: Array) -> Array:
        found: Array = new_ids[np.searchsorted(ids, old)]
        return found

    relations = {each.id: target.link(name, 0, 0).relation for name, each in source.relations.items()}
    partners = partners._replace(
        words=renumbered(partners.words),
        relations=np.array([relations[each] for each in partners.relations.tolist()], np.int64),
    )
    is_known = (partners.words >= 0) & (partners.relations >= 0)
    return Uses(uses.size, company._replace(words=renumbered(company.words)), partners.where(is_known))
