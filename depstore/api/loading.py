"""A load from start to end: count each new source, then publish the corpus's next generation."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from itertools import chain

from depstore.api.progress import Progress
from depstore.api.report import LoadReport
from depstore.cache import cache_folder
from depstore.errors import InputError, StoreError, UsageError
from depstore.ingest.budget import Budget
from depstore.ingest.checkpoints import Checkpoint, discard_checkpoints, workspace
from depstore.ingest.counting import Counted, Options, count_source, digest_source
from depstore.ingest.rules import Rules, parse_rules, read_rules
from depstore.ingest.sources import Source
from depstore.ingest.tally import Statistics
from depstore.parallel import in_threads
from depstore.storage import catalog
from depstore.storage.catalog import State, StoredSource
from depstore.storage.database import Database
from depstore.storage.publishing import Addition, Publisher, Settings

_DEFAULT_MEASURE, _DEFAULT_TOP = "llr", 500


@dataclass(frozen=True)
class Request:
    """The arguments of `Store.load`. None leaves a setting as the corpus has it."""

    corpus: str
    sources: list[Source]
    rules: Rules | None
    language: str | None
    examples: bool | None
    encoding: str
    skip_bad: bool
    replace: bool
    parser: str | None
    ready_counts: bool
    cluster: str | None


@contextmanager
def publisher_of(database: Database, corpus: str, budget: Budget, progress: Progress) -> Iterator[Publisher]:
    """Exclusive access to a corpus, with a folder for scratch files."""
    try:
        with (
            catalog.writing(database, corpus, lambda: progress.announce("Waiting for another load")) as connection,
            workspace(f"{database.name}\n{corpus}") as folder,
        ):
            yield Publisher(database, connection, folder, budget, progress.announce)
    except OSError as error:
        raise StoreError(
            f"Cannot write scratch files in {cache_folder()}: {error.strerror or error}. The store is as it was. "
            "Free some disk space there, or set DEPSTORE_CACHE to another folder."
        ) from error
    except MemoryError as error:
        raise StoreError("The loader ran out of memory. The store is as it was. Pass a smaller --memory.") from error


def load(publisher: Publisher, request: Request, progress: Progress) -> LoadReport:
    started = time.monotonic()
    old = None if request.replace else catalog.read_state(publisher.connection, request.corpus)
    stored = catalog.read_sources(publisher.connection, old)
    rules, settings = _settle(request, old)
    language = request.language or settings.language
    options = Options(
        rules, language, request.encoding, settings.examples, request.skip_bad, request.parser, request.ready_counts
    )
    report = LoadReport(request.corpus)
    sizes = [source.size for source in request.sources]
    progress.start_reading(None if None in sizes else sum(filter(None, sizes)))

    names = {source.digest: source.name for source in stored}
    taken = {source.name for source in stored if not source.is_stream}
    for source in request.sources:
        if source.name in taken:
            digest = digest_source(source, options, publisher.budget, progress.advance)
            report.duplicates[source.name] = names.get(digest) or _refuse_changed(source, request.corpus)
    checkpoints = [
        Checkpoint(publisher.folder, source, options) for source in request.sources if source.name not in taken
    ]

    added: list[tuple[StoredSource, Checkpoint]] = []
    total = Statistics()
    for checkpoint, counted in zip(
        checkpoints, _count(checkpoints, options, publisher.budget, progress, report), strict=True
    ):
        if counted.digest in names:
            report.duplicates[counted.source.name] = names[counted.digest]
            continue
        names[counted.digest] = counted.source.name
        added.append((_as_stored(len(stored) + len(added), counted), checkpoint))
        total.add(counted.statistics)

    if added:
        addition = Addition(
            [source for source, _ in added],
            chain.from_iterable(checkpoint.tallies() for _, checkpoint in added),
            ((source.id, sentences) for source, checkpoint in added for sentences in checkpoint.sentences()),
        )
        publisher.publish(request.corpus, old, settings, addition)
    discard_checkpoints(publisher.folder)

    for field in fields(report):
        if field.name in vars(total):
            setattr(report, field.name, getattr(total, field.name))
    report.untaken = dict(total.untaken.most_common())
    report.schemes, report.languages = (
        [name for name, _ in seen.most_common()] for seen in (total.schemes, total.languages)
    )
    report.loaded, report.seconds = [source.name for source, _ in added], time.monotonic() - started
    return report


def reweigh(
    database: Database, corpus: str, measure: str | None, top: int | None, memory: int | str | None, shown: bool | None
) -> None:
    with Progress(shown) as progress, publisher_of(database, corpus, Budget.of(memory), progress) as publisher:
        if not (old := catalog.read_state(publisher.connection, corpus)):
            raise catalog.unknown_corpus(corpus, catalog.corpus_names(publisher.connection))
        settings = Settings.of(old)._replace(measure=measure or old.measure, top=top or old.top)
        if settings != Settings.of(old):
            publisher.publish(corpus, old, settings, Addition([]))


def _settle(request: Request, old: State | None) -> tuple[Rules, Settings]:
    """The rules and settings of this load: those asked for, else the corpus's, else the defaults."""
    rules = parse_rules(old.rules) if old else request.rules or read_rules()
    if request.rules and request.rules != rules:
        raise UsageError(
            f"The corpus {request.corpus!r} was loaded with other rules, and counts by two sets must not mix. "
            "Leave out --rules, load into another corpus, or load all the files again with --replace."
        )
    if request.language:
        rules.check_language(request.language)
    settings = Settings(_DEFAULT_MEASURE, _DEFAULT_TOP, rules.text, request.language, examples=True)
    if old:
        settings = Settings.of(old)
    return rules, settings if request.examples is None else settings._replace(examples=request.examples)


def _refuse_changed(source: Source, corpus: str) -> str:
    raise InputError(
        source.name,
        None,
        f"it has changed since it was loaded into {corpus!r}, so loading it again could count its sentences twice",
        "Load all the corpus's files again with --replace, load it into another --corpus, "
        "or save only its new sentences under another name and load that.",
    )


def _count(
    checkpoints: list[Checkpoint], options: Options, budget: Budget, progress: Progress, report: LoadReport
) -> Iterator[Counted]:
    """Count the sources side by side, since decompressing one is the work of one core."""
    running: set[Checkpoint] = set()

    def count(checkpoint: Checkpoint) -> Counted:
        source = checkpoint.source
        if counted := checkpoint.resume():
            report.resumed.append(source.name)
            progress.advance(source.size or 0)
            return counted
        running.add(checkpoint)
        try:
            return checkpoint.fill(
                lambda keep: count_source(source, options, budget, keep, progress.advance, running.__len__)
            )
        finally:
            running.remove(checkpoint)

    return map(count, checkpoints) if len(checkpoints) == 1 else in_threads(count, checkpoints, budget.threads)


def _as_stored(number: int, counted: Counted) -> StoredSource:
    source, seen = counted.source, counted.statistics
    scheme, language = (next((name for name, _ in names.most_common()), "") for names in (seen.schemes, seen.languages))
    return StoredSource(
        number,
        source.name,
        source.is_stream,
        counted.digest,
        scheme,
        language,
        seen.sentences,
        seen.tokens,
        seen.skipped,
    )
