"""The options of the composition engine, and the two named recipes."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

from depstore._checks import checked_choice, whole_number
from depstore._ids import STORED_TOP
from depstore.errors import UsageError

Order = Literal["right-to-left", "left-to-right", "listed", "least-ambiguous", "both"]
Operator = Literal["blend", "multiply", "add"]
Classes = Literal["best", "top"]
Scaling = Literal["unit-log", "log", "raw"]
Objects = Literal["lemma", "lemma+rel"]
Readout = Literal["aligned", "sentence", "head", "dependent"]
CHOICES: dict[str, tuple[str, ...]] = {
    name: get_args(kind)
    for name, kind in (
        ("order", Order),
        ("operator", Operator),
        ("classes", Classes),
        ("scaling", Scaling),
        ("objects", Objects),
        ("readout", Readout),
    )
}


@dataclass(frozen=True)
class Recipe:
    """How to compose. `Recipe()` is the default recipe, and `Recipe.named("paper", operator="add")` varies one."""

    name: str = "default"
    order: Order = "right-to-left"
    """The order of the dependencies. "both" is the mean of the two directions."""
    operator: Operator = "blend"
    """How preferences restrict a sense. "blend" multiplies, and adds a little of both factors."""
    classes: Classes = "best"
    """"top": the words that keep the context in their top R, less the word itself, summed as they are.
    "best": the words most associated with it, and with its other word in any relation, weighted by that."""
    scaling: Scaling = "unit-log"
    """Use weights as they are, as ln(1 + weight), or as ln(1 + weight / 4) with each vector at length 1."""
    objects: Objects = "lemma"
    """"lemma+rel" gives a word the vector of one position: only its contexts in one relation and direction."""
    readout: Readout = "aligned"
    """Which senses make two phrases' similarity."""
    top: int | None = STORED_TOP
    """R. None is the corpus's."""
    min_contexts: int = 0
    """Leaves words with fewer distinct contexts out of classes and neighbours."""
    steps: int | None = None
    """Compose only so many dependencies, for partial compositions."""

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            checked_choice(option, getattr(self, option), choices)
        for option, lowest in (("top", 1), ("min_contexts", 0), ("steps", 0)):
            if getattr(self, option) is not None or option == "min_contexts":
                object.__setattr__(self, option, whole_number(option, getattr(self, option), lowest))

    @classmethod
    def named(cls, recipe: "str | Recipe" = "default", **options: Any) -> "Recipe":
        """The recipe "default" or "paper", or a given one, with any options changed that are not None."""
        base = recipe if isinstance(recipe, Recipe) else RECIPES[checked_choice("recipe", recipe, RECIPES)]
        return base.varied(**options)

    def varied(self, **options: Any) -> Self:
        if unknown := options.keys() - vars(self).keys():
            raise UsageError(f"A recipe has no option {min(unknown)!r}. Choose from: {', '.join(vars(self))}.")
        changes = {option: value for option, value in options.items() if value is not None}
        if isinstance(order := changes.get("order"), str):
            changes["order"] = order.replace("_", "-").replace(" ", "-")
        return replace(self, **changes) if changes else self


RECIPES = {
    "default": Recipe(),
    "paper": Recipe("paper", operator="multiply", classes="top", scaling="raw", readout="sentence", top=None),
}
