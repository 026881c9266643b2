-- Good dictionary examples.

-- The tag of a function word in stored_sentences.words. The list is TAGS of load/_reader/trees.py.
CREATE OR REPLACE FUNCTION depstore.function_tag(word integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    '{NOUN,PROPN,VERB,ADJ,ADV,ADP,AUX,CCONJ,CONJ,DET,INTJ,NUM,PART,PRON,PUNCT,SCONJ,SYM,X,SPACE,_}'::text[]
)[-word];

-- How badly a token's sentence would serve as an example, in points. It goes by tags and counts, so by no language.
-- A word is rare with under a 40,000th of the corpus's contexts, and each third part of that is a point more.
CREATE OR REPLACE FUNCTION depstore.example_flaws(c depstore.readable_corpora, token bigint)
RETURNS TABLE (flaws bigint) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT t.rarity + t.clutter + t.opening
        + CASE WHEN t.has_verb THEN 0 ELSE 20 END
        + CASE WHEN s.tokens[1] ~ '^[a-zß-öø-ÿά-ωа-џ]' OR t.opens_with_mark THEN 10 ELSE 0 END
        + CASE WHEN array_to_string(s.tokens, '') ~ '[.!?。！？؟।][ "''”’»」]*$' THEN 0 ELSE 20 END
        + CASE WHEN t.first_pronoun < coalesce(t.first_noun, t.first_pronoun + 1) THEN 8 ELSE 0 END
        + greatest(3 * (7 - cardinality(s.tokens)), (cardinality(s.tokens) - 14) / 2, 0)
    FROM depstore.sentence_of((c).sentence_part, token) s
    CROSS JOIN LATERAL (
        SELECT coalesce(sum(rarity), 0) AS rarity,
            sum(CASE WHEN tag IN ('SYM', 'X', 'SPACE') THEN 4 WHEN tag IN ('NUM', 'PROPN') THEN 2
                WHEN tag = 'PRON' THEN 1
                WHEN tag = 'PUNCT' AND n < cardinality(s.tokens) THEN 1 ELSE 0 END) AS clutter,
            sum(CASE WHEN n = 1 AND tag IN ('ADV', 'CCONJ', 'CONJ') THEN 4 ELSE 0 END) AS opening,
            bool_or(tag IN ('VERB', 'AUX')) AS has_verb,
            bool_or(n = 1 AND tag = 'PUNCT' AND s.tokens[1] !~ '^[¿¡]') AS opens_with_mark,
            min(n) FILTER (WHERE tag = 'PRON') AS first_pronoun,
            min(n) FILTER (WHERE tag IN ('NOUN', 'PROPN')) AS first_noun
        FROM (
            SELECT n, depstore.int4_at(s.words, 4 * ((s.first - s.row_first)::integer + n - 1))
            FROM generate_series(1, cardinality(s.tokens)) AS n OFFSET 0
        ) x (n, word)
        LEFT JOIN LATERAL (
            SELECT pos, count FROM depstore.stored_words
            WHERE x.word >= 0 AND part = (c).generation AND id = x.word OFFSET 0
        ) w ON true
        CROSS JOIN LATERAL (
            SELECT coalesce(w.pos, depstore.function_tag(x.word)), greatest(ceil(ln(greatest(
                ((c).space_totals[1] + (c).space_totals[2] + (c).space_totals[3] + (c).space_totals[4])
                    / 40000.0::float8, 2
            ) / w.count) / ln(3::float8)), 0)::integer
        ) named (tag, rarity)
    ) t;
END;

-- Of some hits, each given by its key and one of its tokens, the `topn` best in different sentences. `item` is a
-- place in the arrays. The sentences of the 40 lowest keys are judged, and any others follow them.
-- Inlined, it would seem so costly that a server with `jit` on compiled every query of the views, for seconds.
CREATE OR REPLACE FUNCTION depstore.best_examples(
    c depstore.readable_corpora, keys bigint[], tokens bigint[], topn bigint
) RETURNS TABLE (rank bigint, item bigint, source text, line bigint, first bigint, pieces text[])
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 3 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT row_number() OVER (ORDER BY j.flaws, e.key), e.item, e.source, e.line, e.first, e.pieces
    FROM (
        SELECT DISTINCT ON (h.key) h.*, o.source, s.line, s.first, s.tokens AS pieces
        FROM (
            SELECT *, dense_rank() OVER (ORDER BY key) AS place
            FROM unnest(keys, tokens) WITH ORDINALITY AS h (key, token, item)
        ) h
        CROSS JOIN LATERAL depstore.sentence_of((c).sentence_part, h.token) s
        CROSS JOIN LATERAL depstore.origin_of((c).id, (c).sentence_part, h.token) o
        WHERE h.place <= greatest(topn, 40) OR topn IS NULL
        ORDER BY h.key, o.source COLLATE "C", s.line, h.item
    ) e
    LEFT JOIN LATERAL (
        SELECT flaws FROM depstore.example_flaws(c, e.token) WHERE e.place <= 40 AND cardinality(keys) > 1 OFFSET 0
    ) j ON true
    ORDER BY 1 LIMIT topn;
