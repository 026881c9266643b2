-- Paradigmatic classes and indirect vectors.

-- By ids: every word that has a context, with its counts there. It takes a corpus's generation and dependency_part.
CREATE OR REPLACE FUNCTION depstore.class_counts(words_part integer, dependency_part integer, context bigint)
RETURNS TABLE (word integer, lemma text, pos text, space integer, total bigint, count bigint, transitive bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT x.word, w.lemma, w.pos, p.space, w.total, x.count, x.transitive
    FROM depstore.context_parts(context) p
    CROSS JOIN LATERAL (
        SELECT d.head, d.count, d.transitive FROM depstore.stored_dependencies d
        WHERE p.direction = 0 AND d.part = dependency_part AND d.dependent = p.other AND d.relation = p.relation
        UNION ALL
        SELECT d.dependent, d.count, d.transitive FROM depstore.stored_dependencies d
        WHERE p.direction = 1 AND d.part = dependency_part AND d.head = p.other AND d.relation = p.relation
        OFFSET 0
    ) x (word, count, transitive)
    CROSS JOIN LATERAL (
        SELECT lemma, pos, total, space FROM depstore.stored_words WHERE part = words_part AND id = x.word OFFSET 0
    ) w
    WHERE w.space = p.space;
END;

-- The same, with each word's weight under the corpus's measure.
CREATE OR REPLACE FUNCTION depstore.class_members(corpus_id integer, context bigint)
RETURNS TABLE (word integer, lemma text, pos text, count bigint, weight float8)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT x.word, x.lemma, x.pos, x.count,
        depstore.measure(c.measure, x.count, x.total, k.total, c.space_totals[x.space + 1])
    FROM depstore.stored_corpora c
    JOIN depstore.stored_contexts k ON k.part = c.generation AND k.id = context
    CROSS JOIN LATERAL depstore.class_counts(c.generation, c.dependency_part, context) x
    WHERE c.id = corpus_id;
END;

-- The same by text, with each member's top contexts.
CREATE OR REPLACE FUNCTION depstore.class_vectors(
    corpus text, space text, relation text, direction text, other text, other_pos text
) RETURNS TABLE (lemma text, pos text, count bigint, weight float8, in_top boolean, contexts bigint[], weights float8[])
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT m.lemma, m.pos, m.count, m.weight, coalesce(k.context = ANY (v.contexts), false), v.contexts, v.weights
    FROM depstore.readable_corpora c
    JOIN depstore.stored_relations r ON r.corpus = c.id AND r.name = class_vectors.relation
    CROSS JOIN LATERAL (
        SELECT id FROM depstore.stored_words WHERE part = c.generation AND lemma = other AND pos = other_pos OFFSET 0
    ) o
    CROSS JOIN LATERAL (
        SELECT depstore.context_id(
            o.id, r.id, array_position(ARRAY['down', 'up'], direction) - 1,
            array_position(ARRAY['noun', 'verb', 'adjective', 'adverb'], class_vectors.space) - 1
        ) OFFSET 0
    ) k (context)
    CROSS JOIN LATERAL (SELECT * FROM depstore.class_members(c.id, k.context) OFFSET 0) m
    LEFT JOIN LATERAL (
        SELECT contexts[:c.top], weights[:c.top] FROM depstore.stored_vectors
        WHERE part = c.generation AND word = m.word OFFSET 0
    ) v ON true
    WHERE c.name = class_vectors.corpus;
END;

CREATE OR REPLACE FUNCTION depstore.paradigmatic_class(
    corpus text, space text, relation text, direction text, other text, other_pos text
) RETURNS TABLE (lemma text, pos text, count bigint, weight float8, in_top boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT lemma, pos, count, weight, in_top
    FROM depstore.class_vectors(corpus, space, relation, direction, other, other_pos)
    ORDER BY weight DESC, count DESC, lemma COLLATE "C", pos COLLATE "C";
END;

CREATE OR REPLACE FUNCTION depstore.indirect_vector(
    corpus text, space text, relation text, direction text, other text, other_pos text,
    leave_out text DEFAULT NULL, leave_out_pos text DEFAULT NULL
) RETURNS TABLE (relation text, direction text, other text, other_pos text, weight float8)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT r.name, CASE p.direction WHEN 0 THEN 'down' ELSE 'up' END, o.lemma, o.pos, sums.weight
    FROM depstore.stored_corpora c
    CROSS JOIN LATERAL (
        SELECT context, sum(weight) AS weight
        FROM (
            SELECT unnest(contexts) AS context, unnest(weights) AS weight
            FROM depstore.class_vectors(c.name, space, relation, direction, other, other_pos)
            WHERE in_top AND (
                lemma || '/' || pos = leave_out OR lemma = leave_out AND pos = coalesce(leave_out_pos, pos)
            ) IS NOT TRUE
        ) cells
        GROUP BY context, context >> 32  -- a bigint hashes as the XOR of its halves, on which ids collide
    ) sums
    CROSS JOIN LATERAL depstore.context_parts(sums.context) p
    CROSS JOIN LATERAL (
        SELECT name FROM depstore.stored_relations WHERE corpus = c.id AND id = p.relation OFFSET 0
    ) r
    CROSS JOIN LATERAL (
        SELECT lemma, pos FROM depstore.stored_words WHERE part = c.generation AND id = p.other OFFSET 0
    ) o
    WHERE c.name = indirect_vector.corpus
    ORDER BY sums.weight DESC, r.name COLLATE "C", p.direction, o.lemma COLLATE "C", o.pos COLLATE "C";
END;
