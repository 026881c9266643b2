"""Making a corpus from stored sentences: all of them, those that a filter picks, or all but some sources'."""

import time
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from depstore._arrays import Array
from depstore._checks import checked_path
from depstore._tables.files import FilePath
from depstore.errors import InputError, UsageError
from depstore.load._admission import Admission
from depstore.load._archive import Archive, write_archive
from depstore.load._budget import Budget
from depstore.load._counting.counted import Options, Reading
from depstore.load._counting.originals import Originals
from depstore.load._counting.survey import with_open_languages
from depstore.load._entries import addition_of, summarize
from depstore.load._exclusive import publisher_of
from depstore.load._filters import as_filters, filter_note, refuse_unknown_values
from depstore.load._inputs import Where, names_for
from depstore.load._merging.checkpoints import discard_checkpoints
from depstore.load._progress import Progress
from depstore.load._relations.rules import Rules, parse_rules
from depstore.load._report import LoadReport, listed
from depstore.load._rereading import reread
from depstore.load._writing.addition import SourceRow
from depstore.load._writing.publishing import Publisher, Settings
from depstore.load._writing.recall import recall_originals, recall_sources
from depstore.storage import _catalog
from depstore.storage._binary import fetch_arrays
from depstore.storage._database import Database
from depstore.storage._resources import query
from depstore.storage._snapshot import Snapshot, Snapshots


@dataclass(frozen=True)
class Target:
    """The corpus to make."""

    database: Database
    name: str
    replace: bool
    memory: int | str | None
    progress: bool | None


class _Stored(NamedTuple):
    settings: Settings
    sources: list[SourceRow]
    originals: Originals
    snapshot: Snapshot


def subcorpus(target: Target, corpus: str, where: Where) -> LoadReport:
    with _making(target) as (publisher, finish):
        with _stored(target.database, corpus) as (settings, sources, originals, snapshot):
            _need_sentences(corpus, sources, "make a subcorpus of it")
            picked = _picked(originals, _passing(snapshot, where))
            reading = reread(publisher, picked, sources, Options(parse_rules(settings.rules)))
        parts = [
            counted
            if len(counted.outline) == len(row.counted) + len(row.spare)
            else replace(counted, digest=f"part of {counted.digest}", statistics=replace(counted.statistics, skipped=0))
            for counted, row in zip(reading.counted, sources, strict=True)
        ]
        return finish(settings, reading._replace(counted=parts), False)


def remove(target: Target, given: list[str]) -> list[str]:
    """Returns the names of the sources. With the last of them the corpus goes too."""
    with _making(target) as (publisher, finish):
        with _stored(target.database, target.name) as (settings, sources, originals, _):
            names = names_for(given, [row.source.name for row in sources])
            doomed = set(names)
            kept = [row for row in sources if row.source.name not in doomed]
            _need_sentences(target.name, kept, "take a source out of it")
            reading = reread(publisher, originals, kept, Options(parse_rules(settings.rules))) if kept else None
        if reading:
            finish(settings, reading, True)
        else:
            _catalog.drop(publisher.connection, target.name)
            discard_checkpoints(publisher.folder)
    return names


def recount(target: Target, corpus: str, rules: Rules | None, language: str | None) -> LoadReport:
    with _making(target) as (publisher, finish):
        with _stored(target.database, corpus) as (settings, sources, originals, _):
            _need_sentences(corpus, sources, "count it again")
            own_rules = parse_rules(settings.rules)
            rules = rules or own_rules
            if own_rules.forms and "forms" not in tomllib.loads(rules.text):
                rules = rules.for_forms()
            if language is not None:
                rules.check_language(language)
            remembered = settings.language if settings.language in rules.languages else None
            if rules != own_rules and not remembered:
                originals = with_open_languages(originals, own_rules, rules)
            reading = reread(publisher, originals, sources, Options(rules, language))
        return finish(settings._replace(rules=rules.text, language=language or remembered), reading, False)


