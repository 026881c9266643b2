"""A plain reader of every byte of `stored_factors`, with text in place of ids."""

import struct

WORD, CONTEXT = struct.Struct(">128s128sff"), struct.Struct(">q128s")
_ROWS = """SELECT kind, number, coalesce(data, '') FROM depstore.stored_factors
    JOIN depstore.stored_corpora ON part = generation WHERE name = %s ORDER BY kind, number"""
_WORDS = "SELECT w.id, lemma, pos FROM depstore.stored_words w JOIN depstore.stored_corpora ON part = generation"
_RELATIONS = "SELECT r.id, r.name FROM depstore.stored_relations r JOIN depstore.stored_corpora c ON corpus = c.id"


def read_factors(connection, corpus="c"):
    """(word, topic, word factor, topicality, share) for each word, and then (space, context, class factor) for each
    typical context and for each common one."""
    words = {row[0]: row[1:] for row in connection.execute(f"{_WORDS} WHERE name = %s", [corpus])}
    relations = dict(connection.execute(f"{_RELATIONS} WHERE c.name = %s", [corpus]))
    ids, records, classes = [], [], {2: [], 3: []}
    for kind, number, data in connection.execute(_ROWS, [corpus]):
        if kind == 0:
            ids = [word for (word,) in struct.iter_unpack(">i", data)]
        elif kind == 1:
            records += WORD.iter_unpack(data)
        else:
            for context, factor in CONTEXT.iter_unpack(data):
                assert context & 3 == number
                relation, direction = relations[context >> 3 & 0x1FFFFFFF], ("down", "up")[context >> 2 & 1]
                classes[kind].append((number, (relation, direction, *words[context >> 32]), factor))
    return [(words[word], *record) for word, record in zip(ids, records, strict=True)], classes[2], classes[3]
