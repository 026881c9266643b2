-- Finding the hits of a word or a phrase.
--
-- Every list of hits is sorted by its sentences' keys, which are 3 bits for length and 28 of a checksum. So all the
-- hits in a range of keys can be found from one slice of each list, and a page costs the same in any size of corpus.
--
-- The functions keep their plans, since planning takes longer than a page does.

-- The corpus's row. With `needs_sentences`, an error unless it keeps them all.
CREATE OR REPLACE FUNCTION depstore.corpus_named(corpus text, needs_sentences boolean)
RETURNS depstore.readable_corpora LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    c depstore.readable_corpora;
    lacking record;
BEGIN
    SELECT * INTO c FROM depstore.readable_corpora WHERE name = corpus;
    IF NOT FOUND THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('No corpus named %L. The view corpora lists them.', corpus);
    END IF;
    SELECT s.name, s.sentences, count(*) OVER () - 1 AS others INTO lacking FROM depstore.stored_sources s
    WHERE needs_sentences AND s.corpus = c.id AND NOT s.has_sentences ORDER BY s.sentences > 0, s.id LIMIT 1;
    IF FOUND THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = format(
            'This needs all the sentences of the corpus %L, and it keeps none of %s%s. %s', corpus, lacking.name,
            CASE WHEN lacking.others > 0 THEN format(' or of %s more', lacking.others) END,
            CASE WHEN lacking.sentences = 0 THEN 'Ready counts have no sentences: load the text as a corpus of its own.'
                ELSE 'Load the same files again with --examples: that gives it their sentences, '
                    'and counts nothing twice.'
            END
        );
    END IF;
    RETURN c;
END $$;

