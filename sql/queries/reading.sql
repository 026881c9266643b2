-- Each of these runs in a transaction that has read the corpus's row, whose id, generation and dependency_part
-- it takes as parameters.

-- name: spellings
-- The words whose lemma, or one of whose forms, has a skeleton with one of the given checksums.
SELECT w.id, w.lemma, w.pos, w.space, w.count, w.contexts, w.inflected, NULL AS form, w.count
FROM depstore.stored_words w
WHERE w.part = %(generation)s AND w.spelling = ANY (%(spellings)b::integer[]) AND w.contexts >= %(fewest)s
UNION ALL
SELECT w.id, w.lemma, w.pos, w.space, w.count, w.contexts, w.inflected, f.form, f.count
FROM depstore.stored_forms f
CROSS JOIN LATERAL (SELECT * FROM depstore.stored_words WHERE part = %(generation)s AND id = f.word OFFSET 0) w
WHERE f.part = %(generation)s AND f.spelling = ANY (%(spellings)b::integer[]) AND w.contexts >= %(fewest)s;

-- name: inflected
-- How many of a word's tokens are not spelt as its lemma. It reads all forms, and is seldom asked.
SELECT coalesce(sum(count), 0)::bigint FROM depstore.stored_forms WHERE part = %(generation)s AND word = %(word)s;

-- name: function_words
SELECT function_words FROM depstore.stored_corpora WHERE id = %(id)s;

-- name: grammar
SELECT grammar FROM depstore.stored_corpora WHERE id = %(id)s;

-- name: uses
-- For each word asked, in order: the contexts that it is the other word of, as relation and direction, and their totals.
SELECT found.*
FROM unnest(%(words)b::integer[]) WITH ORDINALITY AS asked (word, place)
CROSS JOIN LATERAL (
    SELECT array_agg((id & 4294967295) >> 2), array_agg(relation_total) FROM depstore.stored_contexts
    WHERE part = %(generation)s AND id >= asked.word::bigint << 32 AND id < asked.word::bigint + 1 << 32
) found
ORDER BY asked.place;

-- name: pair_counts
SELECT array_agg(coalesce((
    SELECT count FROM depstore.stored_dependencies
    WHERE part = %(dependency_part)s AND head = asked.head AND relation = asked.relation AND dependent = asked.dependent
), 0) ORDER BY place)
FROM unnest(%(heads)s::integer[], %(relations)s::integer[], %(dependents)s::integer[])
    WITH ORDINALITY AS asked (head, relation, dependent, place);

-- name: entries
SELECT id, lemma, pos, space, count, contexts
FROM depstore.stored_words WHERE part = %(generation)s AND id = ANY (%(words)b::integer[]);

-- name: words
-- As JSON, which Python reads fastest.
SELECT json_agg(id), json_agg(lemma), json_agg(pos)
FROM depstore.stored_words WHERE part = %(generation)s AND id = ANY (%(words)b::integer[]);

-- name: commonest
SELECT lemma FROM depstore.stored_words WHERE part = %(generation)s AND contexts > 0
ORDER BY count DESC, lemma COLLATE "C" LIMIT %(limit)s;

-- name: top_contexts
-- As columns over all the words asked. array_send's first 20 bytes are its header; DETAIL is 5 bytes.
SELECT array_agg(least(coalesce(length(details), 0) / 5, %(top)s)),
    string_agg(substring(array_send(contexts[:%(top)s]) FROM 21), ''),
    string_agg(substring(array_send(weights[:%(top)s]) FROM 21), ''),
    string_agg(substring(details FOR 5 * %(top)s), '')
FROM (
    SELECT v.* FROM unnest(%(words)b) WITH ORDINALITY AS asked (word, place)
    LEFT JOIN LATERAL (
        SELECT * FROM depstore.stored_vectors WHERE part = %(generation)s AND word = asked.word OFFSET 0
    ) v ON true
    ORDER BY asked.place
) found;

-- name: best_members
-- Small classes, and more members than are stored, are read live.
SELECT k.id, k.total, coalesce(live.members, k.members[:%(limit)s]), coalesce(live.weights, k.weights[:%(limit)s])
FROM depstore.stored_contexts k
CROSS JOIN LATERAL (
    SELECT array_agg(word) AS members, array_agg(weight) AS weights
    FROM (
        SELECT m.word, m.weight FROM depstore.class_members(%(id)s, k.id) m
        WHERE (k.members IS NULL OR NOT %(is_stored)s) AND m.weight > 0
        ORDER BY m.weight DESC, m.count DESC, m.lemma COLLATE "C", m.pos COLLATE "C" LIMIT %(limit)s
    ) ranked
) live
WHERE k.part = %(generation)s AND k.id = ANY (%(contexts)b);

-- name: members
-- In the order of their text, so that sums and their ties do not depend on the order of loading.
SELECT context, ARRAY(
    SELECT word FROM depstore.class_counts(%(generation)s, %(dependency_part)s, nullif(context, -1))
    ORDER BY lemma COLLATE "C", pos COLLATE "C"
)
FROM unnest(%(contexts)b) AS context;  -- -1 is a context in a relation that the corpus lacks

-- name: distinct_contexts
SELECT ARRAY(
    SELECT (SELECT contexts FROM depstore.stored_words WHERE part = %(generation)s AND id = word)
    FROM unnest(%(words)b) AS word
);

-- name: vocabulary
SELECT ARRAY(
    SELECT id FROM depstore.stored_words
    WHERE part = %(generation)s AND space = %(space)s AND contexts >= greatest(%(min_contexts)s, 1)
    ORDER BY contexts DESC, lemma COLLATE "C", pos COLLATE "C" LIMIT %(limit)s
);

-- name: holders
-- The rows in which the given contexts would be, in order.
SELECT h.contexts, h.holders
FROM (
    SELECT DISTINCT (SELECT max(first) FROM depstore.stored_holders WHERE part = %(generation)s AND first <= context)
    FROM unnest(%(contexts)b) AS context ORDER BY 1
) wanted (first)
CROSS JOIN LATERAL (
    SELECT * FROM depstore.stored_holders WHERE part = %(generation)s AND first = wanted.first OFFSET 0
) h
ORDER BY wanted.first;

-- name: word_table
-- In the order of their text.
SELECT array_agg(id), array_agg(space), array_agg(total)
FROM (
    SELECT id, space, total FROM depstore.stored_words WHERE part = %(generation)s
    ORDER BY lemma COLLATE "C", pos COLLATE "C"
) words;

-- name: context_table
-- Of all spaces, since those of one take the same scan.
SELECT array_agg(id), array_agg(total) FROM depstore.stored_contexts WHERE part = %(generation)s;

-- name: column_counts
SELECT id & 3, count(*) FROM depstore.stored_contexts WHERE part = %(generation)s GROUP BY 1;

-- name: cells
-- All the cells of some words, as columns, word by word.
SELECT array_agg(place - 1), array_agg(relation), array_agg(direction), array_agg(other), array_agg(count)
FROM (
    SELECT asked.place, x.* FROM unnest(%(words)b) WITH ORDINALITY AS asked (word, place)
    CROSS JOIN LATERAL (
        SELECT relation, 0, dependent, count FROM depstore.stored_dependencies
        WHERE part = %(dependency_part)s AND head = asked.word
        UNION ALL
        SELECT relation, 1, head, count FROM depstore.stored_dependencies
        WHERE part = %(dependency_part)s AND dependent = asked.word
        OFFSET 0
    ) x (relation, direction, other, count)
    ORDER BY asked.place
) cells;
