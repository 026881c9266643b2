"""Equations 1 to 9 of Gamallo (2019) over dictionaries, from the view `top_contexts` alone."""

import math
from collections import Counter, defaultdict

from depstore import Context, Word


def direct_vectors(store, corpus):
    columns = "lemma, pos, relation, direction, other, other_pos, weight"
    vectors = defaultdict(dict)
    for lemma, pos, relation, direction, other, other_pos, weight in store.sql(
        f"SELECT {columns} FROM depstore.top_contexts WHERE corpus = %s", [corpus]
    ):
        vectors[Word(lemma, pos)][Context(relation, direction, Word(other, other_pos))] = weight
    return vectors


def indirect(vectors, context, word):
    total = Counter()
    for member, vector in vectors.items():
        if member != word and member.space == word.space and context in vector:
            total.update(vector)
    return total


def multiply(a, b):
    return {context: a[context] * b[context] for context in a if context in b}


def add(a, b):
    return dict(Counter(a) + Counter(b))


def compose(vectors, dependencies, operator=multiply):
    """`dependencies` are (relation, head, dependent) in the order of composition."""
    senses = {word: vectors[word] for _, *pair in dependencies for word in pair}
    latest = {}
    for relation, head, dependent in dependencies:
        preference = indirect(vectors, Context(relation, "up", head), dependent)
        if sibling := latest.get((head, dependent.space)):
            preference = operator(preference, senses[sibling])
        senses[head] = operator(senses[head], indirect(vectors, Context(relation, "down", dependent), head))
        senses[dependent] = operator(senses[dependent], preference)
        latest[head, dependent.space] = dependent
    return senses


def cosine(a, b):
    norms = math.hypot(*a.values()) * math.hypot(*b.values())
    return sum(multiply(a, b).values()) / norms if norms else math.nan


def depfunc(vectors, clause, class_size, sense_size):
    """The head's and the last dependent's sense in a clause's two dependencies, as the papers' program makes them."""

    def restricted(sense, context, space, left_out=None):
        members = [word for word in vectors if word.space == space and context in vectors[word] and word != left_out]
        best = sorted(members, key=lambda word: (-vectors[word][context], word))[:class_size]
        having = Counter(each for word in best for each in vectors[word])
        return dict(Counter(multiply(multiply(sense, sense), having)).most_common(sense_size))

    (first, verb, noun), (second, _, other) = clause
    head = restricted(vectors[verb], Context(first, "down", noun), "verb", verb)
    dependent = restricted(vectors[noun], Context(first, "up", verb), "noun", noun)
    return restricted(head, Context(second, "down", other), "verb"), restricted(
        dependent, Context(second, "up", verb), "noun"
    )


def binary_cosine(a, b, least_shared):
    shared = len(a.keys() & b.keys())
    return shared / math.sqrt(len(a) * len(b)) if shared >= least_shared else 0
