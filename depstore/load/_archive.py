"""A whole corpus as one zip file: its settings, its sources, and its sentences in CoNLL-U.

`corpus.json` has the first two. Each stretch of sentences is `N.conllu.zst`, and `N.json` says where they come from.
"""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from depstore._arrays import Array
from depstore._tables.files import FilePath, replacing
from depstore.choices import HIGHEST_TOP, MEASURES
from depstore.errors import DepstoreError, InputError
from depstore.load._counting.originals import Origin, Original, Originals, check_size
from depstore.load._reader.blocks import NEEDED_COLUMNS
from depstore.load._relations.rules import parse_rules
from depstore.load._writing.addition import SourceRow
from depstore.load._writing.publishing import Settings
from depstore.storage._catalog import StoredSource

_FORMAT = 1
_MANIFEST = "corpus.json"
_LARGEST_MEMBER = 1 << 28
_NONE = np.zeros(0, np.int64)


def write_archive(
    path: FilePath, name: str, settings: Settings, sources: list[SourceRow], originals: Originals
) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:

        def write_json(member: str, value: Any) -> None:
            archive.writestr(member, json.dumps(value, ensure_ascii=False), zipfile.ZIP_DEFLATED, 1)

        parts = 0
        for original, is_spare in originals:
            archive.writestr(f"{parts}.conllu.zst", original.conllu)
            known = {name: getattr(original, name) for name in ("columns", "language", "scheme", "origins", "marks")}
            arrays = {name: getattr(original, name).tolist() for name in ("sizes", "lines", "origin_numbers")}
            write_json(f"{parts}.json", known | arrays | {"is_spare": is_spare})
            parts += 1
        listed = [
            row.source._asdict() | {"loaded": row.loaded and row.loaded.isoformat(), "labels": row.labels}
            for row in sources
        ]
        write_json(
            _MANIFEST, {"format": _FORMAT, "corpus": name, **settings._asdict(), "sources": listed, "parts": parts}
        )


class Archive:
    """Everything that it hands out has been checked, since the file may come from anywhere."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._opened() as archive:
            manifest = json.loads(_read(archive, _MANIFEST))
            if _number(manifest["format"]) > _FORMAT:
                raise InputError(str(path), None, "a newer release of depstore wrote it", "Upgrade depstore.")
            self.corpus, self._parts = _text(manifest["corpus"]), _number(manifest["parts"])
            self.rules = parse_rules(_text(manifest["rules"]))
            self.settings = Settings(
                manifest["measure"], _number(manifest["top"]), self.rules.text, manifest["language"], True
            )
            _check(self.settings.measure in MEASURES and 0 < self.settings.top <= HIGHEST_TOP, "its weighing")
            _check(self.settings.language in (None, *self.rules.languages), "its language")
            self.sources = [_source(source) for source in manifest["sources"]]
            self._ids = {row.source.id for row in self.sources}
            _check(0 < len(self._ids) == len(self.sources) and self._parts > 0, "its list of sources")

    def originals(self) -> Originals:
        with self._opened() as archive:
            for part in range(self._parts):
                known = json.loads(_read(archive, f"{part}.json"))
                original = Original(
                    tuple(map(_text, known["columns"])),
                    _text(known["language"]),
                    _text(known["scheme"]),
                    _read(archive, f"{part}.conllu.zst"),
                    _numbers(known["sizes"]),
                    _numbers(known["lines"]),
                    [_origin(*origin) for origin in known["origins"]],
                    _numbers(known["origin_numbers"]),
                    None if known.get("marks") is None else tuple(map(_text, known["marks"])),
                )
                _check(set(NEEDED_COLUMNS) <= set(original.columns), "a list of columns")
                _check(len(original.sizes) == len(original.lines) == len(original.sources) > 0, "a list of sentences")
                _check(self._ids >= {origin.source for origin in original.origins}, "a sentence's source")
                check_size(original, _LARGEST_MEMBER)
                yield original, bool(known["is_spare"])

    @contextmanager
    def _opened(self) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(self._path) as archive:
                yield archive
        except (DepstoreError, MemoryError):
            raise
        except OSError as error:
            cause = f"cannot be read ({error.strerror or error})"
            raise InputError(str(self._path), None, cause, "Check the path, and that you may read the file.") from error
        except Exception as error:  # zip, JSON and Zstandard each have errors of their own
            raise InputError(
                str(self._path),
                None,
                f"it is not a corpus as `depstore export-corpus` writes it ({str(error)[:200]})",
                "Export the corpus again. CoNLL-U takes `depstore load`, and tables take `depstore import-counts`.",
            ) from error


def _read(archive: zipfile.ZipFile, member: str) -> bytes:
    _check(archive.getinfo(member).file_size <= _LARGEST_MEMBER, f"the size of {member}")
    with archive.open(member) as file:
        return file.read(_LARGEST_MEMBER)


def _source(known: dict[str, Any]) -> SourceRow:
    name, digest = _text(known["name"]), _text(known["digest"])
    id, sentences, skipped = (_number(known[key]) for key in ("id", "sentences", "skipped"))
    source = StoredSource(id, name, bool(known["is_stream"]), digest, "", "", sentences, 0, skipped, True)
    return SourceRow(source, _NONE, _NONE, datetime.fromisoformat(known["loaded"]), _pairs(known["labels"]))


def _origin(source: Any, document: Any, metadata: Any) -> Origin:
    return Origin(_number(source), None if document is None else _text(document), _pairs(metadata))


def _pairs(known: Any) -> dict[str, str]:
    return {_text(key): _text(value) for key, value in known.items()}


def _text(value: Any) -> str:
    _check(isinstance(value, str) and b"\0" not in value.encode(), "a text")
    return str(value)


def _number(value: Any) -> int:
    _check(type(value) is int and 0 <= value < 1 << 31, "a number")
    return int(value)


def _numbers(values: Any) -> Array:
    numbers = np.array(values, np.int64)
    _check(numbers.ndim == 1 and numbers.min(initial=0) >= 0, "a list of numbers")
    return numbers


def _check(is_sound: bool, what: str) -> None:
    if not is_sound:
        raise ValueError(f"{what} is wrong")
