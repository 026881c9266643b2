"""The observed-vector experiment, against a plain count and a plain ranking."""

from collections import Counter, defaultdict

import conllu
import numpy as np
import pytest

from depstore import Context, UsageError, Word, evaluate
from depstore.evaluation._observed import KINDS, Experiment
from depstore.load._relations.parsed import graphs_of, tokens_of
from depstore.load._relations.rules import read_rules
from tests.paths import SAMPLE


def plain_counts(kind):
    sentences = list(map(tokens_of, conllu.parse(SAMPLE.read_text("utf-8"))))
    counts = defaultdict(Counter)
    for words, links, _ in graphs_of(sentences, read_rules(None), "en"):
        for relation, head, dependent in links:
            if (relation, words[head].pos, words[dependent].pos) == kind:
                seen = [Context(name, "down", words[other]) for name, owner, other in links if owner == head]
                seen += [Context(name, "up", words[other]) for name, other, owner in links if owner == head]
                own = Context(relation, "down", words[dependent])
                counts[words[head], words[dependent]].update(each for each in seen if each != own)
    return counts


@pytest.mark.parametrize("part", KINDS)
@pytest.mark.parametrize("floor", [0, 1, 100])
def test_composites_have_their_heads_other_contexts(sample, part, floor):
    (observed,) = sample.observe(SAMPLE, [KINDS[part]])
    composites = observed.composites(floor + 1)
    vectors = observed.vectors(composites, measure=lambda count, *totals: count)
    found = {
        (each.head, each.dependent): dict(vector.top(None)) for each, vector in zip(composites, vectors, strict=True)
    }
    assert found == {pair: counts for pair, counts in plain_counts(KINDS[part]).items() if len(counts) > floor}


def test_observed_vectors_share_the_corpuss_contexts(sample):
    """In the sample, only the waiter pours."""
    (observed,) = sample.observe(SAMPLE, [KINDS["NV"]])
    (vector,) = observed.vectors(each for each in observed.composites() if each.head.lemma == "pour")
    whole = sample["pour"]
    assert set(whole) - set(vector) == {Context("nsubj", "down", Word("waiter", "NOUN"))}
    assert all(vector[context] > whole[context] for context in vector)  # the same counts, of a smaller total
    assert vector.sparse.cosine(whole.sparse) == pytest.approx(vector.cosine(whole))
    assert sample.similarity(vector, "pour") == pytest.approx(vector.cosine(whole))


def test_an_observed_vector_keeps_contexts_that_the_corpus_lacks(sample, tmp_path):
    tokens = ["hot ADJ 2 amod", "coffee NOUN 3 nsubj", "zorble VERB 0 root"]
    lines = (
        f"{n}\t{w}\t{w}\t{pos}\t_\t_\t{head}\t{label}\t_\t_\n"
        for n, (w, pos, head, label) in enumerate(map(str.split, tokens), 1)
    )
    (tmp_path / "new.conllu").write_text("".join(lines) + "\n")
    adjectives, subjects = sample.observe(tmp_path, KINDS.values())
    (vector,) = adjectives.vectors(adjectives.composites(), measure=lambda count, *totals: count)
    assert list(map(str, vector)) == ["nsubj(zorble/VERB, _)"]
    assert not subjects.composites()
    with pytest.raises(UsageError, match="rows of these observations"):
        subjects.vectors(adjectives.composites())


def test_ranks_are_the_mean_over_the_orders_of_ties(sample):
    drawn = Experiment(sample, SAMPLE, ["AN"]).sample("AN", 0)
    words, heads = sample.vectors(drawn.words), sample.vectors(each.head for each in drawn.composites)
    hits, vectors = [], drawn.observations.vectors(drawn.composites)
    for row, observed in enumerate(vectors):
        rivals = [*words, *heads, *vectors[:row], *vectors[row + 1 :]]
        scores = np.nan_to_num([observed.cosine(each) for each in (heads[row], *rivals)]).round(9)
        first = (scores[1:] > scores[0]).sum() + 1
        hits.append(np.arange(first, first + (scores[1:] == scores[0]).sum()))
    rows = evaluate(sample, "observed", SAMPLE, recipe="paper", parts="AN")
    found = {row.measure: row.score for row in rows if row.system == "head"}
    assert min(map(len, hits)) > 1  # each ties with its head word
    assert found["P@10"] == pytest.approx(np.mean([np.mean(ranks <= 10) for ranks in hits]))
    assert found["mean rank"] == pytest.approx(np.mean([ranks.mean() for ranks in hits]))
    assert "words with over 0 contexts" in rows.title


def test_text_without_composites_is_refused(sample, tmp_path):
    (tmp_path / "short.conllu").write_text("1\tRun\trun\tVERB\t_\t_\t0\troot\t_\t_\n\n")
    with pytest.raises(UsageError, match="no AN composite"):
        evaluate(sample, "observed", tmp_path)
