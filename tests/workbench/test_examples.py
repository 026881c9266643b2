import pytest

from depstore import UnknownWord, UsageError


def test_offsets_count_characters(house):
    (row,) = house.examples("obj(love, café)")
    assert row.marked == "🙂 Zoë [loved] [cafés]"
    assert row.sentence[row.head_start : row.head_end] == "loved"
    assert row.sentence[row.dependent_start : row.dependent_end] == "cafés"
    assert row.source.endswith("house")
    assert house.examples(row.dependency) == [row]


def test_a_sentence_with_the_whole_phrase_comes_first(sample):
    rows = sample.examples("coach runs team")
    assert {row.dependency for row in rows} == {"nsubj(run/VERB, coach/NOUN)", "obj(run/VERB, team/NOUN)"}
    assert {row.marked for row in rows[:2]} == {"The [coach] [ran] a team.", "The coach [ran] a [team]."}
    assert len(rows) == 3
    assert sample.examples("coach runs team", 1) == rows[:1]


def test_an_unseen_dependency_has_none(sample):
    rows = sample.examples("obj(drink, car)")
    assert (rows, rows.title) == ([], "obj(drink/VERB, car/NOUN): 0 in the corpus")


def test_mistakes(sample, zipf):
    with pytest.raises(UsageError, match="keeps no examples"):
        zipf.examples("obj(break, record)")
    with pytest.raises(UsageError, match="has none"):
        sample.examples("coffee")
    with pytest.raises(UnknownWord, match="coffee"):
        sample.examples("obj(drink, cofee)")
