"""A word's sketch, frames and examples, for one sense or sense by sense."""

import numpy as np

from depstore._checks import checked_count, checked_text
from depstore._session import Session
from depstore._tables import Table
from depstore.errors import UsageError
from depstore.phrases._phrase import Entry
from depstore.phrases._reader import PhraseLike
from depstore.results import Collocate, Example, Frame, SenseCollocate, Sketch
from depstore.workbench import _sketches
from depstore.workbench._search import Search, read_search, reading_note
from depstore.workbench._senses import evidence
from depstore.workbench._senses.inventory import Inventory, Labelled, inventory_of, labelled
from depstore.workbench._senses.neighbours import neighbours

MOST_HITS = 20_000
"""A commoner word's collocates and frames are counted in about so many of its hits."""


def one_word(session: Session, item: PhraseLike) -> tuple[Search, Entry, Inventory]:
    search = read_search(session, item)
    if not search.word:
        raise UsageError(f"A sense belongs to a single word, and {search.reading} is a phrase.")
    return search, search.word, inventory_of(session.lexicon, search.word)


def sense_name(session: Session, inventory: Inventory, sense: int) -> str:
    """For a title. It refuses a sense that the word lacks."""
    return f"{inventory.words[0].word} in sense {_with_label(session, inventory, inventory.checked(sense))}"


def all_senses(session: Session, inventory: Inventory) -> str:
    """For a title."""
    senses = " ".join(_with_label(session, inventory, sense) for sense in inventory.senses)
    return f"{inventory.words[0].word} by sense: {senses}"


def _with_label(session: Session, inventory: Inventory, sense: int) -> str:
    label = ", ".join(word.lemma for word in neighbours(session.lexicon, inventory, sense, 3))
    return f"{sense} ({label})" if label else str(sense)


def _sample_note(sample: Labelled) -> str:
    if sample.hits.part == 1:
        return ""
    return f" in a sample of {len(sample.senses):,} of its {sample.entry.tokens:,} hits"


def sketch(session: Session, item: PhraseLike, selection: _sketches.Selection, sense: int) -> Sketch:
    search, entry, inventory = one_word(session, item)
    name, sample = sense_name(session, inventory, sense), labelled(session.lexicon, entry, MOST_HITS)

    def find(selection: _sketches.Selection) -> list[Collocate]:
        return _sketches.with_surfaces(session, evidence.collocates(session, sample, sense, selection))

    title = f"{name}, frequency {sample.count(sense):,}{_sample_note(sample)}{reading_note(session, search)}"
    return _sketches.tabulated(session, title, sample.count(sense), find, selection)


def sense_sketch(session: Session, item: PhraseLike, selection: _sketches.Selection) -> Table[SenseCollocate]:
    search, entry, inventory = one_word(session, item)
    if selection.relations is not None and not isinstance(selection.relations, str):
        selection = selection._replace(relations=list(selection.relations))  # it is read once for each sense
    sketches = {sense: sketch(session, entry.word, selection, sense) for sense in inventory.senses}
    rows = (SenseCollocate(sense, *row[:-1]) for sense, each in sketches.items() for row in each)
    title = all_senses(session, inventory) + _sample_note(labelled(session.lexicon, entry, MOST_HITS))
    return Table(rows, SenseCollocate._fields, title + reading_note(session, search))


def frames(session: Session, item: PhraseLike, topn: int | None, having: str | None, sense: int) -> Table[Frame]:
    limit, slots = checked_count(topn), [] if having is None else checked_text("having", having).split()
    search, entry, inventory = one_word(session, item)
    name, sample = sense_name(session, inventory, sense), labelled(session.lexicon, entry, MOST_HITS)
    counts = [
        (frame, count) for frame, count in evidence.frame_counts(sample, sense) if set(slots) <= set(frame.split())
    ]
    names, is_own = sample.hits.frame_names, sample.senses == sense
    groups = [(sample, is_own & (sample.hits.frames == names.index(frame))) for frame, _ in counts[:limit]]
    rows = [
        Frame(frame, count, count / sample.count(sense), example.marked)
        for (frame, count), (example,) in zip(
            counts[:limit], evidence.examples(session.snapshot, groups, 1), strict=True
        )
    ]
    title = f"{name}, frequency {sample.count(sense):,}{_sample_note(sample)}"
    if slots:
        title += f", {sum(count for _, count in counts):,} with {' '.join(slots)}"
    return Table(rows, Frame._fields, title + reading_note(session, search))


def examples(session: Session, item: PhraseLike, topn: int | None, sense: int) -> Table[Example]:
    limit, (search, entry, inventory) = checked_count(topn), one_word(session, item)
    name, sample = sense_name(session, inventory, sense), inventory.sample_for(sense)
    if sample.entry != entry:
        name += f", mostly as {sample.entry.word}"
    elif len(np.unique(sample.hits.keys[sample.senses == sense])) < limit:
        sample = labelled(session.lexicon, entry, None)
    (rows,) = evidence.examples(session.snapshot, [(sample, sample.senses == sense)], limit)
    return Table(rows, Example._fields, name + reading_note(session, search))
