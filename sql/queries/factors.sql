-- name: factors
SELECT number, data FROM depstore.stored_factors
WHERE part = %(generation)s AND kind = %(kind)s AND number = ANY (%(numbers)b);

-- name: recall_sentence_words
-- Some rows of sentences from a token on, as columns. array_send's first 20 bytes are its header.
SELECT array_agg(first), array_agg(cardinality(starts)), string_agg(substring(array_send(starts) FROM 21), ''),
    string_agg(substring(array_send(keys) FROM 21), ''), string_agg(words, '')
FROM (
    SELECT first, starts, keys, words FROM depstore.stored_sentences
    WHERE part = %(part)s AND first >= %(start)s ORDER BY first LIMIT %(limit)s
) some_rows;

-- name: without_factors
SELECT name FROM depstore.stored_corpora c
WHERE NOT EXISTS (SELECT FROM depstore.stored_factors WHERE part = c.generation) ORDER BY id;

-- name: without_holders
SELECT name FROM depstore.stored_corpora c
WHERE NOT EXISTS (SELECT FROM depstore.stored_holders WHERE part = c.generation) ORDER BY id;
