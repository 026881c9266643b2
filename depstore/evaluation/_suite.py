"""`evaluate`: read a set, score it with a recipe and the baselines, and tabulate the results."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from depstore import Corpus, Recipe, UsageError
from depstore.choices import SETS, checked_name, checked_path
from depstore.evaluation import (
    _ambiguous,
    _definitions,
    _events,
    _induction,
    _language_model,
    _lexsub,
    _observed,
    _own,
    _pseudowords,
    _published,
    _rated,
    _substitution,
    _use_pairs,
    _use_sets,
    _uses,
)
from depstore.evaluation._encoders import Encoders
from depstore.evaluation._items import (
    AmbiguousWords,
    Blanks,
    Definitions,
    LabelledUses,
    Rated,
    RatedEvents,
    RatedUses,
    SameOrNot,
    Task,
    UseTask,
)
from depstore.evaluation._observed import Experiment, Sample
from depstore.evaluation._pseudowords import Pseudowords
from depstore.evaluation._report import Evaluation, names_of, setting, tabulated
from depstore.evaluation._systems import Outcome, Systems

PathOrPairs = str | os.PathLike[str] | Iterable[Any]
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
    "nctti": _published.nctti,
    "dtfit": _events.dtfit,
    "lexsub2007": _lexsub.lexsub2007,
    "gamallo2021": _published.gamallo2021,
    "wic": _use_sets.wic,
    "coarsewsd": _use_sets.coarsewsd,
    "induction": _use_sets.induction,
    "scws": _use_sets.scws,
    "sawc": _use_sets.sawc,
}
_SCORERS = {
    Rated: _rated,
    RatedEvents: _events,
    Definitions: _definitions,
    Blanks: _substitution,
    RatedUses: _use_pairs,
    SameOrNot: _use_pairs,
    AmbiguousWords: _ambiguous,
    LabelledUses: _induction,
    Sample: _observed,
    Pseudowords: _pseudowords,
}
BASELINES = ("head", "additive", "multiplicative")


def evaluate(
    corpus: Corpus,
    name: str,
    path: PathOrPairs,
    *,
    recipe: str | Recipe | Sequence[str | Recipe] | None = None,
    baselines: bool | str | Iterable[str] = True,
    sbert: str | None = None,
    bert: str | None = None,
    gpt2: str | None = None,
    parts: str | Iterable[str] | None = None,
    seed: int = 0,
    encoding: str | None = None,
    **options: Any,
) -> Evaluation:
    """Score a corpus on one of `SETS`, read from its file or folder.

    For "pairs" the path is your own table of rated pairs, or a list of (a, b, rating), and for "observed" and
    "pseudowords" it is CoNLL-U that the corpus lacks. There is a row for each part of the set and each system: the
    recipe (varied by `options`), the `baselines` (all, none, or some of `BASELINES`), and the models `sbert` and
    `bert`. A list of recipes is scored on one reading, each with its own baselines. `encoding` is that of your own
    files. The sets of words in sentences (wic, coarsewsd, scws, sawc) are parsed by `corpus.parser`. So is
    "induction", which scores `disambiguate` on the files of coarsewsd. `gpt2` adds a language model,
    for dtfit, nctti and reddy2011.
    """
    if not isinstance(seed, int) or seed < 0:
        raise UsageError(f"seed must be a whole number from 0 up, not {seed!r}.")
    if isinstance(baselines, bool):
        baselines = BASELINES if baselines else ()
    (name,), chosen = _chosen("set", [name], SETS), _chosen("baseline", baselines, BASELINES)
    encoders = Encoders(checked_name("the Sentence-BERT model", sbert), checked_name("the BERT model", bert))
    given = list(recipe) if isinstance(recipe, Iterable) and not isinstance(recipe, str) else [recipe]
    recipes = [Recipe.named("default" if each is None else each, **options) for each in given or [None]]
    conditions = [setting(option, value) for option, value in options.items() if value is not None]
    if name in ("observed", "pseudowords", "induction") and not encoders.is_empty:
        raise UsageError(
            f"An encoder's vectors cannot be compared with the corpus's, as {name} needs. Leave out the model."
        )
    if checked_name("the GPT-2 model", gpt2) and name not in _language_model.SETS:
        raise UsageError(f"GPT-2 is a baseline only for {', '.join(_language_model.SETS)}. Leave out the model.")
    if name == "dtfit" and not encoders.is_empty:
        raise UsageError("An encoder does not judge events. Name a language model with --gpt2 or gpt2= instead.")
    if name == "observed":
        parts = _chosen("part", parts, tuple(_observed.KINDS))
        experiment = Experiment(corpus, path, parts, encoding)
        tasks: Mapping[str, Task | Sample | Pseudowords] = {part: experiment.sample(part, seed) for part in parts}
        conditions.append(str(experiment))
    elif name == "pseudowords":
        parts = _chosen("part", parts, tuple(_pseudowords.TAGS))
        tasks = _pseudowords.drawn(corpus, path, parts, seed, encoding)
    else:
        tasks = read_set(name, path, encoding)

    outcomes: list[tuple[str, Outcome]] = []
    for part in _chosen("part", parts, tuple(tasks)):
        task = tasks[part]
        if isinstance(task, UseTask):
            task = task._replace(uses=_uses.parsed(corpus, task.uses))
        found = list(_of_recipes(corpus, recipes, chosen, task))
        if not encoders.is_empty:
            found += _scorer(task).encoded(corpus, encoders, task)
        if gpt2 and isinstance(task, Rated | RatedEvents):
            found.append(_language_model.outcome(gpt2, task))
        outcomes += [(f"{name} {part}".strip(), outcome) for outcome in found]
    return tabulated(outcomes, ", ".join([f"{name} on {corpus.name}", *conditions]), seed)


def read_set(name: str, source: PathOrPairs, encoding: str | None = None) -> dict[str, Task]:
    """A set's parts by name. The only part of a set has the name ""."""
    if isinstance(source, str | os.PathLike):
        path = checked_path("the set's file or folder", source)
        return PUBLISHED[name](path) if name in PUBLISHED else {"": _own.read_pairs(path, encoding)}
    if name in PUBLISHED or not isinstance(source, Iterable):
        raise UsageError(f"The set {name} is read from its file or folder, not from {source!r:.80}.")
    return {"": _own.listed_pairs(source)}


