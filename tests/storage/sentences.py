"""A plain reader of the stored sentences, written from their description in docs/architecture.md."""

import struct
from collections import defaultdict
from typing import NamedTuple

from depstore.load._reader.trees import TAGS
from tests.storage.helpers import rows


class Sentence(NamedTuple):
    source: str
    line: int
    sent_id: str
    document: str | None
    metadata: dict
    tokens: list[str]
    words: list[str]
    """run/VERB, or for a function word its tag."""
    dependencies: list[tuple[str, int, int]]
    frames: dict[int, str]
    """By token, as the index of words has them."""
    key: int

    @property
    def text(self):
        return "".join(self.tokens)


def read_sentences(url, corpus="c"):
    """The corpus's sentences by source and line, once it is checked that both indexes agree with them."""
    ((id, generation, dependency_part, part),) = rows(
        url,
        "SELECT id, generation, dependency_part, sentence_part FROM depstore.stored_corpora WHERE name = %s",
        [corpus],
    )

    def table(name, columns, number=part):
        return rows(url, f"SELECT {columns} FROM depstore.stored_{name} WHERE part = %s ORDER BY 1", [number])

    words = dict(table("words", "id, lemma || '/' || pos", generation))
    relations, sources = (
        dict(rows(url, f"SELECT id, name FROM depstore.stored_{name} WHERE corpus = %s", [id]))
        for name in ("relations", "sources")
    )
    origins = {
        token: (sources[source], document, metadata)
        for first, stop, source, document, metadata in table("passages", "first, stop, source, document, metadata")
        for token in range(first, stop)
    }
    indexed = _word_hits(table("occurrences", "word, frames, frame_counts, hits"))
    hits = _dependency_hits(table("dependencies", "head, relation, dependent, hits", dependency_part))

    found = []
    columns = "first, starts, lines, keys, ids, text, words, dependencies"
    for first, starts, lines, keys, ids, text, packed_words, packed_edges in table("sentences", columns):
        numbers = [number for (number,) in struct.iter_unpack(">i", packed_words)]
        edges = [(e >> 46, e >> 28 & 0x3FFFF, e & 0xFFFFFFF) for (e,) in struct.iter_unpack(">Q", packed_edges or b"")]
        parts = zip(starts, [*starts[1:], len(numbers)], lines, keys, ids.split("\n"), text.split("\n"), strict=False)
        for start, stop, line, key, sent_id, spelt in parts:
            own = [edge for edge in edges if start <= edge[0] < stop]
            for head, dependent, relation in own:
                hits[numbers[head], relation, numbers[dependent]].remove((key >> 32, first + head, first + dependent))
            frames = {
                token - start: indexed.pop((numbers[token], key >> 32, first + token))
                for token in range(start, stop)
                if numbers[token] >= 0
            }
            source, document, metadata = origins[first + start]
            named = [words[number] if number >= 0 else TAGS[-1 - number] for number in numbers[start:stop]]
            links = [(relations[relation], head - start, dependent - start) for head, dependent, relation in own]
            tokens = spelt.split("\t")
            assert len(tokens) == stop - start
            found.append(Sentence(source, line, sent_id, document, metadata, tokens, named, links, frames, key))
    assert not indexed
    assert not any(hits.values())
    assert len(origins) == sum(len(sentence.tokens) for sentence in found)
    return sorted(found, key=lambda sentence: sentence[:2])


def _word_hits(occurrences):
    indexed = {}
    for word, frames, frame_counts, packed in occurrences:
        names, hits = frames.split("\n")[:-1], list(struct.iter_unpack(">iq", packed))
        assert hits == sorted(hits)
        own = [place & 0xFFFFFF for _, place in hits]
        assert list(struct.iter_unpack(">ii", frame_counts)) == [
            (own.count(n), own.index(n)) for n in range(len(names))
        ]
        indexed |= {(word, key, place >> 24): names[place & 0xFFFFFF] for key, place in hits}
    return indexed


def _dependency_hits(dependencies):
    hits = defaultdict(list)
    for *ids, packed in dependencies:
        unpacked = list(struct.iter_unpack(">iIq", packed or b""))
        assert unpacked == sorted(unpacked)
        for key, _, place in unpacked:
            hits[tuple(ids)].append((key, place >> 24, (place >> 24) + (place & 0xFFFFFF) - (1 << 23)))
    return hits
