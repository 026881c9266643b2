"""The stretch of a sentence that shows some of its words together: *state-owned bank*."""

import re
from collections.abc import Iterable

_MOST_HYPHENS = 3
_LONGEST_GAP = 4
_SPURIOUS_SPACE = re.compile(r" (?=[-,.;:!?%)]|['’]s\b|n['’]t\b)|(?<=[-(]) |(?<=s) (?=['’] )")


def surface(pieces: list[str], places: Iterable[int]) -> str:
    """`pieces` are the sentence's tokens, each with the space after it, and `places` count them from 0."""
    lacks_spacing = all(piece.endswith(" ") for piece in pieces[:-1] if piece)  # its file had no SpaceAfter
    hyphens = ("-", "- ") if lacks_spacing else ("-",)
    spans = [_whole_word(pieces, place, hyphens) for place in sorted(places)]
    start, stop = spans[0]
    stretches = []
    for next_start, next_stop in spans[1:]:
        if next_start - stop > _LONGEST_GAP:
            stretches.append(pieces[start:stop])
            start = next_start
        stop = max(stop, next_stop)
    text = " … ".join("".join(stretch).strip() for stretch in (*stretches, pieces[start:stop]))
    return _SPURIOUS_SPACE.sub("", text) if lacks_spacing else text


def _whole_word(pieces: list[str], place: int, hyphens: tuple[str, ...]) -> tuple[int, int]:
    """A token's span, with the rest of its multiword token and its hyphenated parts."""
    start, stop = place, place + 1
    while start > 0 and not pieces[start]:
        start -= 1
    for _ in range(_MOST_HYPHENS):
        if start >= 2 and pieces[start - 1] in hyphens:
            start -= 2
        if stop + 2 <= len(pieces) and pieces[stop] in hyphens:
            stop += 2
    return start, stop
