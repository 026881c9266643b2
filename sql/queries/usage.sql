-- What plausibility, prediction and compositionality read. The parameters are as in reading.sql.

-- name: word_totals
SELECT array_agg(id), array_agg(space), array_agg(total) FROM depstore.stored_words WHERE part = %(generation)s;

-- name: partners
-- For each word, relation and direction asked, in order: the words at the other end, in any space, and their counts.
SELECT found.*
FROM unnest(%(words)b, %(relations)b, %(directions)b) WITH ORDINALITY AS asked (word, relation, direction, place)
CROSS JOIN LATERAL (
    SELECT array_agg(other), array_agg(count), array_agg(transitive)
    FROM depstore.partners(%(dependency_part)s, asked.word, asked.relation, 1 - asked.direction, 1)
) found
ORDER BY asked.place;

-- name: position_totals
-- For each position, which is a context's relation and direction: the words that give such contexts, and how often.
SELECT (id & 4294967295) >> 2, array_agg(id >> 32), array_agg(total) FROM depstore.stored_contexts
WHERE part = %(generation)s AND (id & 4294967295) >> 2 = ANY (%(positions)b) GROUP BY 1;

-- name: kept_sentences
-- 0 unless the corpus keeps them all.
SELECT coalesce(sum(sentences), 0)::bigint FROM depstore.stored_sources
WHERE corpus = %(id)s AND depstore.keeps_sentences(%(id)s);

-- name: first_word_hits
-- The first bytes of some words' hits in each segment.
SELECT word, string_agg(substring(hits FOR %(size)s::integer), '') FROM depstore.stored_occurrences
WHERE part = %(sentence_part)s AND word = ANY (%(words)b) GROUP BY word;

-- name: first_dependency_hits
SELECT substring(hits FOR %(size)s::integer) FROM depstore.stored_dependencies
WHERE part = %(dependency_part)s AND head = %(head)s AND relation = %(relation)s AND dependent = %(dependent)s;

-- name: words_around
-- The key and the words of each sentence that holds one of the tokens.
SELECT DISTINCT keys[n],
    substring(words FROM 4 * starts[n] + 1 FOR 4 * (coalesce(starts[n + 1], length(words) / 4) - starts[n]))
FROM unnest(%(tokens)b) AS token
CROSS JOIN LATERAL (
    SELECT keys, starts, words, width_bucket((token - first)::integer, starts) AS n
    FROM depstore.stored_sentences WHERE part = %(sentence_part)s AND first <= token ORDER BY first DESC LIMIT 1
) s
ORDER BY 1;

-- name: frame_counts
-- Each of some words' frames in each segment, as lines, with 8 bytes for each that start with its count.
SELECT word, frames, frame_counts FROM depstore.stored_occurrences
WHERE part = %(sentence_part)s AND word = ANY (%(words)b);
