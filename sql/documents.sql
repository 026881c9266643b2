-- Documents, their metadata, and contrasts between parts of a corpus or between corpora.

CREATE OR REPLACE VIEW depstore.passages AS
SELECT c.name AS corpus, s.name AS source, p.document, p.metadata, p.sentences, p.first, p.stop, c.sentence_part
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_passages) p ON p.part = c.sentence_part
JOIN depstore.stored_sources s ON s.corpus = c.id AND s.id = p.source
WHERE p.tie IS NOT NULL AND depstore.keeps_sentences(c.id);

CREATE OR REPLACE VIEW depstore.documents AS
SELECT corpus, source, document, sentences, tokens, (
    SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(kinds[1])
    WHERE NOT EXISTS (SELECT FROM unnest(kinds) AS kind WHERE kind -> key IS DISTINCT FROM value)
) AS metadata
FROM (
    SELECT corpus, source, document, sum(sentences) AS sentences, sum(stop - first)::bigint AS tokens,
        array_agg(metadata) AS kinds
    FROM depstore.passages GROUP BY corpus, source, document
) d;

CREATE OR REPLACE VIEW depstore.metadata AS
SELECT corpus, key, value, sum(sentences) AS sentences, sum(stop - first)::bigint AS tokens
FROM depstore.passages, jsonb_each_text(metadata) GROUP BY corpus, key, value;

CREATE OR REPLACE VIEW depstore.sentences AS
SELECT p.corpus, p.source, s.line, s.sent_id, p.document, p.metadata,
    (length(s.text) - length(replace(s.text, E'\t', '')) + 1)::bigint AS tokens, replace(s.text, E'\t', '') AS sentence
FROM depstore.passages p
CROSS JOIN LATERAL (
    SELECT r.lines[n], nullif(split_part(r.ids, E'\n', n), ''), split_part(r.text, E'\n', n)
    FROM depstore.stored_sentences r
    CROSS JOIN LATERAL generate_subscripts(r.starts, 1) AS n
    WHERE r.part = p.sentence_part AND r.first < p.stop
        AND r.first >= (SELECT row_first FROM depstore.sentence_of(p.sentence_part, p.first))
        AND r.first + r.starts[n] >= p.first AND r.first + r.starts[n] < p.stop
    OFFSET 0
) s (line, sent_id, text);

CREATE OR REPLACE FUNCTION depstore.frequencies(corpus text, phrase text[], key text, filters jsonb DEFAULT NULL)
RETURNS TABLE (value text, count bigint, tokens bigint, per_million float8)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET jit = off AS $$
DECLARE
    c depstore.readable_corpora := depstore.corpus_named(corpus, true);
    passing int8multirange := depstore.tokens_passing(c, filters);
    firsts bigint[] := ARRAY(SELECT first FROM depstore.stored_passages WHERE part = c.sentence_part ORDER BY first);
BEGIN
    RETURN QUERY
    SELECT t.*, depstore.per_million(t.hits, t.size)
    FROM (
        SELECT label, sum(hits)::bigint AS hits, sum(size)::bigint AS size
        FROM (
            SELECT min(label) AS label, sum(hits) AS hits, sum(size) AS size
            FROM (  -- no join, which the planner would take for a small one
                SELECT p.first, depstore.value_for(key, p.source, p.document, p.metadata), 0, p.stop - p.first
                FROM depstore.passages p WHERE p.corpus = c.name AND passing @> p.first
                UNION ALL
                SELECT firsts[width_bucket(h.tokens[1], firsts)], NULL, 1, 0
                FROM depstore.hits(c, phrase, filters, NULL, NULL, NULL) h
            ) items (first, label, hits, size)
            GROUP BY first
        ) by_passage
        GROUP BY label
    ) t
    ORDER BY 4 DESC, t.size DESC, t.label COLLATE "C";
END $$;

-- The tokens that a corpus's counts come from.
CREATE OR REPLACE FUNCTION depstore.counted_tokens(c depstore.readable_corpora) RETURNS float8
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    table_name text := (
        SELECT min(name) FROM depstore.stored_sources WHERE corpus = c.id AND tokens = 0 AND NOT has_sentences
    );
BEGIN
    IF table_name IS NOT NULL THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = format(
            'This needs the size of the corpus %L in tokens, and the ready counts of %s do not give it. '
            'Load the text as a corpus of its own, or compare single words with `depstore diff`.', c.name, table_name
        );
    END IF;
    RETURN (SELECT sum(tokens) FROM depstore.stored_sources WHERE corpus = c.id);
END $$;

-- The two corpora number their words and relations apart, so these are matched once, and the dependencies by id.
CREATE OR REPLACE FUNCTION depstore.keywords_among(
    a depstore.readable_corpora, b depstore.readable_corpora, ours float8, theirs float8, topn bigint, min_count bigint
) RETURNS TABLE (
    lemma text, pos text, relation text, dependent text, dependent_pos text, count bigint, other_count bigint,
    per_million float8, other_per_million float8, llr float8, log_ratio float8
) LANGUAGE plpgsql STABLE PARALLEL SAFE SET jit = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
DECLARE
    most bigint := coalesce(topn, 1::bigint << 40);
