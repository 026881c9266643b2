"""Choosing sentences by their source, their document and their metadata."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from depstore._arrays import Array
from depstore.errors import UsageError
from depstore.load._counting.originals import Original
from depstore.load._inputs import Where, checked_filter, sources_called

_SHOWN = 10


class Filter:
    """A sentence passes if, for every key, it has one of the values asked for."""

    def __init__(self, where: Where, sources: dict[int, str]) -> None:
        self._sources = sources
        self._wanted = checked_filter(where)
        for given in list(self._wanted.get("source", ())):
            with suppress(UsageError):  # it may be the value of a `# source =` comment
                self._wanted["source"].update(sources_called(given, list(sources.values())))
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


def _some(texts: Iterable[str]) -> str:
    listed = sorted(texts)
    shown = ", ".join(text[:60] for text in listed[:_SHOWN])
    return f"{shown} and more" if len(listed) > _SHOWN else shown
