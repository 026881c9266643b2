-- Concordances.

CREATE OR REPLACE FUNCTION depstore.hit_count(
    corpus text, phrase text[], filters jsonb DEFAULT NULL, frame text DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    c depstore.readable_corpora := depstore.corpus_named(corpus, true);
BEGIN
    IF cardinality(phrase) <= 3 AND filters IS NULL AND frame IS NULL THEN
        RETURN (SELECT count FROM depstore.phrase_links(c, phrase));
    END IF;
    RETURN (SELECT count(*) FROM depstore.hits(c, phrase, filters, frame, NULL, NULL));
END $$;

-- What a concordance sorts by: the tokens to one side of a hit, from the nearest on, or its own.
CREATE OR REPLACE FUNCTION depstore.sort_key(side text, pieces text[], first bigint, tokens bigint[]) RETURNS text
LANGUAGE plpgsql STABLE PARALLEL SAFE STRICT AS $$
DECLARE
    low integer := tokens[1] - first + 1;
    high integer := low;
    token bigint;
    chosen text[];
BEGIN
    FOREACH token IN ARRAY tokens LOOP
        low := least(low, token - first + 1);
        high := greatest(high, token - first + 1);
    END LOOP;
    WHILE low > 1 AND pieces[low] = '' LOOP
        low := low - 1;
    END LOOP;
    IF side = 'left' THEN
        FOR piece IN REVERSE low - 1..1 LOOP
            chosen := chosen || pieces[piece];
        END LOOP;
    ELSE
        chosen := CASE side WHEN 'right' THEN pieces[high + 1:] ELSE pieces[low:high] END;
    END IF;
    RETURN lower(replace(concat(array_to_string(array_remove(chosen, ''), E'\t'), E'\t'), E' \t', E'\t') COLLATE "C");
END $$;

-- Hits in equal sentences have one place. They are ordered by source and line, since the tokens' numbers depend on
-- the order of loading. Only the hits that may be on the page are looked up.
CREATE OR REPLACE FUNCTION depstore.concordance(
    corpus text, phrase text[], topn bigint DEFAULT NULL, skip bigint DEFAULT 0, filters jsonb DEFAULT NULL,
    frame text DEFAULT NULL, sort text DEFAULT NULL, seed bigint DEFAULT NULL
) RETURNS TABLE (
    before text, keyword text, after text, source text, line bigint, sent_id text, document text, metadata jsonb,
    sentence text, marks integer[]
) LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    c depstore.readable_corpora := depstore.corpus_named(corpus, true);
    sorts_all boolean := sort IS NOT NULL AND seed IS NULL;
    passed bigint := CASE WHEN sorts_all THEN 0 ELSE coalesce(skip, 0) END;
    wanted bigint := CASE WHEN NOT sorts_all THEN passed + topn END;
BEGIN
    IF sort NOT IN ('left', 'right', 'keyword') THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('There is no sort %L. Choose from: left, right, keyword.', sort);
    ELSIF topn < 0 OR skip < 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'topn and skip must be whole numbers from 0 up.';
    END IF;
    RETURN QUERY
    WITH placed AS (
        SELECT h.*, rank() OVER places - 1 AS ahead, count(*) OVER places AS through
        FROM depstore.hits(c, phrase, filters, frame, wanted, seed) h WINDOW places AS (ORDER BY h.place)
    ), numbered AS (
        SELECT h.tokens, s.first, s.tokens AS pieces, s.line, s.sent_id, o.*,
            h.ahead + row_number() OVER (PARTITION BY h.place ORDER BY o.source COLLATE "C", s.line, h.tokens) AS number
        FROM (SELECT * FROM placed WHERE through > passed AND coalesce(ahead < wanted, true)) h
        CROSS JOIN LATERAL depstore.sentence_of(c.sentence_part, h.tokens[1]) s
        CROSS JOIN LATERAL depstore.origin_of(c.id, c.sentence_part, h.tokens[1]) o
    ), page AS (
        SELECT * FROM numbered n WHERE number > passed AND coalesce(number <= wanted, true)
        ORDER BY depstore.sort_key(sort, pieces, first, tokens) COLLATE "C", number
        OFFSET skip - passed LIMIT topn
    )
    SELECT rtrim(left(t.sentence, k.start)), substr(t.sentence, k.start + 1, k.stop - k.start),
        ltrim(substr(t.sentence, k.stop + 1)), p.source, p.line, p.sent_id, p.document, p.metadata, t.sentence, t.marks
    FROM page p
    CROSS JOIN LATERAL (
        SELECT array_to_string(p.pieces, ''), depstore.marks_of(p.pieces, p.first, p.tokens) OFFSET 0
    ) t (sentence, marks)
    CROSS JOIN LATERAL (SELECT min(mark), max(mark) FROM unnest(t.marks) AS mark) k (start, stop);
END $$;
