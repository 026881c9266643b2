"""Parsed sentences pass through the same rules as the corpus."""

import conllu
import pytest

from depstore.errors import UsageError
from depstore.load._relations.parsed import Token, graphs_of, tokens_of
from tests.load.helpers import RULES, relations
from tests.paths import CASES


@pytest.mark.parametrize("name", ["base", "scheme-ud-v1", "scheme-stanford-basic", "scheme-spacy-english"])
def test_token_lists_give_the_relations_of_their_file(name):
    text = (CASES / f"{name}.conllu").read_text("utf-8")
    sentences = [tokens_of(each) for each in conllu.parse(text)]
    graphs = graphs_of(sentences, RULES, "en")
    assert graphs == [graphs_of([each], RULES, "en")[0] for each in sentences]
    assert relations(text) == sorted(
        f"{relation}({graph.words[head].lemma},{graph.words[dependent].lemma})"
        for graph in graphs
        for relation, head, dependent in graph.dependencies
    )
    assert graphs[3].words[graphs[3].top].lemma == "hot"


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ([], "no words"),
        ([Token("dog", "dog", "NOUN", "", "_", "")], "not parsed"),
        ([Token("dog", "dog", "NN", "", 0, "root")], "UPOS"),
        ([Token("dog", "dog", "NOUN", "", 1, "root")], "cycle"),
    ],
)
def test_a_bad_parse_is_refused(tokens, cause):
    with pytest.raises(UsageError, match=cause):
        graphs_of([tokens], RULES, "en")
