"""A load from start to end: count each new source, then publish the corpus's next generation."""

import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Protocol

from depstore.errors import InputError, UsageError
from depstore.load._admission import Admission
from depstore.load._budget import Budget
from depstore.load._counting.counted import Counted, Options, Reading
from depstore.load._counting.ready_counts import LARGEST_TOTAL
from depstore.load._counting.survey import surveyed
from depstore.load._entries import addition_of, summarize
from depstore.load._exclusive import publisher_of
from depstore.load._inputs import Columns, check_for_workers, check_labels, find_inputs, pointing_to_import
from depstore.load._merging.checkpoints import discard_checkpoints, discard_sentences
from depstore.load._merging.cluster import ClusterCounter, connected
from depstore.load._merging.local import LocalCounter
from depstore.load._progress import Progress
from depstore.load._relations.rules import Rules, parse_rules, read_rules
from depstore.load._report import LoadReport
from depstore.load._rereading import reread
from depstore.load._sources.archives import close_archives
from depstore.load._sources.files import Paths, Source, codec_name
from depstore.load._sources.pipelines import Parser
from depstore.load._unseen import refuse_old_text, refuse_own_counts
from depstore.load._writing.addition import Addition, Fate, SourceRow
from depstore.load._writing.publishing import Publisher, Settings
from depstore.load._writing.recall import recall_originals, recall_sources
from depstore.storage import _catalog
from depstore.storage._catalog import State
from depstore.storage._database import Database

_DEFAULT_MEASURE, _DEFAULT_TOP = "llr", 500


@dataclass(frozen=True)
class Request:
    """The arguments of `Store.load` or `Store.import_counts`. None leaves a setting as the corpus has it."""

    corpus: str
    paths: Paths
    replace: bool
    encoding: str
    memory: int | str | None
    progress: bool | None
    rules: Rules | None = None
    language: str | None = None
    examples: bool | None = None
    skip_bad: bool = False
    parser: Parser | None = None
    ready_counts: bool = False
    cluster: Any = None
    labels: Mapping[str, str] | None = None
    columns: Columns | None = None
    forms: bool = False


class Counter(Protocol):
    """Where sources are counted: on this machine or on a cluster. Results come in the order of the sources."""

    resumed: set[Source]
    """Those that an interrupted load had counted."""

    def digests(self, sources: list[Source]) -> Iterable[str]: ...

    def count(self, sources: list[Source]) -> Iterable[Reading]: ...


def load(database: Database, request: Request) -> LoadReport:
    if request.parser == "":
        raise UsageError("The name of the spaCy model is empty. Name one, such as en_core_web_sm.")
    started, budget, encoding = time.monotonic(), Budget.of(request.memory), codec_name(request.encoding)
    sources, passed_over = find_inputs(
        request.paths, raw_text=bool(request.parser), ready_counts=request.ready_counts, columns=request.columns
    )
    report = LoadReport(request.corpus, passed_over=passed_over)
    with ExitStack() as stack:
        stack.callback(close_archives)
        client = None
        if request.cluster is not None:
            check_for_workers(sources)
            client = stack.enter_context(connected(request.cluster))
        if not request.ready_counts:
            stack.enter_context(pointing_to_import(sources))
        progress = stack.enter_context(Progress(request.progress))
        publisher = stack.enter_context(publisher_of(database, request.corpus, budget, progress))

        present = _catalog.read_state(publisher.connection, request.corpus)
        old, (rules, settings) = None if request.replace else present, _settle(request, present)
        language = request.language or settings.language
        options = Options(
            rules, language, encoding, settings.examples, request.skip_bad, request.parser, request.ready_counts
        )
        stored = recall_sources(publisher.connection, old)
        options = surveyed(options, sources, (row.source for row in stored))
        labels = check_labels(request.labels, keeps_sentences=settings.examples)
        if not settings.examples:
            discard_sentences(publisher.folder)
        counter: Counter = (
            ClusterCounter(options, budget, publisher.folder, client, progress.announce)
            if client
            else LocalCounter(options, budget, publisher.folder, progress.advance)
        )
        sizes = [source.size for source in sources]
        progress.start_reading(None if None in sizes else sum(filter(None, sizes)))
        admission = Admission(stored, settings.examples and not request.ready_counts, report, labels)
        readings = _read_new(counter, sources, admission, report)
        summarize(admission.entries, report)
        report.has_labels = bool(labels)
        _check_total(old, report)
        if old and request.ready_counts:
            refuse_own_counts(publisher.connection, old, readings, admission)
        elif old:
            refuse_old_text(publisher.connection, old, stored, readings, admission)

        if old and _must_rebuild(stored, admission):
            _rebuild(publisher, old, settings, stored, readings, admission, report)
        else:
            addition = addition_of(admission.entries, readings, has_text=admission.has_text)
            addition = addition._replace(drops_excerpts=request.examples is False)
            if addition.sources or (old and _changes_examples(old, request.examples)):
                publisher.publish(request.corpus, old, settings, addition)
        discard_checkpoints(publisher.folder)
    report.resumed = [source.name for source in sources if source in counter.resumed]
    report.seconds = time.monotonic() - started
    return report


