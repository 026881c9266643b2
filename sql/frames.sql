-- Valency frames. The loader counts them in each of a word's rows of stored_occurrences.

-- A frame's example is its hit of the lowest key. It is looked up only for the rows that a query keeps.
CREATE OR REPLACE VIEW depstore.frames AS
SELECT c.name AS corpus, w.lemma, w.pos, coalesce(nullif(f.name, ''), 'none') AS frame, f.count,
    f.count::float8 / w.count AS share, (
        SELECT depstore.marked(array_to_string(s.tokens, ''), marks[1][1], marks[1][2], marks[1][1], marks[1][2])
        FROM (
            SELECT hit.token
            FROM unnest(f.segments, f.firsts) AS own (segment, first)
            CROSS JOIN LATERAL (
                SELECT substring(hits FROM 12 * own.first + 1 FOR 12) FROM depstore.stored_occurrences
                WHERE part = c.sentence_part AND word = w.id AND ctid = own.segment OFFSET 0
            ) o (slice)
            CROSS JOIN LATERAL depstore.word_hits(o.slice) hit
            ORDER BY hit.key, hit.token LIMIT 1
        ) best
        CROSS JOIN LATERAL depstore.sentence_of(c.sentence_part, best.token) s
        CROSS JOIN LATERAL depstore.marks_of(s.tokens, s.first, ARRAY[best.token]) AS marks
    ) AS example
FROM depstore.whole_corpora c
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
WHERE w.tie IS NOT NULL;
