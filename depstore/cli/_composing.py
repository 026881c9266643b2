"""Commands that compose and compare phrases."""

from typing import Any

import click

from depstore import Table
from depstore.cli._options import command, open_corpus, recipe_options, show, topn_option


@command()
@click.argument("phrase")
@topn_option
@recipe_options
def compose(phrase: str, topn: int, **recipe: Any) -> None:
    """List the top contexts of each word's sense in a phrase, such as "nsubj(run, coach) obj(run, team)"."""
    with open_corpus() as corpus:
        show(corpus.compose(phrase, **recipe).top(topn))


@command()
@click.argument("a")
@click.argument("b")
@recipe_options
def similarity(a: str, b: str, **recipe: Any) -> None:
    """Compare two words or phrases, from 0 to 1."""
    with open_corpus() as corpus:
        explained = corpus.explain_similarity(a, b, 0, **recipe)
    show(Table([(a, b, explained.similarity)], ("a", "b", "similarity"), explained.title))


@command()
@click.argument("item", metavar="WORD_OR_PHRASE")
@click.option("--word", help="The word of the phrase whose neighbours to list. [default: its head]")
@topn_option
@recipe_options
def most_similar(item: str, word: str | None, topn: int, **recipe: Any) -> None:
    """List the words nearest to a word, or to a word's sense in a phrase."""
    with open_corpus() as corpus:
        show(corpus.most_similar(corpus.compose(item, **recipe)[word] if word else item, topn, **recipe))


@command()
@click.argument("phrase")
@click.argument("word")
@topn_option
@recipe_options
def explain_sense(phrase: str, word: str, topn: int, **recipe: Any) -> None:
    """List the contexts that a word gains and loses in a phrase."""
    with open_corpus() as corpus:
        show(corpus.explain_sense(corpus.compose(phrase, **recipe)[word], topn))


@command()
@click.argument("a")
@click.argument("b")
@topn_option
@recipe_options
def explain_similarity(**options: Any) -> None:
    """List the shared contexts that make two words or phrases similar."""
    with open_corpus() as corpus:
        show(corpus.explain_similarity(**options))
