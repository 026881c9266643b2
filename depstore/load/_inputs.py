"""Finding what a load reads, and pointing to the right command when it is of another kind."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from depstore._checks import checked_name, checked_path
from depstore.errors import InputError, UsageError
from depstore.load._reader.layouts.layout import NAME_THE_COLUMNS, lacking, positions_of
from depstore.load._report import listed
from depstore.load._sources.files import CONLLU_SUFFIXES, TABLE_SUFFIXES, TEXT_SUFFIXES, Paths, Source, find_sources

Where = Mapping[str, Any]
"""For each key a value, or a list of values."""
Columns = str | Sequence[str]
"""Their names in order, as a list or with commas between them."""
OWN_KEYS = ("source", "document")
"""What a filter can ask of any sentence, besides its metadata."""
_TO_IMPORT = "If it is a table of ready counts, use `depstore import-counts` (store.import_counts in Python)."


def find_inputs(
    paths: Paths, *, raw_text: bool = False, ready_counts: bool = False, columns: Columns | None = None
) -> tuple[list[Source], list[str]]:
    """The sources, and the files that their folders hold besides."""
    suffixes = TABLE_SUFFIXES if ready_counts else TEXT_SUFFIXES if raw_text else CONLLU_SUFFIXES
    sources, passed_over = find_sources(paths, suffixes)
    for source in sources:
        if suffixes != CONLLU_SUFFIXES and source.suffix in CONLLU_SUFFIXES:
            remedy = "Use `depstore load`." if ready_counts else "Load it without --parse."
            raise InputError(source.name, None, "by its name it is parsed text", remedy)
    if columns is not None:
        names = _checked_columns(columns, raw_text)
        sources = [replace(source, columns=names) for source in sources]
    return sources, passed_over


def _checked_columns(columns: Columns, raw_text: bool) -> tuple[str, ...]:
    if raw_text:
        raise UsageError("Raw text has no columns. Leave out --columns or --parse.")
    if isinstance(columns, str):
        columns = columns.split(",") if "," in columns else columns.split()
    if not isinstance(columns, Sequence) or not all(isinstance(name, str) for name in columns):
        raise UsageError(f"Columns are a list of names, not {columns!r:.80}.")
    if missing := lacking(positions_of(columns)):
        raise UsageError(f"The columns name no {' or '.join(missing).lower()}. {NAME_THE_COLUMNS}")
    return tuple(columns)


def names_for(given: Iterable[str], stored: list[str]) -> list[str]:
    """The stored sources that some names, paths, folders or URLs stand for. The files need no longer exist."""
    found, known = set(), set(stored)
    for each in given:
        names = {each, Source(checked_name("a source", each)).name} & known
        if not names and "://" not in each:
            path = checked_path("a source", each)
            names = {Source(str(path.parent.resolve() / path.name)).name} & known
            folder = Source(str(path.resolve())).name.rstrip(os.sep) + os.sep
            names = names or {name for name in known if name.startswith(folder)}
        if not names:
            raise UsageError(
                f"The corpus has no source {Source(each).name}. It has {listed(stored)}: `depstore sources` lists them."
            )
        found |= names
    return [name for name in dict.fromkeys(stored) if name in found]


def check_labels(labels: Mapping[str, str] | None, *, keeps_sentences: bool) -> dict[str, str]:
    if labels is None:
        return {}
    is_mapping = isinstance(labels, Mapping)
    if not is_mapping or not all(
        isinstance(text, str) and text.isprintable() for pair in labels.items() for text in pair
    ):
        raise UsageError(f'Labels are printable texts by key, as in {{"genre": "news"}}, not {labels!r:.80}.')
    for key in labels:
        if not key.strip() or key in OWN_KEYS:
            raise UsageError(f"A label's key cannot be {key!r}. Choose another, such as genre.")
    if labels and not keeps_sentences:
        raise UsageError(
            "Labels are kept with the sentences, and this corpus keeps none. Add --examples, or leave out --label."
        )
    return dict(labels)


def check_for_workers(sources: list[Source]) -> None:
    if stream := next((source for source in sources if source.is_stream), None):
        raise UsageError(
            f"A cluster's workers read their own files, and cannot read {stream.name}. "
            "Save it where they all see it, or load without --cluster."
        )


@contextmanager
def pointing_to_import(sources: list[Source]) -> Iterator[None]:
    """A table may hold tokens too, so the hint waits until one is not recognised."""
    try:
        yield
    except InputError as error:
        if error.line == 1 and any(each.name == error.source and each.suffix in TABLE_SUFFIXES for each in sources):
            raise InputError(error.source, error.line, error.cause, f"{_TO_IMPORT} If not: {error.remedy}") from None
        raise
