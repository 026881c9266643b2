"""Telling what a source is, and working through its stretches on all cores."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_choice, checked_count, whole_number
from depstore._parallel import cores, in_threads
from depstore._session import Session
from depstore._words import SPACES, Word
from depstore.errors import UsageError
from depstore.exchange._tokens.files import find_files, read_file
from depstore.exchange._tokens.hits import read_hits
from depstore.exchange._tokens.matrices import MOST_DIMENSIONS, Layouts, layouts_for
from depstore.exchange._tokens.results import Contextualized, TokenColumns, TokenTally
from depstore.exchange._tokens.senses import SenseRows, matched, senses_of
from depstore.exchange._tokens.sentences import is_parse, read_sentences
from depstore.exchange._tokens.stretches import Stretch
from depstore.exchange._tokens.tagging import sense_numbers
from depstore.load._inputs import Columns
from depstore.load._reader.texts import Texts
from depstore.load._sources.arrow import is_frame
from depstore.load._sources.files import CONLLU_SUFFIXES, TEXT_SUFFIXES, Source, codec_name
from depstore.load._sources.pipelines import Parser
from depstore.phrases._lexicon import WordLike, as_term
from depstore.phrases._notation import is_notation
from depstore.workbench._composer import Composer, Options

_Result = TypeVar("_Result")
_LOOKED_AT = 100
"""So many of a source's items tell whether it is files or sentences."""


class Request(NamedTuple):
    """The arguments of `Corpus.contextualize`."""

    source: Any
    word: WordLike | None
    topn: int | None
    space: str | None
    dimensions: int | None
    encoding: str
    skip_bad: bool
    parser: Parser | None
    options: Options
    tag_senses: bool
    columns: Columns | None = None


class Batch(NamedTuple):
    """A stretch, the places in it of the wanted tokens, and a row for each of those."""

    stretch: Stretch
    places: Array
    word_ids: Array
    tokens: TokenColumns
    senses: SenseRows
    tally: TokenTally


class Stream:
    """One request on one state of a corpus. The arguments are checked, and the files found, before any work."""

    def __init__(self, session: Session, request: Request) -> None:
        source, word, topn, space, dimensions = request[:5]
        if isinstance(source, Word) and word is None:
            source, word = None, source
        if source is None and word is None:
            raise UsageError("There is nothing to contextualize. Give files or sentences, or a word for its hits.")
        if source is not None and topn is not None:
            raise UsageError("topn counts a word's hits in the corpus. Leave it out for files and sentences.")
        if request.tag_senses:
            session.snapshot.rows("need_sentences")
        self.composer, self._request, self._count = Composer.of(session, request.options), request, checked_count(topn)
        self.dimensions = None if dimensions is None else whole_number("dimensions", dimensions, 2, MOST_DIMENSIONS)
        self._encoding, self._word = codec_name(request.encoding), None
        self._space = None if space is None else SPACES.index(checked_choice("space", space, SPACES))
        if word is not None:
            self._word = session.lexicon.find(word) if space is None else session.lexicon.find_in_space(word, space)
            self._space = self._word.space
        self.files: list[Source] = []
        self._sentences: Iterable[Any] | None = None
        if source is not None:
            items = iter([source] if _is_one(source) else source)
            opening = list(islice(items, _LOOKED_AT))
            if opening and all(map(_is_path, opening)):
                _refuse_word(session, opening[0])
                self.files = find_files([*opening, *items], request.parser, request.columns)
            else:
                self._sentences = chain(opening, items)

    def layouts(self) -> Layouts:
        return layouts_for(self.composer.session.lexicon, self._space, self.dimensions)

    def each(self, finish: Callable[[Batch], _Result]) -> "closing[Generator[_Result, None, None]]":
        """What `finish` makes of each batch, in order. On closing it waits for its threads, which use the session."""
        return closing(in_threads(lambda job: finish(self._batch(*job)), self._numbered(), cores(), waits=True))

    def _numbered(self) -> Iterator[tuple[Stretch, TokenTally, int]]:
        first = 0
        for stretch, tally in self._stretches():
            yield stretch, tally, first
            first += len(stretch.bounds) - 1

    def _stretches(self) -> Iterator[tuple[Stretch, TokenTally]]:
        session, parser = self.composer.session, self._request.parser
        if self.files:
            for file in self.files:
                for stretch, found in read_file(session.lexicon, file, parser, self._encoding, self._request.skip_bad):
                    yield stretch, TokenTally(skipped=found.skipped, faults=tuple(found.faults))
        elif self._sentences is not None:
            yield from ((stretch, TokenTally()) for stretch in read_sentences(session, self._sentences, parser))
        elif self._word:
            yield from ((stretch, TokenTally()) for stretch in read_hits(session.lexicon, self._word, self._count))

    def _batch(self, stretch: Stretch, tally: TokenTally, first_sentence: int) -> Batch:
        match, is_wanted = matched(self.composer.session.lexicon, stretch), stretch.is_wanted
        if self._word:
            is_wanted = is_wanted & (match.ids == self._word.id)
        elif self._space is not None:
            is_wanted = is_wanted & (match.spaces == self._space)
        places = np.flatnonzero(is_wanted)
        senses, is_known = senses_of(self.composer, stretch, match, places), match.ids[places] >= 0
        tokens = TokenColumns(
            stretch.citations,
            first_sentence,
            np.searchsorted(stretch.bounds, places, "right") - 1,
            stretch.numbers[places],
            Texts.of_lines(stretch.forms[places].lines().encode()),  # a slice would keep the whole block in memory
            match.words,
            stretch.words.numbers[places],
            match.spaces[places],
            is_known,
            senses.has_heard,
            sense_numbers(self.composer.session.lexicon, stretch, match, places)
            if self._request.tag_senses
            else np.zeros_like(places),
        )
        known, heard = int(is_known.sum()), int(senses.has_heard.sum())
        tally = tally._replace(tokens=len(places), unknown=len(places) - known, unheard=known - heard)
        return Batch(stretch, places, match.ids[places], tokens, senses, tally)


