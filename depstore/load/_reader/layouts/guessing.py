"""Telling the columns of a file that does not name them, by what they hold."""

import re
from collections.abc import Callable
from itertools import pairwise

from depstore.load._reader.layouts.tagsets import best_tagset

_MOST = 0.8
_FEATURE = re.compile("=|CASE_[A-Z]")


def guessed_positions(rows: list[list[str]]) -> dict[str, int]:
    """For rows of one width. A field is left out if no column fits it, or if several do."""
    columns = dict(enumerate(map(list, zip(*rows, strict=True))))
    numeric = [place for place, cells in columns.items() if _mostly(cells, _is_number, slips=1)]
    positions = {}
    if counting := [place for place in numeric if _counts_up(columns[place])]:
        positions["ID"] = counting[0]
    heads = [place for place in numeric if place != positions.get("ID") and _mostly(columns.get(place + 1), _is_label)]
    if len(heads) == 1:
        positions["HEAD"], positions["DEPREL"] = heads[0], heads[0] + 1
    rest = [place for place in columns if place not in (*numeric, *positions.values())]
    if not rest:
        return positions
    positions["FORM"] = form = rest.pop(0)
    if tags := best_tagset({place: columns[place] for place in rest}):
        positions["XPOS"] = tags[0]
        rest.remove(tags[0])
    if alike := [place for place in rest if _start_alike(columns[form], columns[place])]:
        positions["LEMMA"] = min(alike, key=lambda place: _is_copy(columns[form], columns[place]))
        rest.remove(positions["LEMMA"])
    for place in rest:
        if "FEATS" not in positions and any(map(_FEATURE.search, columns[place])):
            positions["MISC" if any("SpaceAfter=" in cell for cell in columns[place]) else "FEATS"] = place
        elif tags and "UPOS" not in positions and best_tagset({place: columns[place]}):
            positions["UPOS"], positions["XPOS"] = sorted((tags[0], place))
    return positions


def _mostly(cells: list[str] | None, fits: Callable[[str], bool], slips: int = 0) -> bool:
    """Up to half may be blank, as CoreNLP may leave punctuation without a head."""
    if not cells or not (fitting := sum(map(fits, cells))):
        return False
    blank = cells.count("_")
    return 2 * blank <= len(cells) and fitting + slips >= _MOST * (len(cells) - blank)


def _is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdigit() and len(cell) < 10


def _is_label(cell: str) -> bool:
    return cell[:1].isalpha()


def _counts_up(cells: list[str]) -> bool:
    numbers = [int(cell) for cell in cells if _is_number(cell)]
    steps = [after in (before + 1, numbers[0]) for before, after in pairwise(numbers)]
    return numbers[0] <= 1 and sum(steps) >= 0.95 * len(steps)


def _is_copy(forms: list[str], cells: list[str]) -> bool:
    """A column of the forms in lower case, or in a mended spelling, may stand before the lemmas."""
    return sum(form.lower() == cell.lower() for form, cell in zip(forms, cells, strict=True)) >= 0.97 * len(forms)


def _start_alike(forms: list[str], lemmas: list[str]) -> bool:
    pairs = zip(forms, lemmas, strict=True)
    return 2 * sum(form[:1].lower() == lemma.lstrip("|")[:1].lower() for form, lemma in pairs) >= len(forms)
