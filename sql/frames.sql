-- Valency frames. The loader counts them in each of a word's rows of stored_occurrences.

-- A frame's example is the best of its first 10 sentences, among the 500 or so hits of the word from its first on.
-- `firsts` has its first hit in each of the word's rows, which are the `segments`.
CREATE OR REPLACE FUNCTION depstore.frame_example(
    c depstore.readable_corpora, word_id integer, word_count bigint, frame_name text, segments tid[], firsts integer[]
) RETURNS text LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
BEGIN
    RETURN (
        SELECT depstore.marked(array_to_string(best.pieces, ''), marks[1][1], marks[1][2], marks[1][1], marks[1][2])
        FROM (
            SELECT min((
                SELECT depstore.int4_at(hits, 12 * own.first) FROM depstore.stored_occurrences
                WHERE part = (c).sentence_part AND word = word_id AND ctid = own.segment
            )) FROM unnest(segments, firsts) AS own (segment, first)
        ) lowest (key)
        CROSS JOIN LATERAL (
            SELECT array_agg(key::bigint) AS keys, array_agg(tokens[1]) AS tokens
            FROM (
                SELECT *, dense_rank() OVER (ORDER BY key) AS place
                FROM depstore.word_matches(
                    (c).sentence_part, word_id, frame_name,
                    ARRAY[int8range(lowest.key, lowest.key + (500::bigint << 28) / word_count + 1)]
                )
                ORDER BY key, tokens
            ) ordered
            WHERE place <= 10
        ) hits
        CROSS JOIN LATERAL depstore.best_examples(c, hits.keys, hits.tokens, 1) best
        CROSS JOIN LATERAL depstore.marks_of(best.pieces, best.first, ARRAY[hits.tokens[best.item]]) AS marks
    );
END $$;

-- An example is looked up only for the rows that a query keeps.
CREATE OR REPLACE VIEW depstore.frames AS
SELECT c.name AS corpus, w.lemma, w.pos, coalesce(nullif(f.name, ''), 'none') AS frame, f.count,
    f.count::float8 / w.count AS share,
    depstore.frame_example(c, w.id, w.count, f.name, f.segments, f.firsts) AS example
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
CROSS JOIN LATERAL (
    SELECT name, sum(depstore.int4_at(o.counts, 8 * n::integer - 8)) AS count, array_agg(o.segment) AS segments,
        array_agg(depstore.int4_at(o.counts, 8 * n::integer - 4)) AS firsts
    FROM (
        SELECT ctid, frames, frame_counts || '' FROM depstore.stored_occurrences
        WHERE part = c.sentence_part AND word = w.id OFFSET 0
    ) o (segment, frames, counts)
    CROSS JOIN LATERAL string_to_table(o.frames, E'\n') WITH ORDINALITY AS line (name, n)
    WHERE n <= length(o.counts) / 8
    GROUP BY name
) f
WHERE w.tie IS NOT NULL AND depstore.keeps_sentences(c.id);