def export_corpus(database: Database, corpus: str, path: FilePath) -> None:
    with _stored(database, corpus) as (settings, sources, originals, _):
        _need_sentences(corpus, sources, "export it whole", " `depstore export-counts` needs no sentences.")
        write_archive(path, corpus, settings, sources, originals)


def open_archive(path: FilePath) -> Archive:
    return Archive(checked_path("the file to import", path))


def import_corpus(target: Target, archive: Archive) -> LoadReport:
    with _making(target) as (publisher, finish):
        reading = reread(publisher, archive.originals(), archive.sources, Options(archive.rules))
        for counted, row in zip(reading.counted, archive.sources, strict=True):
            if counted.spare is None or len(counted.spare) - counted.spare.sum() != row.source.sentences:
                raise InputError(counted.name, None, "the export lacks some of its sentences", "Export it again.")
        return finish(archive.settings, reading, False)


@contextmanager
def _making(target: Target) -> Iterator[tuple[Publisher, Callable[[Settings, Reading, bool], LoadReport]]]:
    """Exclusive access to the target, and a function that publishes a reading as its whole content."""
    started, budget = time.monotonic(), Budget.of(target.memory)
    with (
        Progress(target.progress) as progress,
        publisher_of(target.database, target.name, budget, progress) as publisher,
    ):
        if not target.replace and _catalog.read_state(publisher.connection, target.name):
            raise UsageError(f"There is already a corpus named {target.name!r}. Choose another name, or add --replace.")

        def finish(settings: Settings, reading: Reading, lost_sources: bool) -> LoadReport:
            report = LoadReport(target.name)
            admission = Admission([], True, report)
            admission.admit([], [counted for counted in reading.counted if len(counted.outline)], review=lost_sources)
            summarize(admission.entries, report)
            publisher.publish(target.name, None, settings, addition_of(admission.entries, [reading], has_text=True))
            discard_checkpoints(publisher.folder)
            report.seconds = time.monotonic() - started
            return report

        yield publisher, finish


@contextmanager
def _stored(database: Database, corpus: str) -> Iterator[_Stored]:
    """One state of a corpus, whatever is loaded into it meanwhile."""
    with Snapshots(database, corpus).open() as snapshot:
        connection, state, _ = snapshot
        sources, originals = recall_sources(connection, state), recall_originals(connection, state)
        yield _Stored(Settings.of(state), sources, originals, snapshot)


def _passing(snapshot: Snapshot, where: Where) -> Array:
    """For each sentence that counts, in the order in which they are stored."""
    filters = as_filters(snapshot, where)
    ((sizes, verdicts),) = fetch_arrays(snapshot.connection, query("verdicts"), snapshot.parameters(filters=filters))
    if not verdicts.any():
        refuse_unknown_values(snapshot, filters)
        raise UsageError(f"{snapshot.state.name!r} has no sentence{filter_note(filters)}. Ask for fewer keys at once.")
    return np.repeat(verdicts.astype(bool), sizes)


def _picked(originals: Originals, passing: Array) -> Originals:
    for original, is_spare in originals:
        if not is_spare:
            chosen, passing = np.split(passing, [len(original.sizes)])
            if chosen.any():
                yield original.select(chosen), False


def _need_sentences(corpus: str, sources: list[SourceRow], purpose: str, other_way: str = "") -> None:
    if lacking := [row.source for row in sources if not row.source.has_sentences]:
        if tables := [source.name for source in lacking if not source.sentences]:
            cause = f"{listed(tables)} came as ready counts. Only a corpus that is all text allows that"
        else:
            cause = (
                f"it does not keep those of {listed([source.name for source in lacking])}. "
                "Load the same files again with --examples: that gives it their sentences, and counts nothing twice"
            )
        raise UsageError(f"To {purpose}, depstore needs all the sentences of {corpus!r}, but {cause}.{other_way}")
