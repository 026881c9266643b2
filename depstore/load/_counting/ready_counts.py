"""Reading a table of ready counts as tallies."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from depstore._arrays import MIX, Array
from depstore._folders import draft_folder
from depstore._tables import TableFile, open_table
from depstore._tables.reading import FileRow
from depstore._words import CONTENT_TAGS, fold, split_word, stored_lemma, tags_called_for
from depstore.errors import InputError
from depstore.load import _limits
from depstore.load._counting.tally import ROW, Statistics, Tally
from depstore.load._reader.trees import TAGS
from depstore.load._sources.files import Source, open_source, reading

COLUMNS = {
    "relation": ("relation", "deprel", "rel"),
    "head": ("head", "governor"),
    "dependent": ("dependent", "dep"),
    "count": ("count", "frequency", "freq", "n"),
    "head_pos": (),
    "dependent_pos": (),
    "transitive": (),
    "head_tokens": (),
    "dependent_tokens": (),
}
"""Each column's other headings, in the order of an export and of a file with no header."""
LARGEST_TOTAL = 1 << 52
"""Of a corpus's counts. Each goes into two cells, and the measures' floating-point numbers are exact up to 2^53."""
_BATCH, _BATCHES_A_TALLY = 512, 512
"""Rows that live longer than a small batch cost more in garbage collection than in reading."""
_MOST_NUMBERS_KNOWN = 1 << 17
_BLANK = -1
"""Counts as 0, but is read again each time, since a blank count is a fault."""
_OTHER_TAG = re.compile(rf"./({'|'.join(TAGS)}|(?:NN|VB|JJ|RB)[A-Z]{{0,2}}|[NVJAR])$")


def count_table(source: Source, encoding: str, keep: Callable[[Tally], object]) -> tuple[str, Statistics]:
    """Hand the table's tallies to `keep`, and return its digest and what it held.

    The digest depends on what is stored alone: not on the file's format, its other columns or the order of its rows.
    It has two parts, which `split_digest` tells apart.
    """
    with _opened(source, encoding) as table:
        reader, rows = _Reader(table), iter(table)
        batches = map(reader.columns, iter(lambda: list(islice(rows, _BATCH)), []))
        of_counts = of_details = 0
        while some := list(islice(batches, _BATCHES_A_TALLY)):
            tally = reader.tally(np.hstack(some))
            of_counts += _checksum(tally, tally.rows)
            of_details += _checksum(tally, tally.rows[tally.rows["relation"] & 1 == 1])  # the transitive parts
            keep(replace(tally, relations=list(map(_stored_relation, tally.relations))))
    if not reader.total:
        raise InputError(source.name, None, "the table holds no count above 0", "Check that it was written whole.")
    vocabulary = reader.vocabulary()
    keep(vocabulary)
    of_details += _weighted_sum(_hashes(vocabulary.words), vocabulary.word_counts)
    digest = f"counts {of_counts % (1 << 64):x} {reader.total}/{of_details % (1 << 64):x}"
    return digest, Statistics(dependencies=reader.total, has_tokens="head_tokens" in table.positions)


def split_digest(digest: str) -> tuple[str, str]:
    """The part for the counts, and the part for the transitive and token columns.

    The second is empty for a text, and for a table that depstore 1.0 imported.
    """
    counts, _, details = digest.partition("/")
    return counts, details


@contextmanager
def _opened(source: Source, encoding: str) -> Iterator[TableFile]:
    """The table layer reads files by name, so a pipe, a URL or an archive's file is copied to one first."""
    with ExitStack() as stack:
        path = Path(source.location)
        if source.is_stream or source.is_remote or source.member:
            path = Path(stack.enter_context(draft_folder(Path(tempfile.gettempdir()))), f"counts{source.suffix}")
            with open_source(source, "utf-8") as (_, content), path.open("wb") as copy, reading(source):
                shutil.copyfileobj(content, copy)
        names = list(COLUMNS)
        try:
            yield stack.enter_context(
                open_table(path, COLUMNS, required=names[:4], encoding=encoding, headerless=names)
            )
        except InputError as error:
            raise InputError(source.name, error.line, error.cause, error.remedy) from error


