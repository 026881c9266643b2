"""The default recipe of docs/method.md over dictionaries, from the views and the stored factors."""

import math
from collections import Counter, defaultdict
from statistics import fmean

import numpy as np
import psycopg

from depstore import Context, Word
from depstore.choices import SPACES
from tests.compose.reference import cosine, direct_vectors
from tests.storage.factors import read_factors


def unit(vector):
    length = math.hypot(*vector.values())
    return {key: weight / length for key, weight in vector.items() if weight}


def mix(*parts):
    total = Counter()
    for share, vector in parts:
        total.update({key: share * weight for key, weight in vector.items()})
    return dict(total)


def normalized(array):
    return array / (np.linalg.norm(array) or 1)


def contexts_of(dependency):
    """The head's and the dependent's."""
    relation, head, dependent = dependency
    return Context(relation, "down", dependent), Context(relation, "up", head)


class Default:
    def __init__(self, store, corpus):
        self.stored = direct_vectors(store, corpus)
        self.words = {
            word: unit({context: math.log1p(weight / 4) for context, weight in vector.items()})
            for word, vector in self.stored.items()
        }
        self.topic, self.factor, self.topicality, self.token_share = {}, {}, {}, {}
        self.typical, self.common = defaultdict(dict), defaultdict(dict)
        with psycopg.connect(store.url) as connection:
            words, typical, common = read_factors(connection, corpus)
        for word, topic, factor, topicality, share in words:
            self.topic[word], self.factor[word] = (np.frombuffer(each, np.int8) / 127 for each in (topic, factor))
            self.topicality[word], self.token_share[word] = topicality, share
        for classes, rows in ((self.typical, typical), (self.common, common)):
            for space, (relation, direction, *other), factor in rows:
                classes[SPACES[space]][Context(relation, direction, Word(*other))] = np.frombuffer(factor, "i1") / 127
        self.totals = defaultdict(Counter)
        columns = "lemma, pos, relation, direction, other, other_pos, count"
        for lemma, pos, relation, direction, other, other_pos, count in store.sql(
            f"SELECT {columns} FROM depstore.counts WHERE corpus = %s", [corpus]
        ):
            self.totals[Word(lemma, pos).space][Context(relation, direction, Word(other, other_pos))] += count

    def share(self, context, space):
        return self.totals[space][context] / self.totals[space].total()

    def lent(self, word):
        return {c: w * math.log1p(1 / self.share(c, word.space)) ** 2 for c, w in self.words[word].items()}

    def summed(self, members):
        return unit(mix(*((weight, self.lent(word)) for word, weight in members.items())))

    def members(self, context, space):
        found = {word: vector[context] for word, vector in self.stored.items() if context in vector}
        return unit({word: math.log1p(weight) for word, weight in found.items() if word.space == space})

    def associates(self, word, space):
        return unit(mix(*((w, {c.other: 1}) for c, w in self.words[word].items() if c.other.space == space)))

    def preference(self, context, space):
        own, wider = self.members(context, space), self.associates(context.other, space)
        return unit(mix((1, self.summed(own)), (0.75, self.summed(wider))))

    def sentence_topic(self, word, others):
        loudness = (
            self.topicality[each] / (1 + self.token_share[each] / 0.0003) * self.topic[each]
            for each in others
            if each != word
        )
        return normalized(sum(loudness, np.zeros(128)))

    def heard_class(self, word, context):
        """A context's class factor, its class's topic, and how far so many members are trusted."""
        members = {
            each.other: weight
            for each, weight in self.words[context.other].items()
            if each.relation == context.relation
            and each.direction != context.direction
            and each.other.space == word.space
            and each.other != word
        }
        if context.direction == "up":
            members = {m: weight * math.exp(5 * self.factor[m] @ self.factor[word]) for m, weight in members.items()}
        sums = (
            sum((weight * table[m] for m, weight in members.items()), np.zeros(128))
            for table in (self.factor, self.topic)
        )
        return *map(normalized, sums), len(members) / (len(members) + 2)

    def sense(self, word, contexts, sentence):
        """`contexts` are those that the word's dependencies give it, in the order of composition."""
        own, about = self.words[word], self.sentence_topic(word, sentence)
        shares = normalized(0.8 ** np.arange(len(contexts)))
        classes, class_of = np.zeros(128), self.typical[word.space] | self.common[word.space]
        for share, context in zip(shares, contexts, strict=True):
            factor, topic, trust = self.heard_class(word, context)
            classes, about = classes + share * trust * factor, about + share * trust * 0.2 * topic

        def score(c):
            return self.topic[c.other] @ about + 0.5 * class_of.get(c, np.zeros(128)) @ classes

        scores = {c: score(c) for c in own}
        for share, context in zip(shares, contexts, strict=True):
            for c in own:
                if c[:2] == context[:2]:
                    scores[c] += share * 1.3 * self.factor[c.other] @ self.factor[context.other]
        mean, heads = fmean(scores.values()), {c.other for c in contexts if c.direction == "up"}
        best = max([mean, *(score for c, score in scores.items() if c.other not in heads)])
        scores |= {c: (mean + best) / 2 for c in own if c.other in heads}
        restricted = {c: weight * (scores[c] - mean) for c, weight in own.items() if scores[c] > mean + 1e-9}

        typical = {c: score(c) for c in self.typical[word.space]}
        borrowed = {
            c: score - fmean(typical.values()) for c, score in typical.items() if score > fmean(typical.values())
        }
        voices = sum(each != word for each in sentence)
        own = unit(mix((1, unit(restricted)), (0.007 / min(self.token_share[word], 0.001) ** (1 / 3), own)))
        sense = unit(mix((1, own), (0.26 * math.sqrt(min(voices, 32)), unit(borrowed))))
        return unit({c: weight for c, weight in sense.items() if weight > 0.01})

    def compose(self, dependencies):
        """`dependencies` are in the order of composition."""
        contexts = defaultdict(list)
        for dependency in dependencies:
            for word, context in zip(dependency[1:], contexts_of(dependency), strict=True):
                contexts[word].append(context)
        return {word: self.sense(word, contexts[word], list(contexts)) for word in contexts}

    def similarity(self, a, b):
        """Of two clauses, each a subject's dependency and then an object's."""

        def weighted(subject, object):
            return (0.5 * subject + object) / 1.5

        def fit(dependency):
            total = 0
            for word, context in zip(dependency[1:], contexts_of(dependency), strict=True):
                factor, _, trust = self.heard_class(word, context)
                total += trust * factor @ self.factor[word] + self.words[word].get(context, 0)
            return total / 2

        ours, theirs = self.compose(a[::-1]), self.compose(b[::-1])
        heads = cosine(ours[a[0][1]], theirs[b[0][1]])
        dependents = weighted(*(cosine(ours[x[2]], theirs[y[2]]) for x, y in zip(a, b, strict=True)))
        repeated = weighted(*(x[2] == y[2] for x, y in zip(a, b, strict=True)))
        doubt = 4 * repeated**2 * math.exp(-26 * min(weighted(*map(fit, clause)) for clause in (a, b)))
        mean = (0.95 * heads + 0.05 * dependents) ** 0.75 * (0.95 * dependents + 0.05 * heads) ** 0.25
        return mean / (mean + (1 - mean) * (1 + doubt))
