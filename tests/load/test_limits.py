"""Input past the limits is refused after a little of it has been read, and in little memory."""

import gzip
import io
import tracemalloc

import pytest

from depstore.errors import InputError
from depstore.load import _limits
from tests.load.helpers import count, relations, sentence

GOOD = sentence("dog/NOUN bark/VERB", "2.nsubj 0.root")
WORD = b"1\tdog\tdog\tNOUN\t_\t_\t0\troot\t_\t_\n"
MEMORY = 300 << 20


class Endless(io.RawIOBase):
    def __init__(self, piece):
        self.pattern, self.position = piece * (1 + (1 << 20) // len(piece)), 0

    def readable(self):
        return True

    def readinto(self, buffer):
        data = self.pattern[self.position % len(self.pattern) :][: len(buffer)]
        buffer[: len(data)] = data
        self.position += len(data)
        assert self.position < 64 << 20, "read on past the limits"
        return len(data)


def long_sentence(length, label="conj"):
    arcs = " ".join(f"{word}.{label}" for word in range(1, length))
    return sentence("dog/NOUN " * length, f"0.root {arcs}")


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize(
    "piece",
    [b"x", b"\0", b"\t", b"\n", b"# note\n", b"# note\n\n", b"#" + b"x" * 9999 + b"\n", b"\xff\n", WORD],
    ids=["letters", "NULs", "tabs", "newlines", "comments", "parted comments", "long comments", "bytes", "words"],
)
def test_an_endless_stream_is_refused(piece, skip_bad):
    with pytest.raises(InputError, match="limit" if skip_bad else r"limit|encoding|blank line"):
        count(io.BufferedReader(Endless(piece)), skip_bad=skip_bad)


@pytest.mark.parametrize("piece", [b"\0", b"\n", None], ids=["NULs", "newlines", "sparse"])
def test_a_gigabyte_in_a_small_file_is_refused_in_little_memory(store, tmp_path, piece):
    path = tmp_path / ("huge.conllu.gz" if piece else "huge.conllu")
    with path.open("wb") as file:
        if piece:
            file.write(gzip.compress(GOOD.encode()) + gzip.compress(piece * (1 << 20)) * 1024)
        else:
            file.truncate(1 << 30)
    count(GOOD)  # compiles
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit"):
            store.load(path, skip_bad=True, memory="512MB")
        assert tracemalloc.get_traced_memory()[1] < MEMORY
    finally:
        tracemalloc.stop()
    assert not list(store)


@pytest.mark.parametrize("size", [1 << 10, 1 << 23])
def test_the_limits_are_exact_at_any_block_size(size):
    comment = "#" * _limits.LINE_BYTES
    assert count(f"{GOOD}{comment}\r\n{GOOD}", size).statistics.sentences == 2
    with pytest.raises(InputError, match="line 4: the line is longer"):
        count(f"{GOOD}{comment}#\n{GOOD}", size, skip_bad=True)

    assert count(long_sentence(_limits.SENTENCE_WORDS), size).dependencies.total() == _limits.SENTENCE_WORDS - 1
    with pytest.raises(InputError, match="line 4: the sentence is longer"):
        count(GOOD + long_sentence(_limits.SENTENCE_WORDS + 1), size, skip_bad=True)

    longest = GOOD.replace("dog", "d" * _limits.WORD_BYTES)
    counts = count(longest + longest.replace("\td", "\tdd"), size, skip_bad=True)
    assert (counts.statistics.sentences, counts.statistics.skipped) == (1, 1)


def test_many_conjuncts_give_a_linear_number_of_dependencies():
    size = 1000
    words = "dog/NOUN " * size + "see/VERB " * size + "cat/NOUN " * size
    arcs = [
        arc
        for first, own in ((1, f"{size + 1}.nsubj"), (size + 1, "0.root"), (2 * size + 1, f"{size + 1}.obj"))
        for arc in [own, *[f"{first}.conj"] * (size - 1)]
    ]
    assert 5 * size < count(sentence(words, " ".join(arcs))).dependencies.total() < 30 * size


def test_a_huge_marker_names_no_relation():
    text = sentence(f"sit/VERB {'x' * 5000}/ADP chair/NOUN", "0.root 3.case 1.obl")
    assert relations(text) == ["obl(sit,chair)"]
