"""Deciding what a load adds of the sources that it has read, so that nothing counts twice."""

from itertools import count

import numpy as np

from depstore._arrays import Array, joined
from depstore.errors import InputError
from depstore.load._counting.counted import Counted
from depstore.load._counting.ready_counts import split_digest
from depstore.load._entries import Entry
from depstore.load._merging.overlaps import FEW_SENTENCES, Holdings, Overlap, among, are_coincidences
from depstore.load._report import LeftOut, LoadReport, listed
from depstore.load._writing.addition import Fate, SourceRow
from depstore.storage._catalog import StoredSource

_NONE = np.zeros(0, np.int64)


class Admission:
    """Compares sources with the corpus's `stored` ones and with each other, and says in the report what it leaves out.

    `has_text` is whether their sentences will be kept. `labels` go to those that do not come from a corpus.
    """

    def __init__(
        self, stored: list[SourceRow], has_text: bool, report: LoadReport, labels: dict[str, str] | None = None
    ) -> None:
        self._labels = labels or {}
        self.entries: dict[Counted, Entry] = {}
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

    def _enter(self, counted: Counted, fates: Array, stored: SourceRow | None = None) -> Entry:
        id = stored.source.id if stored else next(self._ids)
        labels = counted.labels
        if labels is None:
            labels = stored.labels | self._labels if stored else self._labels
        entry = Entry(counted, id, fates.astype(np.int8), labels, stored)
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
        by_size = sorted(zip(entries, new, strict=True), key=lambda pair: len(pair[0].text))
        tiny = [pair for pair in by_size if len(pair[0].text) < FEW_SENTENCES]
        overlaps = [_hold(entry, text, holdings, are_parts) for entry, text in tiny]
        if are_coincidences(overlaps):
            for (entry, text), overlap in zip(tiny, overlaps, strict=True):
                holdings.add(entry.id, text[overlap.repeated])
            overlaps = [Overlap.none(text) for _, text in tiny]
        overlaps += [_hold(entry, text, holdings, are_parts) for entry, text in by_size[len(tiny) :]]

        for (entry, _), (repeated, holders) in zip(by_size, overlaps, strict=True):
            entry.fates[np.flatnonzero(entry.fates == Fate.COUNTED)[repeated]] = Fate.SPARE
            known = int(np.count_nonzero(entry.fates == Fate.DROPPED))
            names = [self._names[holder] for holder in ([entry.id, *holders] if known else holders)]
            if not (entry.fates <= Fate.RESTORED).any():
                del self.entries[entry.counted]
                self._report.duplicates[entry.counted.name] = listed(names)
            elif names:
                self._report.left_out[entry.counted.name] = LeftOut(known + int(repeated.sum()), listed(names))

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


def _hold(entry: Entry, text: Array, holdings: Holdings, is_part: bool) -> Overlap:
    """Compare a source's new text with the others, and add what does not repeat them."""
    own = holdings.take_out(entry.id) if entry.stored else _NONE
    overlap = holdings.overlap(text, is_part=is_part)
    holdings.add(entry.id, np.concatenate([own, text[~overlap.repeated]]))
    return overlap


def _review(entry: Entry, holdings: Holdings) -> None:
    """Let those of a source's spare sentences count that no other source has any longer."""
    spare = np.flatnonzero(entry.fates == Fate.SPARE)
    if len(spare):
        holdings.take_out(entry.id)
        entry.fates[spare[~holdings.overlap(entry.text[spare]).repeated]] = Fate.COUNTED
        holdings.add(entry.id, entry.text[entry.fates == Fate.COUNTED])
