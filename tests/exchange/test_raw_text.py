"""Raw text, parsed by spaCy."""

import gzip
import io
from importlib.util import find_spec

import pytest

from depstore import InputError, UsageError
from depstore.load._counting import raw_text
from depstore.load._sources import markdown, paragraphs
from depstore.load._sources.digests import Digest
from depstore.load._sources.files import Source
from depstore.load._sources.pipelines import pipeline_of
from tests.exchange.helpers import invoke

MODEL = "en_core_web_sm"
needs_model = pytest.mark.skipif(not find_spec(MODEL), reason=f"needs spaCy's model {MODEL}")
NOTE = """
The coach doesn't drink coffee, sadly.  Workers
repaired the old bridge.


The dog chased a cat.
"""


def read(data, name="note.txt"):
    source = Source(name)
    return list(paragraphs.read_paragraphs(source, paragraphs.read_lines(source, io.BytesIO(data), Digest())))


def test_paragraphs_keep_their_lines():
    assert read(b"\xef\xbb\xbf\r\n One  two\r\nthree\r\n \r\n\r\nFour") == [(2, "One two\nthree"), (6, "Four")]


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_an_endless_paragraph_is_cut_between_sentences(gap):
    found = read(f"Dogs chase the cats.{gap}".encode() * 3000)
    assert all(len(text) <= paragraphs.LONGEST and text.endswith("cats.") for _, text in found)
    assert sum(text.count("Dogs") for _, text in found) == 3000
    assert found[-1].line + found[-1].text.count("\n") == (3000 if gap == "\n" else 1)


def test_markdown_loses_its_markup():
    text = b"# Title\nA **big** [dog](x.html) and _my_cat_\nran.\n```\ncode\n\nmore\n```\n- one\n- two\n\n"
    text += b"|a|b|\n|-|-|\n> Said."
    assert read(text, "note.md") == [
        (1, "Title"),
        (2, "A big dog and my_cat\nran."),
        (9, "one"),
        (10, "two"),
        (14, "Said."),
    ]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("---\ntitle: Dogs\n---\nThey bark.", [(4, "They bark.")]),
        ("--- \ntitle: Dogs\n--- \nA cafe\u0301.", [(4, "A café.")]),
        ("Fish &amp; chips cost 2 * 3 \\*pence\\*.", [(1, "Fish & chips cost 2 * 3 *pence*.")]),
        ("A [dog](a_(b).html) and a [cat][c].\n\n[c]: cat.html", [(1, "A dog and a cat.")]),
        ("It ended in\n1945. Then came peace.", [(1, "It ended in\n1945. Then came peace.")]),
        ("<!-- not\n\nthis -->\n\n    nor this\n\n<p>But<br>this.</p>", [(7, "But this.")]),
        ("a | b\n--|--\n1 | 2\n\n- [x] Done", [(5, "Done")]),
    ],
)
def test_markdown_is_read_as_it_is_shown(text, wanted):
    assert read(text.encode(), "note.md") == wanted


@pytest.mark.parametrize("size", range(40, 100, 3))
def test_markdown_in_parts_gives_the_same(monkeypatch, size):
    code, rows, items = "code\n\n" * 50, "|1|2|\n" * 50, "- item\n  more\n" * 50
    text = f"# Title\nOne\ntwo.\n\n```\n{code}```\nThree.\n\n|a|b|\n|-|-|\n{rows}\n{items}\n<!--\n{code}-->\nEnd.\n" * 3
    whole = read(text.encode(), "note.md")
    monkeypatch.setattr(markdown, "PARSED_AT_ONCE", size)
    assert len(whole) == 3 * 54
    assert read(text.encode(), "note.md") == whole


@pytest.mark.parametrize(
    ("data", "cause"), [(b"caf\xe9", "--encoding"), (b"a\0", "plain text"), (b"x" * 20_000, "limit")], ids=range(3)
)
def test_what_is_not_text_is_refused_by_line(data, cause):
    with pytest.raises(InputError, match=f"note.txt, line 3: .*{cause}"):
        read(b"Fine.\n\n" + data)


@needs_model
def test_a_folder_of_notes(store, url, tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "_BLOCK_WORDS", 12)
    (tmp_path / "a.txt").write_text(NOTE)
    (tmp_path / "b.md").write_text("# Pets\n\nChildren love **dogs**.\n")
    (tmp_path / "c.txt.gz").write_bytes(gzip.compress(NOTE.replace("\n", "\r\n").encode()))
    (tmp_path / "d.pdf").write_bytes(b"%PDF")
    (tmp_path / "empty.md").write_text("\n---\n")
    assert "no sentence" in invoke("load", "--parse", MODEL, tmp_path / "empty.md", db=url).stderr
    assert "--parse MODEL" in invoke("load", tmp_path, db=url).stderr
    printed = invoke("load", "--parse", MODEL, tmp_path, db=url).stdout
    for part in ("Loaded 2 sources", "c.txt.gz is already loaded", "d.pdf", "empty.md", "Language: en"):
        assert part in printed
    assert set(store.sql("SELECT marked, line FROM depstore.examples WHERE relation = 'obj'")) == {
        ("The coach doesn't [drink] [coffee], sadly.", 2),
        ("Workers [repaired] the old [bridge].", 2),
        ("The dog [chased] a [cat].", 6),
        ("Children [love] [dogs].", 3),
    }

    assert len(store.load(tmp_path, parse=pipeline_of(MODEL)).duplicates) == 3
    (tmp_path / "a.txt").write_text(NOTE + "\n\nCats sleep.")
    assert store.load(tmp_path, parse=MODEL).sentences == 1
    (tmp_path / "a.txt").write_text("Cats sleep.")
    with pytest.raises(InputError, match="changed since"):
        store.load(tmp_path, parse=MODEL)


@needs_model
def test_plain_sentences_compose_with_any_kind_of_parser(sample, monkeypatch):
    nlp, text = pipeline_of(MODEL), "The coach drinks coffee."
    wanted = {("nsubj", "drink", "coach"), ("obj", "drink", "coffee")}
    for parser in (MODEL, nlp, lambda sentence: nlp(sentence)):
        monkeypatch.setattr(sample, "parser", parser)
        assert set(sample.compose(text).dependencies) == wanted
    for parse in (nlp(text), list(nlp(f"It rains. {text}").sents)[1]):
        assert set(sample.compose(parse).dependencies) == wanted


def test_a_useless_parser_is_refused(common_store, tmp_path):
    import spacy

    (tmp_path / "a.txt").write_text(NOTE)
    for parser, message in (("no_such_model", "spacy download"), (spacy.blank("en"), "no dependencies"), (3, "not 3")):
        with pytest.raises(UsageError, match=message):
            common_store.load(tmp_path, "refused", parse=parser)
