"""The command that scores a corpus against people's judgements."""

from typing import Any

import click

from depstore import _lazy
from depstore.choices import SETS
from depstore.cli._options import command, encoding_option, open_corpus, recipe_options, show, tell


@command()
@click.argument("name", metavar="SET", type=click.Choice(SETS, case_sensitive=False))
@click.argument("path")
@click.option("--part", "parts", metavar="NAME", multiple=True, help="Score only this part, such as AN. Repeatable.")
@click.option("--baselines/--no-baselines", default=True, help="Add head, additive and multiplicative. [default: yes]")
@click.option("--sbert", metavar="MODEL", help="Add this Sentence-BERT model as a baseline (needs the sbert extra).")
@click.option("--bert", metavar="MODEL", help="Add this BERT model's token vectors (needs the bert extra).")
@click.option("--gpt2", metavar="MODEL", help="Add this language model, for events and compounds (the bert extra).")
@click.option("--unscored", is_flag=True, help="List the items that got no score, and why, in place of the scores.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Seeds the bootstrap.")
@encoding_option
@recipe_options
def evaluate(parts: tuple[str, ...], unscored: bool, **options: Any) -> None:
    """Score the corpus against people's judgements, beside baselines.

    SET is gs2011, gs2012, ml2008, ml2010, ks2014, relpron, sp10k, simlex999, dtfit, reddy2011, nctti, lexsub2007 or
    gamallo2021, and PATH is its file or folder as published. So it is for wic, coarsewsd, scws and sawc, whose words
    stand in sentences and need --parse. For the SET "pairs", PATH is your own table with the columns a, b and rating;
    repeats of a pair are individual ratings. For "observed", PATH is CoNLL-U that the corpus lacks, and composed
    vectors are ranked against those that the composites have there. So it is for "pseudowords", which merges pairs of
    words and asks which of the two each use there is. For "induction", PATH is coarsewsd, and its uses get the corpus's
    own word senses.
    """
    with open_corpus() as corpus:
        results = _lazy.evaluation.evaluate(corpus, parts=parts or None, **options)
    show(results.unscored if unscored else results)
    if results.unscored and not unscored:
        tell("Some items have no score. --unscored lists them, and says why.")
