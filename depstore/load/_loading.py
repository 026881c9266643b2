"""A load from start to end: count each new source, then publish the corpus's next generation."""

import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields
from typing import Any, Protocol

from depstore._folders import load_folder
from depstore.errors import InputError, StoreError, UsageError
from depstore.load._budget import Budget
from depstore.load._counting.ready_counts import LARGEST_TOTAL, split_digest
from depstore.load._counting.source import Counted, Options
from depstore.load._counting.tally import Sentences, Statistics, Tally
from depstore.load._inputs import check_for_workers, find_inputs, pointing_to_import
from depstore.load._merging.checkpoints import discard_checkpoints, discard_sentences, workspace
from depstore.load._merging.cluster import ClusterCounter, connected
from depstore.load._merging.local import LocalCounter
from depstore.load._progress import Progress
from depstore.load._relations.rules import Rules, parse_rules, read_rules
from depstore.load._report import LoadReport
from depstore.load._sources.files import Paths, Source, codec_name
from depstore.load._sources.pipelines import Parser
from depstore.load._writing.publishing import Addition, Publisher, Settings
from depstore.storage import _catalog
from depstore.storage._catalog import State, StoredSource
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


class Counter(Protocol):
    """Where sources are counted: on this machine or on a cluster. Results come in the order of the sources."""

    resumed: set[Source]
    """Those that an interrupted load had counted."""

    def digests(self, sources: list[Source]) -> Iterable[str]: ...

    def count(self, sources: list[Source]) -> Iterable[Counted]: ...

    def tallies(self, sources: list[Source]) -> Iterable[Tally]:
        """The counts of some of the sources that were counted."""

    def sentences(self, source: Source) -> Iterable[Sentences]: ...


@contextmanager
def publisher_of(database: Database, corpus: str, budget: Budget, progress: Progress) -> Iterator[Publisher]:
    """Exclusive access to a corpus, with a folder for scratch files."""
    try:
        with (
            _catalog.writing(database, corpus, lambda: progress.announce("Waiting for another load")) as connection,
            workspace(load_folder(database.name, corpus)) as folder,
        ):
            yield Publisher(database, connection, folder, budget, progress.announce)
    except OSError as error:
        raise StoreError(
            f"Cannot write scratch files in {error.filename or 'the cache'}: {error.strerror or error}. "
            "The store is as it was. Free some disk space there, or set DEPSTORE_CACHE to another folder."
        ) from error
    except MemoryError as error:
        raise StoreError("The loader ran out of memory. The store is as it was. Pass a smaller --memory.") from error


def load(database: Database, request: Request) -> LoadReport:
    if request.parser == "":
        raise UsageError("The name of the spaCy model is empty. Name one, such as en_core_web_sm.")
    started, budget, encoding = time.monotonic(), Budget.of(request.memory), codec_name(request.encoding)
    sources, passed_over = find_inputs(request.paths, raw_text=bool(request.parser), ready_counts=request.ready_counts)
    report = LoadReport(request.corpus, passed_over=passed_over)
    with ExitStack() as stack:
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
        if not settings.examples:
            discard_sentences(publisher.folder)
        counter: Counter = (
            ClusterCounter(options, budget, client, progress.announce)
            if client
            else LocalCounter(options, budget, publisher.folder, progress.advance)
        )
        sizes = [source.size for source in sources]
        progress.start_reading(None if None in sizes else sum(filter(None, sizes)))
        stored = _catalog.read_sources(publisher.connection, old)
        added = _count_new(counter, sources, stored, report)
        _summarize(added, report)
        _check_total(old, report)
        if added:
            publisher.publish(request.corpus, old, settings, _addition(counter, added, len(stored)))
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
    if request.rules and request.rules != rules:
        raise UsageError(
            f"The corpus {request.corpus!r} was loaded with other rules, and counts by two sets must not mix. "
            "Leave out --rules, load into another corpus, or load all the files again with --replace."
        )
    if request.language is not None:
        rules.check_language(request.language)
    settings = Settings(_DEFAULT_MEASURE, _DEFAULT_TOP, rules.text, request.language, examples=True)
    if old:
        language = request.language if is_fresh and request.language else old.language
        settings = Settings.of(old)._replace(
            rules=rules.text, language=language if language in rules.languages else None
        )
    return rules, settings if request.examples is None else settings._replace(examples=request.examples)


