-- The measures here are those of the view `preferences`, read by id. A context's relation_total is the margin of
-- its other word, so a head's margin is on the context that it gives its dependents, and the other way round.

-- name: sketch
-- A word's best collocates in each relation and direction. A collocate scores highest if it occurs with no other
-- word, so one whose count cannot beat the commonest few even then is passed over without reading its margin.
SELECT g.name, g.direction, best.*
FROM (
    SELECT DISTINCT r.id, r.name COLLATE "C", 1 - p.direction AS direction, k.relation_total::float8 AS own,
        r.total::float8 AS total
    FROM depstore.stored_contexts k
    CROSS JOIN LATERAL depstore.context_parts(k.id) p
    JOIN depstore.stored_relations r ON r.corpus = %(id)s AND r.id = p.relation
    WHERE k.part = %(generation)s
        AND k.id >= depstore.context_id(%(word)s, 0, 0, 0) AND k.id < depstore.context_id(%(word)s + 1, 0, 0, 0)
        AND (%(relations)s::text[] IS NULL OR r.name = ANY (%(relations)s::text[]))
    ORDER BY own DESC, 2, direction LIMIT %(groups)s
) g
CROSS JOIN LATERAL (
    WITH cells AS MATERIALIZED (
        SELECT dependent AS other, count::float8 FROM depstore.stored_dependencies
        WHERE g.direction = 0 AND part = %(dependency_part)s AND head = %(word)s AND relation = g.id
            AND count >= %(min_count)s
        UNION ALL
        SELECT head, count::float8 FROM depstore.stored_dependencies
        WHERE g.direction = 1 AND part = %(dependency_part)s AND dependent = %(word)s AND relation = g.id
            AND count >= %(min_count)s
    ), measured AS NOT MATERIALIZED (
        SELECT c.other, c.count, m.margin
        FROM cells c
        CROSS JOIN LATERAL (
            SELECT relation_total::float8 FROM depstore.stored_contexts
            WHERE part = %(generation)s AND id BETWEEN depstore.context_id(c.other, g.id, g.direction, 0)
                AND depstore.context_id(c.other, g.id, g.direction, 3)
            ORDER BY id LIMIT 1
        ) m (margin)
    ), bar AS (
        SELECT depstore.measure(%(by)s, count, g.own, margin, g.total) AS score FROM measured
        WHERE count >= coalesce((SELECT count FROM cells ORDER BY count DESC OFFSET 2 * %(limit)s::bigint LIMIT 1), 0)
        ORDER BY score DESC OFFSET %(limit)s::bigint - 1 LIMIT 1
    ), winners AS (
        SELECT *, depstore.measure(%(by)s, count, g.own, margin, g.total) AS score FROM measured
        WHERE count >= (
            SELECT min(count) FROM (SELECT DISTINCT count FROM cells) counts
            WHERE depstore.measure(%(by)s, count, g.own, count, g.total) >= (SELECT score - 1e-6 FROM bar) IS NOT FALSE
        )
        ORDER BY score DESC, count DESC FETCH FIRST (%(limit)s::bigint) ROWS WITH TIES
    )
    SELECT x.other, w.lemma, w.pos, x.count::bigint,
        CASE g.direction WHEN 0 THEN depstore.llr(x.count, g.own, x.margin, g.total)
            ELSE depstore.llr(x.count, x.margin, g.own, g.total) END,
        depstore.log_dice(x.count, g.own, x.margin)
    FROM winners x
    CROSS JOIN LATERAL (
        SELECT lemma, pos FROM depstore.stored_words WHERE part = %(generation)s AND id = x.other OFFSET 0
    ) w
    ORDER BY x.score DESC, x.count DESC, w.lemma COLLATE "C", w.pos COLLATE "C" LIMIT %(limit)s::bigint
) best;

-- name: pairs
-- For each dependency asked, in order: its counts, margins and measures. An unseen one has no measures.
SELECT coalesce(t.count, 0)::bigint, coalesce(t.transitive, 0), coalesce(t.heads, 0), coalesce(t.dependents, 0),
    coalesce(depstore.llr(t.count, t.heads, t.dependents, t.total), 'NaN'),
    coalesce(depstore.log_dice(t.count, t.heads, t.dependents), 'NaN')
FROM unnest(%(heads)s::integer[], %(relations)s::integer[], %(dependents)s::integer[])
    WITH ORDINALITY AS asked (head, relation, dependent, place)
LEFT JOIN LATERAL (
    SELECT count::float8, transitive FROM depstore.stored_dependencies
    WHERE part = %(dependency_part)s AND head = asked.head AND relation = asked.relation
        AND dependent = asked.dependent
    OFFSET 0
) x ON true
CROSS JOIN LATERAL (
    SELECT x.count, x.transitive, (
        SELECT relation_total::float8 FROM depstore.stored_contexts
        WHERE part = %(generation)s AND id BETWEEN depstore.context_id(asked.head, asked.relation, 1, 0)
            AND depstore.context_id(asked.head, asked.relation, 1, 3)
        ORDER BY id LIMIT 1
    ) AS heads, (
        SELECT relation_total::float8 FROM depstore.stored_contexts
        WHERE part = %(generation)s AND id BETWEEN depstore.context_id(asked.dependent, asked.relation, 0, 0)
            AND depstore.context_id(asked.dependent, asked.relation, 0, 3)
        ORDER BY id LIMIT 1
    ) AS dependents, (
        SELECT total::float8 FROM depstore.stored_relations WHERE corpus = %(id)s AND id = asked.relation
    ) AS total
    OFFSET 0
) t
ORDER BY asked.place;

