"""How a word's uses divide among its senses, for each value of a key or in two corpora."""

from collections import Counter, defaultdict

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_count, checked_text
from depstore._session import Session
from depstore._tables import Table
from depstore._words import Word
from depstore.load._filters import refuse_unknown_key
from depstore.phrases._lexicon import Lexicon, WordLike, as_term
from depstore.phrases._notation import Term
from depstore.results import SenseShare
from depstore.workbench._search import reading_note
from depstore.workbench._senses.filters import MOST_HITS, one_word
from depstore.workbench._senses.grouping import FEWEST_USES, LEAST_SHARE, centres_of
from depstore.workbench._senses.inventory import SAMPLE, Inventory, Labelled, best_senses, labelled, senses_of, shuffled
from depstore.workbench._senses.neighbours import LABEL, neighbours, ranked_neighbours
from depstore.workbench._senses.profiles import profiles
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
    labels = _labels(session, inventory)
    rows = [row for value in values if value in kept for row in _rows(labels, value, counts[value])]
    return Table(rows, SenseShare._fields, title + reading_note(session, search))


def by_corpus(session: Session, other: Session, word: WordLike) -> Table[SenseShare]:
    """The first corpus's senses keep their numbers, and those that only the other shows come after them."""
    search, entry, inventory = one_word(session, as_term(word))
    other.snapshot.rows("need_sentences")
    if not (twin := other.lexicon.known([entry.word]).get(entry.word)):
        raise other.lexicon.unknown(Term(*entry.word))
    own, hits = labelled(session.lexicon, entry, MOST_HITS), drawn_hits(other.snapshot, twin, MOST_HITS)
    uses = stored_uses(other.snapshot, hits.tokens)
    ours, theirs = (
        own.senses,
        senses_of(session.snapshot, inventory, _brought_over(other.lexicon, session.lexicon, uses)),
    )

    def read_there(sample: Labelled) -> Array:
        here = stored_uses(session.snapshot, sample.hits.tokens)
        return profiles(other.snapshot, [twin], _brought_over(session.lexicon, other.lexicon, here))

    their_rows = profiles(other.snapshot, [twin], uses)
    centres, new = _new_senses(inventory, list(map(read_there, inventory.samples)), hits.keys, their_rows)
    labels, names = _labels(session, inventory), [each.snapshot.state.name for each in (session, other)]
    title = f"{entry.word} in {names[0]} and {names[1]}"
    if new:
        joint = Inventory(centres, [Labelled(twin, hits, uses.partners, *best_senses(their_rows @ centres.T))])
        our_nearest, their_nearest = _nearest(read_there(own), centres), _nearest(their_rows, centres)
        for sense in new:
            labels.append(ranked_neighbours(other.lexicon, joint, sense)[:LABEL])
            ours = np.where(our_nearest == sense, len(labels), ours)
            theirs = np.where(their_nearest == sense, len(labels), theirs)
        title += f"; new in {names[1]}: sense {', '.join(map(str, range(len(inventory.senses) + 1, len(labels) + 1)))}"
    if max(entry.tokens, twin.tokens) > MOST_HITS:
        title += f"; from up to about {MOST_HITS:,} hits in each"
    rows = [
        row
        for name, senses in zip(names, (ours, theirs), strict=True)
        for row in _rows(labels, name, Counter(senses.tolist()))
    ]
    return Table(rows, SenseShare._fields, title + reading_note(session, search))


def _new_senses(inventory: Inventory, our_rows: list[Array], keys: Array, their_rows: Array) -> tuple[Array, list[int]]:
    """The senses of both corpora's uses together, and the numbers of those that the first all but lacks.

    The profiles are the second corpus's, since the first may lack the very words that mark a new sense.
    """
    ours, our_senses = np.concatenate(our_rows), np.concatenate([sample.senses for sample in inventory.samples])
    our_keys = np.concatenate([sample.hits.keys for sample in inventory.samples])
    theirs = shuffled(keys, their_rows)[:SAMPLE]
    pool = np.concatenate([shuffled(our_keys, ours)[: SAMPLE // 2], theirs])
    centres = centres_of(np.random.default_rng(0).permutation(pool))
    our_nearest, their_nearest = _nearest(ours, centres), _nearest(theirs, centres)

    def is_new(sense: int) -> bool:
        has_it = our_nearest == sense
        is_one_of_ours = (2 * np.bincount(our_senses, has_it) > np.bincount(our_senses)).any()
        return bool(has_it.mean() < LEAST_SHARE and not is_one_of_ours)

    counts = Counter(their_nearest.tolist())
    return centres, [sense for sense, count in counts.most_common() if count >= FEWEST_USES and is_new(sense)]


def _nearest(rows: Array, centres: Array) -> Array:
    """Each use's sense, or 0 if it says nothing."""
    return np.where(rows.any(1), best_senses(rows @ centres.T)[0], 0)


def _labels(session: Session, inventory: Inventory) -> list[list[Word]]:
    return [neighbours(session.lexicon, inventory, sense) for sense in inventory.senses]


def _rows(labels: list[list[Word]], value: str | None, counts: _Counts) -> list[SenseShare]:
    total = counts.total()
    return [
        SenseShare(value, sense, counts[sense], counts[sense] / total, label) for sense, label in enumerate(labels, 1)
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
