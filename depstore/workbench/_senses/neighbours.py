"""The words that label a sense: those that could stand in its place, and that go with its topic."""

import numpy as np

from depstore._arrays import Array
from depstore._ids import CLASS_SIZE
from depstore._words import Word, fold
from depstore.phrases._lexicon import Lexicon
from depstore.storage._counts import StoredCounts
from depstore.workbench._senses.inventory import Inventory
from depstore.workbench._senses.profiles import CLASS, TOPIC, unit

LABEL = 5
"""How many neighbours label a sense, where nobody says."""
MOST_NEIGHBOURS = 50
_CONTEXTS = 40
_TOPIC_WEIGHT, _OWN_WEIGHT = 0.5, 0.5


def neighbours(lexicon: Lexicon, inventory: Inventory, sense: int, count: int = LABEL) -> list[Word]:
    key = ("neighbours of a sense", inventory.words[0].id, sense)
    return lexicon.snapshot.cache.get(key, lambda: ranked_neighbours(lexicon, inventory, sense))[:count]


def ranked_neighbours(lexicon: Lexicon, inventory: Inventory, sense: int) -> list[Word]:
    """The candidates are the best members of the classes of the sense's commonest contexts."""
    counts, sample, centre = StoredCounts(lexicon.snapshot), inventory.sample_for(sense), inventory.centres[sense - 1]
    contexts = _commonest(sample.partners_of(sense).contexts(sample.entry.space))
    if not len(contexts):
        return []
    factors, members = counts.factors(), np.unique(counts.best_members(contexts, CLASS_SIZE)[1])
    rows, (own,) = factors.rows(members), factors.rows(np.array([sample.entry.id]))
    wanted = unit(centre[CLASS]) + _OWN_WEIGHT * unit(factors.words[own].astype(np.float64))
    topic = _TOPIC_WEIGHT * unit(centre[TOPIC].astype(np.float64))
    scores = (factors.words[rows] @ wanted + factors.topics[rows] @ topic).round(4)
    best = [each for each in np.lexsort((rows, -scores))[: 2 * MOST_NEIGHBOURS] if scores[each] > 0]
    lemmas: dict[str, Word] = {}
    for entry in lexicon.entries(members[best].tolist()):
        lemmas.setdefault(fold(entry.word.lemma), entry.word)
    lemmas.pop(fold(sample.entry.word.lemma), None)
    return list(lemmas.values())[:MOST_NEIGHBOURS]


def _commonest(contexts: Array) -> Array:
    """Among equals, those of the first hits: ids depend on the order of loading."""
    distinct, firsts, counts = np.unique(contexts, return_index=True, return_counts=True)
    found: Array = distinct[np.lexsort((firsts, -counts))[:_CONTEXTS]]
    return found
