"""Finding how a corpus's parser has read a set's compounds."""

from functools import cache
from itertools import product

from depstore import Corpus, Word
from depstore.evaluation._lookup import Found

_RELATION_OF = {"NOUN": "compound", "PROPN": "compound", "ADJ": "amod", "VERB": "amod"}
"""By the modifier's part of speech."""


def as_attested(corpus: Corpus, compounds: list[Found]) -> list[Found]:
    """Each in its commonest reading, since *swimming* may be a noun or a verb. An unseen one stays as the set has it.

    Where the set has the head first, as in Portuguese, it may also come second.
    """
    relations = corpus.relations
    spellings = list({spelling for each in compounds for spelling, _ in each.expression.words})
    candidates = ([row.word for row in rows] for rows in corpus.lookups(spellings))
    meant = dict(zip(spellings, candidates, strict=True))

    @cache
    def modifiers(noun: Word, relation: str) -> dict[Word, int]:
        return {row.word: row.count for row in corpus.preferences(noun, relation, None, measure="count")}

    def commonest(found: Found) -> Found:
        best, most = found, 0
        for words in product(*(meant[spelling] for spelling, _ in found.expression.words)):
            for head in sorted({found.expression.head, 1}):
                relation = _RELATION_OF.get(words[1 - head].pos)
                if words[head].space == "noun" and relation and relation in relations:
                    count = modifiers(words[head], relation).get(words[1 - head], 0)
                    if count > most:
                        links = ((relation, head, 1 - head),)
                        best, most = Found(found.expression._replace(links=links, head=head), words, links), count
        return best

    return list(map(commonest, compounds))
