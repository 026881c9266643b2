"""A block's sentences once the rules are applied. They number their own words, so blocks are read independently."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array, Ragged, bounds_of, kernel
from depstore._words import CONTENT_TAGS, fold
from depstore.load._counting.originals import Origin, Original, compressed
from depstore.load._counting.tally import Statistics
from depstore.load._counting.wording import fingerprints, form_digests, spell, surfaces
from depstore.load._reader.comments import Comments, Note
from depstore.load._reader.interner import differ, intern, octets
from depstore.load._reader.scanner import FORM, LEMMA
from depstore.load._reader.texts import CAPITAL, WIDE, Texts
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.graphs import Graphs, apply_rules
from depstore.load._relations.rules import Rules
from depstore.load._relations.voice import Marks

OUTLINE = np.dtype([("fingerprint", "i8"), ("tokens", "i4"), ("dependencies", "i4")])
"""What a load remembers of each sentence, while it decides which ones count."""


class Text(NamedTuple):
    """What is there only if the corpus keeps its sentences."""

    original: Original
    texts: Ragged
    keys: Array
    """See `Spelling`."""
    ids: Ragged
    """Each sentence's `sent_id` and a newline."""
    tags: Array
    frames: Column
    """By token."""
    surfaces: Array
    """By dependency."""


@dataclass(frozen=True)
class Sentences:
    bounds: Array
    """Where each sentence's tokens start and end."""
    sources: Array
    """Each sentence's source, by its number among those that were read together."""
    fingerprints: Array
    words: Column
    """For each token its word, as lemma, NUL, tag; number -1 if it is no content word."""
    forms: Column
    """For each token its folded form, a NUL and its word; -1 unless it is inflected."""
    heads: Array
    dependents: Array
    """The tokens of each dependency, in the order of the sentences."""
    relations: Column
    transitive: Array
    text: Text | None

    def __len__(self) -> int:
        return len(self.sources)

    @property
    def dependency_bounds(self) -> Array:
        """Where each sentence's dependencies start and end."""
        return _heads_before(self.heads, self.bounds)

    @property
    def outline(self) -> Array:
        outline = np.empty(len(self), OUTLINE)
        outline["fingerprint"], outline["tokens"] = self.fingerprints, np.diff(self.bounds)
        outline["dependencies"] = np.diff(self.dependency_bounds)
        return outline

    def with_lines(self, lines: Array) -> "Sentences":
        """For sentences whose lines in their source are not those of their block."""
        if not self.text:
            return self
        return replace(self, text=self.text._replace(original=replace(self.text.original, lines=lines)))

    def with_origins(self, origins: list[Origin], numbers: Array) -> "Sentences":
        sources = np.array([origin.source for origin in origins], np.int32).take(numbers)
        if not self.text:
            return replace(self, sources=sources)
        original = replace(self.text.original, origins=origins, origin_numbers=numbers)
        return replace(self, sources=sources, text=self.text._replace(original=original))

    def select(self, chosen: Array) -> "Sentences":
        """The sentences for which `chosen` is true."""
        if chosen.all():
            return self
        rows, lengths = np.flatnonzero(chosen), np.diff(self.bounds)
        tokens = np.repeat(chosen, lengths)
        edges, places = tokens.take(self.heads), np.cumsum(tokens, dtype=np.int32) - 1
        if text := self.text:
            text = Text(
                text.original.select(chosen),
                text.texts.select(rows),
                text.keys[rows],
                text.ids.select(rows),
                text.tags[tokens],
                _in_use(text.frames, tokens),
                text.surfaces[edges],
            )
        return Sentences(
            bounds_of(lengths[rows]),
            self.sources[rows],
            self.fingerprints[rows],
            _in_use(self.words, tokens),
            _in_use(self.forms, tokens),
            places[self.heads[edges]],
            places[self.dependents[edges]],
            _in_use(self.relations, edges),
            self.transitive[edges],
            text,
        )


class Analysis(NamedTuple):
    sentences: Sentences
    statistics: Statistics
    notes: list[Note]
    """From these, and from those of earlier blocks, `Documents` tells the sentences' origins."""


