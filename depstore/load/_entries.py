"""The sources that a load has admitted: their rows, their sentences, and their sums for the report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from depstore._arrays import Array, run_bounds
from depstore.load._counting.counted import Counted, Reading
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.tally import Statistics, Tally
from depstore.load._report import LoadReport
from depstore.load._writing.addition import Addition, Fate, Portion, SourceRow
from depstore.storage._catalog import StoredSource


@dataclass
class Entry:
    """A source that adds something."""

    counted: Counted
    id: int
    fates: Array
    """For each sentence."""
    labels: dict[str, str]
    stored: SourceRow | None = None
    """The same source, if the corpus has it: the file has grown since, or it now gives its sentences."""

    @property
    def text(self) -> Array:
        return self.counted.outline["fingerprint"]

    @property
    def has_moved(self) -> bool:
        """Whether a file's old sentences no longer stand at its start, so that their stored lines are wrong."""
        if not self.stored:
            return False
        old = self.fates == Fate.DROPPED
        return not old[: np.count_nonzero(old)].all()

    def as_known(self) -> Counted:
        """For a corpus that is built anew: with its labels, and with the name and the date that it had there."""
        counted = replace(self.counted, labels=self.labels)
        if not self.stored:
            return counted
        source = self.stored.source
        return replace(counted, name=source.name, is_stream=source.is_stream, loaded=self.stored.loaded)

    def row(self, has_text: bool) -> SourceRow:
        counted, counts = self.counted, self.fates <= Fate.RESTORED
        own, spare, tokens = self.text[counts], self.text[self.fates == Fate.SPARE], counted.outline["tokens"][counts]
        source = StoredSource(
            self.id,
            counted.name,
            counted.is_stream,
            counted.digest,
            counted.scheme,
            counted.language,
            len(own),
            int(tokens.sum()),
            counted.statistics.skipped,
            has_text,
        )
        if not self.stored:
            return SourceRow(source, own, spare, counted.loaded, self.labels)
        before = self.stored.source
        if (self.fates == Fate.DROPPED).any():
            source = source._replace(sentences=before.sentences + len(own), tokens=before.tokens + source.tokens)
            own, spare = np.concatenate([self.stored.counted, own]), np.concatenate([self.stored.spare, spare])
        return SourceRow(source, own, spare, None, self.labels)


Entries = dict[Counted, Entry]


def addition_of(entries: Entries, readings: list[Reading], *, has_text: bool) -> Addition:
    portions = (portion for reading in readings for portion in _portions(reading, entries))
    restores = any((entry.fates == Fate.RESTORED).any() for entry in entries.values())
    return Addition([entry.row(has_text) for entry in entries.values()], portions, restores)


def summarize(entries: Entries, report: LoadReport) -> None:
    """Put what was admitted into the report."""
    total = Statistics()
    for counted, entry in entries.items():
        if (entry.fates == Fate.RESTORED).any():
            report.restored.append(counted.name)
        if not len(entry.fates):
            total.add(counted.statistics)
        elif len(new := counted.outline[entry.fates == Fate.COUNTED]):
            tokens, dependencies = int(new["tokens"].sum()), int(new["dependencies"].sum())
            total.add(replace(counted.statistics, sentences=len(new), tokens=tokens, dependencies=dependencies))
        else:
            continue
        report.loaded.append(counted.name)
    for name in vars(report).keys() & vars(total).keys():
        setattr(report, name, getattr(total, name))
    report.untaken = dict(total.untaken.most_common())
    # A few mislabelled sentences can look like another scheme; naming it would suggest mixed files.
    report.schemes = [name for name, count in total.schemes.most_common() if 100 * count >= total.schemes.total()]
    report.languages = [name for name, _ in total.languages.most_common()]


def _portions(reading: Reading, admitted: Entries) -> Iterator[Portion | Tally]:
    entries = [admitted.get(counted) for counted in reading.counted]
    if not any(entries):
        return
    done = [0] * len(entries)
    for piece in reading.pieces():
        if isinstance(piece, Tally):
            yield piece
            continue
        fates, runs = np.full(len(piece), Fate.DROPPED), run_bounds(piece.sources).tolist()
        for start, end in pairwise(runs):
            source = int(piece.sources[start])
            if entry := entries[source]:
                fates[start:end] = entry.fates[done[source] : done[source] + end - start]
            done[source] += end - start
        for fate in (Fate.COUNTED, Fate.RESTORED, Fate.SPARE):
            if (fates == fate).any():
                yield Portion(fate, _as_stored(piece.select(fates == fate), entries))


def _as_stored(sentences: Sentences, entries: list[Entry | None]) -> Sentences:
    """With the sources' ids in place of their numbers, and with their labels. Stored sentences have theirs."""
    if not sentences.text:
        return sentences
    origins = []
    for origin in sentences.text.original.origins:
        entry = entries[origin.source]
        if entry and entry.counted.spare is None:
            origin = origin._replace(metadata=origin.metadata | entry.labels)
        origins.append(origin._replace(source=entry.id if entry else -1))
    return sentences.with_origins(origins, sentences.text.original.origin_numbers)
