"""Counting the contexts of whole composites, such as *red car*, in a text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._ids import DOWN, UP, context_id
from depstore._parallel import in_threads
from depstore._words import CONTENT_TAGS, SPACE_NUMBER, SPACES, Word
from depstore.load._budget import Budget
from depstore.load._reader.blocks import Block, read_blocks
from depstore.load._reader.trees import read_trees
from depstore.load._relations.graphs import Graphs, apply_rules
from depstore.load._relations.rules import Rules
from depstore.load._sources.files import Paths, find_sources, open_source


class Kind(NamedTuple):
    relation: str
    head: str
    dependent: str
    """The parts of speech of the two words."""

    @property
    def space(self) -> int:
        return SPACE_NUMBER[self.head]


_SPACE_OF_TAG = np.array([SPACE_NUMBER[tag] for tag in CONTENT_TAGS])


class Composites(NamedTuple):
    """Each composite's two words, and between its bounds its contexts and their counts."""

    heads: Array
    dependents: Array
    bounds: Array
    contexts: Array
    counts: Array


class CountedText:
    """A text's composites and its totals. Words and relations have numbers of its own."""

    def __init__(self, paths: Paths, kinds: Sequence[Kind], rules: Rules, language: str | None, encoding: str) -> None:
        self.tokens = 0
        self.space_totals = np.zeros(len(SPACES), np.int64)
        self._words: dict[str, int] = defaultdict(count().__next__)
        self._relations: dict[str, int] = defaultdict(count().__next__)
        self._totals: list[tuple[Array, Array]] = []
        self._cells: dict[Kind, list[Array]] = {kind: [np.zeros((2, 0), np.int64)] for kind in kinds}
        for graphs in _graphs(paths, rules, language, encoding):
            self._add(graphs)
        self.words = [Word(*text.split("\0")) for text in self._words]
        self.relations = list(self._relations)

    def composites(self, kind: Kind, more_than: int) -> Composites:
        """Those with more than so many distinct contexts."""
        cells = np.concatenate(self._cells[kind], axis=1)
        _, owners, sizes = np.unique(cells[0], return_inverse=True, return_counts=True)
        keys, contexts = cells.compress(sizes[owners] > more_than, axis=1)
        (keys, owners), (contexts, columns) = (np.unique(each, return_inverse=True) for each in (keys, contexts))
        width = max(len(contexts), 1)
        pairs, counts = np.unique(owners * width + columns, return_counts=True)
        lengths = np.bincount(pairs // width, minlength=len(keys))
        chosen = lengths > more_than
        keys, kept = keys[chosen], chosen.repeat(lengths)
        bounds = bounds_of(lengths[chosen])
        return Composites(keys >> 32, keys & 0xFFFFFFFF, bounds, contexts[pairs[kept] % width], counts[kept])

    def context_totals(self, contexts: Array) -> Array:
        """How often any word of their space has these contexts."""
        wanted, places = np.unique(contexts, return_inverse=True)
        totals = np.zeros(len(wanted))
        for found, counts in self._totals:
            at = found.searchsorted(wanted).clip(max=len(found) - 1)
            totals += np.where(found[at] == wanted, counts[at], 0)
        return totals[places]

    def _add(self, graphs: Graphs) -> None:
        self.tokens += len(graphs.words.numbers)
        if not len(graphs.heads):
            return
        owners = np.concatenate([graphs.heads, graphs.dependents])
        used, places = np.unique(graphs.words.numbers[owners], return_inverse=True)
        texts = [graphs.words.texts[number] for number in used.tolist()]
        words = np.array([self._words[text] for text in texts], np.int64)[places]
        tags = np.array([CONTENT_TAGS.index(text.rpartition("\0")[2]) for text in texts])[places]
        relations = graphs.relations.mapped([self._relations[name] for name in graphs.relations.texts], np.int64)
        size, spaces = len(relations), _SPACE_OF_TAG[tags]
        contexts = context_id(np.roll(words, size), np.tile(relations, 2), np.repeat([DOWN, UP], size), spaces)
        self.space_totals += np.bincount(spaces, minlength=len(SPACES))
        self._totals.append(np.unique(contexts, return_counts=True))

        by_token, starts = np.argsort(owners), bounds_of(np.bincount(owners))
        for kind in self._cells:
            links = np.flatnonzero(
                (relations == self._relations[kind.relation])
                & (tags[:size] == CONTENT_TAGS.index(kind.head))
                & (tags[size:] == CONTENT_TAGS.index(kind.dependent))
            )
            lengths = np.diff(starts)[owners[links]]
            links, offsets = links.repeat(lengths), np.arange(lengths.sum()) - bounds_of(lengths)[:-1].repeat(lengths)
            seen = contexts[by_token[starts[owners[links]] + offsets]]
            cells = np.stack([words[links] << 32 | words[links + size], seen])
            self._cells[kind].append(cells.compress(seen != contexts[links], axis=1))  # less its own dependency


def _graphs(paths: Paths, rules: Rules, language: str | None, encoding: str) -> Iterator[Graphs]:
    def graphs_of(block: Block) -> Graphs:
        return apply_rules(read_trees(block), rules, language)

    budget = Budget.of(None)
    for source in find_sources(paths)[0]:
        with open_source(source, encoding) as (_, content):
            yield from in_threads(graphs_of, read_blocks(source, content, budget.block_bytes), budget.threads)
