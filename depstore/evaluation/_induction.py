"""Whether the senses that a corpus shows are those that people tell apart."""

from collections.abc import Iterator

import numpy as np

from depstore import Corpus
from depstore.evaluation import _uses
from depstore.evaluation._items import LabelledUses, Use
from depstore.evaluation._metrics import adjusted_rand, mean
from depstore.evaluation._systems import Outcome, Systems


def outcomes(systems: Systems, task: LabelledUses) -> Iterator[Outcome]:
    found = np.array([_sense(systems.corpus, use) for use in task.uses])
    of_words = np.split(found, np.cumsum([len(senses) for senses in task.senses])[:-1])
    agreements = np.array([adjusted_rand(*pair) for pair in zip(task.senses, of_words, strict=True)])
    is_known = np.array([use.word is not None for use in task.uses])
    yield Outcome(
        "word senses",
        "ARI",
        mean(agreements),
        len(agreements),
        is_known,
        ~is_known,
        unknown=_uses.unknown(task.uses),
        alone=_uses.taken_alone(task.uses),
    )


def _sense(corpus: Corpus, use: Use) -> int:
    """A use that has no parse gets the commonest sense, as any use does that says nothing."""
    return corpus.disambiguate(use.parse, use.number)[0].sense if use.parse else 1
