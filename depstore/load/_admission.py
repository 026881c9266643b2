"""Deciding what a load adds of the sources that it has read, so that nothing counts twice."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np

from depstore._arrays import Array, joined, run_bounds
from depstore.errors import InputError
from depstore.load._counting.counted import Counted, Reading
from depstore.load._counting.ready_counts import split_digest
from depstore.load._counting.sentences import Sentences
from depstore.load._counting.tally import Statistics, Tally
from depstore.load._merging.overlaps import Holdings, among
from depstore.load._report import LeftOut, LoadReport, listed
from depstore.load._writing.addition import Addition, Fate, Portion, SourceRow
from depstore.storage._catalog import StoredSource

_NONE = np.zeros(0, np.int64)


@dataclass
class Entry:
    """A source that adds something."""

    counted: Counted
    id: int
    fates: Array
    """For each sentence."""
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
            return SourceRow(source, own, spare, counted.loaded)
        before = self.stored.source
        if (self.fates == Fate.DROPPED).any():
            source = source._replace(sentences=before.sentences + len(own), tokens=before.tokens + source.tokens)
            own, spare = np.concatenate([self.stored.counted, own]), np.concatenate([self.stored.spare, spare])
        return SourceRow(source, own, spare)


class Admission:
    """Compares sources with the corpus's `stored` ones and with each other, and says in the report what it leaves out.

    `has_text` is whether their sentences will be kept.
    """

    def __init__(self, stored: list[SourceRow], has_text: bool, report: LoadReport) -> None:
        self.entries: dict[Counted, Entry] = {}
        self.known_as: dict[Counted, SourceRow] = {}
        """For a corpus that is built anew: the sources that keep the name and the date that they had in it."""
        self._stored, self.has_text, self._report = stored, has_text, report
        self._by_name = {row.source.name: row for row in stored if not row.source.is_stream}
        self._by_content = {split_digest(row.source.digest)[0]: row.source for row in stored}
        self._by_id = {row.source.id: row for row in stored}
        self._names = {row.source.id: row.source.name for row in stored}
        self._ids = count(max(self._names, default=-1) + 1)
        self._met: dict[str, Counted] = {}
        self._renewed: set[int] = set()

    def knows(self, name: str) -> bool:
        return name in self._by_name

    def needs_reading(self, name: str, digest: str) -> bool:
        """For a source that the corpus `knows`, from its digest alone."""
        same = self._by_content.get(split_digest(digest)[0])
        if not same:
            if not len(self._by_name[name].counted):
                raise self._changed(name)
            return True
        if self.has_text and not same.has_sentences:
            return True
        self._note_duplicate(name, digest, same.name, same.digest)
        return False

    def admit(self, new: list[Counted], settled: list[Counted], *, review: bool = False) -> None:
        """`settled` sources come from a corpus, and count as they did there. With `review`, some others are gone."""
        carried = [self._enter(each, np.where(each.spare, Fate.SPARE, Fate.COUNTED)) for each in settled]  # type: ignore[arg-type]
        entries = [entry for entry in map(self._by_identity, new) if entry]
        everything = [*(row.counted for row in self._stored), *(entry.text for entry in self.entries.values())]
        holdings = Holdings(everything)
        for row in self._stored:
            holdings.add(row.source.id, row.counted)
        for entry in carried:
            holdings.add(entry.id, entry.text[entry.fates == Fate.COUNTED])
        for entry in entries:
            if entry.stored and not len(entry.stored.counted):
                holdings.add(entry.id, entry.text)
        for entry in carried if review else ():
            _review(entry, holdings)
        self._leave_out_repeats([entry for entry in entries if len(entry.text)], holdings)

    def addition(self, readings: list[Reading], labels: Mapping[str, str]) -> Addition:
        """`labels` go to the sources that do not come from a corpus."""
        entries = self.entries.values()
        portions = (portion for reading in readings for portion in self._portions(reading, labels))
        restores = any((entry.fates == Fate.RESTORED).any() for entry in entries)
        rows = [_renamed(entry.row(self.has_text), self.known_as.get(entry.counted)) for entry in entries]
        return Addition(rows, portions, restores)

    def summarize(self) -> None:
        """Put what was admitted into the report."""
        report, total = self._report, Statistics()
        for counted, entry in self.entries.items():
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

    def _enter(self, counted: Counted, fates: Array, stored: SourceRow | None = None) -> Entry:
        entry = Entry(counted, stored.source.id if stored else next(self._ids), fates.astype(np.int8), stored)
        self.entries[counted] = entry
        self._names.setdefault(entry.id, counted.name)
        return entry

    def _by_identity(self, counted: Counted) -> Entry | None:
        """Settle what a source's digest and name can: that it is a copy, or a stored source that has more to give."""
        content, text = split_digest(counted.digest)[0], counted.outline["fingerprint"]
        same = self._by_content.get(content)
        if same and (same.has_sentences or not self.has_text or same.id in self._renewed):
            self._note_duplicate(counted.name, counted.digest, same.name, same.digest)
            return None
        if first := self._met.get(content):
            self._note_duplicate(counted.name, counted.digest, first.name, first.digest)
            return None
        self._met[content] = counted
        fates = np.full(len(text), Fate.COUNTED)
        stored = self._by_id[same.id] if same else self._by_name.get(counted.name)
        if not stored:
            return self._enter(counted, fates)
        if stored.source.id in self._renewed:
            raise self._changed(counted.name)
        self._renewed.add(stored.source.id)

        was_read = among(text, np.concatenate([stored.counted, stored.spare]))
        if same and not len(stored.counted):  # from the first stored format, which kept no fingerprints
            was_read[:] = True
        elif np.count_nonzero(was_read) < len(stored.counted) + len(stored.spare):
            raise self._changed(counted.name)
        if stored.source.has_sentences or not self.has_text:
            fates[was_read] = Fate.DROPPED
        else:
            self._check_language(counted, stored.source)
            fates[was_read] = Fate.RESTORED
            fates[among(text, stored.spare)] = Fate.SPARE
        return self._enter(counted, fates, stored)

    def _leave_out_repeats(self, entries: list[Entry], holdings: Holdings) -> None:
        """The smaller sources go first, so that parts are kept and their union is left out."""
        new = [entry.text[entry.fates == Fate.COUNTED] for entry in entries]
        are_parts = len(new) > 1 and holdings.has_all(joined(new, np.int64))
        for entry, text in sorted(zip(entries, new, strict=True), key=lambda pair: len(pair[0].text)):
            own = holdings.take_out(entry.id) if entry.stored else _NONE
            repeated, holders = holdings.overlap(text, is_part=are_parts)
            holdings.add(entry.id, np.concatenate([own, text[~repeated]]))
            entry.fates[np.flatnonzero(entry.fates == Fate.COUNTED)[repeated]] = Fate.SPARE
            known = int(np.count_nonzero(entry.fates == Fate.DROPPED))
            names = [self._names[holder] for holder in ([entry.id, *holders] if known else holders)]
            if not (entry.fates <= Fate.RESTORED).any():
                del self.entries[entry.counted]
                self._report.duplicates[entry.counted.name] = listed(names)
            elif names:
                self._report.left_out[entry.counted.name] = LeftOut(known + int(repeated.sum()), listed(names))

    def _portions(self, reading: Reading, labels: Mapping[str, str]) -> Iterator[Portion | Tally]:
        entries = [self.entries.get(counted) for counted in reading.counted]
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
                    yield Portion(fate, _as_stored(piece.select(fates == fate), entries, labels))

    def _note_duplicate(self, name: str, digest: str, first: str, first_digest: str) -> None:
        details, first_details = split_digest(digest)[1], split_digest(first_digest)[1]
        if first_details and details != first_details:
            raise InputError(
                name,
                None,
                f"it has the same counts as {'when it was imported' if first == name else first}, but its transitive "
                f"or token columns have changed, so adding it to {self._report.corpus!r} would count them twice",
                "Import all the corpus's tables again with --replace, or import it into another --corpus.",
            )
        if details and not first_details:
            self._report.partly_compared.append(name)
        self._report.duplicates[name] = first

    def _changed(self, name: str) -> InputError:
        return InputError(
            name,
            None,
            f"it has changed since it was loaded into {self._report.corpus!r}, and does not just add to what it held, "
            "so its old content would count beside the new",
            "Load all the corpus's files again with --replace, take the old content out with `depstore remove` and "
            "load it then, or load it into another --corpus.",
        )

    def _check_language(self, counted: Counted, stored: StoredSource) -> None:
        if counted.language != stored.language:
            raise InputError(
                counted.name,
                None,
                f"it was counted by the rules of the language {stored.language!r}, so its sentences must follow them",
                f"Load it with --language {stored.language}.",
            )


