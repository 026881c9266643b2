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

-- name: dependency_file
-- Its length in pages, and its number, which changes when the rows are moved.
SELECT pg_relation_size(name) / current_setting('block_size')::integer, pg_relation_filenode(name)
FROM CAST('depstore.stored_dependencies_' || %s AS regclass) AS name;

-- name: recall_dependencies
-- A range of pages, as columns.
SELECT array_agg(head), array_agg(relation), array_agg(dependent), array_agg(count), array_agg(transitive),
    array_agg(coalesce(length(examples), 0)) FILTER (WHERE %(examples)s),
    string_agg(examples, '') FILTER (WHERE %(examples)s)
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
    array_agg(coalesce(length(examples), 0)), string_agg(examples, '')
FROM taken;

-- name: put_state
INSERT INTO depstore.stored_corpora
    (id, name, generation, dependency_part, measure, top, rules, language, examples, words, dependencies, space_totals)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
ON CONFLICT (id) DO UPDATE SET
    generation = excluded.generation, dependency_part = excluded.dependency_part, measure = excluded.measure,
    top = excluded.top, examples = excluded.examples, words = excluded.words, dependencies = excluded.dependencies,
    space_totals = excluded.space_totals;

-- name: put_source
INSERT INTO depstore.stored_sources (corpus, id, name, is_stream, digest, scheme, language, sentences, tokens, skipped)
VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s);

-- name: put_relations
INSERT INTO depstore.stored_relations (corpus, id, name, total)
SELECT %(id)s, number - 1, name, total
FROM unnest(%(names)s::text[], %(totals)s::bigint[]) WITH ORDINALITY new (name, total, number)
ON CONFLICT (corpus, id) DO UPDATE SET total = excluded.total;
