-- What `contextualize` reads. The parameters are as in reading.sql.

-- name: word_hits
-- The first bytes of a word's hits in each segment.
SELECT substring(hits FOR %(size)s::integer) FROM depstore.stored_occurrences
WHERE part = %(sentence_part)s AND word = %(word)s ORDER BY depstore.int8_at(hits, 4);

-- name: sentences_of_hits
-- Each sentence that holds one of the tokens, with its words, and the dependencies of its row.
SELECT DISTINCT ON (s.first) o.source, s.line, s.sent_id, s.first, array_to_string(s.tokens, E'\t'),
    substring(s.words FROM 4 * (s.first - s.row_first)::integer + 1 FOR 4 * cardinality(s.tokens)),
    s.row_first, coalesce(s.dependencies, '')
FROM unnest(%(tokens)b::bigint[]) AS token,
    depstore.sentence_of(%(sentence_part)s, token) s, depstore.origin_of(%(id)s, %(sentence_part)s, token) o
ORDER BY s.first;

-- name: word_lines
-- The words that a context may have, and a line for each, such as run/VERB.
SELECT array_agg(id), convert_to(string_agg(lemma || '/' || pos || E'\n', ''), 'UTF8')
FROM depstore.stored_words WHERE part = %(generation)s AND contexts > 0;
