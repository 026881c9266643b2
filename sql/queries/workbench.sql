-- The measures here are those of the view `preferences`, read by id.

-- name: sketch
-- A word's best collocates in each of its commonest relations and directions.
SELECT g.name, g.direction, best.other, best.lemma, best.pos, best.count, best.llr, best.log_dice
FROM (
    SELECT DISTINCT r.id, r.name COLLATE "C", 1 - p.direction AS direction, k.relation_total AS own, r.total
    FROM depstore.stored_contexts k
    CROSS JOIN LATERAL depstore.context_parts(k.id) p
    JOIN depstore.stored_relations r ON r.corpus = %(id)s AND r.id = p.relation
    WHERE k.part = %(generation)s
        AND k.id >= depstore.context_id(%(word)s, 0, 0, 0) AND k.id < depstore.context_id(%(word)s + 1, 0, 0, 0)
        AND (%(relations)s::text[] IS NULL OR r.name = ANY (%(relations)s::text[]))
    ORDER BY own DESC, 2, direction LIMIT %(groups)s
) g
CROSS JOIN LATERAL depstore.best_partners(
    %(generation)s, %(dependency_part)s, %(word)s, g.id, g.direction, g.total, %(by)s, %(limit)s, %(min_count)s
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
        SELECT margin FROM depstore.margin(%(generation)s, asked.head, asked.relation, 0)
    ) AS heads, (
        SELECT margin FROM depstore.margin(%(generation)s, asked.dependent, asked.relation, 1)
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
    CROSS JOIN LATERAL depstore.margin(%(generation)s, x.word, x.relation, 1 - x.direction) m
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
