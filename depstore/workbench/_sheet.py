"""Which columns of a sheet of stimuli are read as what."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from depstore._checks import checked_name
from depstore._tables import TableFile, open_table
from depstore._tables.files import FilePath
from depstore._tables.header import Wanted
from depstore._words import fold
from depstore.errors import InputError, UsageError
from depstore.phrases._lexicon import Lexicon
from depstore.workbench._roles import CORE, NAMES, role_named

NO_ROLES = {
    "verb": ("verb", "predicate"),
    "phrase": ("phrase", "sentence", "stimulus", "text"),
    "noun": ("noun", "filler", "argument", "arg"),
    "role": ("role", "thematic role", "relation"),
    "target": ("target", "target word", "critical word"),
}
"""The kinds of column that hold no one role, with their headings."""
_HEADINGS = {**NAMES, **NO_ROLES}
DEEP_ROLES = ("agent", "patient", "theme", "arg0", "arg1")
_MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "-", "--", "–", "—")
"""What people, R and spreadsheets write in an empty cell."""
_RELATION_HEADINGS = ("prep_", "case_", "iobj", "obl", "advmod", "xcomp", "ccomp")
"""How the relations begin that a heading names by itself. Others, such as *compound*, are everyday headings too."""


class Sheet:
    """An open table. Each of its `cells` has a row's texts under the kinds of its columns."""

    def __init__(self, lexicon: Lexicon, table: TableFile, named: Mapping[str, str]) -> None:
        self.table, self.rows = table, list(table)
        self._positions = {kind: table.positions[heading] for kind, heading in named.items()}
        if "phrase" in named and named.keys() <= {"phrase", "target"}:
            self._find({"target": _HEADINGS["target"]})
        else:
            headings = (fold(heading.strip()) for heading in table.header)
            relations = [each for each in headings if each in lexicon.relations and each.startswith(_RELATION_HEADINGS)]
            self._find({**_HEADINGS, **{name: (name,) for name in relations}})
        self._pair_noun_with_role(named)
        self._check()
        table.positions = self._positions = dict(sorted(self._positions.items(), key=lambda pair: pair[1]))
        self.cells = [{kind: _cleaned(table.text(row, kind)) for kind in self._positions} for row in self.rows]
        if not any(is_phrase(cells) for cells in self.cells) and "verb" in self._positions:
            self._positions.pop("phrase", None)

    @property
    def kinds(self) -> list[str]:
        return list(self._positions)

    @property
    def names_deep_roles(self) -> bool:
        """Whether it has *agent* and *patient*, which a passive leaves alone, rather than *subject* and *object*."""
        headings = (self.table.header[self._positions[role]] for role in CORE if role in self._positions)
        return any(fold(heading.strip()) in DEEP_ROLES for heading in headings)

    def summary(self) -> str:
        header = [heading.strip() for heading in self.table.header]
        read = ", ".join(f"{header[position]!r} as {kind}" for kind, position in self._positions.items())
        others = [repr(each[:40]) for at, each in enumerate(header) if each and at not in self._positions.values()]
        return f"Read {read}. Not read: {', '.join(others)}." if others else f"Read {read}."

    def _find(self, headings: Mapping[str, Sequence[str]]) -> None:
        """A column of numbers holds no words, though it be headed *subject* or *time*."""
        for kind, names in headings.items():
            found = Wanted(dict.fromkeys(names, ()), (), ()).positions(self.table.header)
            for position in found.values():
                if kind in self._positions or position in self._positions.values():
                    continue
                texts = {str(row.cells[position] or "").strip() for row in self.rows} - {"", *_MISSING}
                if 2 * sum(any(map(str.isalpha, text)) for text in texts) >= len(texts):
                    self._positions[kind] = position

    def _pair_noun_with_role(self, named: Mapping[str, str]) -> None:
        """Each is of use only with the other. The target will do for the noun."""
        positions = self._positions
        if "role" in positions and "noun" not in positions and "target" in positions and "verb" in positions:
            positions["noun"] = positions.pop("target")
        for kind, other in (("noun", "role"), ("role", "noun")):
            if kind in positions and other not in positions:
                if kind in named:
                    raise UsageError(f"A column for the {kind} needs one for the {other}. Name that too.")
                del positions[kind]

    def _check(self) -> None:
        positions = self._positions
        if "verb" in positions and positions.keys() - {"verb", "phrase", "target"}:
            return
        if "phrase" not in positions:
            raise InputError(
                self.table.source.path,
                self.table.header_line,
                f"it needs a phrase, or a verb with an argument, and has words for: {', '.join(positions) or 'none'}",
                "Rename its columns, or name them with --subject, --verb, --object, --phrase or --column.",
            )
        self._positions = {kind: positions[kind] for kind in ("phrase", "target") if kind in positions}


def _cleaned(text: str) -> str:
    return "" if text in _MISSING else unicodedata.normalize("NFC", text)


def is_phrase(cells: Mapping[str, str]) -> bool:
    """Whether a row is read from its phrase. A verb with an argument wins over that."""
    has_argument = any(text for kind, text in cells.items() if kind == "noun" or kind not in NO_ROLES)
    return "phrase" in cells and not (cells.get("verb") and has_argument)


@contextmanager
def open_sheet(lexicon: Lexicon, source: FilePath, columns: Mapping[str, str], encoding: str) -> Iterator[Sheet]:
    """`columns` gives headings to some kinds. If it names the phrase and no role, the phrase is read alone."""
    named = {
        kind if kind in NO_ROLES else role_named(lexicon, kind): checked_name(f"the {kind}'s column", heading)
        for kind, heading in columns.items()
    }
    taken = set(map(fold, named.values()))
    wanted: dict[str, Sequence[str]] = {
        kind: [each for each in names if each not in taken]
        for kind, names in _HEADINGS.items()
        if kind not in named and kind not in taken
    }
    wanted |= dict.fromkeys(named.values(), ())
    with open_table(source, wanted, required=list(named.values()), encoding=encoding) as table:
        yield Sheet(lexicon, table, named)
