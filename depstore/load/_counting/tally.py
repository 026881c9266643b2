"""What one piece of input adds to a corpus. A tally numbers its own words, so tallies are made independently."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged
from depstore._words import CONTENT_TAGS, fold
from depstore.errors import InputError
from depstore.load._counting.excerpts import NO_EXAMPLE, excerpt
from depstore.load._reader.blocks import Block
from depstore.load._reader.interner import differ, intern, octets
from depstore.load._reader.scanner import FORM, LEMMA
from depstore.load._reader.texts import CAPITAL, WIDE, Texts
from depstore.load._reader.trees import FAULTS_LISTED, TAGS, Column, Trees, read_trees
from depstore.load._relations.graphs import Graphs, apply_rules
from depstore.load._relations.naming import with_particle
from depstore.load._relations.rules import Language, Rules

_COUNTED = [("word", "i4"), ("relation", "i4"), ("other", "i4"), ("count", "i8")]
ROW = np.dtype(_COUNTED)
"""A count of a dependency. `word` is the head; `relation` is twice the relation's number, plus 1 if transitive."""
ROW_WITH_EXAMPLE = np.dtype([*_COUNTED, ("sentence", "i8"), ("places", "i8")])
"""The same, with a sentence's key and where the head and the dependent stand in it."""


class Sentences(NamedTuple):
    keys: Array
    lines: Array
    texts: Ragged


@dataclass
class Statistics:
    """What the reader saw besides the counts."""

    sentences: int = 0
    tokens: int = 0
    dependencies: int = 0
    missing_lemmas: int = 0
    lemmas: int = 0
    tags: int = 0
    skipped: int = 0
    faults: list[InputError] = field(default_factory=list)
    untaken: Counter[str] = field(default_factory=Counter)
    schemes: Counter[str] = field(default_factory=Counter)
    languages: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Statistics") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)
        del self.faults[FAULTS_LISTED:]


@dataclass(frozen=True)
class Tally:
    words: Sequence[str]
    """A lemma, a NUL, and a tag, so that they sort by lemma. Like relations and forms, they may repeat."""
    word_counts: Array
    relations: Sequence[str]
    rows: Array
    forms: Sequence[str] = ()
    """A folded inflected form, a NUL, and its word."""
    form_counts: Array = field(default_factory=lambda: np.zeros(0, np.int64))
    sentences: Sentences | None = None


def tally_block(
    block: Block, rules: Rules, language: str | None, scheme: str | None = None, *, examples: bool, skip_bad: bool
) -> tuple[Tally, Statistics]:
    trees = read_trees(block, skip_bad)
    graphs = apply_rules(trees, rules, language, scheme)
    tokens = np.flatnonzero(graphs.words.numbers >= 0)
    words, word_counts, word_numbers = _in_use(graphs.words, tokens)
    relations, _, relation_numbers = _in_use(graphs.relations, slice(None))

    rows = np.empty(len(graphs.heads), ROW_WITH_EXAMPLE if examples else ROW)
    rows["word"] = word_numbers.take(graphs.words.numbers.take(graphs.heads))
    rows["relation"] = 2 * relation_numbers.take(graphs.relations.numbers) + graphs.transitive
    rows["other"] = word_numbers.take(graphs.words.numbers.take(graphs.dependents))
    rows["count"] = 1
    sentences = _add_examples(trees, graphs, rows) if examples else None
    forms = _inflected_forms(trees, graphs, tokens, rules.languages[graphs.language])

    is_content = trees.tags < len(CONTENT_TAGS)
    statistics = Statistics(
        sentences=len(trees.sentences) - 1,
        tokens=len(trees.heads),
        dependencies=len(rows),
        missing_lemmas=int(np.count_nonzero(trees.lacks_lemma & is_content)),
        lemmas=int(np.count_nonzero(~trees.lacks_lemma)),
        tags=int(np.count_nonzero(trees.tags != TAGS.index("_"))),
        skipped=trees.skipped,
        faults=trees.faults,
        untaken=graphs.untaken,
        schemes=graphs.schemes,
        languages=Counter({graphs.language: len(trees.heads)}),
    )
    return Tally(words, word_counts, relations, rows, *forms, sentences), statistics


def _in_use(column: Column, rows: Array | slice) -> tuple[Texts, Array, Array]:
    """The texts that occur in those rows, their counts, and each old number's new one."""
    counts = np.bincount(column.numbers[rows], minlength=len(column.texts))
    used = counts > 0
    return column.texts[used], counts[used], np.cumsum(used, dtype=np.int32) - 1


def _add_examples(trees: Trees, graphs: Graphs, rows: Array) -> Sentences:
    sentence_texts, keys, places = excerpt(trees)
    rows["sentence"] = np.repeat(keys, np.diff(trees.sentences)).take(graphs.heads)
    rows["places"] = places.take(graphs.heads) << 32 | places.take(graphs.dependents)
    distinct, firsts = np.unique(keys, return_index=True)
    firsts = np.sort(firsts[distinct != NO_EXAMPLE])
    lines = trees.lines[trees.sentences[firsts]].astype(np.int64) + trees.block.first_line
    return Sentences(keys[firsts], lines, sentence_texts.select(firsts))


def _inflected_forms(trees: Trees, graphs: Graphs, tokens: Array, settings: Language) -> tuple[Texts, Array]:
    data = trees.block.data
    bounds = (bound.take(tokens) for field in (FORM, LEMMA) for bound in trees.fields[field])
    tokens = tokens.compress(differ(octets(data), *bounds) & ~trees.lacks_lemma.take(tokens))
    words = graphs.words.numbers.take(tokens)
    starts, ends = (bound.take(tokens) for bound in trees.fields[FORM])
    numbers, firsts = intern(data, starts, ends, words)
    counts = np.bincount(numbers)
    forms = Texts(np.frombuffer(data, np.uint8), starts[firsts], ends[firsts])
    particles = graphs.particles[tokens[firsts]]
    rows = np.flatnonzero(forms.kinds() & (WIDE | CAPITAL))
    forms = forms.replaced(rows, fold(forms[rows].lines()).split("\n")[:-1])
    rows = np.flatnonzero(particles >= 0)
    parts = zip(forms[rows], trees.lemmas.texts[trees.lemmas.numbers[particles[rows]]], strict=True)
    forms = forms.replaced(rows, (with_particle(form, fold(particle), settings) for form, particle in parts))
    return forms.followed_by(0, graphs.words.texts[words[firsts]]), counts
