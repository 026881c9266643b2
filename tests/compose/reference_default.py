"""The default recipe of docs/method.md over dictionaries, from the views alone. It cuts no vector short."""

import math
from collections import Counter, defaultdict

from depstore import Context, Word
from tests.compose.reference import cosine, direct_vectors, multiply


def unit(vector):
    length = math.hypot(*vector.values())
    return {key: weight / length for key, weight in vector.items() if weight}


def mix(*parts):
    total = Counter()
    for share, vector in parts:
        total.update({key: share * weight for key, weight in vector.items()})
    return dict(total)


def root(vector):
    return {key: math.sqrt(weight) for key, weight in vector.items()}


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

    def narrowed_preference(self, context, word, sibling):
        """Equation 8."""
        m = unit(mix((1, self.members(context, word.space)), (1, self.associates(context.other, word.space))))
        q = self.associates(sibling, word.space)
        if len(q) < 10:
            heads = self.associates(sibling, context.other.space)
            fillers = [
                (weight, self.members(context._replace(other=head), word.space))
                for head, weight in heads.items()
                if head != context.other
            ]
            q = unit(mix((1, q), *fillers))
        members = mix((1, unit(root(multiply(m, q)))), (1, m), (1, q))
        return self.summed(
            {
                each: weight * math.sqrt(cosine(self.lent(each), self.words[word]) + 1e-6)
                for each, weight in members.items()
            }
        )

    def restricted(self, sense, preference, own_share=1, preference_share=0.25):
        agreed = unit(multiply(sense, root(preference)))
        return unit(mix((1, agreed), (own_share, sense), (preference_share, preference)))

    def compose(self, dependencies):
        """`dependencies` are in the order of composition."""
        senses, latest = {word: self.words[word] for _, *pair in dependencies for word in pair}, {}
        for dependency in dependencies:
            (_, head, dependent), (down, up) = dependency, contexts_of(dependency)
            senses[head] = self.restricted(senses[head], self.preference(down, head.space))
            if sibling := latest.get((head, dependent.space)):
                preference = self.narrowed_preference(up, dependent, sibling)
                senses[dependent] = self.restricted(senses[dependent], preference, 0.5, 1)
            else:
                senses[dependent] = self.restricted(senses[dependent], self.preference(up, dependent.space))
            latest[head, dependent.space] = dependent
        return senses

    def fit(self, dependency):
        fits = []
        for word, context in zip(dependency[1:], contexts_of(dependency), strict=True):
            generality = sum(w * math.sqrt(self.share(c, word.space)) for c, w in self.words[word].items())
            found = cosine(self.words[word], self.preference(context, word.space))
            fits.append((found + 0.003) / (0.95 * generality**1.5 + 0.003))
        return math.sqrt(math.prod(fits))

    def plausibility(self, dependencies):
        x = 1
        for dependency in dependencies:
            totals = self.totals[dependency[1].space]
            per_million = 1e6 * (totals[contexts_of(dependency)[0]] + 1) / totals.total()
            x *= (self.fit(dependency) * per_million**0.2) ** (1 / len(dependencies))
        return x / (x + 5)

    def similarity(self, a, b):
        """Of two clauses, each a subject's dependency and then an object's."""
        heads = cosine(*(self.compose(clause[::-1])[clause[0][1]] for clause in (a, b)))
        subjects, objects = (cosine(self.words[a[role][2]], self.words[b[role][2]]) for role in (0, 1))
        dependents = (0.5 * subjects + objects) / 1.5
        fit = min((self.fit(subject) ** 0.5 * self.fit(object)) ** (1 / 1.5) for subject, object in (a, b))
        mean = (heads + dependents) / 2
        return mean / (mean + (1 - mean) * (1 + (4 * dependents / fit) ** 2))
