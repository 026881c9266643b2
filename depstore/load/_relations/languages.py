"""Telling a text's language by its function words."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from depstore._arrays import Array
from depstore.load._reader.interner import intern_numbers
from depstore.load._reader.trees import TAGS, Column, Trees
from depstore.load._relations.labels import OPENING
from depstore.load._relations.lemmas import stored_lemmas
from depstore.load._relations.rules import OTHER_LANGUAGE, Rules

_CLOSED = [TAGS.index(tag) for tag in ("ADP", "CCONJ", "CONJ", "DET", "AUX")]
"""A language's cues must account for much of the words with these tags."""
_UNINFLECTED = np.array([True, True, True, False, False])
"""And for some with each of these, whose lemmas are the same in any treebank."""
_IS_OPEN = np.isin(TAGS, ("NOUN", "PROPN", "VERB", "ADJ"))
_AROUND_FIRST_WORD = re.compile(r"^\||[ +|].*")
_LEAST_OF_TEXT, _LEAST_OF_CLOSED, _LEAST_OF_TAG = 0.04, 0.45, 0.25
_RARE_TAG = 0.06
"""A tag with a smaller share of those words tells nothing, as Japanese conjunctions do."""
_TELLING_TAG, _TELLING_CLOSED, _TELLING_LEAD = 20, 3, 5
"""How many words it takes to speak against a language: of one tag, of all those tags, and of a rival's cues."""
_SHORT, _VERY_SHORT = 1000, 200


def recognise_languages(trees: Trees, rules: Rules, bounds: Array, likely: str | None = None) -> Iterator[str]:
    """The language of each run of words, by its opening. A short one is in the `likely` one, if it may be."""
    cues = list(dict.fromkeys(cue for language in rules.languages.values() for cue in language.cues))
    openings = [slice(start, min(end, start + OPENING)) for start, end in pairwise(bounds.tolist())]
    read = slice(openings[-1].stop)
    numbers, firsts = intern_numbers(trees.lemmas.numbers[read])
    written = Column(numbers, trees.lemmas.texts[trees.lemmas.numbers[firsts]])
    lemma_tags = trees.tags[firsts]
    lemmas = stored_lemmas(written, lemma_tags)
    if rules.edition == 1:
        cue_of_lemma = lemmas.texts.places_in(cues)
        for opening in openings:
            found = cue_of_lemma[lemmas.numbers[opening][trees.tags[opening] != TAGS.index("PROPN")]]
            counts = Counter(map(cues.__getitem__, found[found < len(cues)].tolist()))
            yield _by_commonest_cues(rules, counts, opening.stop - opening.start)
        return

    rows = np.flatnonzero(~_IS_OPEN[lemma_tags])
    places = {cue: place for place, cue in enumerate(cues)}
    cue_of_lemma = np.full(len(lemmas.texts), len(cues))
    cue_of_lemma[rows] = [places.get(_AROUND_FIRST_WORD.sub("", lemma), len(cues)) for lemma in lemmas.texts[rows]]
    owns = np.zeros((len(cues) + 1, len(rules.languages)), np.int8)
    for number, language in enumerate(rules.languages.values()):
        owns[[places[cue] for cue in language.cues], number] = 1
    for opening in openings:
        hits = owns[cue_of_lemma[lemmas.numbers[opening]]]
        yield _by_evidence(list(rules.languages), hits, trees.tags[opening], likely)


def _by_evidence(names: list[str], hits: Array, tags: Array, likely: str | None) -> str:
    """`hits` has a row for each word, which says of each language whether the word is one of its cues."""
    scores, is_tagged = hits.sum(0), tags == np.array(_CLOSED)[:, None]
    sizes, covered = is_tagged.sum(1), np.array([hits[each].sum(0) for each in is_tagged])
    best, is_telling = int(scores.argmax()), _UNINFLECTED & (sizes >= max(_TELLING_TAG, _RARE_TAG * sizes.sum()))
    is_evident = (
        np.count_nonzero(scores == scores[best]) == 1
        and scores[best] > _LEAST_OF_TEXT * len(tags)
        and covered[:, best].sum() >= _LEAST_OF_CLOSED * sizes.sum()
        and not (is_telling & (covered[:, best] < _LEAST_OF_TAG * sizes)).any()
    )
    own = names[best] if is_evident else OTHER_LANGUAGE
    if likely not in names or len(tags) >= _SHORT:
        return own
    if likely == OTHER_LANGUAGE:
        return OTHER_LANGUAGE if len(tags) < _VERY_SHORT else own
    expected = names.index(likely)
    is_absent = sizes.sum() >= _TELLING_CLOSED and scores[expected] < _LEAST_OF_TAG * sizes.sum()
    is_absent |= len(tags) >= _VERY_SHORT / 2 and scores[expected] == 0
    is_outdone = is_evident and scores[best] - scores[expected] >= max(_TELLING_LEAD, _LEAST_OF_TAG * scores[best])
    return own if is_absent or is_outdone else names[expected]


def _by_commonest_cues(rules: Rules, lemmas: Counter[str], tokens: int) -> str:
    """The first edition's guess: cues must be 6% of the text, and one that many languages have gives 4% at most."""
    cues = {name: language.cues for name, language in rules.languages.items()}
    best = max(cues, key=lambda name: sum(lemmas[cue] for cue in cues[name]))
    owners, most = Counter(chain(*cues.values())), max(1, 0.04 * tokens)
    evidence = sum(min(lemmas[cue], most) if owners[cue] > 2 else lemmas[cue] for cue in cues[best])
    return best if evidence > 0.06 * tokens else OTHER_LANGUAGE
