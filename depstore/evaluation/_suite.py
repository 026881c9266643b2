"""`evaluate`: read a set, score it with a recipe and the baselines, and tabulate the results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from depstore._checks import checked_name, checked_path
from depstore._tables import Table
from depstore._tables.files import FilePath
from depstore.choices import SETS
from depstore.compose._recipe import Recipe
from depstore.errors import UsageError
from depstore.evaluation import _lexsub, _own, _published
from depstore.evaluation._items import Blanks, Definitions, Rated, Task

if TYPE_CHECKING:
    from depstore.corpus import Corpus
    from depstore.evaluation._observed import Sample
    from depstore.evaluation._systems import Outcome, Systems

PUBLISHED: dict[str, Callable[[Path], dict[str, Task]]] = {
    "gs2011": _published.gs2011,
    "gs2012": _published.gs2012,
    "ml2008": _published.ml2008,
    "ml2010": _published.ml2010,
    "ks2014": _published.ks2014,
    "relpron": _published.relpron,
    "sp10k": _published.sp10k,
    "simlex999": _published.simlex999,
    "reddy2011": _published.reddy2011,
    "lexsub2007": _lexsub.lexsub2007,
    "gamallo2021": _published.gamallo2021,
}
BASELINES = ("head", "additive", "multiplicative")
_UNKNOWN_SHOWN = 5


class Result(NamedTuple):
    set: str
    system: str
    measure: str
    score: float
    """The value of the measure. For "rho", that is against averaged ratings."""
    low: float
    high: float
    """The 95% bootstrap interval of the score."""
    individual: float | None
    """ρ against individual ratings, where the set has them."""
    items: int
    coverage: float
    """The share of the items whose words are all known. The others are in the score too."""
    unscored: int
    """How many items the system had no score for, and so scored 0."""


def evaluate(
    corpus: Corpus,
    name: str,
    path: FilePath,
    *,
    recipe: str | Recipe | Sequence[str | Recipe] | None = None,
    baselines: bool | str | Iterable[str] = True,
    sbert: str | None = None,
    parts: str | Iterable[str] | None = None,
    seed: int = 0,
    encoding: str | None = None,
    **options: Any,
) -> Table[Result]:
    """Score a corpus on one of `SETS`, read from its file or folder.

    For "pairs" the path is your own table of rated pairs, and for "observed" it is CoNLL-U that the corpus lacks.
    There is a row for each part of the set and each system: the recipe (varied by `options`), the `baselines` (all,
    none, or some of `BASELINES`), and the Sentence-BERT model `sbert`. A list of recipes is scored on one reading,
    each with its own baselines. `encoding` is that of your own files.
    """
    from depstore.evaluation._systems import Systems

    if not isinstance(seed, int) or seed < 0:
        raise UsageError(f"seed must be a whole number from 0 up, not {seed!r}.")
    chosen = BASELINES * baselines if isinstance(baselines, bool) else _chosen("baseline", baselines, BASELINES)
    checked_name("the Sentence-BERT model", sbert)
    given = [recipe] if isinstance(recipe, str | Recipe) else list(recipe or ["default"])
    lineups = [
        Systems(corpus, Recipe.named(each, **options), chosen, sbert if number == len(given) else None)
        for number, each in enumerate(given, 1)
    ]
    (name,), conditions = _chosen("set", [name], SETS), [f"{k}={v}" for k, v in options.items() if v is not None]
    if name == "observed":
        from depstore.evaluation._composites import KINDS
        from depstore.evaluation._observed import Experiment

        if sbert is not None:
            raise UsageError("Sentence-BERT's vectors cannot be compared with observed ones. Leave out the model.")
        parts = _chosen("part", parts, tuple(KINDS))
        experiment = Experiment(corpus, path, encoding)
        tasks: Mapping[str, Task | Sample] = {part: experiment.sample(part, seed) for part in parts}
        conditions.append(str(experiment))
    else:
        tasks = read_set(name, path, encoding)
    rows, unknown = [], Counter[str]()
    for part in _chosen("part", parts, tuple(tasks)):
        for systems in lineups:
            for outcome in _outcomes(systems, tasks[part]):
                unknown.update(outcome.unknown)
                is_ambiguous = len(lineups) > 1 and outcome.system not in (systems.recipe.name, sbert)
                system = outcome.system + f" ({systems.recipe.name})" * is_ambiguous
                rows.append(_result(f"{name} {part}".strip(), system, outcome, seed))
    meaning = "ρ against averaged ratings" if any(row.measure == "rho" for row in rows) else "scores"
    title = f"{', '.join([f'{name} on {corpus.name}', *conditions])}: {meaning}, with 95% intervals"
    return Table(rows, Result._fields, title + _unknown_note(unknown))


def _unknown_note(unknown: Counter[str]) -> str:
    commonest, more = (
        (spelling[:40] for spelling, _ in unknown.most_common(_UNKNOWN_SHOWN)),
        len(unknown) - _UNKNOWN_SHOWN,
    )
    return f"; unknown: {', '.join(commonest)}" * bool(unknown) + f" and {more} more" * (more > 0)


def read_set(name: str, path: FilePath, encoding: str | None = None) -> dict[str, Task]:
    """A set's parts by name. The only part of a set has the name ""."""
    path = checked_path("the set's file or folder", path)
    return PUBLISHED[name](path) if name in PUBLISHED else _own.read_pairs(path, encoding)


def _chosen(kind: str, names: str | Iterable[str] | None, choices: tuple[str, ...]) -> tuple[str, ...]:
    """The choices that the names mean, in any letter case; all of them for None."""
    if names is None:
        return choices
    spellings, names = {each.lower(): each for each in choices}, [names] if isinstance(names, str) else list(names)
    if unknown := [name for name in names if str(name).lower() not in spellings]:
        remedy = f"Choose from: {', '.join(choices)}." if any(choices) else "This set has no parts."
        raise UsageError(f"There is no {kind} {unknown[0]!r}. {remedy}")
    return tuple(dict.fromkeys(spellings[name.lower()] for name in names))


def _outcomes(systems: Systems, task: Task | Sample) -> Iterator[Outcome]:
    from depstore.evaluation import _definitions, _rated, _substitution

    if isinstance(task, Rated):
        return _rated.outcomes(systems, task)
    if isinstance(task, Definitions):
        return _definitions.outcomes(systems, task)
    if isinstance(task, Blanks):
        return _substitution.outcomes(systems, task)
    from depstore.evaluation import _observed  # it imports the loader

    return _observed.outcomes(systems, task)


def _result(name: str, system: str, outcome: Outcome, seed: int) -> Result:
    from depstore.evaluation._metrics import interval, value_of

    return Result(
        name,
        system,
        outcome.measure,
        value_of(outcome.statistic, outcome.draws),
        *interval(outcome.statistic, outcome.draws, seed),
        outcome.individual,
        len(outcome.is_known),
        float(outcome.is_known.mean()),
        int(outcome.is_unscored.sum()),
    )
