"""Listing a word's senses, and ranking them for a use."""

from typing import Any

import numpy as np

from depstore._checks import ALL, checked_count
from depstore._session import Session
from depstore._words import Context, Word
from depstore.errors import UnknownWord
from depstore.phrases._lexicon import Lexicon, WordLike, as_term
from depstore.phrases._phrase import Entry
from depstore.phrases._reader import PhraseLike
from depstore.results import RankedSense, RankedSenses, WordSense, WordSenses
from depstore.workbench._search import read_search, reading_note
from depstore.workbench._senses import evidence
from depstore.workbench._senses.grouping import FEWEST_TO_DIVIDE
from depstore.workbench._senses.inventory import Inventory, Labelled, inventory_of
from depstore.workbench._senses.neighbours import neighbours
from depstore.workbench._senses.profiles import profile_parts, profiles
from depstore.workbench._senses.uses import Uses, phrase_uses
from depstore.workbench._sketches import Selection

_EXAMPLES, _DECIDING_WORDS = 3, 3
_SHARPNESS = 12
"""A sense's score goes with exp(this × its product with the use's profile)."""


def word_senses(session: Session, word: WordLike, topn: int | None) -> WordSenses:
    limit, search = checked_count(topn), read_search(session, as_term(word))
    entry = search.reading.phrase.entry(0)
    inventory = inventory_of(session.lexicon, entry)
    title = f"{entry.word}, frequency {entry.tokens:,}"
    sample = len(inventory.samples[0].senses) if inventory.samples[0].hits.part < 1 else None
    if sample:
        title += f", from a sample of {sample:,}"
    if entry.tokens < FEWEST_TO_DIVIDE and len(inventory.senses) == 1:
        title += f"; telling senses apart takes {FEWEST_TO_DIVIDE} sentences"
    shown_by = {sense: inventory.sample_for(sense).entry.word for sense in inventory.senses}
    if named := [str(sense) for sense, each in shown_by.items() if each != entry.word]:
        title += f"; mostly as {inventory.words[-1].word}: sense {', '.join(named)}"
    table = WordSenses(described(session, inventory, limit), WordSense._fields, title + reading_note(session, search))
    table.word, table.shown_by, table.sample = entry.word, shown_by, sample
    return table


def described(session: Session, inventory: Inventory, limit: int) -> list[WordSense]:
    samples = {sense: inventory.sample_for(sense) for sense in inventory.senses}
    groups = [(sample, sample.senses == sense) for sense, sample in samples.items()]
    examples = evidence.examples(session.snapshot, groups, min(limit, _EXAMPLES))
    return [
        WordSense(
            sense,
            inventory.share(sense),
            inventory.count(sense),
            neighbours(session.lexicon, inventory, sense, limit),
            _best_contexts(session, sample, sense)[:limit],
            [frame for frame, _ in evidence.frame_counts(sample, sense)[:limit]],
            [example.marked for example in examples[sense - 1]],
        )
        for sense, sample in samples.items()
    ]


def _best_contexts(session: Session, sample: Labelled, sense: int) -> list[Context]:
    for fewest in (2, 1):
        selection = Selection(ALL, "llr", None, fewest, all_relations=True)
        if rows := [row for _, row in evidence.collocates(session, sample, sense, selection)]:
            break
    return [Context(*row[:3]) for row in sorted(rows, key=lambda row: -row.llr)]


def disambiguate(session: Session, item: PhraseLike, key: Any) -> RankedSenses:
    lexicon, reading = session.lexicon, session.reader.read(item)
    keys = reading.keys()
    node = keys.index(key) if isinstance(key, str) and key in keys else reading.node(key)
    if not (entry := reading.phrase.entries[node]):
        raise UnknownWord(f"{keys[node]!r} has no senses, because the corpus lacks the word.")
    if reading.tokens:
        entry = _meant_by_token(lexicon, reading.terms[node].lemma, entry)
    inventory, use = inventory_of(lexicon, entry), phrase_uses([(reading.phrase, node)])
    (profile,) = profiles(session.snapshot, inventory.words, use)
    scores = np.exp(_SHARPNESS * (inventory.centres @ profile).astype(np.float64))
    title = f"{entry.word}{reading.note()}"
    if not profile.any() and len(scores) > 1:
        scores = np.array([inventory.share(sense) for sense in inventory.senses])
        title += "; no word tells its senses apart, so the scores are their shares"
    rows = [
        RankedSense(sense, float(score), neighbours(lexicon, inventory, sense), words)
        for sense, score, words in zip(
            inventory.senses, scores / scores.sum(), _deciding(lexicon, inventory, use), strict=True
        )
    ]
    table = RankedSenses(sorted(rows, key=lambda row: -row.score), RankedSense._fields, title)
    table.word = entry.word
    return table


def _meant_by_token(lexicon: Lexicon, lemma: str, entry: Entry) -> Entry:
    """A name in lower case is taken as the commonest word that is spelt so. A noun has the name's senses too."""
    if entry.word.pos != "PROPN" or not lemma.islower():
        return entry
    spelt_so = lexicon.known([Word(lemma, "NOUN"), Word(lemma, "PROPN")]).values()
    return max(spelt_so, key=lambda each: each.tokens, default=entry)


def _deciding(lexicon: Lexicon, inventory: Inventory, use: Uses) -> list[list[Word]]:
    """For each sense, the words that favour it over every other, the strongest first."""
    if len(inventory.centres) == 1:
        return [[]]
    others, parts = profile_parts(lexicon.snapshot, inventory.words, use)
    votes = parts @ inventory.centres.T
    ordered = np.sort(votes, axis=1)
    leads, favoured = ordered[:, -1] - ordered[:, -2], votes.argmax(1) + 1
    order = [each for each in np.argsort(-leads, kind="stable") if leads[each] > 0]
    chosen = ([int(others[each]) for each in order if favoured[each] == sense] for sense in inventory.senses)
    return [lexicon.words(ids[:_DECIDING_WORDS]) for ids in chosen]
