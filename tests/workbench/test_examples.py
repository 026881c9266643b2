import gzip

import pytest

from depstore import UnknownWord, UsageError, connect
from depstore.load._reader.trees import TAGS
from tests.paths import ROOT
from tests.storage.helpers import rows as run_sql
from tests.workbench.corpora import clause, conllu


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
    with pytest.raises(UsageError, match="again with --examples"):
        zipf.examples("obj(break, record)")
    with pytest.raises(UsageError, match="again with --examples"):
        zipf.examples("record")
    with pytest.raises(UnknownWord, match="coffee"):
        sample.examples("obj(drink, cofee)")


def test_a_single_word_is_both_head_and_dependent(sample):
    rows = sample.examples("coffee", None)
    assert len(rows) == sample.lookup("coffee")[0].count
    for row in rows:
        assert row.dependency == "coffee/NOUN"
        assert row.marked == row.sentence.replace("coffee", "[coffee]")
        assert row[5:7] == row[7:]


def test_each_sentence_comes_once_and_the_view_has_the_first_three(stories, sentences, bench_store):
    rows = stories.examples("obj(see, mouse)", None)
    wanted = {each.text for each in sentences if {"see/VERB", "mouse/NOUN"} <= set(each.words)}
    assert sorted(row.sentence for row in rows) == sorted(wanted)
    for topn in (1, 10, 300):
        assert stories.examples("obj(see, mouse)", topn) == rows[:topn]
    in_view = bench_store.sql(
        "SELECT marked, source, line FROM depstore.examples "
        "WHERE corpus = 'stories' AND head = 'see' AND dependent = 'mouse' ORDER BY rank"
    )
    assert in_view == [row[1:4] for row in rows[:3]]


GOOD = (
    "The//DET/2/det boy//NOUN/3/nsubj broke/break/VERB/0/root the//DET/5/det vase//NOUN/3/obj "
    "in//ADP/8/case the//DET/8/det house//NOUN/3/obl .//PUNCT/3/punct"
)
FLAWED = {
    "unfinished": GOOD.replace(".//", ",//"),
    "a later part": GOOD.replace("The//", "the//"),
    "a dangling pronoun": GOOD.replace("The//DET", "His//PRON"),
    "a rare word": GOOD.replace("house", "narthex"),
    "long": GOOD.replace(".//PUNCT/3/punct", "too//PART/3/dep " * 12 + ".//PUNCT/3/punct"),
    "no verb": GOOD.replace("VERB", "ADJ"),
}


def test_a_good_example_comes_before_each_flawed_one(store, tmp_path):
    """In twelve sets with other keys, so that no checksum can bring it about."""
    nouns = [f"vase{number}" for number in range(12)]
    texts = [text.replace("vase", noun) for noun in nouns for text in (GOOD, *FLAWED.values())]
    (tmp_path / "a.conllu").write_text(
        "".join(conllu([text.replace("narthex", f"narthex{number}")]) for number, text in enumerate(texts)), "utf-8"
    )
    store.load(tmp_path / "a.conllu", "c")
    for noun in nouns:
        rows = store["c"].examples(noun)
        assert rows[0].marked == f"The boy broke the [{noun}] in the house ."
        assert len(rows) > 5
        assert store["c"].frames(noun)[0].example == rows[0].marked


def test_sql_knows_the_loaders_tags(common_store):
    found = common_store.sql("SELECT depstore.function_tag(-n) FROM generate_series(1, %s) AS n", [len(TAGS) + 1])
    assert [tag for (tag,) in found] == [*TAGS, None]


def test_a_store_of_the_first_format_has_its_examples_and_no_concordance(new_database, tmp_path):
    (tmp_path / "more.conllu").write_text(conllu([clause("cow", "drinks/drink", "juice")]), "utf-8")
    with new_database() as url:
        run_sql(url, gzip.decompress((ROOT / "tests" / "storage" / "dumps" / "0001.sql.gz").read_bytes()))
        with connect(url) as store:
            pets = store["pets"]
            for _ in ("as migrated", "grown"):
                assert [row.marked for row in pets.examples("obj(eat, meat)")] == ["dog [eats] [meat]"]
                assert pets.examples("cat drinks milk")[0].sentence == "cat drinks milk"
                assert pets.sketch("milk")[0].surface is None
                for ask in (pets.concordance, pets.frames, pets.examples):
                    with pytest.raises(UsageError, match="again with --examples"):
                        ask("eat")
                store.load(tmp_path / "more.conllu", "pets")
            assert [row.marked for row in pets.examples("juice")] == ["the cow drinks the [juice]"]
