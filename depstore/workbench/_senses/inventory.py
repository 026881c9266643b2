"""A word's senses in one state of a corpus, and the sense of each of its uses."""

from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._checks import whole_number
from depstore._words import fold
from depstore.errors import UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.phrases._phrase import Entry
from depstore.storage._snapshot import Snapshot
from depstore.workbench._senses.grouping import centres_of
from depstore.workbench._senses.profiles import profiles
from depstore.workbench._senses.uses import CHECKSUMS, Hits, Partners, Uses, drawn_hits, stored_uses

SAMPLE = 1200
"""Senses are found from about so many hits."""
_HITS_AT_ONCE = 5000


class Labelled(NamedTuple):
    """Some of a word's hits, each with its sense."""

    entry: Entry
    hits: Hits
    partners: Partners
    senses: Array
    """From 1."""
    margins: Array
    """By how much the sense beats the next."""

    @property
    def nbytes(self) -> int:
        return 40 * len(self.senses) + 32 * len(self.partners.uses)

    def partners_of(self, sense: int) -> Partners:
        return self.partners.where(self.senses[self.partners.uses] == sense)

    def count(self, sense: int) -> int:
        return int(np.count_nonzero(self.senses == sense))


class Inventory(NamedTuple):
    centres: Array
    """A row for each sense, the commonest first."""
    samples: list[Labelled]
    """What they were found from: the word's hits, and perhaps those of a name that is spelt alike."""

    @property
    def nbytes(self) -> int:
        return self.centres.nbytes + sum(sample.nbytes for sample in self.samples)

    @property
    def words(self) -> list[Entry]:
        return [sample.entry for sample in self.samples]

    @property
    def senses(self) -> range:
        return range(1, len(self.centres) + 1)

    def share(self, sense: int) -> float:
        own = self.samples[0]
        return own.count(sense) / len(own.senses)

    def count(self, sense: int) -> int:
        """Its share of the word's tokens. Running totals are rounded, so that the senses add up to the word."""
        own = self.samples[0]
        earlier, so_far = (float(np.mean(own.senses <= last)) * own.entry.tokens for last in (sense - 1, sense))
        return round(so_far) - round(earlier)

    def sample_for(self, sense: int) -> Labelled:
        """The word's own, unless the sense is far commoner in the name."""
        own, name = self.samples[0], self.samples[-1]
        return name if name.count(sense) > 3 * own.count(sense) + 10 else own

    def checked(self, sense: int) -> int:
        sense = whole_number("sense", sense, 1)
        if sense > len(self.centres):
            senses = "one sense" if len(self.centres) == 1 else f"{len(self.centres)} senses"
            raise UsageError(f"{self.words[0].word} has {senses}, and no sense {sense}. `word-senses` lists them.")
        return sense


def inventory_of(lexicon: Lexicon, entry: Entry) -> Inventory:
    return lexicon.snapshot.cache.get(("senses", entry.id), lambda: _found(lexicon, entry))


def labelled(lexicon: Lexicon, entry: Entry, about: int | None) -> Labelled:
    """All of a word's hits, or about so many."""
    snapshot, inventory = lexicon.snapshot, inventory_of(lexicon, entry)
    if inventory.samples[0].hits.part == 1:
        return inventory.samples[0]
    about = min(about or entry.tokens, entry.tokens)

    def label() -> Labelled:
        hits = drawn_hits(snapshot, entry, about)
        scores, partners = [], []
        for start in range(0, len(hits.tokens), _HITS_AT_ONCE):
            uses = stored_uses(snapshot, hits.tokens[start : start + _HITS_AT_ONCE])
            scores.append(profiles(snapshot, inventory.words, uses) @ inventory.centres.T)
            partners.append(uses.partners._replace(uses=uses.partners.uses + start))
        joined = Partners(*map(np.concatenate, zip(*partners, strict=True)))
        return Labelled(entry, hits, joined, *best_senses(np.concatenate(scores)))

    return snapshot.cache.get(("senses of hits", entry.id, about), label)


def senses_of(snapshot: Snapshot, inventory: Inventory, uses: Uses) -> Array:
    return best_senses(profiles(snapshot, inventory.words, uses) @ inventory.centres.T)[0]


def _found(lexicon: Lexicon, entry: Entry) -> Inventory:
    snapshot = lexicon.snapshot
    snapshot.rows("need_sentences")
    sizes = {entry: SAMPLE} | dict.fromkeys(_names_like(lexicon, entry), SAMPLE // 2)
    drawn = [_drawn(snapshot, list(sizes), word, size) for word, size in sizes.items()]
    keys = np.concatenate([hits.keys for hits, _, _ in drawn])
    centres = centres_of(shuffled(keys, np.concatenate([rows for _, _, rows in drawn])))

    counts = [np.bincount((rows[rows.any(1)] @ centres.T).argmax(1), minlength=len(centres)) for _, _, rows in drawn]
    centres = centres[np.lexsort([-each for each in reversed(counts)])]
    samples = [
        Labelled(word, hits, partners, *best_senses(rows @ centres.T))
        for word, (hits, partners, rows) in zip(sizes, drawn, strict=True)
    ]
    return Inventory(centres, samples)


def _names_like(lexicon: Lexicon, entry: Entry) -> list[Entry]:
    """Taggers confuse *apple* with *Apple*, and text in lower case hides the difference.

    So a noun also has the senses of such a name, unless that is much rarer.
    """
    if entry.word.pos != "NOUN":
        return []
    names = [
        other
        for other, *_ in lexicon.evidence(entry.word.lemma)
        if other.word.pos == "PROPN" and fold(other.word.lemma) == entry.word.lemma and 2 * other.tokens >= entry.tokens
    ]
    return sorted(names, key=lambda name: (-name.tokens, name.word))[:1]


def _drawn(snapshot: Snapshot, words: list[Entry], word: Entry, size: int) -> tuple[Hits, Partners, Array]:
    hits = drawn_hits(snapshot, word, size)
    uses = stored_uses(snapshot, hits.tokens)
    return hits, uses.partners, profiles(snapshot, words, uses)


def shuffled(keys: Array, rows: Array) -> Array:
    """One profile for each distinct sentence that says anything, by the sentences' checksums."""
    keys, rows = keys[rows.any(1)], rows[rows.any(1)]
    order = np.lexsort((rows.astype(np.float64) @ np.arange(rows.shape[1]), keys, keys % CHECKSUMS))
    found: Array = rows[order[np.diff(keys[order], prepend=-1) != 0]]
    return found


def best_senses(scores: Array) -> tuple[Array, Array]:
    """Each use's sense and margin. A use that says nothing has the first."""
    ordered = np.sort(scores, axis=1)
    runners_up = ordered[:, -2] if scores.shape[1] > 1 else 0
    return scores.argmax(1) + 1, ordered[:, -1] - runners_up