-- A phrase's dependencies by id, each with its count; for a single word, one row with no relation. Its words are
-- `nodes`, numbered from 1 as they first appear. A word or relation that the corpus lacks has no id.
CREATE OR REPLACE FUNCTION depstore.phrase_links(c depstore.readable_corpora, phrase text[])
RETURNS TABLE (
    head_node integer, dependent_node integer, head integer, relation integer, dependent integer, count bigint
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 2 SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    items text[] := ARRAY(SELECT unnest(phrase));
    nodes text[] := '{}';
    ids integer[];
    places integer[];
    parts text[];
    word record;
BEGIN
    IF cardinality(items) = 0 OR cardinality(items) % 3 > 0 AND cardinality(items) > 1 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'A phrase is one word, or a relation, a head and a dependent '
            'for each dependency, as in ARRAY[''obj'', ''drink/VERB'', ''coffee/NOUN''].';
    ELSIF cardinality(items) > 300 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'A search takes up to 100 dependencies. Shorten the phrase.';
    END IF;
    FOR place IN 1..cardinality(items) LOOP
        CONTINUE WHEN place % 3 = 1 AND cardinality(items) > 1;
        parts := regexp_match(items[place], '^(.*)/([A-Z]+)(?:#[0-9]+)?$');
        IF parts IS NULL THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('Write the word %L with its part of speech, as in drink/VERB.', items[place]);
        ELSIF place % 3 = 0 AND items[place] = items[place - 1] THEN  -- no token depends on itself
            items[place] := items[place] || '#2';
        END IF;
        SELECT w.id, w.count INTO word FROM depstore.stored_words w
        WHERE w.part = c.generation AND w.lemma = parts[1] AND w.pos = parts[2];
        IF items[place] <> ALL (nodes) THEN
            nodes := nodes || items[place];
        END IF;
        ids[place] := word.id;
        places[place] := array_position(nodes, items[place]);
    END LOOP;
    IF cardinality(items) = 1 THEN
        RETURN QUERY SELECT 1, 1, word.id, NULL::integer, NULL::integer, coalesce(word.count, 0);
        RETURN;
    END IF;
    RETURN QUERY
    SELECT DISTINCT places[n + 1], places[n + 2], ids[n + 1], r.id, ids[n + 2], coalesce((
        SELECT x.count FROM depstore.stored_dependencies x
        WHERE x.part = c.dependency_part AND x.head = ids[n + 1] AND x.relation = r.id AND x.dependent = ids[n + 2]
    ), 0)
    FROM generate_series(1, cardinality(items), 3) AS n
    LEFT JOIN LATERAL (
        SELECT id FROM depstore.stored_relations WHERE corpus = c.id AND name = items[n] OFFSET 0
    ) r ON true;
END $$;

-- The value that a passage has for a key.
CREATE OR REPLACE FUNCTION depstore.value_for(key text, source text, document text, metadata jsonb) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE key WHEN 'source' THEN source WHEN 'document' THEN document ELSE metadata ->> key END;

-- `filters` has a value or a list for each key. This has the same as the keys of an object, which are quick to find.
CREATE OR REPLACE FUNCTION depstore.wanted_values(filters jsonb) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE STRICT
BEGIN ATOMIC
    SELECT jsonb_object_agg(f.key, (
        SELECT coalesce(jsonb_object_agg(one, true), '{}') FROM jsonb_array_elements_text('[]' || f.value) AS one
    )) FROM jsonb_each(filters) f;
END;

-- One row if a passage has a wanted value for every key, and else none. A `# source =` comment matches too.
CREATE OR REPLACE FUNCTION depstore.passing(wanted jsonb, source text, document text, metadata jsonb)
RETURNS SETOF boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT true WHERE NOT EXISTS (
        SELECT FROM jsonb_object_keys(wanted) AS key
        WHERE jsonb_extract_path(wanted, key, depstore.value_for(key, source, document, metadata)) IS NULL
            AND jsonb_extract_path(wanted, key, metadata ->> key) IS NULL
    );
END;

CREATE OR REPLACE FUNCTION depstore.tokens_passing(c depstore.readable_corpora, filters jsonb) RETURNS int8multirange
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    wanted jsonb := depstore.wanted_values(filters);
BEGIN
    IF wanted IS NULL THEN
        RETURN '{(,)}';
    END IF;
    RETURN (
        SELECT coalesce(range_agg(int8range(p.first, p.stop)), '{}')
        FROM depstore.stored_passages p
        JOIN depstore.stored_sources s ON s.corpus = c.id AND s.id = p.source
        CROSS JOIN LATERAL depstore.passing(wanted, s.name, p.document, p.metadata)
        WHERE p.part = c.sentence_part
    );
END $$;

-- The keys from `low` up to `high`. With a `shift`, those of any length whose checksum, less the shift, is so.
CREATE OR REPLACE FUNCTION depstore.key_ranges(low bigint, high bigint, shift bigint) RETURNS SETOF int8range
LANGUAGE sql IMMUTABLE PARALLEL SAFE ROWS 2
BEGIN ATOMIC
    SELECT int8range(low, high) WHERE shift IS NULL
    UNION ALL
    SELECT int8range(lower(checksums) + (length << 28), upper(checksums) + (length << 28))
    FROM generate_series(0::bigint, 7) AS length, unnest(ARRAY[shift, shift - (1 << 28)]) AS start,
        LATERAL (SELECT int8range(start + low, start + least(high, 1 << 28)) * int8range(0, 1 << 28)) r (checksums)
    WHERE shift IS NOT NULL AND NOT isempty(checksums);
END;

-- A word's tokens in some ranges of keys.
CREATE OR REPLACE FUNCTION depstore.word_matches(
    sentence_part integer, word_id integer, frame_name text, ranges int8range[]
) RETURNS TABLE (key integer, tokens bigint[]) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT h.key, ARRAY[h.token]
    FROM (
        SELECT hits, CASE WHEN frame_name IS NOT NULL THEN
            array_position(string_to_array(frames, E'\n'), coalesce(nullif(frame_name, 'none'), '')) END AS frame
        FROM depstore.stored_occurrences WHERE part = sentence_part AND word = word_id OFFSET 0
    ) o
    CROSS JOIN LATERAL (
        SELECT depstore.records_between(o.hits, 12, lower(r), upper(r)) FROM unnest(ranges) r OFFSET 0
    ) s (slice)
    CROSS JOIN LATERAL depstore.word_hits(s.slice) h
    WHERE frame_name IS NULL OR o.frame IS NOT NULL AND h.frame = o.frame;
END;

-- A dependency's hits in some ranges of keys, and there only at `keys`, if given. It is a row of `links`, which starts
-- with its three ids.
CREATE OR REPLACE FUNCTION depstore.link_matches(
    dependency_part integer, links integer[], step integer, ranges int8range[], keys bigint[]
) RETURNS TABLE (key integer, head bigint, dependent bigint) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT h.key, h.head, h.dependent
    FROM (
        SELECT r, depstore.records_between(x.hits, 16, lower(r), upper(r))
        FROM depstore.stored_dependencies x, unnest(ranges) r
        WHERE x.part = dependency_part AND x.head = links[step][1] AND x.relation = links[step][2]
            AND x.dependent = links[step][3]
        OFFSET 0
    ) whole (range, slice)
    CROSS JOIN LATERAL (
        SELECT whole.slice WHERE keys IS NULL
        UNION ALL
        SELECT depstore.records_between(whole.slice, 16, k, k + 1) FROM unnest(keys) k WHERE whole.range @> k
        OFFSET 0
    ) s (slice)
    CROSS JOIN LATERAL depstore.dependency_hits(s.slice) h;
END;

-- A phrase's hits in some ranges of keys. A row of `links` is a dependency: its three ids, its head's node and its
-- dependent's, its count, and the one of its nodes that an earlier row has too. Different nodes are different tokens.
-- A dependency that is far commoner than the first is read only at the first's keys.
CREATE OR REPLACE FUNCTION depstore.phrase_matches(
    dependency_part integer, links integer[], nodes integer, ranges int8range[]
) RETURNS TABLE (key integer, tokens bigint[])
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    last_step integer := array_length(links, 1);
    has_twins boolean := (
        SELECT count(DISTINCT links[n][side]) < nodes
        FROM generate_series(1, last_step) n, unnest('{1,3}'::integer[]) side
    );
    blank bigint[] := array_fill(NULL::bigint, ARRAY[nodes]);
BEGIN
    RETURN QUERY
    WITH RECURSIVE edges AS MATERIALIZED (
        SELECT step, h.key, l.new_node, CASE WHEN l.is_down THEN h.head ELSE h.dependent END AS known,
            CASE WHEN l.is_down THEN h.dependent ELSE h.head END AS new
        FROM generate_series(1, last_step) AS step
        CROSS JOIN LATERAL (
            SELECT links[step][7] = links[step][4], links[step][4] + links[step][5] - links[step][7],
                CASE WHEN links[step][6] / 15 > links[1][6] THEN ARRAY(
                    SELECT DISTINCT rare.key::bigint
                    FROM depstore.link_matches(dependency_part, links, 1, ranges, NULL) rare
                ) END
            OFFSET 0
        ) l (is_down, new_node, keys)
        CROSS JOIN LATERAL depstore.link_matches(dependency_part, links, step, ranges, l.keys) h
    ), matches (step, key, tokens) AS (
        SELECT DISTINCT 0, e.key, blank[:links[1][7] - 1] || e.known || blank[links[1][7] + 1:]
        FROM edges e WHERE e.step = 1
        UNION ALL
        SELECT e.step, m.key, m.tokens[:e.new_node - 1] || e.new || m.tokens[e.new_node + 1:]
        FROM matches m JOIN edges e ON e.step = m.step + 1 AND e.known = m.tokens[links[m.step + 1][7]]
        WHERE coalesce(m.tokens[e.new_node] = e.new, array_position(m.tokens, e.new) IS NULL)
    )
    SELECT m.key, m.tokens FROM matches m WHERE m.step = last_step AND NOT has_twins
    UNION ALL
    SELECT min(m.key), min(m.tokens) FROM matches m WHERE m.step = last_step AND has_twins  -- two of one word may swap
    GROUP BY ARRAY(SELECT unnest(m.tokens) ORDER BY 1);
END $$;

-- The hits of a word or a phrase, each with a token for every node: all, or at least the first `wanted` by `place`.
-- That is the key of the hit's sentence, and no key's hits are split. With a `seed`, it is a place in a random order:
-- the checksums are cut, from a random point on, into batches of about 500 hits, and each batch is shuffled.
CREATE OR REPLACE FUNCTION depstore.hits(
    c depstore.readable_corpora, phrase text[], filters jsonb, frame text, wanted bigint, seed bigint
) RETURNS TABLE (place bigint, tokens bigint[])
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
    wanted_values jsonb := depstore.wanted_values(filters);
    passing int8multirange;
    waiting integer[];
    links integer[];
    nodes integer[];
    fewest bigint;
    most bigint;
    step integer;
    shift bigint := hashint8extended(0, seed) & 268435455;
    batch bigint;
    low bigint := 0;
    high bigint;
    ranges int8range[];
    added bigint;
BEGIN
    SELECT min(count), max(count), array_agg(
        ARRAY[head, relation, dependent, head_node, dependent_node, least(count, 1 << 30)::integer] ORDER BY count
    ) INTO fewest, most, waiting
    FROM depstore.phrase_links(c, phrase);
    IF frame IS NOT NULL AND cardinality(phrase) > 1 THEN
        RAISE invalid_parameter_value USING MESSAGE = 'A frame belongs to a single word. Leave it out for a phrase.';
    END IF;

    nodes := ARRAY[waiting[1][4]];
    WHILE cardinality(waiting) > 0 LOOP  -- the rarest first, and each joined to an earlier one
        step := (SELECT min(n) FROM generate_subscripts(waiting, 1) n WHERE nodes && waiting[n:n][4:5]);
        IF step IS NULL THEN
            RAISE invalid_parameter_value USING MESSAGE =
                'The dependencies of the phrase are not all joined by shared words. Search for each part on its own.';
        END IF;
        links := links || ARRAY[ARRAY(SELECT unnest(waiting[step:step]))
            || CASE WHEN waiting[step][4] = ANY (nodes) THEN waiting[step][4] ELSE waiting[step][5] END];
        nodes := ARRAY(SELECT DISTINCT unnest(nodes || waiting[step][4] || waiting[step][5]));
        waiting := waiting[:step - 1] || waiting[step + 1:];
    END LOOP;
    IF fewest = 0 THEN
        RETURN;
    END IF;

    -- A far commoner dependency is read only at the keys of the rarest, so it need not make the batches small.
    batch := greatest((500::bigint << 28) / least(most, 5 * fewest), 1);
    high := CASE WHEN coalesce(wanted >= fewest, true) THEN 1::bigint << 31 ELSE batch * (wanted / 250 + 1) END;
    LOOP
        ranges := ARRAY(SELECT depstore.key_ranges(low, high, shift));
        -- A filter looks up each hit's passage, until it is cheaper to go through all the passages once.
        IF wanted_values IS NOT NULL AND passing IS NULL AND NOT EXISTS (
            SELECT FROM depstore.stored_passages WHERE part = c.sentence_part
            OFFSET 4 * (fewest * least(high, 1 << 28) >> 28)
        ) THEN
            passing := depstore.tokens_passing(c, filters);
            EXIT WHEN isempty(passing);
        END IF;
        RETURN QUERY
        WITH found AS NOT MATERIALIZED (
            SELECT * FROM (
                SELECT * FROM depstore.word_matches(c.sentence_part, links[1][1], frame, ranges)
                WHERE cardinality(nodes) = 1
                UNION ALL
                SELECT key, ARRAY[head, dependent]
                FROM depstore.link_matches(c.dependency_part, links, 1, ranges, NULL)
                WHERE cardinality(nodes) = 2 AND array_length(links, 1) = 1
                UNION ALL
                SELECT * FROM depstore.phrase_matches(c.dependency_part, links, cardinality(nodes), ranges)
                WHERE array_length(links, 1) > 1
            ) m
            WHERE wanted_values IS NULL OR coalesce(passing @> m.tokens[1], EXISTS (
                SELECT FROM depstore.origin_of(c.id, c.sentence_part, m.tokens[1]) o,
                    depstore.passing(wanted_values, o.source, o.document, o.metadata)
            ))
        )
        SELECT f.key::bigint, f.tokens FROM found f WHERE seed IS NULL
        UNION ALL
        SELECT ((f.key - shift & 268435455) / batch << 35) + (hashint8extended(
            (f.key::bigint << 32) + row_number() OVER (PARTITION BY f.key ORDER BY f.tokens), seed
        ) & 34359738367), f.tokens
        FROM found f WHERE seed IS NOT NULL;
        GET DIAGNOSTICS added = ROW_COUNT;
        wanted := wanted - added;
        EXIT WHEN wanted <= 0 OR high >= 1::bigint << CASE WHEN seed IS NULL THEN 31 ELSE 28 END;
        low := high;
        high := 3 * high;
    END LOOP;
END $$;