def _changed(source: Source, corpus: str) -> InputError:
    return InputError(
        source.name,
        None,
        f"it has changed since it was loaded into {corpus!r}, so loading it again could count its content twice",
        "Load all the corpus's files again with --replace, load it into another --corpus, "
        "or save only what is new under another name and load that.",
    )


def _is_duplicate(source: Source, digest: str, held: dict[str, tuple[str, str]], report: LoadReport) -> bool:
    """Whether the corpus holds this content, which the report then says. `held` is as in `_count_new`."""
    content, details = split_digest(digest)
    if content not in held:
        return False
    name, held_details = held[content]
    if held_details and details != held_details:
        earlier = "when it was imported" if name == source.name else name
        raise InputError(
            source.name,
            None,
            f"it has the same counts as {earlier}, but its transitive or token columns have changed, "
            f"so adding it to {report.corpus!r} would count them twice",
            "Import all the corpus's tables again with --replace, or import it into another --corpus.",
        )
    if details and not held_details:
        report.partly_compared.append(source.name)
    report.duplicates[source.name] = name
    return True


def _count_new(
    counter: Counter, sources: list[Source], stored: list[StoredSource], report: LoadReport
) -> list[Counted]:
    """Count the sources whose content is new, and note the others in the report."""
    held: dict[str, tuple[str, str]] = {}  # by the first part of a digest: the source's name, and the second part
    for each in stored:
        content, details = split_digest(each.digest)
        held[content] = each.name, details
    taken = {source.name for source in stored if not source.is_stream}
    known = [source for source in sources if source.name in taken]
    for source, digest in zip(known, counter.digests(known), strict=True):
        if not _is_duplicate(source, digest, held, report):
            raise _changed(source, report.corpus)
    added = []
    for counted in counter.count([source for source in sources if source.name not in taken]):
        if not (counted.statistics.sentences or counted.statistics.dependencies):
            report.empty.append(counted.source.name)
        elif not _is_duplicate(counted.source, counted.digest, held, report):
            content, details = split_digest(counted.digest)
            held[content] = counted.source.name, details
            added.append(counted)
    if len(report.empty) == len(sources):
        raise InputError(report.empty[0], None, "the file holds no sentence", "Check that it was written whole.")
    return added


def _summarize(added: list[Counted], report: LoadReport) -> None:
    total = Statistics()
    for counted in added:
        total.add(counted.statistics)
    for field in fields(report):
        if field.name in vars(total):
            setattr(report, field.name, getattr(total, field.name))
    report.untaken = dict(total.untaken.most_common())
    # A few mislabelled sentences can look like another scheme; naming it would suggest mixed files.
    report.schemes = [name for name, count in total.schemes.most_common() if 100 * count >= total.schemes.total()]
    report.languages = [name for name, _ in total.languages.most_common()]
    report.loaded = [counted.source.name for counted in added]


def _check_total(old: State | None, report: LoadReport) -> None:
    total = report.dependencies + (sum(old.space_totals) // 2 if old else 0)
    if total > LARGEST_TOTAL:
        raise UsageError(
            f"The counts of {report.corpus!r} would add up to {total:,}, more than the limit of {LARGEST_TOTAL:,}, "
            "past which weights would be inexact. Scale the counts down, or use another --corpus."
        )


def _addition(counter: Counter, added: list[Counted], first_id: int) -> Addition:
    sources = [counted.source for counted in added]
    return Addition(
        [_as_stored(number, counted) for number, counted in enumerate(added, first_id)],
        counter.tallies(sources),
        ((number, each) for number, source in enumerate(sources, first_id) for each in counter.sentences(source)),
    )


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