def analyse(
    trees: Trees,
    rules: Rules,
    language: str | None,
    scheme: str | None,
    marks: Marks | None = None,
    *,
    with_text: bool,
    conllu: bytes | None = None,
) -> Analysis:
    """`conllu` is the block as an `Original` had it, which spares compressing it again."""
    graphs = apply_rules(trees, rules, language, scheme, marks, with_frames=with_text)
    comments = Comments(trees) if with_text else None
    forms, count = form_digests(trees), len(trees.sentences) - 1
    sentences = Sentences(
        trees.sentences,
        np.zeros(count, np.int32),
        fingerprints(trees, forms),
        _in_use(graphs.words),
        _inflected_forms(trees, graphs),
        np.ascontiguousarray(graphs.heads),
        np.ascontiguousarray(graphs.dependents),
        _in_use(graphs.relations),
        graphs.transitive.astype(bool),
        _text(trees, graphs, forms, comments, conllu) if comments else None,
    )
    is_content = trees.tags < len(CONTENT_TAGS)
    statistics = Statistics(
        sentences=count,
        tokens=len(trees.heads),
        dependencies=len(graphs.heads),
        missing_lemmas=int(np.count_nonzero(trees.lacks_lemma & is_content)),
        lemmas=int(np.count_nonzero(~trees.lacks_lemma)),
        tags=int(np.count_nonzero(trees.tags != TAGS.index("_"))),
        skipped=trees.skipped,
        faults=trees.faults,
        untaken=graphs.untaken,
        schemes=graphs.schemes,
        marks=Counter(graphs.marks),
        languages=Counter({graphs.language: len(trees.heads)}),
    )
    return Analysis(sentences, statistics, comments.notes() if comments else [])


def _text(trees: Trees, graphs: Graphs, forms: Array, comments: Comments, conllu: bytes | None) -> Text:
    assert graphs.frames is not None
    starts, ends = comments.sentence_starts, comments.sentence_ends
    original = Original(
        trees.block.columns,
        graphs.language,
        next(iter(graphs.schemes)),
        conllu or compressed(trees.block.data, starts, ends),
        ends - starts,
        trees.block.source_lines(trees.lines[trees.sentences[:-1]]),
        [Origin(0, None, {})],
        np.zeros(len(starts), np.int64),
        graphs.marks,
    )
    return Text(
        original,
        *spell(trees),
        comments.sentence_ids().followed_by(ord("\n")).packed(),
        trees.tags,
        _narrow(graphs.frames),
        surfaces(trees, forms, graphs.heads, graphs.dependents),
    )


@kernel
def _heads_before(heads: Array, bounds: Array) -> Array:
    counts, count = np.empty(len(bounds), np.int64), 0
    for sentence in range(len(bounds)):
        while count < len(heads) and heads[count] < bounds[sentence]:
            count += 1
        counts[sentence] = count
    return counts


def _in_use(column: Column, rows: Array | None = None) -> Column:
    """Some rows of the column, or all, with only the texts that they have."""
    numbers = column.numbers if rows is None else column.numbers[rows]
    used = np.zeros(len(column.texts) + 1, bool)
    used[numbers] = True  # -1 is the spare place at the end
    renumbered = _narrow(Column(np.append(np.cumsum(used[:-1]) - 1, -1), column.texts[used[:-1]]))
    return Column(renumbered.numbers[numbers], renumbered.texts)  # `take` is slow where signs are mixed


def _narrow(column: Column) -> Column:
    """In as few bytes as will do, since sentences go to disk and back."""
    return Column(column.numbers.astype(np.min_scalar_type(-1 - len(column.texts))), column.texts)


def _inflected_forms(trees: Trees, graphs: Graphs) -> Column:
    data, tokens = trees.block.data, np.flatnonzero(graphs.words.numbers >= 0)
    bounds = [bound.take(tokens) for field in (FORM, LEMMA) for bound in trees.fields[field]]
    has_both = (bounds[1] > bounds[0]) & ~graphs.is_form.take(tokens)
    tokens = tokens.compress(differ(octets(data), *bounds) & has_both)
    words = graphs.words.numbers.take(tokens)
    starts, ends = (bound.take(tokens) for bound in trees.fields[FORM])
    found, firsts = intern(data, starts, ends, words)
    forms = Texts(np.frombuffer(data, np.uint8), starts[firsts], ends[firsts])
    rows = np.flatnonzero(forms.kinds() & (WIDE | CAPITAL))
    forms = forms.replaced(rows, fold(forms[rows].lines()).split("\n")[:-1])
    rows = np.flatnonzero(graphs.particles.tokens[tokens[firsts]] >= 0)
    forms = forms.replaced(rows, graphs.particles.joined(forms[rows], tokens[firsts[rows]]))
    numbers = np.full(len(trees.heads), -1, np.int32)
    numbers[tokens] = found
    return _narrow(Column(numbers, forms.followed_by(0, graphs.words.texts[words[firsts]])))
