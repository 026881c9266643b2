"""What the commands share: the store and corpus to use, the recipe, and the way to print."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click

from depstore import Corpus, Store, Table, UsageError, connect
from depstore.choices import RECIPE_OPTIONS, RECIPES
from depstore.terminal import visible, visible_lines

if TYPE_CHECKING:
    from depstore import Scores, Senses

Function = TypeVar("Function", bound=Callable[..., Any])


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta[f"depstore.{option.name}"] = value


def setting(name: str) -> Any:
    """The value of a shared option, whether it came before the subcommand or after it."""
    return click.get_current_context().meta.get(f"depstore.{name}")


def combined(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _shared(name: str, **attributes: Any) -> Callable[[Any], Any]:
    return click.option(name, expose_value=False, callback=_remember, **attributes)


shared_options = combined(
    _shared(
        "--db", metavar="TARGET", help="A folder or a postgresql:// URL. [default: $DEPSTORE_DB or ./depstore-data]"
    ),
    _shared("--corpus", metavar="NAME", help="The corpus. Not needed while there is one."),
    _shared("--format", type=click.Choice(["table", "json", "csv", "tsv"]), help="How to print. [default: table]"),
)
topn_option = click.option("-n", "--topn", type=click.IntRange(min=0), default=10, show_default=True, help="How many.")
sense_option = click.option(
    "--sense", type=click.IntRange(min=1), help="Only a word's hits in this one of its word-senses."
)
columns_option = click.option(
    "--columns",
    metavar="NAMES",
    help="The columns of parsed files that do not show them, as in form,lemma,xpos,id,head,deprel.",
)
encoding_option = click.option("--encoding", default="utf-8", show_default=True, help="The encoding of the text.")
parse_option = _shared("--parse", metavar="SPACY_MODEL", help="Parse plain text with this spaCy model, or with none.")
recipe_options = combined(
    click.option("--recipe", type=click.Choice(RECIPES), help="[default: default]"),
    *(
        click.option(f"--{name}", type=click.Choice(choices), help="Vary the recipe.")
        for name, choices in RECIPE_OPTIONS.items()
    ),
    click.option("--min-contexts", type=click.IntRange(min=0), help="Leave rarer words out of classes and neighbours."),
    click.option("--top", type=click.IntRange(min=1), help="R: how many of each word's contexts to use."),
    click.option("--steps", type=click.IntRange(min=0), help="Compose only so many dependencies."),
    parse_option,
)


def command(name: str | None = None) -> Callable[[Callable[..., Any]], click.Command]:
    return lambda function: shared_options(click.command(name or function.__name__.replace("_", "-"))(function))


def open_store(*, create: bool = False) -> Store:
    return connect(setting("db"), create=create)


@contextmanager
def open_corpus() -> Iterator[Corpus]:
    with open_store() as store:
        corpus = store.corpus(setting("corpus"))
        corpus.parser = chosen_parser()
        yield corpus


def show(table: Table[Any]) -> None:
    """Print a result. Where the format has no room for its title, that goes to standard error."""
    format = setting("format") or "table"
    if format != "table" and table.title:
        tell(table.title)
    text = table.format(format)
    if sys.stdout.isatty():  # a file or a pipe gets the cells as they are
        text = visible_lines(text)
    click.echo(text, color=True)  # or click would strip what looks like a colour from users' text


def show_judgements(name: str, phrases: Sequence[str], composed: "list[Senses]", scores: "Scores") -> None:
    """Print a score for each phrase that has one, and then fail with the reasons why any other has none."""
    if len(scores.errors) < len(phrases):
        rows = zip(phrases, (senses.reading for senses in composed), scores.tolist(), strict=True)
        show(Table(rows, ("phrase", "reading", name)))
    if scores.errors:
        reasons = (f"{phrases[place][:80]}: {error}" for place, error in scores.errors.items())
        raise UsageError("\n".join(reasons) if len(phrases) > 1 else str(scores.errors[0]))


def tell(message: object) -> None:
    click.echo(visible(str(message)), err=True)


def chosen_parser() -> str | Literal[False] | None:
    name: str | None = setting("parse")
    return False if name == "none" else name
