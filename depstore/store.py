"""A store: a database that holds named corpora."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from psycopg.abc import Params

from depstore import _lazy
from depstore._checks import checked_name
from depstore._folders import load_folder
from depstore._interrupts import interruptible
from depstore._tables import Table
from depstore.choices import DEFAULT_CORPUS
from depstore.corpus import Corpus
from depstore.errors import UnknownCorpus, UsageError
from depstore.load._inputs import Where, find_inputs, names_for
from depstore.load._relations.rules import read_rules
from depstore.load._report import LoadReport
from depstore.load._sources.files import Paths
from depstore.load._sources.pipelines import Parser
from depstore.server import DEFAULT_FOLDER, Server, make_default_reachable
from depstore.storage import _catalog
from depstore.storage._database import Database
from depstore.storage._psql import run_psql
from depstore.storage._resources import query

_LONGEST_NAME = 200


def connect(target: str | os.PathLike[str] | None = None, *, create: bool = True) -> Store:
    """Open the store in a folder or at a postgresql:// URL: by default DEPSTORE_DB, or else `./depstore-data`.

    A missing store is made, unless `create` is false.
    """
    if target is None:
        if create and "DEPSTORE_DB" not in os.environ:
            make_default_reachable()
        target = checked_name("the store in DEPSTORE_DB", os.environ.get("DEPSTORE_DB", DEFAULT_FOLDER))
    database = Database(checked_name("the store", target), create=create)
    try:
        if (revision := _catalog.prepare(database, create=create)) != _catalog.REVISION:
            _lazy.migration.upgrade(database, revision)
    except BaseException:
        database.close()
        raise
    return Store(database)


def default_rules() -> str:
    """The built-in relation rules, as the text of a rules file."""
    return read_rules().text


def find_sources(paths: Paths, *, raw_text: bool = False, counts: bool = False) -> list[str]:
    """The files and URLs that a load of these paths would read: as CoNLL-U, as raw text, or as tables of counts."""
    return [source.location for source in find_inputs(paths, raw_text=raw_text, ready_counts=counts)[0]]


def _as_texts(paths: Paths) -> list[str]:
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not listed or not all(isinstance(path, str | os.PathLike) for path in listed):
        raise UsageError(f"A source is a name, a path or a URL, or a list of them, not {paths!r:.80}.")
    return [os.fspath(path) for path in listed]


class Store:
    """A mapping from names to corpora. Threads may share it; each process needs its own, from `connect`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._corpora: dict[str, Corpus] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<depstore.Store in {self._database.name}>"

    def __reduce__(self) -> str:
        raise UsageError("A store cannot be sent to another process. Call depstore.connect() in each process.")

    def close(self) -> None:
        """Release the connections. An embedded server stops when its last user has left."""
        try:
            while self._corpora:
                self._corpora.popitem()[1]._detach_results()
        finally:
            self._database.close()

    @property
    def url(self) -> str:
        """The address for psycopg, psql and other SQL clients."""
        return self._database.url

    def __iter__(self) -> Iterator[str]:
        with self._database.borrow() as cursor:
            return iter(_catalog.corpus_names(cursor.connection))

    def __len__(self) -> int:
        return len([*iter(self)])

    def __bool__(self) -> bool:
        return True

    def __contains__(self, name: object) -> bool:
        return name in list(iter(self))

    def __getitem__(self, name: str) -> Corpus:
        return self.corpus(name)

    def corpus(self, name: str | None = None) -> Corpus:
        """The corpus of that name; without a name, the only one."""
        name = self._existing(name)
        return self._corpora.setdefault(name, Corpus(self._database, name))

    def load(
        self,
        paths: Paths,
        corpus: str | None = None,
        *,
        skip_bad: bool = False,
        replace: bool = False,
        examples: bool | None = None,
        encoding: str = "utf-8",
        rules: str | os.PathLike[str] | None = None,
        language: str | None = None,
        labels: Mapping[str, str] | None = None,
        columns: str | Sequence[str] | None = None,
        forms: bool = False,
        parse: Parser | None = None,
        cluster: Any = None,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> LoadReport:
        """Add parsed files, folders, archives, globs, URLs or data frames, all or nothing. "-" is standard input.

        `corpus` defaults to the only one, or to "main" in an empty store. Content that the corpus already holds is
        left out. `replace` destroys the corpus's old content once the new is in. `examples=False` keeps sentences
        out of the store, and destroys those that the corpus has. A corpus remembers `examples`, `rules` (a file) and
        `language`. `labels`, such as {"genre": "news"}, become metadata of these files' sentences. `memory` bounds the
        loader, as in "4GB". `progress` shows a bar; by default only a terminal or a notebook gets one.

        `columns` names the columns of files that do not show them. `forms` counts forms in place of lemmas.
        With `parse`, a spaCy model's name or a pipeline, the files are raw text. With `cluster`, the address of a
        Dask scheduler or a `Client`, its workers read and count the files.
        """

        common = (self._writable(corpus), paths, replace, encoding, memory, progress)
        chosen_rules = None if rules is None else read_rules(rules)
        return self._add(
            _lazy.loading.Request(
                *common,
                chosen_rules,
                language,
                examples,
                skip_bad,
                parse,
                cluster=cluster,
                labels=labels,
                columns=columns,
                forms=forms,
            )
        )

    def import_counts(
        self,
        paths: Paths,
        corpus: str | None = None,
        *,
        replace: bool = False,
        encoding: str = "utf-8",
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> LoadReport:
        """Add tables of ready counts to a corpus, as `load` adds text: TSV, CSV, xlsx or Parquet.

        The columns are relation, head, dependent and count. Words are written `run/VERB`, or have their tags in
        head_pos and dependent_pos, or take the one that the relation calls for. `Corpus.export_counts` writes these.
        """

        return self._add(
            _lazy.loading.Request(self._writable(corpus), paths, replace, encoding, memory, progress, ready_counts=True)
        )

    def _add(self, request: _lazy.loading.Request) -> LoadReport:
        self._before_writing(request.corpus, request.replace)
        with interruptible():
            return _lazy.loading.load(self._database, request)

    def subcorpus(
        self,
        corpus: str,
        name: str,
        *,
        where: Where,
        replace: bool = False,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> LoadReport:
        """Make the corpus `name` from those sentences of `corpus` that pass a filter, such as {"genre": "news"}.

        A key is one of the metadata, "document" or "source". A list of values lets any of them pass.
        """
        corpus = self._existing(corpus)
        with interruptible():
            return _lazy.rebuilding.subcorpus(self._target(name, replace, memory, progress), corpus, where)

    def remove(
        self, corpus: str, source: Paths, *, memory: int | str | None = None, progress: bool | None = None
    ) -> list[str]:
        """Destroy a source, or several, or all from a folder, as if they had never been loaded. Returns their names.

        The corpus is counted again from its other sentences. With its last source it is dropped.
        """
        target = self._target(self._existing(corpus), True, memory, progress)
        with interruptible():
            return _lazy.rebuilding.remove(target, _as_texts(source))

    def recount(
        self,
        corpus: str | None = None,
        *,
        rules: str | os.PathLike[str] | None = None,
        built_in: bool = False,
        language: str | None = None,
        into: str | None = None,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> LoadReport:
        """Count a corpus again from its sentences: by the `rules` in a file, by the `built_in` ones, or by its own.

        With `into`, the result is a new corpus of that name, and the old one stays as it is.
        """
        if rules is not None and built_in:
            raise UsageError("Give a rules file or ask for the built-in rules, not both.")
        corpus, chosen = self._existing(corpus), read_rules(rules) if built_in or rules is not None else None
        target = self._target(corpus if into is None else into, into is None, memory, progress)
        with interruptible():
            return _lazy.rebuilding.recount(target, corpus, chosen, language)

    def export_corpus(self, corpus: str, path: str | os.PathLike[str]) -> None:
        """Write a corpus whole to one zip file: its sentences, their sources and metadata, and its settings."""
        with interruptible():
            _lazy.rebuilding.export_corpus(self._database, self._existing(corpus), path)

    def import_corpus(
        self,
        path: str | os.PathLike[str],
        corpus: str | None = None,
        *,
        replace: bool = False,
        memory: int | str | None = None,
        progress: bool | None = None,
    ) -> LoadReport:
        """Make a corpus from a file that `export_corpus` wrote. Its name defaults to the one that it had."""
        archive = _lazy.rebuilding.open_archive(path)
        if replace and corpus is None:
            raise UsageError("Name the corpus to replace with --corpus, so that the file does not choose it.")
        target = self._target(archive.corpus if corpus is None else corpus, replace, memory, progress)
        with interruptible():
            return _lazy.rebuilding.import_corpus(target, archive)

    def _target(
        self, name: str, replace: bool, memory: int | str | None, progress: bool | None
    ) -> _lazy.rebuilding.Target:
        if name is None:
            raise UsageError("Give the new corpus a name.")
        self._before_writing(self._writable(name), replace)
        return _lazy.rebuilding.Target(self._database, name, replace, memory, progress)

    def _before_writing(self, name: str, replace: bool) -> None:
        """Results that users hold read what they still need of the corpus's present state."""
        if name not in self._corpora:
            return
        if replace:
            self._corpora[name]._detach_results()
        else:
            self._corpora[name]._count_hits()

    def drop(self, corpus: str) -> None:
        """Destroy a corpus and all that it holds, and whatever its failed loads left in this user's cache."""
        if corpus in self or not load_folder(self._database.name, corpus).exists():
            corpus = self._existing(corpus)
            self.corpus(corpus)._detach_results()
        with _catalog.writing(self._database, corpus) as connection:
            _catalog.drop(connection, corpus)
            shutil.rmtree(load_folder(self._database.name, corpus), ignore_errors=True)

    def info(self, corpus: str | None = None) -> Table[tuple[Any, ...]]:
        """One row for each corpus, or for the one named: its size, settings and sources."""
        return self._table(query("info"), {"corpus": None if corpus is None else self._existing(corpus)})

    def sources(self, corpus: str | None = None, only: Paths | None = None) -> Table[tuple[Any, ...]]:
        """One row for each source of a corpus, or for those that `only` stands for, as it would in `remove`."""
        table = self._table(query("list_sources"), [self._existing(corpus)])
        if only is None:
            return table
        names = set(names_for(_as_texts(only), [row[0] for row in table]))
        return Table([row for row in table if row[0] in names], table.columns)

    def rules(self, corpus: str | None = None) -> str:
        """The relation rules that a corpus is loaded with, as the text of a rules file."""
        ((text,),) = self.sql("SELECT rules FROM depstore.corpora WHERE corpus = %s", [self._existing(corpus)])
        return str(text)

    def sql(self, statement: str, parameters: Params | None = None) -> Table[tuple[Any, ...]]:
        """Run SQL, with psycopg's %s placeholders for any parameters, and return the last statement's rows."""
        if isinstance(parameters, str):
            raise UsageError(f"A query's parameters are a list or a dictionary, as in [{parameters!r:.80}].")
        return self._table(statement.encode(errors="replace"), parameters)

    def psql(self) -> int:
        """Run psql on the store, on this process's terminal, and return its exit status."""
        return run_psql(self._database)

    def start(self) -> None:
        """Keep the embedded server up for SQL clients, after its last user has left, until `stop`."""
        self._server().start()

    def stop(self) -> None:
        """Undo `start`, and close this store."""
        server = self._server()
        self.close()
        server.stop()

    def _server(self) -> Server:
        if not self._database.server:
            raise UsageError("Only a store in a folder has a server that depstore starts and stops.")
        return self._database.server

    def _table(self, statement: bytes, parameters: Params | None) -> Table[tuple[Any, ...]]:
        with self._database.session() as connection:  # a user's SET or BEGIN must not reach pooled connections
            cursor = connection.execute(statement, parameters)
            while cursor.nextset():
                pass
            return Table(cursor if cursor.description else (), [column.name for column in cursor.description or ()])

    def _existing(self, name: str | None) -> str:
        checked_name("the corpus", name)
        names = list(iter(self))
        if name in names or (name is None and len(names) == 1):
            return name or names[0]
        if name is not None:
            raise _catalog.unknown_corpus(name, names)
        if names:
            raise UsageError(f"The store holds several corpora: {', '.join(names)}. Choose one with --corpus.")
        raise UnknownCorpus("The store holds no corpus yet. Run `depstore load FILE` to add one.")

    def _writable(self, name: str | None) -> str:
        if name is None:
            return self._existing(None) if list(iter(self)) else DEFAULT_CORPUS
        if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > _LONGEST_NAME:
            raise UsageError(f"A corpus's name is 1 to {_LONGEST_NAME} printable characters, which {name!r} is not.")
        return name
