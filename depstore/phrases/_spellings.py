"""What speaks for each of a corpus's words as the meaning of a spelling."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from depstore._ids import spelling_id
from depstore._words import Word, fold, skeleton, spaced
from depstore.phrases._phrase import Entry
from depstore.storage._snapshot import Snapshot

_LONGEST_PIECE = 12


class Evidence(NamedTuple):
    entry: Entry
    tokens: int
    """How many of the word's tokens speak for it: all if the spelling is its lemma, else those of that form."""
    is_lemma: bool = False
    is_inflected: bool = False
    """Whether the word has any form but its lemma."""


def entry_of(id: int, lemma: str, pos: str, space: int, tokens: int, contexts: int) -> Entry:
    return Entry(id, Word(lemma, pos), space, tokens, contexts)


def read_evidence(snapshot: Snapshot, spellings: list[str]) -> Iterator[list[Evidence]]:
    """For folded spellings. Vowel marks may be left out, and a space may stand for the joint of *give_up*.

    A joint may be left out too, where the corpus has nothing that is spelt so: *pickup* is not *pick_up*.
    """
    stored: dict[str, list[tuple[str, Evidence]]] = defaultdict(list)
    skeletons = list(map(skeleton, spellings))
    checksums = list(set(map(spelling_id, skeletons)))
    for *columns, is_inflected, form, tokens in snapshot.rows("spellings", spellings=checksums):
        entry = entry_of(*columns)
        text = form or fold(entry.word.lemma)
        stored[skeleton(text)].append((text, Evidence(entry, tokens, not form, is_inflected)))
    for spelling, key in zip(spellings, skeletons, strict=True):
        found = stored.get(key, [])
        if not key:  # a blank is not the word "#" with its joint left out
            found = [each for each in found if each[0] == spelling]
        elif any(text != spelling for text, _ in found):
            typed = spaced(spelling)
            found = [each for each in found if spaced(each[0]) == typed] or ([] if " " in typed else found)
        yield _summed([evidence for _, evidence in found])


def _summed(found: list[Evidence]) -> list[Evidence]:
    """One for each word. A lemma's tokens take in those of its forms."""
    summed = {each.entry.id: each for each in found if each.is_lemma}
    for each in found:
        earlier = summed.get(each.entry.id)
        if not earlier:
            summed[each.entry.id] = each
        elif not earlier.is_lemma:
            summed[each.entry.id] = each._replace(tokens=earlier.tokens + each.tokens)
    return list(summed.values())


def pieces_of(text: str) -> list[str]:
    """All that `divided` asks about."""
    return [
        text[start:stop] for stop in range(1, len(text) + 1) for start in range(max(0, stop - _LONGEST_PIECE), stop)
    ]


def divided(text: str, share_of: Callable[[str], float]) -> list[str]:
    """The likeliest words that a text without spaces is made of; none if no words make it up."""
    best: Mapping[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for stop in range(1, len(text) + 1):
        ways = [
            (score + math.log(share), [*words, text[start:stop]])
            for start, (score, words) in best.items()
            if stop - start <= _LONGEST_PIECE and (share := share_of(text[start:stop]))
        ]
        best = {**best, stop: max(ways)} if ways else best
    return best.get(len(text), (0.0, []))[1]
