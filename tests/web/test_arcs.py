from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from depstore.web._arcs import diagram


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("obj(catch, cat) amod(cat, old) nsubj(catch, dog)", "dog catch old cat"),
        ("Catch cat old, dog!", "catch cat old dog"),
        ("dogs caught old cats", "dog catch old cat"),
    ],
)
def test_words_stand_as_typed_or_else_in_their_relations_order(text, order):
    dependencies = [("obj", "catch", "cat"), ("amod", "cat", "old"), ("nsubj", "catch", "dog")]
    assert list(diagram(text, dependencies).words) == order.split()


PAIRS = st.lists(st.sampled_from("abcdef"), min_size=2, max_size=2, unique=True)


@given(st.lists(st.tuples(st.sampled_from(["obj", "amod"]), PAIRS), min_size=1, max_size=10))
def test_any_graph_is_drawn_whole_with_no_arc_on_another(links):
    dependencies = [(relation, *pair) for relation, pair in links]
    drawn = diagram("", dependencies)
    assert set(drawn.words) == {word for _, pair in links for word in pair}
    assert len(drawn.arcs) == len(links)
    assert all(0 < arc.top < drawn.base and 0 < arc.end < drawn.width for arc in drawn.arcs)
    for a, b in combinations(drawn.arcs, 2):
        (_, end), (start, _) = sorted(sorted((arc.start, arc.end)) for arc in (a, b))
        assert a.top != b.top or end <= start
