"""Working through many items, where one that cannot be used spoils no other."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from depstore._parallel import in_threads
from depstore._session import Session
from depstore.compose import Recipe
from depstore.errors import DepstoreError, UsageError
from depstore.phrases._reader import attempt
from depstore.workbench._composer import Composer, Options, recipe_for
from depstore.workbench._operands import Operand, is_made

_BATCH, _THREADS = 100, 2
_Result = TypeVar("_Result")


class Scores(np.ndarray[Any, np.dtype[np.float64]]):
    """An array with a score for each item of a batch. `errors` says, by their places, why some are NaN."""

    errors: dict[int, DepstoreError]

    @classmethod
    def of(cls, outcomes: Sequence[float | DepstoreError]) -> "Scores":
        scores = np.array([math.nan if isinstance(each, DepstoreError) else each for each in outcomes], float).view(cls)
        for place in np.flatnonzero(np.isnan(scores)).tolist():
            outcome = outcomes[place]
            is_error = isinstance(outcome, DepstoreError)
            scores.errors[place] = outcome if is_error else UsageError("It has no score, since a vector is empty.")  # type: ignore[assignment]
        return scores

    def __array_finalize__(self, source: object) -> None:
        self.errors = {}  # a slice has other places

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from scores is a plain array."""
        return array[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scores.of, ([self.errors.get(place, score) for place, score in enumerate(self.tolist())],)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def in_batches(
    session: Session,
    options: Options,
    groups: Sequence[Sequence[Any] | DepstoreError],
    function: Callable[..., _Result],
    prepare: Callable[[Composer, list[Operand]], list[Operand]] = Composer.composed,
) -> list[_Result | DepstoreError]:
    """For each group of items, `function(composer, *their operands)`, or why one of the items cannot be used.

    Groups go in batches that have one recipe. While one thread waits for the server or sums classes, another composes.
    `function` may also return an error. `prepare` first gets each batch's operands, and gives them back.
    """
    session = session.without_suggestions()
    usual = recipe_for(options)
    places: dict[Recipe | None, list[tuple[int, Sequence[Any]]]] = defaultdict(list)
    results: dict[int, _Result | DepstoreError] = {}
    for place, group in enumerate(groups):
        if isinstance(group, DepstoreError):
            results[place] = group
        elif not any(map(is_made, group)):
            places[None].append((place, group))
        elif isinstance(recipe := attempt(recipe_for, options, group), DepstoreError):
            results[place] = recipe
        else:
            places[recipe].append((place, group))

    def work(job: tuple[Recipe, list[tuple[int, Sequence[Any]]]]) -> list[tuple[int, _Result | DepstoreError]]:
        composer, batch = Composer(session, job[0]), job[1]
        found = composer.operands([item for _, group in batch for item in group])
        prepared = iter(prepare(composer, [each for each in found if isinstance(each, Operand)]))
        rest, outcomes = (next(prepared) if isinstance(each, Operand) else each for each in found), []
        for place, group in batch:
            operands = [next(rest) for _ in group]
            error = next((each for each in operands if isinstance(each, DepstoreError)), None)
            outcomes.append((place, error or function(composer, *operands)))
        return outcomes

    jobs = [
        (recipe or usual, some[start : start + _BATCH])
        for recipe, some in places.items()
        for start in range(0, len(some), _BATCH)
    ]
    # It waits for its threads, since they use this call's connection.
    done = in_threads(work, jobs, _THREADS, waits=True) if len(jobs) > 1 else map(work, jobs)
    results.update(chain.from_iterable(done))
    return [results[place] for place in range(len(groups))]
