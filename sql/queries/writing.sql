-- name: weigh
-- A measure for each row of three parallel arrays, in their order.
SELECT ARRAY(
    SELECT depstore.measure(%s, o, r, c, %s) FROM (SELECT unnest(%b) AS o, unnest(%b) AS r, unnest(%b) AS c) cells
);

-- name: recall_words
-- A range of words in the order of their ids, a line each, as the loader spells them.
SELECT string_agg(convert_to(lemma, 'UTF8') || '\x00' || convert_to(pos, 'UTF8'), '\x0a'), array_agg(count)
FROM (
    SELECT * FROM depstore.stored_words WHERE part = %(part)s AND id >= %(start)s AND id < %(end)s ORDER BY id
) words;

-- name: recall_forms
-- A range of their checksums, since a value holds at most 1 GB.
SELECT string_agg(
    convert_to(f.form, 'UTF8') || '\x00' || convert_to(w.lemma, 'UTF8') || '\x00' || convert_to(w.pos, 'UTF8'), '\x0a'
), array_agg(f.count)
FROM depstore.stored_forms f
JOIN depstore.stored_words w ON w.part = %(part)s AND w.id = f.word
WHERE f.part = %(part)s AND f.spelling >= %(start)s AND f.spelling < %(end)s;

-- name: recall_sources
SELECT id, name, is_stream, digest, scheme, language, sentences, tokens, skipped, has_sentences,
    fingerprints, spare_fingerprints, loaded, labels
FROM depstore.stored_sources WHERE corpus = %s ORDER BY id;

-- name: next_original
SELECT number, is_spare, convert_to(description, 'UTF8'), extents, conllu
FROM depstore.stored_originals WHERE part = %s AND number > %s ORDER BY number LIMIT 1;

-- name: next_position
-- The numbers of a corpus's next token and next original.
SELECT coalesce((SELECT stop FROM depstore.stored_passages WHERE part = %(part)s ORDER BY first DESC LIMIT 1), 0),
    (SELECT coalesce(max(number) + 1, 0) FROM depstore.stored_originals WHERE part = %(part)s);

-- name: dependency_file
-- Its length in pages, and its number, which changes when the rows are moved.
SELECT pg_relation_size(name) / current_setting('block_size')::integer, pg_relation_filenode(name)
FROM CAST(%s AS regclass) AS name;

-- name: unshared_corpora
-- How many corpora, other than one, have partitions of their own.
SELECT count(*) FROM depstore.stored_corpora WHERE generation > 0 AND name <> %s;

-- name: recall_dependencies
-- A range of pages, as columns.
SELECT array_agg(head), array_agg(relation), array_agg(dependent), array_agg(count), array_agg(transitive),
    array_agg(coalesce(length(hits), 0)) FILTER (WHERE %(hits)s),
    string_agg(hits, '') FILTER (WHERE %(hits)s)
FROM depstore.stored_dependencies
WHERE part = %(part)s AND ctid >= %(start)s::tid AND ctid < %(end)s::tid;

-- name: take_dependencies
-- Delete the given dependencies, and return them as recall_dependencies does.
WITH taken AS (
    DELETE FROM depstore.stored_dependencies d
    USING unnest(%(heads)b, %(relations)b, %(dependents)b) new (head, relation, dependent)
    WHERE d.part = %(part)s AND (d.head, d.relation, d.dependent) = (new.head, new.relation, new.dependent)
    RETURNING d.*
)
SELECT array_agg(head), array_agg(relation), array_agg(dependent), array_agg(count), array_agg(transitive),
    array_agg(coalesce(length(hits), 0)), string_agg(hits, '')
FROM taken;

-- name: put_state
INSERT INTO depstore.stored_corpora (
    id, name, generation, dependency_part, measure, top, rules, language, examples, words, dependencies, space_totals,
    sentence_part, excerpt_part
)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
ON CONFLICT (id) DO UPDATE SET
    generation = excluded.generation, dependency_part = excluded.dependency_part, measure = excluded.measure,
    top = excluded.top, examples = excluded.examples, words = excluded.words, dependencies = excluded.dependencies,
    space_totals = excluded.space_totals, sentence_part = excluded.sentence_part, excerpt_part = excluded.excerpt_part;