def _renamed(row: SourceRow, earlier: SourceRow | None) -> SourceRow:
    if not earlier:
        return row
    source = row.source._replace(name=earlier.source.name, is_stream=earlier.source.is_stream)
    return row._replace(source=source, loaded=earlier.loaded)


def _review(entry: Entry, holdings: Holdings) -> None:
    """Let those of a source's spare sentences count that no other source has any longer."""
    spare = np.flatnonzero(entry.fates == Fate.SPARE)
    if len(spare):
        holdings.take_out(entry.id)
        entry.fates[spare[~holdings.overlap(entry.text[spare]).repeated]] = Fate.COUNTED
        holdings.add(entry.id, entry.text[entry.fates == Fate.COUNTED])


def _as_stored(sentences: Sentences, entries: list[Entry | None], labels: Mapping[str, str]) -> Sentences:
    """With the sources' ids in place of their numbers, and with their labels."""
    if not sentences.text:
        return sentences
    origins = []
    for origin in sentences.text.original.origins:
        entry = entries[origin.source]
        if entry and entry.counted.spare is None:
            origin = origin._replace(metadata=origin.metadata | dict(labels))
        origins.append(origin._replace(source=entry.id if entry else -1))
    return sentences.with_origins(origins, sentences.text.original.origin_numbers)