def batches(session: Session, request: Request) -> Generator[Contextualized, None, None]:
    stream = Stream(session, request)
    yield from _results(stream, stream.layouts())


def whole(session: Session, request: Request) -> Contextualized:
    stream = Stream(session, request)
    layouts, none = stream.layouts(), np.zeros(0, np.int64)
    nothing = _result([], SenseRows(none, none, none, np.zeros(0), none), none, layouts, TokenTally())
    return Contextualized.joined([nothing, *_results(stream, layouts)])


def _results(stream: Stream, layouts: Layouts) -> Iterator[Contextualized]:
    with stream.each(
        lambda each: _result([each.tokens], each.senses, each.tokens.spaces, layouts, each.tally)
    ) as found:
        yield from (result for result in found if len(result) or result.tally.skipped)


def _result(
    parts: list[TokenColumns], senses: SenseRows, spaces: Array, layouts: Layouts, tally: TokenTally
) -> Contextualized:
    matrices = {SPACES[space]: each.matrix(senses, np.flatnonzero(spaces == space)) for space, each in layouts.items()}
    columns = {SPACES[space]: each.names for space, each in layouts.items() if each.names is not None}
    return Contextualized(parts, matrices, dict(columns), tally)


def _refuse_word(session: Session, source: Any) -> None:
    """A mistyped folder must not pass for a word, so a word is never guessed."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if name[:1].isalpha() and not os.path.lexists(name):
        term = as_term(name)
        if term.lemma.isalpha() and session.lexicon.candidates(term):
            raise UsageError(
                f"There is no file or folder {name!r}. "
                f"For the word's hits, use --word {name}, or word={name!r} in Python."
            )


def _is_one(source: Any) -> bool:
    return isinstance(source, str | bytes) or not isinstance(source, Iterable) or is_parse(source) or is_frame(source)


def _is_path(item: Any) -> bool:
    """A text is a sentence if it has a space or is notation, unless it is a file's name or looks like one."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike) or is_frame(item)
    if len(item.split()) < 2 and not is_notation(item):
        return True
    has_ending = "://" not in item and Source(item).suffix in (*CONLLU_SUFFIXES, *TEXT_SUFFIXES)
    return has_ending or os.path.lexists(os.path.expanduser(item))  # noqa: PTH111 (Path's would raise for `~ish`)
