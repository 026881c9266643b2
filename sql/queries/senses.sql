-- What word senses read. The parameters are as in reading.sql.

-- name: drawn_hits
-- A word's hits in the sentences, of any length, whose checksum is below a bound; and the frames that they number.
SELECT o.frames, (
    SELECT string_agg(depstore.records_between(o.hits, 12, lower(r), upper(r)), '')
    FROM depstore.key_ranges(0, %(bound)s, 0) r
)
FROM depstore.stored_occurrences o WHERE part = %(sentence_part)s AND word = %(word)s;

-- name: surroundings
-- For each token: where its row and its sentence start, the sentence's words, and the dependencies of the row.
SELECT s.first, s.first + s.starts[n], substring(
    s.words FROM 4 * s.starts[n] + 1 FOR coalesce(4 * (s.starts[n + 1] - s.starts[n]), length(s.words))
), coalesce(s.dependencies, '')
FROM unnest(%(tokens)b::bigint[]) WITH ORDINALITY AS asked (token, place)
CROSS JOIN LATERAL (
    SELECT first, starts, words, dependencies, width_bucket((token - first)::integer, starts) AS n
    FROM depstore.stored_sentences WHERE part = %(sentence_part)s AND first <= token ORDER BY first DESC LIMIT 1
) s
ORDER BY asked.place;

-- name: stored_members
-- The best members of those of the contexts whose classes are stored, as columns. array_send's header is 20 bytes.
SELECT array_agg(id), array_agg(cardinality(members)), string_agg(substring(array_send(members) FROM 21), ''),
    string_agg(substring(array_send(weights) FROM 21), '')
FROM unnest(%(contexts)b::bigint[]) AS context
CROSS JOIN LATERAL (
    SELECT id, members[:%(limit)s], weights[:%(limit)s] FROM depstore.stored_contexts
    WHERE part = %(generation)s AND id = context AND members IS NOT NULL OFFSET 0
) k;

-- name: counted_sketch
-- As sketch, from the cells of some of a word's hits. They are from a sample of the corpus, of which it is a `part`.
WITH cells AS (
    SELECT x.*, r.name, r.total * %(part)s::float8 AS total
    FROM unnest(
        %(relation_ids)b::integer[], %(directions)b::integer[], %(others)b::integer[], %(counts)b::float8[],
        %(totals)b::float8[]
    ) AS x (relation, direction, other, count, own)
    JOIN depstore.stored_relations r ON r.corpus = %(id)s AND r.id = x.relation
    WHERE %(relations)s::text[] IS NULL OR r.name = ANY (%(relations)s::text[])
), measured AS (
    SELECT x.*, w.lemma, w.pos, m.margin, greatest(x.total, x.own + m.margin - x.count) AS whole
    FROM cells x
    CROSS JOIN LATERAL (
        SELECT lemma, pos FROM depstore.stored_words WHERE part = %(generation)s AND id = x.other OFFSET 0
    ) w
    CROSS JOIN LATERAL (
        SELECT greatest(margin * %(part)s::float8, x.count)
        FROM depstore.margin(%(generation)s, x.other, x.relation, 1 - x.direction) OFFSET 0
    ) m (margin)
    OFFSET 0
), ranked AS (
    SELECT *, dense_rank() OVER (ORDER BY own DESC, name COLLATE "C", direction) AS group_rank,
        row_number() OVER (
            PARTITION BY relation, direction
            ORDER BY depstore.measure(%(by)s, count, own, margin, whole) DESC, count DESC,
                lemma COLLATE "C", pos COLLATE "C"
        ) AS rank
    FROM measured
)
SELECT name, direction, other, lemma, pos, count::bigint, depstore.llr(count, own, margin, whole),
    depstore.log_dice(count, own, margin)
FROM ranked WHERE rank <= %(limit)s AND group_rank <= %(groups)s ORDER BY group_rank, rank;

-- name: examples_among
-- For each group of hits, its best sentences, from those with the lowest keys on.
SELECT g.number, depstore.marked(sentence, start, stop, start, stop), source, line, sentence, start, stop, start, stop
FROM (
    SELECT number, array_agg(key ORDER BY token) AS keys, array_agg(token ORDER BY token) AS tokens
    FROM unnest(%(groups)b::bigint[], %(keys)b::bigint[], %(tokens)b::bigint[]) AS h (number, key, token)
    GROUP BY number
) g
CROSS JOIN LATERAL (SELECT depstore.corpus_named(%(name)s, true) OFFSET 0) c (corpus)
CROSS JOIN LATERAL depstore.best_examples(c.corpus, g.keys, g.tokens, %(limit)s::bigint) e
CROSS JOIN LATERAL depstore.marks_of(e.pieces, e.first, ARRAY[g.tokens[e.item]]) AS marks
CROSS JOIN LATERAL (SELECT array_to_string(e.pieces, ''), marks[1][1], marks[1][2]) t (sentence, start, stop)
ORDER BY g.number, e.rank;

-- name: placed_hits
-- All the hits of a word that pass a concordance's filters, with their places in its order.
SELECT coalesce(array_agg(place), '{}'), coalesce(array_agg(tokens[1]), '{}')
FROM depstore.hits(depstore.corpus_named(%(name)s, true), %(phrase)s, %(filters)s::jsonb, %(frame)s, NULL, %(seed)s);

-- name: concordance_among
-- As concordance, for some hits of a word. The page is taken from the first `drawn` of them, and starts after `skip`.
WITH numbered AS (
    SELECT h.token, s.first, s.tokens AS pieces, s.line, s.sent_id, o.*,
        row_number() OVER (ORDER BY h.place, o.source COLLATE "C", s.line, h.token) AS number
    FROM unnest(%(places)s::bigint[], %(tokens)s::bigint[]) AS h (place, token)
    CROSS JOIN LATERAL depstore.sentence_of(%(sentence_part)s, h.token) s
    CROSS JOIN LATERAL depstore.origin_of(%(id)s, %(sentence_part)s, h.token) o
), page AS (
    SELECT * FROM numbered WHERE number > %(passed)s AND number <= %(drawn)s
    ORDER BY depstore.sort_key(%(sort)s, pieces, first, ARRAY[token]) COLLATE "C", number
    OFFSET %(skip)s LIMIT %(limit)s
)
SELECT rtrim(left(sentence, marks[1][1])), substr(sentence, marks[1][1] + 1, marks[1][2] - marks[1][1]),
    ltrim(substr(sentence, marks[1][2] + 1)), source, line, sent_id, document, metadata, sentence, marks
FROM page
CROSS JOIN LATERAL (
    SELECT array_to_string(pieces, ''), depstore.marks_of(pieces, first, ARRAY[token]) OFFSET 0
) t (sentence, marks);

-- name: senses_by_value
SELECT depstore.value_for(%(key)s, o.source, o.document, o.metadata), h.sense, count(*)
FROM unnest(%(tokens)b::bigint[], %(senses)b::bigint[]) AS h (token, sense)
CROSS JOIN LATERAL depstore.origin_of(%(id)s, %(sentence_part)s, h.token) o
GROUP BY 1, 2;

-- name: commonest_words
SELECT id FROM depstore.stored_words WHERE part = %(generation)s AND contexts > 0
ORDER BY count DESC, lemma COLLATE "C", pos COLLATE "C" LIMIT %(limit)s;

-- name: forget_precomputed
WITH neighbours AS (DELETE FROM depstore.stored_neighbours WHERE corpus = %(id)s)
DELETE FROM depstore.stored_senses WHERE corpus = %(id)s;
