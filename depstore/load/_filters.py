"""Choosing sentences by their source, their document and their metadata."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from depstore._arrays import Array
from depstore.errors import UsageError
from depstore.load._counting.originals import Original
from depstore.load._inputs import Where, names_for

_SHOWN = 10


class Filter:
    """A sentence passes if, for every key, it has one of the values asked for."""

    def __init__(self, where: Where, sources: dict[int, str]) -> None:
        if not isinstance(where, Mapping) or not where or not all(isinstance(key, str) for key in where):
            raise UsageError(f'A filter gives a value for each key, as in {{"genre": "news"}}, not {where!r:.80}.')
        self._sources = sources
        self._wanted = {key: _texts(key, values) for key, values in where.items()}
        for given in list(self._wanted.get("source", ())):
            with suppress(UsageError):  # it may be the value of a `# source =` comment
                self._wanted["source"].update(names_for([given], list(sources.values())))
        self._met: dict[str, set[str]] = {}

    def passes(self, original: Original) -> Array:
        """For each of its sentences."""
        verdicts = []
        for source, document, metadata in original.origins:
            pairs = [*metadata.items(), ("source", self._sources[source])]
            if document is not None:
                pairs.append(("document", document))
            for key, value in pairs:
                if len(met := self._met.setdefault(key, set())) <= _SHOWN:
                    met.add(value)
            matched = {key for key, value in pairs if value in self._wanted.get(key, ())}
            verdicts.append(len(matched) == len(self._wanted))
        return np.array(verdicts, bool)[original.origin_numbers]

    def found_nothing(self, corpus: str) -> UsageError:
        """Call it once all the sentences have been through `passes`."""
        if unknown := [key for key in self._wanted if key not in self._met]:
            return UsageError(
                f"No sentence of {corpus!r} has the key {unknown[0]!r}. Its keys: {_some(self._met)}. "
                "They come from `# key = value` comments, and from --label."
            )
        values = "; ".join(f"{key}: {_some(self._met[key])}" for key in self._wanted)
        return UsageError(f"No sentence of {corpus!r} passes the filter. The values that it has are {values}.")


def _texts(key: str, values: object) -> set[str]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]
    if not listed or not all(isinstance(value, str | int | os.PathLike) for value in listed):
        raise UsageError(f"The filter's {key!r} must be a text or a list of texts, not {values!r:.80}.")
    return {str(Path(value) if isinstance(value, os.PathLike) else value) for value in listed}


def _some(texts: Iterable[str]) -> str:
    listed = sorted(texts)
    shown = ", ".join(text[:60] for text in listed[:_SHOWN])
    return f"{shown} and more" if len(listed) > _SHOWN else shown
