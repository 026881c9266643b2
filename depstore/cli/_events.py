"""Commands that judge events and idioms, and that norm and find stimuli."""

import gc
from typing import Any

import click

from depstore import UsageError
from depstore.cli._options import (
    combined,
    command,
    encoding_option,
    open_corpus,
    parse_option,
    recipe_options,
    show,
    show_judgements,
    tell,
    topn_option,
)

_COLUMNS = ("subject", "verb", "object", "instrument", "location", "recipient", "time", "noun", "role", "target")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""A long sheet makes many small objects that all stay, and searching them for cycles would take a tenth of its time."""
_phrases = click.argument("phrases", metavar="PHRASE...", nargs=-1, required=True)
_head = click.option("--head", help="The word whose dependent comes next. [default: the phrase's head]")


def _ignored_recipe(function: Any) -> Any:
    """The recipe's options, which these commands accept and do not list, since no recipe changes their results."""
    earlier = len(getattr(function, "__click_params__", ()))
    for option in recipe_options(function).__click_params__[earlier:]:
        option.hidden = option.name != "parse"
    return function


@command()
@_phrases
@_ignored_recipe
def plausibility(phrases: tuple[str, ...], **recipe: Any) -> None:
    """Judge how well the words of each phrase suit their slots and each other, from 0 to 1."""
    with open_corpus() as corpus:
        composed = corpus.compositions(phrases, **recipe)
        show_judgements("plausibility", phrases, composed, corpus.plausibilities(composed))


@command()
@click.argument("phrase")
@click.argument("relation")
@_head
@topn_option
@_ignored_recipe
def predict(**options: Any) -> None:
    """Give the probabilities of the words that may come next in a relation or role, as after "the cat chased"."""
    with open_corpus() as corpus:
        show(corpus.predict(**options))


@command()
@_phrases
@click.option("--word", help="The word to be predicted. [default: the last dependent]")
@parse_option
def surprisal(phrases: tuple[str, ...], word: str | None) -> None:
    """Give a word's surprisal in its slot, in bits, for each phrase."""
    with open_corpus() as corpus:
        composed = corpus.compositions(phrases)
        show_judgements("surprisal", phrases, composed, corpus.surprisals(composed, [word] * len(phrases)))


@command()
@click.argument("verbs", metavar="VERB...", nargs=-1, required=True)
def verb_biases(verbs: tuple[str, ...]) -> None:
    """Show how often each verb is transitive, takes a clause, takes two objects, and is passive."""
    with open_corpus() as corpus:
        show(corpus.verb_biases(verbs))


@command()
@click.argument("phrase", metavar="VERB_OR_PHRASE")
@click.argument("role")
@_head
@topn_option
@parse_option
def matched_fillers(**options: Any) -> None:
    """Find fillers of high and low fit for a role or relation, in pairs of like frequency and length."""
    with open_corpus() as corpus:
        show(corpus.matched_fillers(**options))


@command()
@_phrases
@_ignored_recipe
def compositionality(phrases: tuple[str, ...], **recipe: Any) -> None:
    """Judge how far each pair means what its words do, from 0 for an idiom to 1."""
    with open_corpus() as corpus:
        composed = corpus.compositions(phrases, **recipe)
        show_judgements("compositionality", phrases, composed, corpus.compositionalities(composed))


@command()
@click.argument("phrase")
@parse_option
def explain_compositionality(phrase: str) -> None:
    """Show how literal each word of a pair is, and its share of the pair's compositionality."""
    with open_corpus() as corpus:
        show(corpus.explain_compositionality(phrase))


@command()
@click.argument("source", metavar="STIMULI")
@click.argument("output", metavar="[OUTPUT]", required=False)
@combined(*(click.option(f"--{kind}", metavar="HEADING", help=f"The {kind}'s column.") for kind in _COLUMNS))
@click.option("--phrase", metavar="HEADING", help="The column of phrases or sentences, to read in place of roles.")
@click.option("--column", "others", metavar="RELATION=HEADING", multiple=True, help="A relation's column. Repeatable.")
@encoding_option
@_ignored_recipe
def thematic_fit(source: str, output: str | None, others: tuple[str, ...], **options: Any) -> None:
    """Add counts, plausibility, surprisal and verb bias to a CSV, TSV or xlsx file of stimuli.

    It has a column for the verb and one for each role, or the columns verb, noun and role, or one of phrases. The
    options name columns that have other headings. The result is printed, or written to OUTPUT.
    """
    headings = {kind: options.pop(kind) for kind in (*_COLUMNS, "phrase")}
    columns = {kind: heading for kind, heading in headings.items() if heading}
    for other in others:
        relation, sign, heading = other.partition("=")
        if not sign:
            raise UsageError(f"--column takes RELATION=HEADING, such as prep_from=origin, not {other!r:.80}.")
        columns[relation] = heading
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with open_corpus() as corpus:
        scored = corpus.thematic_fit(source, output, columns=columns, **options)
    if output:
        noted = sum(row[-1] is not None for row in scored)
        tell(scored.title)
        tell(f"Wrote {len(scored):,} rows to {output}. {noted:,} have a note in the last column.")
    else:
        show(scored)
