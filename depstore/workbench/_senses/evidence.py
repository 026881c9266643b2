"""The collocates, frames and examples of the hits that have one sense."""

from collections import Counter

import numpy as np

from depstore._arrays import Array
from depstore._ids import POSITION, context_parts
from depstore._session import Session
from depstore.results import Collocate, Example
from depstore.storage._pairs import Ids
from depstore.storage._snapshot import Snapshot
from depstore.workbench._senses.inventory import Labelled
from depstore.workbench._senses.uses import read
from depstore.workbench._sketches import Selection, collocates_in, parameters_of

_AFTER_ALL_KEYS = 1 << 31
_JUDGED = 15
"""So many sentences at least compete to be an example."""


def collocates(session: Session, sample: Labelled, sense: int, selection: Selection) -> list[tuple[Ids, Collocate]]:
    contexts, counts = np.unique(sample.partners_of(sense).contexts(0), return_counts=True)
    _, groups = np.unique(contexts & POSITION, return_inverse=True)
    parameters = parameters_of(selection, sample.count(sense))
    is_kept = counts >= parameters["min_count"]
    others, relations, directions, _ = context_parts(contexts[is_kept])
    rows = read(
        session.snapshot,
        "counted_sketch",
        relation_ids=relations,
        directions=directions,
        others=others,
        counts=counts[is_kept],
        totals=np.bincount(groups, counts)[groups][is_kept].astype(np.float64),
        part=sample.hits.part,
        **parameters,
    )
    return collocates_in(session, sample.entry, rows)


def frame_counts(sample: Labelled, sense: int) -> list[tuple[str, int]]:
    """The commonest first."""
    counts = Counter(sample.hits.frames[sample.senses == sense].tolist())
    return sorted(((sample.hits.frame_names[frame], count) for frame, count in counts.items()), key=_by_count)


def _by_count(item: tuple[str, int]) -> tuple[int, str]:
    return -item[1], item[0]


def examples(snapshot: Snapshot, groups: list[tuple[Labelled, Array]], limit: int) -> list[list[Example]]:
    """Good sentences for each group, which is a sample and the hits of it that are wanted."""
    found: list[list[Example]] = [[] for _ in groups]
    hits = [_candidates(number, *group, limit) for number, group in enumerate(groups) if group[1].any()]
    if hits and limit:
        numbers, keys, tokens = np.hstack(hits)
        for number, *row in read(snapshot, "examples_among", groups=numbers, keys=keys, tokens=tokens, limit=limit):
            found[number].append(Example(str(groups[number][0].entry.word), *row))
    return found


def _candidates(number: int, sample: Labelled, is_wanted: Array, limit: int) -> Array:
    """Rows of the group's number, keys and tokens. The hits whose sense is clearer than most get the lower keys."""
    hits, margins = sample.hits.where(is_wanted), sample.margins[is_wanted]
    is_clear = np.isin(hits.keys, hits.keys[margins >= np.median(margins)])
    keys = np.where(is_clear, hits.keys, hits.keys + _AFTER_ALL_KEYS)
    is_taken = keys <= np.unique(keys)[: max(limit, _JUDGED)][-1]
    found: Array = np.stack([np.full(len(keys), number), keys, hits.tokens])[:, is_taken]
    return found
