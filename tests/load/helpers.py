"""Counting a text without a store, and writing sentences briefly."""

import io
from collections import Counter
from typing import NamedTuple

from depstore.load._counting.sentences import analyse
from depstore.load._counting.tally import Statistics
from depstore.load._reader.blocks import read_blocks
from depstore.load._reader.trees import read_trees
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


def blocks_of(data, size=1 << 23, columns=None):
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    return read_blocks(Source("text.conllu", columns=columns and tuple(columns.split(","))), stream, size)


def count(data, size=1 << 23, *, language=None, scheme=None, marks=None, rules=RULES, skip_bad=False, columns=None):
    counts = Counts(Counter(), Counter(), set(), Statistics())
    for block in blocks_of(data.encode() if isinstance(data, str) else data, size, columns):
        found, statistics, _ = analyse(read_trees(block, skip_bad), rules, language, scheme, marks, with_text=True)
        words, names = [tuple(word.split("\0")) for word in found.words.texts], list(found.relations.texts)
        tokens = found.words.numbers.tolist()
        counts.words.update(words[number] for number in tokens if number >= 0)
        edges = zip(found.relations.numbers.tolist(), found.heads.tolist(), found.dependents.tolist(), strict=True)
        counts.dependencies.update((names[r], words[tokens[h]], words[tokens[d]]) for r, h, d in edges)
        counts.examples.update(found.text.texts.values.tobytes().replace(b"\t", b"").split(b"\n")[:-1])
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
