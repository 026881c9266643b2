"""For each token of a stretch, the number of its sense among those that the corpus shows for its word."""

import numpy as np

from depstore._arrays import Array, gather
from depstore._ids import DOWN, UP
from depstore.exchange._tokens.senses import Matched
from depstore.exchange._tokens.stretches import Stretch
from depstore.phrases._lexicon import Lexicon
from depstore.workbench._senses.grouping import FEWEST_USES
from depstore.workbench._senses.inventory import inventory_of, senses_of
from depstore.workbench._senses.uses import Partners, Uses, company_of


def sense_numbers(lexicon: Lexicon, stretch: Stretch, match: Matched, tokens: Array) -> Array:
    """0 if the corpus lacks the word."""
    ids, partners = match.ids[tokens], _partners(lexicon, stretch, match)
    numbers = (ids >= 0).astype(np.int64)
    for entry in lexicon.entries(np.unique(ids[ids >= 0]).tolist()):
        if entry.tokens < FEWEST_USES and entry.word.pos != "NOUN":  # a noun may have the senses of a name
            continue
        inventory = inventory_of(lexicon, entry)
        if len(inventory.senses) > 1:
            uses = _uses(stretch, match, partners, tokens[ids == entry.id])
            numbers[ids == entry.id] = senses_of(lexicon.snapshot, inventory, uses)
    return numbers


def _partners(lexicon: Lexicon, stretch: Stretch, match: Matched) -> Partners:
    """Those of all the stretch's tokens, as far as the corpus has them."""
    relations = stretch.relations.mapped(
        [lexicon.link(name, 0, 0).relation for name in stretch.relations.texts], np.int64
    )
    heads, dependents, relations = np.unique([stretch.heads, stretch.dependents, relations], axis=1)
    partners = Partners(
        np.concatenate([heads, dependents]),
        match.ids[np.concatenate([dependents, heads])],
        np.tile(relations, 2),
        np.repeat([DOWN, UP], len(heads)),
    )
    return partners.where((partners.words >= 0) & (partners.relations >= 0))


def _uses(stretch: Stretch, match: Matched, partners: Partners, tokens: Array) -> Uses:
    sentences = np.searchsorted(stretch.bounds, tokens, "right") - 1
    starts = stretch.bounds[sentences]
    bounds, words = gather(match.ids, starts, stretch.bounds[sentences + 1])
    own = partners.where(np.isin(partners.uses, tokens))
    company = company_of(words, bounds, bounds[:-1] + tokens - starts)
    return Uses(len(tokens), company, own._replace(uses=np.searchsorted(tokens, own.uses)))
