"""The table that `evaluate` returns."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from depstore import Recipe, Table
from depstore.evaluation._metrics import interval, value_of
from depstore.evaluation._systems import Outcome
from depstore.terminal import some_of

_UNKNOWN_SHOWN, _FAULTS_SHOWN = 5, 5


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
    """The share of the items that have no unknown word. The others are in the score too."""
    unscored: int
    """How many items the system had no score for, and so scored 0, or for words in sentences as chance would."""


class Unscored(NamedTuple):
    set: str
    system: str
    item: int
    """Its index, from 0: among your own rows, or among a published set's distinct items."""
    line: int | None
    """In your own file."""
    text: str
    reason: str


class Evaluation(Table[Result]):
    unscored: Table[Unscored]
    """The items that a recipe had no score for, and why."""


def tabulated(outcomes: Sequence[tuple[str, Outcome]], subject: str, seed: int) -> Evaluation:
    """Each outcome comes with the name of its set and part."""
    rows = [_result(name, outcome, seed) for name, outcome in outcomes]
    meaning = "ρ against averaged ratings" if any(row.measure == "rho" for row in rows) else "scores"
    notes = [f"{subject}: {meaning}, with 95% intervals"]
    unknown = Counter(spelling for _, outcome in outcomes for spelling in outcome.unknown)
    if unknown:
        notes.append("unknown: " + some_of([spelling[:40] for spelling, _ in unknown.most_common()], _UNKNOWN_SHOWN))
    if alone := sum({name: outcome.alone for name, outcome in outcomes if outcome.alone}.values()):
        notes.append(f"uses taken without their sentences: {alone:,}")
    faults = {miss.item: miss for _, outcome in outcomes for miss in outcome.misses if miss.is_fault}
    if faults:
        places = [f"item {miss.item}" if miss.line is None else f"line {miss.line}" for miss in faults.values()]
        notes.append("cannot be used: " + some_of(places, _FAULTS_SHOWN))
    table = Evaluation(rows, Result._fields, "; ".join(notes))
    misses = (
        Unscored(name, outcome.system, miss.item, miss.line, miss.text, miss.reason)
        for name, outcome in outcomes
        for miss in outcome.misses
    )
    table.unscored = Table(misses, Unscored._fields)
    return table


def setting(option: str, value: Any) -> str:
    """An option as a title shows it. A function goes by its name."""
    function = getattr(value, "func", value)  # that of a functools.partial
    return f"{option}={getattr(function, '__name__', type(value).__name__) if callable(value) else value}"


def names_of(recipes: Sequence[Recipe]) -> list[str]:
    """Their names, and where several have one name, the options that set them apart."""
    names = []
    for recipe in recipes:
        namesakes = [other.options for other in recipes if other.name == recipe.name]
        differing = [
            setting(option, value)
            for option, value in recipe.options.items()
            if any(other.get(option, value) != value for other in namesakes)
        ]
        names.append(" ".join([recipe.name, *differing]))
    return names


def _result(name: str, outcome: Outcome, seed: int) -> Result:
    return Result(
        name,
        outcome.system,
        outcome.measure,
        value_of(outcome.statistic, outcome.draws),
        *interval(outcome.statistic, outcome.draws, seed),
        outcome.individual,
        len(outcome.is_known),
        float(outcome.is_known.mean()),
        int(outcome.is_unscored.sum()),
    )