class _Reader:
    """Reads rows as columns. Each distinct cell is checked once, which is what makes millions of rows quick."""

    def __init__(self, table: TableFile) -> None:
        self.total = 0
        self._table = table
        self._relations: list[str] = []
        self._words: dict[str, int] = {}
        self._default_tags: dict[str, list[str]] = {"head": [], "dependent": []}
        self._known_relations: dict[Any, int] = {}
        self._known_words: dict[Any, int] = {}
        self._known_numbers: dict[Any, int] = {}
        self._dependencies, self._tokens = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self._texts = np.zeros(0, object)

    def columns(self, batch: list[FileRow]) -> Array:
        """Relation, head, dependent, count, transitive, and the two words' tokens, as numbers."""
        cells = list(zip(*(row.cells for row in batch), strict=True))

        def column(name: str) -> Iterable[object]:
            return cells[self._table.positions[name]] if name in self._table.positions else repeat(None, len(batch))

        def numbers(name: str) -> Array:
            if name not in self._table.positions:
                return np.zeros(len(batch), np.int64)
            return _read(self._known_numbers, batch, column(name), partial(self._number, name))

        def words(name: str) -> Array:
            defaults = map(self._default_tags[name].__getitem__, relations.tolist())
            keys = zip(column(name), column(f"{name}_pos"), defaults, strict=True)
            return _read(self._known_words, batch, keys, partial(self._word, name))

        if len(self._known_numbers) > _MOST_NUMBERS_KNOWN:
            self._known_numbers.clear()
        try:
            relations = _read(self._known_relations, batch, column("relation"), self._relation)
            heads, dependents = words("head"), words("dependent")
            counts, transitive, *tokens = map(numbers, ("count", "transitive", "head_tokens", "dependent_tokens"))
        except TypeError as error:  # Parquet's lists cannot be looked up
            raise self._table.error(batch[0], "a column holds lists", "Keep one value in each cell.") from error
        self._check(batch, counts, transitive)
        return np.array([relations, heads, dependents, counts, transitive, *tokens])

    def tally(self, columns: Array) -> Tally:
        relations, heads, dependents, counts, transitive, *tokens = columns
        self._make_room()
        for ids, given in zip((heads, dependents), tokens, strict=True):
            np.add.at(self._dependencies, ids, counts)
            np.maximum.at(self._tokens, ids, given)

        used, local = np.unique(np.concatenate([heads, dependents]), return_inverse=True)
        rows = np.empty((2, len(counts)), ROW)
        rows["word"], rows["other"] = np.split(local, 2)
        rows["relation"], rows["count"] = [2 * relations, 2 * relations + 1], [counts - transitive, transitive]
        rows = rows[rows["count"] > 0]
        named, local = np.unique(rows["relation"] >> 1, return_inverse=True)
        rows["relation"] = 2 * local + (rows["relation"] & 1)
        names = [self._relations[number] for number in named.tolist()]
        return Tally(self._texts[used].tolist(), np.zeros(len(used), np.int64), names, rows)

    def vocabulary(self) -> Tally:
        """Each word's tokens, once: as the table gives them, or else the sum of its counts."""
        tokens = np.where(self._tokens > 0, self._tokens, self._dependencies)
        return Tally(list(self._words), tokens, [], np.zeros(0, ROW))

    def _relation(self, row: FileRow) -> int:
        self._relations.append(unicodedata.normalize("NFC", self._text(row, "relation")))
        for place, tags in self._default_tags.items():
            tags.append(_default_tag(self._relations[-1], place))
        return len(self._relations) - 1

    def _word(self, name: str, row: FileRow) -> int:
        text, tag = self._text(row, name), self._table.text(row, f"{name}_pos").strip().upper()
        lemma, pos = (text, tag) if tag else split_word(text)
        if not pos and (other := _OTHER_TAG.search(text)):
            pos = other[1]
        relation = self._table.text(row, "relation").strip()
        if not (pos := pos or _default_tag(relation, name)):
            cause = f"the {name} {text[:40]!r} has no part of speech, and the relation {relation[:40]!r} calls for none"
            raise self._table.error(row, cause, f"Write words as in run/VERB, or add a {name}_pos column.")
        if pos not in CONTENT_TAGS:
            cause = f"the {name} {text[:40]!r} has the part of speech {pos[:40]!r}, which is not that of a content word"
            raise self._table.error(row, cause, f"Use one of {', '.join(CONTENT_TAGS)}, or delete the row.")
        return self._words.setdefault(f"{stored_lemma(lemma, pos).strip()}\0{pos}", len(self._words))

    def _text(self, row: FileRow, name: str) -> str:
        text = self._table.word(row, name).strip()
        if not text or "\0" in text or "\n" in text:
            raise self._table.error(
                row, f"the {name} {text[:40]!r} is blank, or holds a NUL or a line break", "Mend it."
            )
        if len(split_word(text)[0].encode()) > _limits.WORD_BYTES:
            cause = f"the {name} is longer than the limit of {_limits.WORD_BYTES:,} bytes"
            raise self._table.error(row, cause, "Shorten it, or delete the row.")
        return text

    def _number(self, name: str, row: FileRow) -> int:
        if name != "count" and not self._table.text(row, name):
            return _BLANK
        value = self._table.whole_number(row, name)
        if value > LARGEST_TOTAL:
            raise self._too_much(row, f"the {name} is")
        return value

    def _check(self, batch: list[FileRow], counts: Array, transitive: Array) -> None:
        if (wrong := transitive > counts).any():
            remedy = "It is the part of the count whose clause has an object."
            raise self._table.error(batch[wrong.argmax()], "transitive is more than the count", remedy)
        if (past := self.total + np.cumsum(counts) > LARGEST_TOTAL).any():
            raise self._too_much(batch[past.argmax()], "the counts add up to")
        self.total += int(counts.sum())

    def _too_much(self, row: FileRow, what: str) -> InputError:
        cause = f"{what} more than the limit of {LARGEST_TOTAL:,}, past which weights would be inexact"
        return self._table.error(row, cause, "Check the column, or scale the counts down.")

    def _make_room(self) -> None:
        """Bring the arrays by word up to the words met."""
        new = list(islice(reversed(self._words), len(self._words) - len(self._texts)))[::-1]
        self._texts = np.concatenate([self._texts, np.array(new, object)])
        self._dependencies, self._tokens = (np.pad(each, (0, len(new))) for each in (self._dependencies, self._tokens))


