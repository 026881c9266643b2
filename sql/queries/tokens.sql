-- What `contextualize` reads. The parameters are as in reading.sql.

-- name: word_hits
-- The first bytes of a word's hits in each segment.
SELECT substring(hits FOR %(size)s::integer) FROM depstore.stored_occurrences
WHERE part = %(sentence_part)s AND word = %(word)s ORDER BY depstore.int8_at(hits, 4);

-- name: sentences_of_hits
-- Each sentence that holds one of the tokens, with its words, and the dependencies of its row.
SELECT DISTINCT ON (s.first) (SELECT name FROM depstore.stored_sources WHERE corpus = %(id)s AND id = s.source),
    s.line, s.sent_id, s.first, array_to_string(s.tokens, E'\t'),
    substring(r.words FROM 4 * (s.first - r.first)::integer + 1 FOR 4 * cardinality(s.tokens)),
    r.first, coalesce(r.dependencies, '')
FROM unnest(%(tokens)b::bigint[]) AS token,
    LATERAL (SELECT * FROM depstore.sentence_at(%(sentence_part)s, token) OFFSET 0) s,
    LATERAL (
        SELECT first, words, dependencies FROM depstore.stored_sentences
        WHERE part = %(sentence_part)s AND first <= token ORDER BY first DESC LIMIT 1
    ) r
ORDER BY s.first;

-- name: word_lines
-- The words that a context may have, and a line for each, such as run/VERB.
SELECT array_agg(id), convert_to(string_agg(lemma || '/' || pos || E'\n', ''), 'UTF8')
FROM depstore.stored_words WHERE part = %(generation)s AND contexts > 0;
