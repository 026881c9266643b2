"""The vectors that composites, such as *red car*, have as wholes in a text."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import pairwise
from typing import Any

import numpy as np

from depstore._arrays import Array, bounds_of
from depstore._checks import checked_choice, listed, whole_number
from depstore._context_names import ContextNames
from depstore._ids import DOWN, context_id, context_parts
from depstore._session import Session
from depstore._tables import Table
from depstore._words import CONTENT_TAGS, Word
from depstore.compose import Entry, Recipe, Rows, Slot, Sparse, Training
from depstore.errors import UsageError
from depstore.load._sources.files import Paths, codec_name
from depstore.results import Composite
from depstore.storage._binary import fetch_arrays
from depstore.storage._resources import query
from depstore.vectors import Vector, nameless_entry
from depstore.workbench._composer import Composer
from depstore.workbench._composites import Composites, CountedText, Kind

_UNKNOWN_WORDS, _UNKNOWN_RELATIONS = 1 << 30, 1 << 28
"""Where the ids start for those that only the text has."""


class Observations:
    """The composites of one kind in a text. A composite's contexts are its head's, wherever it has that dependent."""

    def __init__(self, open: Callable[[], AbstractContextManager[Session]], text: CountedText, kind: Kind) -> None:
        self._open, self._text, self._kind = open, text, kind
        self._counted: tuple[int, Composites] | None = None
        self.tokens = text.tokens
        """The size of the text."""

    def __repr__(self) -> str:
        return "<depstore.Observations of {}({}, {})".format(*self._kind) + f" in {self.tokens:,} tokens>"

    def composites(self, min_contexts: int = 1) -> Table[Composite]:
        """Those with so many distinct contexts whose two words the corpus has, in the order of their text."""
        counted = self._count(whole_number("min_contexts", min_contexts, 1))
        pairs = self._pairs(counted)
        with self._open() as session:
            known = session.lexicon.known({word for pair in pairs for word in pair})
        rows = (
            Composite(self._kind.relation, head, dependent, contexts)
            for (head, dependent), contexts in zip(pairs, np.diff(counted.bounds).tolist(), strict=True)
            if head in known and dependent in known
        )
        return Table(sorted(rows), Composite._fields)

    def vectors(
        self, composites: Iterable[Composite], *, recipe: str | Recipe | None = None, **options: Any
    ) -> list[Vector]:
        """Their counts, weighed on the text's totals, and then cut and scaled as the corpus's words are."""
        wanted = listed(composites)
        with self._open() as session:
            composer = Composer.for_direct_vectors(session, options | {"recipe": recipe})
            names, found = self._weighed(composer, wanted)
        origin, space = composer.origin._replace(names=names), self._kind.space
        return [
            Vector(origin, nameless_entry(f"{name}({head.lemma}, {dependent.lemma})", space), each, made_of=frozenset())
            for (name, head, dependent, _), each in zip(wanted, found, strict=True)
        ]

    def training(
        self, composites: Iterable[Composite], *, recipe: str | Recipe | None = None, **options: Any
    ) -> Training:
        """The same as examples for a recipe that learns from them, the best attested first."""
        wanted = listed(composites)
        with self._open() as session:
            lexicon = session.lexicon
            composer = Composer.for_direct_vectors(session, options | {"recipe": recipe})
            observed = zip(wanted, self._weighed(composer, wanted)[1], strict=True)
            relation = lexicon.relations[lexicon.relation(self._kind.relation)].id
            known = lexicon.known({word for each in wanted for word in (each.head, each.dependent)})
            examples = {
                (known[each.head].id, Slot(known[each.dependent].id, relation, DOWN, self._kind.space)): vector
                for each, vector in sorted(observed, key=lambda pair: -pair[0].contexts)
                if each.head in known and each.dependent in known
            }
            return Training(examples, tuple(composer.model.counts.space_totals))

    def _count(self, min_contexts: int) -> Composites:
        """The latest count is kept for their vectors."""
        if self._counted is None or self._counted[0] != min_contexts:
            self._counted = min_contexts, self._text.composites(self._kind, min_contexts - 1)
        return self._counted[1]

    def _pairs(self, counted: Composites) -> list[tuple[Word, Word]]:
        words = self._text.words
        return [(words[a], words[b]) for a, b in zip(counted.heads.tolist(), counted.dependents.tolist(), strict=True)]

    def _rows(self, wanted: Sequence[Composite]) -> tuple[Composites, list[int]]:
        if not all(isinstance(each, Composite) and each.relation == self._kind.relation for each in wanted):
            raise UsageError("This takes rows of these observations' `composites`.")
        fewest = max(min(each.contexts for each in wanted), 1)
        counted = self._counted[1] if self._counted and self._counted[0] <= fewest else self._count(fewest)
        rows = {pair: row for row, pair in enumerate(self._pairs(counted))}
        if absent := [each for each in wanted if (each.head, each.dependent) not in rows]:
            raise UsageError(f"The text has no composite of {absent[0].head} and {absent[0].dependent}.")
        return counted, [rows[each.head, each.dependent] for each in wanted]

    def _weighed(self, composer: Composer, wanted: Sequence[Composite]) -> tuple[ContextNames, list[Sparse]]:
        if not wanted:
            return ContextNames({}, {}), []
        (counted, rows), snapshot, recipe = self._rows(wanted), composer.session.snapshot, composer.recipe
        cells = np.concatenate([np.arange(*counted.bounds[row : row + 2]) for row in rows])
        lengths = np.diff(counted.bounds)[rows]
        bounds, contexts, counts = bounds_of(lengths), counted.contexts[cells], counted.counts[cells].astype(np.float64)
        totals, total = self._text.context_totals(contexts), float(self._text.space_totals[self._kind.space])
        table = counts, np.add.reduceat(counts, bounds[:-1]).repeat(lengths), totals
        if recipe.measure:
            weights = recipe.measure(*table, np.full(len(counts), total))
        else:
            ((weights,),) = fetch_arrays(snapshot.connection, query("weigh"), [snapshot.state.measure, total, *table])

        weights, places = np.asarray(weights, np.float64), np.arange(len(cells))
        best = [
            Sparse(places[start:end], weights[start:end]).positive().ranked().ids[: composer.model.top]
            for start, end in pairwise(bounds)
        ]
        kept, bounds = np.concatenate(best), bounds_of([len(each) for each in best])
        names, ids = self._with_corpus_ids(composer.session, contexts[kept])
        weights = np.asarray(recipe.weigh(Rows(bounds, ids, weights[kept], totals[kept] / total)), np.float64)
        return names, [Sparse(ids[start:end], weights[start:end]).positive() for start, end in pairwise(bounds)]

    def _with_corpus_ids(self, session: Session, contexts: Array) -> tuple[ContextNames, Array]:
        """Contexts that the corpus can name get its ids, so that their weights compare with its words'."""
        others, relations, directions, space = context_parts(contexts)
        words = {number: self._text.words[number] for number in np.unique(others).tolist()}
        entries: dict[Word, Entry] = session.lexicon.known(words.values())
        word_ids = _UNKNOWN_WORDS + np.arange(len(self._text.words))
        for number, word in words.items():
            if word in entries:
                word_ids[number] = entries[word].id
        known = session.lexicon.relations
        relation_names = {
            known[name].id if name in known else _UNKNOWN_RELATIONS + number: name
            for number, name in enumerate(self._text.relations)
        }
        names = ContextNames({int(word_ids[number]): word for number, word in words.items()}, relation_names)
        return names, context_id(word_ids[others], np.array(list(relation_names))[relations], directions, space)


def observe(
    open: Callable[[], AbstractContextManager[Session]],
    paths: Paths,
    kinds: Iterable[tuple[str, str, str]],
    encoding: str,
) -> list[Observations]:
    with open() as session:
        rules, language = session.lexicon.rules, session.snapshot.state.language
    checked = list(map(_checked_kind, listed(kinds)))
    text = CountedText(paths, checked, rules, language, codec_name(encoding))
    return [Observations(open, text, kind) for kind in checked]


def _checked_kind(kind: Any) -> Kind:
    if not isinstance(kind, tuple | list) or len(kind) != 3 or not isinstance(kind[0], str):
        raise UsageError(f"A kind is a relation and two tags, such as ('amod', 'NOUN', 'ADJ'), not {kind!r:.80}.")
    return Kind(kind[0], *(checked_choice("part of speech", tag, CONTENT_TAGS) for tag in kind[1:]))