-- name: commonest_wordings
-- For each dependency asked that has hits: the sentence of one with its commonest wording, and its two tokens, from 0.
-- A capital does not make another wording, so a hit that does not open its sentence is preferred.
SELECT asked.place - 1, best.*
FROM unnest(%(heads)s::integer[], %(relations)s::integer[], %(dependents)s::integer[])
    WITH ORDINALITY AS asked (head, relation, dependent, place)
CROSS JOIN LATERAL (
    SELECT substring(hits FROM 16 * coalesce(commonest, 0) + 1 FOR 16 * 20) FROM depstore.stored_dependencies
    WHERE part = %(dependency_part)s AND head = asked.head AND relation = asked.relation AND dependent = asked.dependent
    OFFSET 0
) x (slice)
CROSS JOIN LATERAL (
    SELECT s.tokens, hit.head - s.first, hit.dependent - s.first
    FROM (
        SELECT * FROM depstore.dependency_hits(x.slice) WHERE surface = depstore.int4_at(x.slice, 4) LIMIT 4
    ) hit
    CROSS JOIN LATERAL depstore.sentence_of(%(sentence_part)s, hit.head) s
    ORDER BY least(hit.head, hit.dependent) - 2 * (hit.surface >> 2 & 3) = s.first, hit.number LIMIT 1
) best;

-- name: phrase_sketch
-- As sketch, from the other dependencies that the words of a phrase have in its hits. Each collocate comes with some of
-- its sentences, and the places in them of the phrase's words and then of its own.
WITH found AS (
    SELECT DISTINCT ON (own.node, e.relation, direction, own.token, other) h.place, own.node, e.relation,
        (own.token <> e.head)::integer AS direction, o.other, h.tokens,
        depstore.int4_at(s.words, 4 * (o.other - s.row_first)::integer) AS word
    FROM depstore.hits(depstore.corpus_named(%(name)s, true), %(phrase)s, NULL, NULL, NULL, NULL) h
    CROSS JOIN LATERAL depstore.sentence_of(%(sentence_part)s, h.tokens[1]) s
    CROSS JOIN LATERAL depstore.sentence_links(s.dependencies, s.row_first, s.first, cardinality(s.tokens)) e
    CROSS JOIN LATERAL (
        SELECT CASE WHEN e.head = ANY (h.tokens) THEN e.head ELSE e.dependent END,
            coalesce(array_position(h.tokens, e.head), array_position(h.tokens, e.dependent))
    ) own (token, node)
    CROSS JOIN LATERAL (SELECT e.head + e.dependent - own.token) o (other)
    WHERE (e.head = ANY (h.tokens)) <> (e.dependent = ANY (h.tokens))
    ORDER BY own.node, e.relation, direction, own.token, other, h.tokens
), cells AS (
    SELECT node, relation, direction, word, count(*)::float8 AS count,
        (sum(count(*)) OVER (PARTITION BY node, relation, direction))::float8 AS own,
        (array_agg(tokens || other ORDER BY place, other))[:20] AS uses
    FROM found GROUP BY node, relation, direction, word
), ranked AS (
    SELECT x.*, r.name, r.total::float8, w.lemma, w.pos, m.margin,
        dense_rank() OVER (ORDER BY x.own DESC, r.name COLLATE "C", x.direction, x.node) AS group_rank,
        row_number() OVER (
            PARTITION BY x.node, x.relation, x.direction
            ORDER BY depstore.measure(%(by)s, x.count, x.own, m.margin, r.total) DESC, x.count DESC,
                w.lemma COLLATE "C", w.pos COLLATE "C"
        ) AS rank
    FROM cells x
    JOIN depstore.stored_relations r ON r.corpus = %(id)s AND r.id = x.relation
    CROSS JOIN LATERAL (
        SELECT lemma, pos FROM depstore.stored_words WHERE part = %(generation)s AND id = x.word OFFSET 0
    ) w
    CROSS JOIN LATERAL (
        SELECT relation_total::float8 FROM depstore.stored_contexts
        WHERE part = %(generation)s AND id BETWEEN depstore.context_id(x.word, x.relation, x.direction, 0)
            AND depstore.context_id(x.word, x.relation, x.direction, 3)
        ORDER BY id LIMIT 1
    ) m (margin)
    WHERE x.count >= %(min_count)s AND (%(relations)s::text[] IS NULL OR r.name = ANY (%(relations)s::text[]))
)
SELECT node - 1, name, direction, lemma, pos, count::bigint, depstore.llr(count, own, margin, total),
    depstore.log_dice(count, own, margin), (
        SELECT json_agg(json_build_array(s.tokens, ARRAY(SELECT unnest(uses[n:n]) - s.first)) ORDER BY n)
        FROM generate_subscripts(uses, 1) AS n, depstore.sentence_of(%(sentence_part)s, uses[n][1]) s
    )
FROM ranked WHERE rank <= %(limit)s AND group_rank <= %(groups)s ORDER BY group_rank, rank;

-- name: ranked_words
-- Every word, the commonest first, as one array for each column.
SELECT array_agg(id), array_agg(lemma)
FROM (
    SELECT id, lemma FROM depstore.stored_words WHERE part = %(generation)s AND contexts > 0
    ORDER BY count DESC, lemma COLLATE "C", pos COLLATE "C"
) ranked;
