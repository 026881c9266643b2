"""The observed-vector experiment, against a plain count and a plain ranking."""

from collections import Counter, defaultdict

import conllu
import numpy as np
import pytest
from depstore.evaluation._composites import KINDS, HeldOut

from depstore import Context, UsageError, Word, evaluate
from depstore._ids import context_parts
from depstore._words import DIRECTIONS
from depstore.compose._sparse import Sparse
from depstore.evaluation._observed import Experiment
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
def test_composites_have_their_heads_other_contexts(part, floor):
    text = HeldOut([SAMPLE], read_rules(None), None, "utf-8")
    composites, found = text.composites(part, floor), {}
    for row, pair in enumerate(zip(composites.heads, composites.dependents, strict=True)):
        cells = slice(*composites.bounds[row : row + 2])
        contexts = [
            Context(text.relations[relation], DIRECTIONS[direction], text.words[other])
            for other, relation, direction, _ in map(context_parts, composites.contexts[cells])
        ]
        found[tuple(text.words[each] for each in pair)] = dict(zip(contexts, composites.counts[cells], strict=True))
    assert found == {pair: counts for pair, counts in plain_counts(KINDS[part]).items() if len(counts) > floor}


def test_observed_vectors_share_the_corpuss_contexts(sample):
    """In the sample, only the waiter pours."""
    drawn = Experiment(sample, SAMPLE).sample("NV", 0)
    pairs = [[entry.word.lemma for entry in each.phrase.entries] for each in drawn.phrases]
    observed, whole = drawn.observed[pairs.index(["pour", "waiter"])], sample.vector("pour")
    assert set(whole._sparse.ids) - set(observed.ids) == {whole._sparse.ranked(1).ids[0]}
    assert whole.top(1)[0].context == Context("nsubj", "down", Word("waiter", "NOUN"))
    assert (observed.weights > whole._sparse.at(observed.ids)).all()  # the same counts, of a smaller total


def test_ranks_are_the_mean_over_the_orders_of_ties(sample):
    drawn = Experiment(sample, SAMPLE).sample("AN", 0)
    words = [sample.vector(entry.word)._sparse for entry in drawn.words]
    heads = [sample.vector(each.head_entry.word)._sparse for each in drawn.phrases]
    hits = []
    for row, observed in enumerate(drawn.observed):
        rivals = [*words, *heads, *drawn.observed[:row], *drawn.observed[row + 1 :]]
        scores = np.nan_to_num([Sparse.cosine(observed, each) for each in (heads[row], *rivals)]).round(9)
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
