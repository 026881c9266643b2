"""DTFit: people's ratings of whole events, against the plausibility that a sheet of stimuli gets."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from depstore import open_table
from depstore.evaluation._files import files_of
from depstore.evaluation._items import RatedEvents, Task
from depstore.evaluation._rated import correlation
from depstore.evaluation._systems import Miss, Outcome, Systems

_NAME = "TypicalityRatings_{}.sentences"
_PARTS = ("Pairs", "Triples", "Instr")


def dtfit(path: Path) -> dict[str, Task]:
    """Each file is a part, whatever its roles."""
    start, end = _NAME.split("{}")
    folder = path if path.is_dir() else path.parent
    others = sorted(file.name.removeprefix(start).removesuffix(end) for file in folder.glob(_NAME.format("*")))
    files = files_of(path, {part: _NAME.format(part) for part in (*_PARTS, *others)})
    return {part: _read(file) for part, file in files.items()}


def _read(file: Path) -> RatedEvents:
    with open_table(file, {"mean_rat": (), "sentence": ()}, required=["mean_rat", "sentence"]) as table:
        rows = [(table.word(row, "sentence"), [table.number(row, "mean_rat")]) for row in table]
    return RatedEvents(file, [sentence for sentence, _ in rows], [rating for _, rating in rows])


def outcomes(systems: Systems, task: RatedEvents) -> Iterator[Outcome]:
    rows = systems.corpus.thematic_fit(task.sheet).records()
    scores = np.array([row["plausibility"] for row in rows], float)
    unscored = np.flatnonzero(np.isnan(scores)).tolist()
    misses = [Miss(index, task.sentences[index], rows[index]["note"]) for index in unscored]
    yield correlation(systems.recipe.name, task.ratings, scores, ~np.isnan(scores))._replace(misses=misses)