-- name: put_source
INSERT INTO depstore.stored_sources (
    corpus, id, name, is_stream, digest, scheme, language, sentences, tokens, skipped, has_sentences,
    fingerprints, spare_fingerprints, loaded, labels
)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, coalesce(%s, now()), %s)
ON CONFLICT (corpus, id) DO UPDATE SET
    digest = excluded.digest, sentences = excluded.sentences, tokens = excluded.tokens, skipped = excluded.skipped,
    has_sentences = excluded.has_sentences, fingerprints = excluded.fingerprints,
    spare_fingerprints = excluded.spare_fingerprints, labels = excluded.labels;

-- name: forget_sentences
UPDATE depstore.stored_sources SET has_sentences = false, labels = NULL WHERE corpus = %s AND has_sentences;

-- name: put_relations
INSERT INTO depstore.stored_relations (corpus, id, name, total)
SELECT %(id)s, number - 1, name, total
FROM unnest(%(names)s::text[], %(totals)s::bigint[]) WITH ORDINALITY new (name, total, number)
ON CONFLICT (corpus, id) DO UPDATE SET total = excluded.total;

-- name: holds_counts
-- Whether the corpus has each of the given dependencies at least so often.
SELECT NOT EXISTS (
    SELECT FROM unnest(
        %(relations)s::text[], %(heads)s::text[], %(head_tags)s::text[], %(dependents)s::text[],
        %(dependent_tags)s::text[], %(counts)s::bigint[]
    ) given (relation, head, head_pos, dependent, dependent_pos, count)
    WHERE given.count > coalesce((
        SELECT x.count FROM depstore.stored_dependencies x
        WHERE x.part = %(dependency_part)s
            AND x.relation = (SELECT id FROM depstore.stored_relations WHERE corpus = %(id)s AND name = given.relation)
            AND x.head = (
                SELECT id FROM depstore.stored_words
                WHERE part = %(generation)s AND lemma = given.head AND pos = given.head_pos
            )
            AND x.dependent = (
                SELECT id FROM depstore.stored_words
                WHERE part = %(generation)s AND lemma = given.dependent AND pos = given.dependent_pos
            )
    ), 0)
);

-- name: excerpt_keys
SELECT array_agg(key), array_agg(source) FROM depstore.stored_excerpts WHERE part = %s AND source = ANY (%s);

-- name: recall_sentences
-- The rows of sentences that start in a range of tokens, as columns. array_send's first 20 bytes are its header.
SELECT array_agg(first), array_agg(cardinality(starts)), string_agg(substring(array_send(starts) FROM 21), ''),
    string_agg(substring(array_send(keys) FROM 21), ''), string_agg(words, '')
FROM (
    SELECT first, starts, keys, words FROM depstore.stored_sentences
    WHERE part = %(part)s AND first >= %(start)s AND first < %(end)s ORDER BY first
) some_rows;

-- name: recall_drawn
-- Some sentences, by their rows and their places there: the text, the words, the first token, and the row's dependencies.
SELECT split_part(text, E'\n', n), substring(words FROM 4 * start + 1 FOR 4 * (stop - start)), start,
    coalesce(dependencies, '')
FROM unnest(%(firsts)b, %(places)b) AS chosen (first, n),
    LATERAL (SELECT * FROM depstore.stored_sentences s WHERE part = %(part)s AND s.first = chosen.first OFFSET 0) its_row,
    LATERAL (SELECT starts[n], coalesce(starts[n + 1], length(words) / 4)) AS tokens (start, stop);

-- name: put_grammar
UPDATE depstore.stored_corpora SET function_words = %s, grammar = %s WHERE id = %s;

-- name: without_grammar
SELECT name FROM depstore.stored_corpora WHERE grammar IS NULL ORDER BY id;
