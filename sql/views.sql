-- The public views. comments.sql describes each column.
--
-- Totals are read in lateral subqueries that OFFSET 0 fences off. The planner then has fewer joins to order, a total
-- that no selected column needs is never read, and the measures get plain columns, without which they are not inlined.
--
-- `LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM t) ... WHERE tie IS NOT NULL` is an inner join that can only be
-- scanned after c, so that it reads the corpus's own partition alone. The planner does not know what pruning saves,
-- and after a plain JOIN it probes every corpus's partitions. Unlike a fence, this lets filters and joins through.
--
-- No view joins more than six relations: past join_collapse_limit (8), a user's join would not reach the indexes.

CREATE OR REPLACE VIEW depstore.corpora AS
SELECT c.name AS corpus, s.sentences, s.tokens, c.words, c.dependencies, c.measure, c.top,
    c.examples OR c.excerpt_part IS NOT NULL AS examples, c.rules
FROM depstore.stored_corpora c
CROSS JOIN LATERAL (
    SELECT sum(sentences)::bigint AS sentences, sum(tokens)::bigint AS tokens
    FROM depstore.stored_sources WHERE corpus = c.id
) s;

CREATE OR REPLACE VIEW depstore.sources AS
SELECT c.name AS corpus, s.name AS source, s.sentences, s.tokens, s.skipped, s.scheme, s.language, s.loaded,
    s.has_sentences
FROM depstore.stored_corpora c
JOIN depstore.stored_sources s ON s.corpus = c.id;

CREATE OR REPLACE FUNCTION depstore.refuse_stale_read(corpus text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    RAISE serialization_failure USING
        MESSAGE = format('The corpus %L changed during this transaction. Roll back and run the query again.', corpus),
        HINT = 'A client that stays connected during loads should use autocommit.';
END $$;

-- Whatever reads a corpus's partitions starts here. A statement may see a corpus's row and not the partitions that it
-- points to: its plan is older than they are, or a standby has replayed their removal. It must then fail, where it
-- would find no rows. The words stand for all the partitions, which are attached with them and dropped after them.
CREATE OR REPLACE VIEW depstore.readable_corpora AS
SELECT id, name, generation, dependency_part, measure, top, space_totals, sentence_part, excerpt_part
FROM depstore.stored_corpora c
WHERE coalesce(
    (SELECT true FROM depstore.stored_words WHERE part = c.generation AND id = 0),
    words = 0 OR depstore.refuse_stale_read(name)
);

CREATE OR REPLACE VIEW depstore.words AS
SELECT c.name AS corpus, w.lemma, w.pos, (ARRAY['noun', 'verb', 'adjective', 'adverb'])[w.space + 1] AS space,
    w.count, w.contexts::bigint
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
WHERE w.contexts > 0 AND w.tie IS NOT NULL;

CREATE OR REPLACE VIEW depstore.weights AS
SELECT c.name AS corpus, w.lemma, w.pos, r.name AS relation, x.direction, o.lemma AS other, o.pos AS other_pos, x.count,
    depstore.llr(x.count, w.total, t.context, t.space) AS llr,
    depstore.measure('ppmi', x.count, w.total, t.context, t.space) AS ppmi,
    depstore.measure('lmi', x.count, w.total, t.context, t.space) AS lmi,
    depstore.log_dice(x.count, w.total, t.context) AS log_dice
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (
    SELECT *, c.id AS tie FROM (
        SELECT part, head AS word, relation, text 'down' AS direction, 0 AS up, dependent AS other, count
        FROM depstore.stored_dependencies
        UNION ALL
        SELECT part, dependent, relation, 'up', 1, head, count FROM depstore.stored_dependencies
    ) cells
) x ON x.part = c.dependency_part
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation AND w.id = x.word
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) o ON o.part = c.generation AND o.id = x.other
JOIN depstore.stored_relations r ON r.corpus = c.id AND r.id = x.relation
CROSS JOIN LATERAL (
    SELECT c.space_totals[w.space + 1]::float8 AS space, (
        SELECT total::float8 FROM depstore.stored_contexts
        WHERE part = c.generation AND id = depstore.context_id(x.other, x.relation, x.up, w.space)
    ) AS context
    OFFSET 0
) t
WHERE x.tie IS NOT NULL AND w.tie IS NOT NULL AND o.tie IS NOT NULL;

CREATE OR REPLACE VIEW depstore.counts AS
SELECT corpus, lemma, pos, relation, direction, other, other_pos, count FROM depstore.weights;

CREATE OR REPLACE VIEW depstore.top_contexts AS
SELECT c.name AS corpus, w.lemma, w.pos, r.name AS relation,
    CASE x.direction WHEN 0 THEN 'down' ELSE 'up' END AS direction, o.lemma AS other, o.pos AS other_pos, (
        SELECT d.count FROM depstore.stored_dependencies d
        WHERE d.part = c.dependency_part AND d.relation = x.relation
            AND d.head = CASE x.direction WHEN 0 THEN w.id ELSE x.other END
            AND d.dependent = CASE x.direction WHEN 0 THEN x.other ELSE w.id END
    ) AS count,
    top.weight, top.rank
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_vectors) v ON v.part = c.generation AND v.word = w.id
CROSS JOIN LATERAL unnest(v.contexts, v.weights) WITH ORDINALITY AS top (context, weight, rank)
CROSS JOIN LATERAL depstore.context_parts(top.context) x
CROSS JOIN LATERAL (SELECT lemma, pos FROM depstore.stored_words WHERE part = c.generation AND id = x.other OFFSET 0) o
CROSS JOIN LATERAL (SELECT name FROM depstore.stored_relations WHERE corpus = c.id AND id = x.relation OFFSET 0) r
WHERE top.rank <= c.top AND w.tie IS NOT NULL AND v.tie IS NOT NULL;

CREATE OR REPLACE VIEW depstore.preferences AS
SELECT c.name AS corpus, h.lemma AS head, h.pos AS head_pos, r.name AS relation,
    d.lemma AS dependent, d.pos AS dependent_pos, x.count,
    depstore.llr(x.count, t.head, t.dependent, r.total) AS llr,
    depstore.log_dice(x.count, t.head, t.dependent) AS log_dice,
    x.transitive
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_dependencies) x ON x.part = c.dependency_part
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) h ON h.part = c.generation AND h.id = x.head
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) d ON d.part = c.generation AND d.id = x.dependent
JOIN depstore.stored_relations r ON r.corpus = c.id AND r.id = x.relation
CROSS JOIN LATERAL (
    SELECT (
        SELECT relation_total::float8 FROM depstore.stored_contexts
        WHERE part = c.generation AND id = depstore.context_id(x.head, x.relation, 1, d.space)
    ) AS head, (
        SELECT relation_total::float8 FROM depstore.stored_contexts
        WHERE part = c.generation AND id = depstore.context_id(x.dependent, x.relation, 0, h.space)
    ) AS dependent
    OFFSET 0
) t
WHERE x.tie IS NOT NULL AND h.tie IS NOT NULL AND d.tie IS NOT NULL;
