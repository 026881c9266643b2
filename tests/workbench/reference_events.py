"""The formulas of "Events" in docs/method.md, written plainly, from the public views and the stored bytes."""

import math
from collections import Counter, defaultdict

import numpy as np
import psycopg

from depstore import Word
from tests.storage.factors import read_factors
from tests.storage.sentences import read_sentences


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


class Events:
    def __init__(self, store, name):
        self.topic, self.factor = defaultdict(lambda: np.zeros(128)), defaultdict(lambda: np.zeros(128))
        with psycopg.connect(store.url) as connection:
            for word, topic, factor, *_ in read_factors(connection, name)[0]:
                self.topic[Word(*word)] = np.frombuffer(topic, np.int8) / 127
                self.factor[Word(*word)] = np.frombuffer(factor, np.int8) / 127
        columns = "relation, head, head_pos, dependent, dependent_pos, count, transitive"
        self.rows = []
        for relation, *words, count, transitive in store.sql(
            f"SELECT {columns} FROM depstore.preferences WHERE corpus = %s", [name]
        ):
            self.rows.append((relation, Word(*words[:2]), Word(*words[2:]), count))
            if relation == "nsubj":
                self.rows.append(("agent", Word(*words[:2]), Word(*words[2:]), 0.9 * transitive + 0.1 * count))
        self.sentences = read_sentences(store.url, name)

    def dependents(self, relation, head):
        return Counter({d: n for r, h, d, n in self.rows if (r, h, d.space) == (relation, head, "noun")})

    def heads(self, relation, dependent):
        return Counter({h: n for r, h, d, n in self.rows if (r, d, h.space) == (relation, dependent, "verb")})

    def mean_factor(self, fillers):
        total = sum((math.log1p(n) * self.factor[word] for word, n in fillers.items()), np.zeros(128))
        return total / (sum(map(math.log1p, fillers.values())) + 5)

    def association(self, a, b):
        ours, theirs = ({each.text for each in self.sentences if str(word) in each.words} for word in (a, b))
        by_topic = 0.15 * math.exp(4 * self.topic[a] @ self.topic[b])
        return math.log((len(ours & theirs) + by_topic) / (len(ours) * len(theirs) / len(self.sentences) + 0.15))

    def link(self, relation, head, dependent):
        def likeness(word, fillers):
            mean = self.mean_factor(fillers)
            return mean @ self.factor[word] - 0.3 * np.linalg.norm(mean) * self.factor[word].any()

        dependents, heads = self.dependents(relation, head), self.heads(relation, dependent)
        total = sum(n for r, _, _, n in self.rows if r == relation.replace("agent", "nsubj"))
        suited = 9 * likeness(dependent, dependents) + 5 * likeness(head, heads)
        suited += 0.15 * math.log1p(dependents[dependent])
        usual = math.log1p(500_000 * heads.total() / total) + self.association(head, dependent)
        return sigmoid(suited + 0.15 * usual - 1), suited

    def plausibility(self, subject, verb, noun):
        association = self.association(subject, noun)
        peers = min(6 * max(self.factor[subject] @ self.factor[noun], 0) ** 3, max(association, 0))
        coherence = sigmoid(max(association - peers, -0.7) - 1) / sigmoid(-1)
        (first, _), (second, suited) = self.link("agent", verb, subject), self.link("obj", verb, noun)
        if coherence > 1:
            coherence **= np.clip(suited / 0.8 + 2, 0, 1)
        y = math.sqrt(first * second) * coherence
        return y**2 / (y**2 + 0.25)

    def objects(self, subject, verb):
        anywhere, here = Counter(), Counter()
        for relation, head, dependent, n in self.rows:
            if relation != "agent":
                anywhere.update({head: n})
                anywhere.update({dependent: n})
            if relation == "obj" and dependent.space == "noun":
                here[dependent] += n
        anywhere = Counter({word: n for word, n in anywhere.items() if word.space == "noun"})
        seen = self.dependents("obj", verb)
        mean = self.mean_factor(seen)
        like = {
            word: (here[word] / here.total() + 0.1 * n / anywhere.total())
            * math.exp(10 * mean @ self.factor[word] + 3 * self.topic[verb] @ self.topic[word])
            for word, n in anywhere.items()
        }
        weights = {
            word: (max(seen[word] - 0.75, 0) + (0.75 * len(seen) + 10) * each / sum(like.values()))
            * (1 if word == subject else math.exp(4 * self.topic[subject] @ self.topic[word]))
            for word, each in like.items()
        }
        return {word: weight / sum(weights.values()) for word, weight in weights.items()}