def _read(
    known: dict[Any, int], batch: list[FileRow], cells: Iterable[object], read: Callable[[FileRow], int]
) -> Array:
    """Each cell's number: the one known for it, or else what `read` makes of its row."""
    keys = list(cells)
    values = np.fromiter(map(known.get, keys, repeat(-1)), np.int64, len(keys))
    for index in np.flatnonzero(values < 0).tolist():
        if (value := known.get(keys[index], -1)) < 0:
            value = known[keys[index]] = read(batch[index])
        values[index] = value
    return values.clip(0)


def _stored_relation(name: str) -> str:
    """`OBJ` is `obj`, whose parts of speech it takes. A relation of the user's own keeps its spelling."""
    return fold(name) if _default_tag(name, "head") or _default_tag(name, "dependent") else name


def _default_tag(relation: str, place: str) -> str:
    return next(iter(tags_called_for(fold(relation), of_head=place == "head")), "")


def _checksum(tally: Tally, rows: Array) -> int:
    words, relations, keys = _hashes(tally.words), _hashes(tally.relations), np.zeros(len(rows), np.uint64)
    for part in (words[rows["word"]], relations[rows["relation"] >> 1], words[rows["other"]]):
        keys = (keys ^ part) * MIX
        keys ^= keys >> np.uint64(29)
    return _weighted_sum(keys, rows["count"])


def _hashes(texts: Iterable[str]) -> Array:
    return np.fromiter(map(xxhash.xxh3_64_intdigest, map(str.encode, texts)), np.uint64)


def _weighted_sum(keys: Array, counts: Array) -> int:
    return int(((keys | np.uint64(1)) * counts.astype(np.uint64)).sum())
