"""Counting the sentences that two words share."""

from depstore._arrays import Array, brief

_STRIDE = 16


@brief
def shared_keys(few: Array, many: Array, last: int) -> tuple[int, int]:
    """Of two rising arrays: how many of the first are at most `last`, and how many of those are in the second."""
    asked = shared = at = 0
    for key in few:
        if key > last:
            break
        asked += 1
        while at + _STRIDE < len(many) and many[at + _STRIDE] <= key:
            at += _STRIDE
        found = 0
        for other in many[at : at + _STRIDE]:
            found |= other == key
        shared += found
    return asked, shared