END $$;

CREATE OR REPLACE FUNCTION depstore.good_examples(corpus text, phrase text[], topn bigint DEFAULT 10)
RETURNS TABLE (rank bigint, sentence text, marks integer[], source text, line bigint)
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    c depstore.readable_corpora := depstore.corpus_named(corpus, false);
    needed bigint := CASE WHEN topn IS NOT NULL THEN greatest(topn, 40) END;
    wanted bigint := 2 * needed;
    keys bigint[];
    firsts bigint[];
    hits bigint[];
BEGIN
    IF c.sentence_part IS NULL THEN
        PERFORM depstore.corpus_named(corpus, true);
    END IF;
    LOOP  -- many hits may be in equal sentences
        SELECT array_agg(place), array_agg(tokens[1]), array_agg(tokens) INTO keys, firsts, hits
        FROM (SELECT * FROM depstore.hits(c, phrase, NULL, NULL, wanted, NULL) ORDER BY place, tokens) h;
        EXIT WHEN coalesce(cardinality(keys) < wanted, true)
            OR (SELECT count(DISTINCT k) FROM unnest(keys) k) >= needed;
        wanted := 4 * cardinality(keys);
    END LOOP;
    RETURN QUERY
    SELECT e.rank, array_to_string(e.pieces, ''),
        depstore.marks_of(e.pieces, e.first, ARRAY(SELECT unnest(hits[e.item:e.item]))), e.source, e.line
    FROM depstore.best_examples(c, keys, firsts, topn) e ORDER BY e.rank;
END $$;

-- Without hits, a corpus of the first format has up to three examples of 16 bytes each: the key of an excerpt, and
-- then where the head and the dependent start and end, 16 bits each.
CREATE OR REPLACE VIEW depstore.examples AS
SELECT c.name AS corpus, h.lemma AS head, h.pos AS head_pos, r.name AS relation,
    d.lemma AS dependent, d.pos AS dependent_pos, e.rank, e.text AS sentence,
    depstore.marked(e.text, e.head_start, e.head_end, e.dependent_start, e.dependent_end) AS marked,
    e.head_start, e.head_end, e.dependent_start, e.dependent_end, e.source COLLATE "C" AS source, e.line
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_dependencies) x ON x.part = c.dependency_part
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) h ON h.part = c.generation AND h.id = x.head
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) d ON d.part = c.generation AND d.id = x.dependent
JOIN depstore.stored_relations r ON r.corpus = c.id AND r.id = x.relation
CROSS JOIN LATERAL (
    SELECT best.rank::integer, array_to_string(best.pieces, ''), marks[1][1], marks[1][2], marks[2][1], marks[2][2],
        best.source, best.line
    FROM (
        SELECT array_agg(key::bigint) AS keys, array_agg(head) AS heads, array_agg(dependent) AS dependents
        FROM (
            SELECT hit.* FROM (SELECT x.hits || '' OFFSET 0) s (slice), depstore.dependency_hits(s.slice) hit
            ORDER BY key, head, dependent
        ) ordered
    ) hits
    CROSS JOIN LATERAL depstore.best_examples(c, hits.keys, hits.heads, 3) best
    CROSS JOIN LATERAL depstore.marks_of(
        best.pieces, best.first, ARRAY[heads[best.item], dependents[best.item]]
    ) AS marks
    UNION ALL
    SELECT rank, s.text, depstore.int4_at(old.examples, 16 * rank - 10) & 65535,
        depstore.int4_at(old.examples, 16 * rank - 8) & 65535, depstore.int4_at(old.examples, 16 * rank - 6) & 65535,
        depstore.int4_at(old.examples, 16 * rank - 4) & 65535, s.source, s.line
    FROM (
        SELECT examples FROM depstore.stored_examples
        WHERE x.hits IS NULL AND part = c.excerpt_part
            AND head = x.head AND relation = x.relation AND dependent = x.dependent
        OFFSET 0
    ) old
    CROSS JOIN LATERAL (SELECT n FROM generate_series(1, 3) AS n WHERE 16 * n <= length(old.examples) OFFSET 0) n (rank)
    CROSS JOIN LATERAL (
        SELECT text, line, (SELECT name FROM depstore.stored_sources WHERE corpus = c.id AND id = source) COLLATE "C"
        FROM depstore.stored_excerpts
        WHERE part = c.excerpt_part AND key = depstore.int8_at(old.examples, 16 * rank - 16)
        ORDER BY 3, 2 LIMIT 1
    ) s (text, line, source)
    OFFSET 0
) e (rank, text, head_start, head_end, dependent_start, dependent_end, source, line)
WHERE x.tie IS NOT NULL AND h.tie IS NOT NULL AND d.tie IS NOT NULL;
