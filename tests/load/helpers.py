"""Counting a text without a store, and writing sentences briefly."""

import io
from collections import Counter
from typing import NamedTuple

from depstore.load._counting.tally import Statistics, tally_block
from depstore.load._reader.blocks import read_blocks
from depstore.load._relations.rules import read_rules
from depstore.load._sources.files import Source

RULES = read_rules()


class Counts(NamedTuple):
    words: Counter
    """By (lemma, tag)."""
    dependencies: Counter
    """By (relation, head, dependent), with words as (lemma, tag)."""
    examples: set
    statistics: Statistics

    @property
    def content(self):
        return self.words, self.dependencies, self.examples


def blocks_of(data, size=1 << 23):
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    return read_blocks(Source("text.conllu"), stream, size)


def count(data, size=1 << 23, *, language=None, scheme=None, rules=RULES, skip_bad=False):
    counts = Counts(Counter(), Counter(), set(), Statistics())
    for block in blocks_of(data.encode() if isinstance(data, str) else data, size):
        tally, statistics = tally_block(block, rules, language, scheme, examples=True, skip_bad=skip_bad)
        words = [tuple(word.split("\0")) for word in tally.words]
        for word, number in zip(words, tally.word_counts.tolist(), strict=True):
            counts.words[word] += number
        for head, relation, dependent, number, *_ in tally.rows.tolist():
            counts.dependencies[tally.relations[relation // 2], words[head], words[dependent]] += number
        bounds, text = tally.sentences.texts
        counts.examples.update(bytes(text[bounds[row] : bounds[row + 1]]) for row in range(len(bounds) - 1))
        counts.statistics.add(statistics)
    return counts


def sentence(words, arcs):
    """CoNLL-U from "dog/NOUN bark/VERB/Voice=Act" and "2.nsubj 0.root"."""
    lines = []
    for number, (word, arc) in enumerate(zip(words.split(), arcs.split(), strict=True), 1):
        lemma, tag, feats = [*word.split("/"), "_"][:3]
        head, label = arc.split(".")
        lines.append(f"{number}\t{lemma}\t{lemma}\t{tag}\t_\t{feats}\t{head}\t{label}\t_\t_\n")
    return "".join(lines) + "\n"


def relations(text, **options):
    """The dependencies as a sorted list of "relation(head,dependent)"."""
    found = count(text, **options).dependencies.elements()
    return sorted(f"{relation}({head[0]},{dependent[0]})" for relation, head, dependent in found)