def reweigh(
    database: Database, corpus: str, measure: str | None, top: int | None, memory: int | str | None, shown: bool | None
) -> None:
    with Progress(shown) as progress, publisher_of(database, corpus, Budget.of(memory), progress) as publisher:
        if not (old := _catalog.read_state(publisher.connection, corpus)):
            raise _catalog.unknown_corpus(corpus, _catalog.corpus_names(publisher.connection))
        settings = Settings.of(old)._replace(measure=measure or old.measure, top=top or old.top)
        if settings != Settings.of(old):
            publisher.publish(corpus, old, settings, Addition([]))


def _settle(request: Request, old: State | None) -> tuple[Rules, Settings]:
    """The rules and settings of this load: those asked for, else the corpus's, else the defaults."""
    is_fresh = not old or request.replace
    rules = (is_fresh and request.rules) or (parse_rules(old.rules) if old else read_rules())
    if request.forms and not rules.forms and not is_fresh:
        raise UsageError(
            f"The corpus {request.corpus!r} counts lemmas, and forms must not mix with them. "
            "Leave out --forms, load into another corpus, or load all the files again with --replace."
        )
    if request.rules and rules not in (request.rules, request.rules.for_forms()):
        raise UsageError(
            f"The corpus {request.corpus!r} was loaded with other rules, and counts by two sets must not mix. "
            "Leave out --rules, load into another corpus, or load all the files again with --replace."
        )
    if request.forms:
        rules = rules.for_forms()
    if request.language is not None:
        rules.check_language(request.language)
    settings = Settings(_DEFAULT_MEASURE, _DEFAULT_TOP, rules.text, request.language, examples=True)
    if old:
        language = request.language if is_fresh and request.language else old.language
        settings = Settings.of(old)._replace(
            rules=rules.text, language=language if language in rules.languages else None
        )
    return rules, settings if request.examples is None else settings._replace(examples=request.examples)


def _read_new(counter: Counter, sources: list[Source], admission: Admission, report: LoadReport) -> list[Reading]:
    """Count the sources that may hold something new, and let the admission decide on them."""
    known = [source for source in sources if admission.knows(source.name)]
    digests = zip(known, counter.digests(known), strict=True)
    unchanged = {source for source, digest in digests if not admission.needs_reading(source.name, digest)}
    distinct = dict.fromkeys(source for source in sources if source not in unchanged)
    readings = list(counter.count(list(distinct)))
    found: list[Counted] = []
    for counted in (counted for reading in readings for counted in reading.counted):
        if counted.statistics.sentences or counted.statistics.dependencies:
            found.append(counted)
        else:
            report.empty.append(counted.name)
    if report.empty and not found and not unchanged:
        raise InputError(report.empty[0], None, "the file holds no sentence", "Check that it was written whole.")
    admission.admit(found, [])
    return readings


def _changes_examples(old: State, examples: bool | None) -> bool:
    return examples is not None and (examples != old.examples or (not examples and old.excerpt_part is not None))


def _must_rebuild(stored: list[SourceRow], admission: Admission) -> bool:
    """Once every source has its sentences, counting them all again mends what adding to the corpus cannot.

    A corpus of the first format may have counted some text twice, and a file's old sentences may have moved.
    """
    renewed = {entry.id: entry for entry in admission.entries.values() if entry.stored}
    if not admission.has_text or not all(row.source.has_sentences or row.source.id in renewed for row in stored):
        return False
    return any(entry.has_moved or (entry.fates == Fate.RESTORED).any() for entry in renewed.values())


def _rebuild(
    publisher: Publisher,
    old: State,
    settings: Settings,
    stored: list[SourceRow],
    readings: list[Reading],
    admission: Admission,
    report: LoadReport,
) -> None:
    """Publish the corpus anew, from the sources that were admitted and from the stored sentences of the others."""
    entries = admission.entries.values()
    renewed = {entry.id for entry in entries if entry.stored}
    kept = [row for row in stored if row.source.id not in renewed]
    reading = reread(publisher, recall_originals(publisher.connection, old), kept, Options(parse_rules(old.rules)))
    anew = Admission([], True, report)
    known = {entry.counted: entry.as_known() for entry in entries}
    readings = [each._replace(counted=[known.get(counted, counted) for counted in each.counted]) for each in readings]
    if old.excerpt_part:
        anew.admit([*reading.counted, *known.values()], [])
    else:
        anew.admit(list(known.values()), reading.counted)
    publisher.publish(old.name, None, settings, addition_of(anew.entries, [reading, *readings], has_text=True))


def _check_total(old: State | None, report: LoadReport) -> None:
    total = report.dependencies + (sum(old.space_totals) // 2 if old else 0)
    if total > LARGEST_TOTAL:
        raise UsageError(
            f"The counts of {report.corpus!r} would add up to {total:,}, more than the limit of {LARGEST_TOTAL:,}, "
            "past which weights would be inexact. Scale the counts down, or use another --corpus."
        )
