import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from depstore import DepstoreError, UnknownRelation, UnknownWord, UsageError, Word


@pytest.fixture(autouse=True)
def without_spacy(sample, house, monkeypatch):
    for corpus in (sample, house):
        monkeypatch.setattr(corpus, "parser", False)


def reading(corpus, text):
    return re.sub("/[A-Z]+", "", corpus.compose(text).reading)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("coach runs team", "nsubj(run, coach) obj(run, team)"),
        ("The team ran the coach.", "nsubj(run, team) obj(run, coach)"),
        ("the cat chased", "nsubj(chase, cat)"),
        ("red car", "amod(car, red)"),
        ("drink coffee in a café", "obj(drink, coffee) prep_in(drink, café)"),
        ("lazy mice drank her white beer", "amod(mouse, lazy) nsubj(drink, mouse) amod(beer, white) obj(drink, beer)"),
        ("the car was repaired by a mechanic", "obj(repair, car) nsubj(repair, mechanic)"),
        ("the dog has chased 3 dogs", "nsubj(chase, dog) obj(chase, dog#2)"),
        ("the child had a pencil", "nsubj(have, child) obj(have, pencil)"),
        ("the tea is hot", "nsubj(hot, tea)"),
        ("the story that the child wrote", "obj(write, story) nsubj(write, child)"),
        ("the tea that we drink", "obj(drink, tea)"),
        ("the car repaired by a mechanic", "obj(repair, car) nsubj(repair, mechanic)"),
        ("the car has been repaired", "obj(repair, car)"),
        ("The cat chased the mouse .", "nsubj(chase, cat) obj(chase, mouse)"),
        ("the cat", "cat"),
        ("The Mechanic Repaired the Car", "nsubj(repair, mechanic) obj(repair, car)"),
        ("THE CAT CHASED THE MOUSE.", "nsubj(chase, cat) obj(chase, mouse)"),
        ("Was the car repaired?", "obj(repair, car)"),
    ],
)
def test_readings(sample, text, expected):
    assert reading(sample, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the girl picked up the vase", "nsubj(pick_up, girl) obj(pick_up, vase)"),
        ("pick the stones up", "obj(pick_up, stone)"),
        ("the man threw away the vase", "nsubj(throw_away, man) obj(throw_away, vase)"),
        ("The dog broke the glass", "nsubj(break, dog) obj(break, glass)"),
        ("the boy saw the dog", "nsubj(see, boy) obj(see, dog)"),
        ("carpenters saw wood", "nsubj(saw, carpenter) obj(saw, wood)"),
    ],
)
def test_particles_noise_and_homographs(house, text, expected):
    assert reading(house, text) == expected


def test_a_sense_goes_by_its_form_or_its_lemma(house):
    senses = house.compose("boy saw dog")
    assert senses["saw"].word == senses["see"].word == Word("see", "VERB")


def test_mistakes(sample):
    with pytest.raises(UsageError, match="more than 30 words"):
        sample.compose("the old dog and " * 10)
    with pytest.raises(UnknownRelation, match="conj"):
        sample.compose("cats and dogs")
    with pytest.raises(UnknownWord, match="'the' is a function word"):
        sample.sketch("the")
    with pytest.raises(UnknownWord, match="Did you mean coffee"):
        sample.compose("drink cofee")
    with pytest.raises(UsageError, match="notation"):
        sample.compose("in the")


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from(
            ["the", "cat", "ran", "in", "and", "was", "by", "that", "has", "red", "'s", ",", "7", "team", "had"]
        ),
        max_size=8,
    )
)
def test_any_words_give_a_reading_that_reads_back_or_an_error(sample, words):
    try:
        found = sample.compose(" ".join(words)).reading
    except DepstoreError:
        return
    if not sample.compose(" ".join(words)).unknown and len(words) <= 5:  # the words of longer texts may be loose
        assert sample.compose(found).reading == found