def _chosen(kind: str, names: str | Iterable[str] | None, choices: tuple[str, ...]) -> tuple[str, ...]:
    """The choices that the names mean, in any letter case; all of them for None."""
    if names is None:
        return choices
    spellings, names = {each.lower(): each for each in choices}, [names] if isinstance(names, str) else list(names)
    if unknown := [name for name in names if str(name).lower() not in spellings]:
        remedy = f"Choose from: {', '.join(choices)}." if any(choices) else "This set has no parts."
        raise UsageError(f"There is no {kind} {unknown[0]!r}. {remedy}")
    return tuple(dict.fromkeys(spellings[name.lower()] for name in names))


def _of_recipes(
    corpus: Corpus, recipes: Sequence[Recipe], baselines: Sequence[str], task: Task | Sample | Pseudowords
) -> Iterator[Outcome]:
    for recipe, name in zip(recipes, names_of(recipes), strict=True):
        for outcome in _scorer(task).outcomes(Systems(corpus, recipe, baselines), task):
            if outcome.system == recipe.name:
                yield outcome._replace(system=name)
            else:
                yield outcome._replace(system=f"{outcome.system} ({name})") if len(recipes) > 1 else outcome


def _scorer(task: Task | Sample | Pseudowords) -> Any:
    """The module with the `outcomes` of a recipe and its baselines, and the `encoded` ones of the encoders."""
    return _SCORERS[type(task)]
