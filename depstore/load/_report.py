"""What a load did."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from depstore._tables import Table
from depstore.errors import InputError
from depstore.terminal import some_of, visible

_LISTED, _NAMED = 10, 3


class LeftOut(NamedTuple):
    sentences: int
    held_by: str
    """The sources that already gave them."""


@dataclass
class LoadReport:
    """The result of `Store.load`. The numbers are those of this load, not of the whole corpus."""

    corpus: str
    loaded: list[str] = field(default_factory=list)
    """The sources that were added."""
    duplicates: dict[str, str] = field(default_factory=dict)
    """Each source that was skipped, and the earlier one with the same content."""
    partly_compared: list[str] = field(default_factory=list)
    """Those of them that were compared by their counts alone, with a table that depstore 1.0 imported."""
    left_out: dict[str, LeftOut] = field(default_factory=dict)
    """The sources that were added in part, since the corpus held the rest."""
    restored: list[str] = field(default_factory=list)
    """The sources whose counts the corpus had, and whose sentences it now keeps too."""
    resumed: list[str] = field(default_factory=list)
    """The sources that an interrupted load had already counted."""
    passed_over: list[str] = field(default_factory=list)
    """The files in the given folders whose names have other endings."""
    empty: list[str] = field(default_factory=list)
    """The files of raw text that held no sentence."""
    sentences: int = 0
    tokens: int = 0
    dependencies: int = 0
    missing_lemmas: int = 0
    """Content words that took their form as their lemma."""
    skipped: int = 0
    """Bad sentences left out under `skip_bad`."""
    faults: list[InputError] = field(default_factory=list)
    """Where and why, for the first hundred of them."""
    untaken: dict[str, int] = field(default_factory=dict)
    """Dependencies between content words that no rule took, by label."""
    schemes: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    seconds: float = 0.0
    has_labels: bool = False

    def as_table(self) -> Table[tuple[Any, ...]]:
        """The numbers, as one row."""
        names = ("corpus", "sentences", "tokens", "dependencies", "missing_lemmas", "skipped", "seconds", "loaded")
        return Table([tuple(getattr(self, name) for name in names)], names)

    def __repr__(self) -> str:
        lines = [f"Nothing new to load into {self.corpus!r}."]
        if self.loaded:
            amounts = [
                _amount(number, noun)
                for number, noun in (
                    (self.sentences, "sentence"),
                    (self.tokens, "token"),
                    (self.dependencies, "dependency"),
                )
                if number or self.tokens
            ]
            source = _amount(len(self.loaded), "source")
            lines = [f"Loaded {source} into {self.corpus!r} in {self.seconds:.1f} s: {', '.join(amounts)}."]
        if self.restored:
            kept = f"Kept the sentences of {_amount(len(self.restored), 'source')} that {self.corpus!r} had counted."
            lines = [*lines, kept] if self.loaded else [kept]
        if self.tokens:
            lines.append(f"Label scheme: {', '.join(self.schemes)}. Language: {', '.join(self.languages)}.")
        if self.resumed:
            lines.append(f"Resumed: {_amount(len(self.resumed), 'source')} had been counted by an interrupted load.")
        if self.missing_lemmas:
            lines.append(f"{_amount(self.missing_lemmas, 'content word')} with no lemma took the form instead.")
        if self.untaken:
            labels = ", ".join(f"{label} {count:,}" for label, count in self.untaken.items())
            lines.append(
                f"No rule took {_amount(sum(self.untaken.values()), 'dependency')} between content words: {labels}."
            )
        repeats = [
            f"{name} is already loaded" if first == name else f"{name} is already loaded as {first}"
            for name, first in self.duplicates.items()
        ]
        lines += _listing(f"Skipped {_amount(len(repeats), 'source')}", repeats, len(repeats))
        parts = [
            f"{_amount(sentences, 'sentence')} of {name}, "
            + ("from when it was last loaded" if held_by == name else f"already loaded from {held_by}")
            for name, (sentences, held_by) in self.left_out.items()
        ]
        lines += _listing(f"Left out a part of {_amount(len(parts), 'source')}", parts, len(parts))
        if self.has_labels and (repeats or parts):
            lines.append(
                "What the corpus held keeps its labels. To change them, `remove` its source and load it again."
            )
        if self.partly_compared:
            lines.append(
                "Only the counts were compared, since depstore 1.0 kept no checksum of a table's other columns. "
                "If you corrected its transitive or token columns, import all the tables again with --replace."
            )
        lines += _listing(
            f"Passed over {_amount(len(self.passed_over), 'file')} by name", self.passed_over, len(self.passed_over)
        )
        lines += _listing(f"Found no text in {_amount(len(self.empty), 'file')}", self.empty, len(self.empty))
        faults = [f"{fault.source}, line {fault.line}: {fault.cause}" for fault in self.faults]
        lines += _listing(f"Skipped {_amount(self.skipped, 'bad sentence')}", faults, self.skipped, len(faults))
        return "\n".join(map(visible, lines))


def listed(names: list[str]) -> str:
    """A few of the names, on one line."""
    return some_of(names, _NAMED)


def _amount(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else noun[:-1] + 'ies' if noun.endswith('y') else noun + 's'}"


def _listing(heading: str, items: list[str], total: int, most: int = _LISTED) -> list[str]:
    rest = [f"and {total - most:,} more"] if total > most else []
    return [f"{heading}:", *(f"  {item}" for item in items[:most] + rest)] if total else []
