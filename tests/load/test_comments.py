"""Any comments, in any place, give what a plain reading gives; and kept sentences read back as they were."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from depstore.load._counting.documents import Documents
from depstore.load._counting.sentences import analyse
from depstore.load._reader.trees import read_trees
from tests.load.helpers import RULES, blocks_of, sentence

WORDS = sentence("dog/NOUN bark/VERB", "2.nsubj 0.root").splitlines(keepends=True)[:-1]
PARTS = ["sent_id", "text", "newdoc", "newdoc id", "genre", "meta::x", " ", "\t", "=", " = ", "é", "#", "\r ", "newpar"]
COMMENTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=5).map(lambda parts: f"#{''.join(parts)}\n"), max_size=4)
GROUPS = st.lists(st.tuples(COMMENTS, st.booleans(), COMMENTS, st.sampled_from(["\n", " \n", "\n" * 5])), max_size=6)


def plainly(groups):
    """Each sentence's id, document and metadata."""
    found, opened, document, shared = [], 0, None, {}
    for before, has_words, inside, _ in groups:
        sent_id, is_early, new, early, own = "", True, None, {}, {}
        for comment in before + inside:
            key, equals, value = map(str.strip, comment[1:].partition("="))
            if key in ("sent_id", "text") and equals:
                sent_id, is_early = value if key == "sent_id" else sent_id, False
            elif key in ("newdoc", "newdoc id"):
                new = value
            elif equals and key and not (key == "newpar" or (key.startswith("newpar ") and key[7:].isidentifier())):
                own[key] = value
                if is_early or key.startswith("meta::"):
                    early[key] = value
        if new is not None:
            opened += 1
            document, shared = new or str(opened), early
        if has_words:
            found.append((sent_id, document, shared | own))
    return found


def analysed(block):
    return analyse(read_trees(block), RULES, "en", "ud2", with_text=True)


@given(GROUPS, st.sampled_from([8, 1 << 16]))
def test_comments(groups, block_bytes):
    text = "".join(
        "".join([*before, WORDS[0], *inside, WORDS[1], gap] if has_words else [*before, *inside, gap])
        for before, has_words, inside, gap in groups
    )
    found, documents = [], Documents()
    for block in blocks_of(text.encode(), block_bytes):
        sentences, _, notes = analysed(block)
        origins, numbers = documents.origins(notes, 0, len(sentences))
        ids = sentences.text.ids.values.tobytes().decode().split("\n")[:-1]
        found += [(sent_id, *origins[number][1:]) for sent_id, number in zip(ids, numbers, strict=True)]

        if len(sentences):
            some = sentences.select(np.arange(len(sentences)) % 2 == 0)
            again = analysed(some.text.original.block("")).sentences
            assert again.text.ids.values.tobytes() == some.text.ids.values.tobytes()
            assert again.text.original.sizes.tolist() == some.text.original.sizes.tolist()
            assert again.outline.tolist() == some.outline.tolist()
    assert found == plainly(groups)