BEGIN
    RETURN QUERY
    WITH words AS MATERIALIZED (
        SELECT w.id, w.count, o.id AS other_id, coalesce(o.count, 0) AS other_count
        FROM depstore.stored_words w
        LEFT JOIN depstore.stored_words o ON o.part = b.generation AND o.lemma = w.lemma AND o.pos = w.pos
        WHERE w.part = a.generation AND (w.count >= min_count OR w.total >= min_count)
    ), shared AS MATERIALIZED (
        SELECT id, other_id FROM words WHERE other_id IS NOT NULL
    ), relations AS MATERIALIZED (
        SELECT r.id, o.id AS other_id
        FROM depstore.stored_relations r JOIN depstore.stored_relations o ON o.corpus = b.id AND o.name = r.name
        WHERE r.corpus = a.id
    ), items (head, relation, dependent, count, other_count) AS (
        SELECT id, NULL::integer, NULL::integer, count, other_count FROM words WHERE count >= min_count
        UNION ALL
        SELECT x.head, x.relation, x.dependent, x.count, coalesce(CASE WHEN h.id + r.id + d.id IS NOT NULL THEN (
            SELECT o.count FROM depstore.stored_dependencies o
            WHERE o.part = b.dependency_part AND o.head = h.other_id AND o.relation = r.other_id
                AND o.dependent = d.other_id
        ) END, 0)
        FROM depstore.stored_dependencies x
        LEFT JOIN shared h ON h.id = x.head
        LEFT JOIN shared d ON d.id = x.dependent
        LEFT JOIN relations r ON r.id = x.relation
        WHERE x.part = a.dependency_part AND x.count >= min_count
    ), scored AS MATERIALIZED (
        SELECT *, depstore.llr(count, count + other_count, ours, ours + theirs) AS score
        FROM (SELECT * FROM items OFFSET 0) i WHERE count * theirs > other_count * ours
    ), best AS (
        (SELECT * FROM scored WHERE relation IS NULL ORDER BY score DESC FETCH FIRST (most) ROWS WITH TIES)
        UNION ALL
        (SELECT * FROM scored WHERE relation IS NOT NULL ORDER BY score DESC FETCH FIRST (most) ROWS WITH TIES)
    )
    SELECT lemma, pos, name, dependent_lemma, dependent_pos, count, other_count, depstore.per_million(count, ours),
        depstore.per_million(other_count, theirs), score,
        depstore.log_ratio(count, count + other_count, ours, ours + theirs)
    FROM (
        SELECT h.lemma, h.pos, r.name, d.lemma AS dependent_lemma, d.pos AS dependent_pos,
            x.count, x.other_count, x.score,
            row_number() OVER (
                PARTITION BY r.name IS NULL ORDER BY x.score DESC, h.lemma COLLATE "C", h.pos COLLATE "C",
                    r.name COLLATE "C", d.lemma COLLATE "C", d.pos COLLATE "C"
            ) AS rank
        FROM best x
        CROSS JOIN LATERAL (
            SELECT lemma, pos FROM depstore.stored_words WHERE part = a.generation AND id = x.head OFFSET 0
        ) h
        LEFT JOIN LATERAL (
            SELECT lemma, pos FROM depstore.stored_words WHERE part = a.generation AND id = x.dependent OFFSET 0
        ) d ON true
        LEFT JOIN depstore.stored_relations r ON r.corpus = a.id AND r.id = x.relation
    ) named
    WHERE rank <= most ORDER BY name IS NOT NULL, rank;
END $$;

-- An item scores highest if the other corpus lacks it. So the commonest items are scored first, and those too rare to
-- beat them even then are never read.
CREATE OR REPLACE FUNCTION depstore.keywords(
    corpus text, other text, topn bigint DEFAULT NULL, min_count bigint DEFAULT 3
) RETURNS TABLE (
    lemma text, pos text, relation text, dependent text, dependent_pos text, count bigint, other_count bigint,
    per_million float8, other_per_million float8, llr float8, log_ratio float8
) LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    a depstore.readable_corpora := depstore.corpus_named(corpus, false);
    b depstore.readable_corpora := depstore.corpus_named(other, false);
    ours float8 := depstore.counted_tokens(a);
    theirs float8 := depstore.counted_tokens(b);
    fewest bigint := CASE WHEN topn > 0 THEN ours / 1000 / topn ELSE 0 END;
    to_beat float8;
BEGIN
    WHILE to_beat IS NULL AND fewest > greatest(min_count, 0) LOOP
        SELECT CASE WHEN count(*) = 2 * topn THEN min(k.llr) - 1e-6 END INTO to_beat
        FROM depstore.keywords_among(a, b, ours, theirs, topn, fewest) k;
        fewest := CASE WHEN to_beat IS NULL THEN fewest / 8 ELSE fewest END;
    END LOOP;
    WHILE fewest > greatest(min_count, 0) AND depstore.llr(fewest, fewest, ours, ours + theirs) >= to_beat LOOP
        fewest := fewest * 3 / 4;
    END LOOP;
    RETURN QUERY SELECT * FROM depstore.keywords_among(a, b, ours, theirs, topn, greatest(fewest, min_count));
END $$;
