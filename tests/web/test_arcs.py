from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from depstore.web._arcs import diagram
from depstore.web._layout import lay_out


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("", "dog chase old cat"),
        ("Chase cat old, dog!", "Chase cat old dog"),
        ("old cats were chased by dogs", "old cats chased dogs"),
        ("cats were chased", "dog chased old cats"),
    ],
)
def test_words_stand_as_typed_or_else_in_their_relations_order(corpora, text, order):
    corpus = corpora["sample"]
    placed = lay_out(corpus, text, corpus.analysis("obj(chase, cat) amod(cat, old) nsubj(chase, dog)"))
    assert [word.label for word in placed.values()] == order.split()


PAIRS = st.lists(st.sampled_from("abcdef"), min_size=2, max_size=2, unique=True)


@given(st.lists(st.tuples(st.sampled_from(["obj", "amod"]), PAIRS), min_size=1, max_size=10))
def test_any_graph_is_drawn_whole_with_no_arc_on_another(links):
    dependencies = [(relation, *pair) for relation, pair in links]
    drawn = diagram({word: word for word in "abcdef"}, dependencies)
    assert sorted(arc[:3] for arc in drawn.arcs) == sorted(dependencies)
    assert all(0 < middle < drawn.width for middle in drawn.middles.values())
    for a, b in combinations(drawn.arcs, 2):
        (_, end), (start, _) = sorted(sorted((arc.head, arc.dependent)) for arc in (a, b))
        assert a.level != b.level or end <= start
