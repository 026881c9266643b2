-- Reading the stored sentences. "The sentences" in docs/architecture.md describes their bytes.
--
-- A long value lies outside its row, and each `substring` of it is a look-up. So the functions that unpack many
-- records want a slice, fenced off by OFFSET 0.

-- Whether a corpus keeps every sentence, so that its hits add up to its counts.
CREATE OR REPLACE FUNCTION depstore.keeps_sentences(corpus_id integer) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN NOT EXISTS (SELECT FROM depstore.stored_sources WHERE corpus = corpus_id AND NOT has_sentences);

-- The big-endian number in 4 or 8 bytes, the first of which has `skip` before it.
CREATE OR REPLACE FUNCTION depstore.int4_at(data bytea, skip integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ('x' || encode(substring(data FROM skip + 1 FOR 4), 'hex'))::bit(32)::integer;

CREATE OR REPLACE FUNCTION depstore.int8_at(data bytea, skip integer) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ('x' || encode(substring(data FROM skip + 1 FOR 8), 'hex'))::bit(64)::bigint;

-- How many records of `width` bytes start with an unsigned 4-byte number below `bound`. Those must all come first.
CREATE OR REPLACE FUNCTION depstore.records_below(records bytea, width integer, bound bigint) RETURNS integer
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE STRICT AS $$
DECLARE
    low integer := 0;
    high integer := CASE WHEN bound > 0 THEN length(records) / width ELSE 0 END;
    middle integer;
BEGIN
    WHILE low < high LOOP
        middle := (low + high) / 2;
        IF depstore.int4_at(records, width * middle) & 4294967295 < bound THEN
            low := middle + 1;
        ELSE
            high := middle;
        END IF;
    END LOOP;
    RETURN low;
END $$;

-- The slice of those that start with a number from `low` up to `high`.
CREATE OR REPLACE FUNCTION depstore.records_between(records bytea, width integer, low bigint, high bigint)
RETURNS bytea LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE STRICT AS $$
DECLARE
    skipped integer := depstore.records_below(records, width, low);
    taken integer := depstore.records_below(records, width, high) - skipped;
BEGIN
    RETURN substring(records FROM width * skipped + 1 FOR width * taken);
END $$;

-- The hits in a slice of stored_dependencies.hits.
CREATE OR REPLACE FUNCTION depstore.dependency_hits(hits bytea)
RETURNS TABLE (number integer, key integer, surface integer, head bigint, dependent bigint)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT n, depstore.int4_at(hits, 16 * n), depstore.int4_at(hits, 16 * n + 4),
        place >> 24, (place >> 24) + (place & 16777215) - 8388608
    FROM (SELECT n, depstore.int8_at(hits, 16 * n + 8) FROM generate_series(0, length(hits) / 16 - 1) AS n OFFSET 0)
        AS h (n, place);
END;

-- The hits in a slice of stored_occurrences.hits. `frame` is a line of that row's frames, from 1.
CREATE OR REPLACE FUNCTION depstore.word_hits(hits bytea)
RETURNS TABLE (key integer, token bigint, frame integer)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT depstore.int4_at(hits, 12 * n), place >> 24, (place & 16777215)::integer + 1
    FROM (SELECT n, depstore.int8_at(hits, 12 * n + 4) FROM generate_series(0, length(hits) / 12 - 1) AS n OFFSET 0)
        AS h (n, place);
END;

-- The sentence that holds a token. `tokens` are its pieces of text, each with the space after it. `words` and
-- `dependencies` are those of its whole row, whose tokens count from `row_first`.
CREATE OR REPLACE FUNCTION depstore.sentence_of(sentence_part integer, token bigint)
RETURNS TABLE (
    first bigint, tokens text[], line bigint, sent_id text, row_first bigint, words bytea, dependencies bytea
)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT first + starts[n], string_to_array(split_part(text, E'\n', n), E'\t'), lines[n],
        nullif(split_part(ids, E'\n', n), ''), first, words, dependencies
    FROM (
        SELECT first, starts, lines, ids, text, words, dependencies, width_bucket((token - first)::integer, starts) AS n
        FROM depstore.stored_sentences WHERE part = sentence_part AND first <= token ORDER BY first DESC LIMIT 1
    ) s
    OFFSET 0;
END;

-- The dependencies of a sentence that starts at `first`, out of those of its row.
CREATE OR REPLACE FUNCTION depstore.sentence_links(dependencies bytea, row_first bigint, first bigint, size integer)
RETURNS TABLE (head bigint, dependent bigint, relation integer)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT row_first + (link >> 46 & 262143), row_first + (link >> 28 & 262143), (link & 268435455)::integer
    FROM (
        SELECT depstore.records_between(dependencies, 8, (first - row_first) << 14, (first - row_first + size) << 14)
        OFFSET 0
    ) s (slice),
        LATERAL (
            SELECT depstore.int8_at(slice, n) FROM generate_series(0, length(slice) - 1, 8) AS n OFFSET 0) l (link
        );
END;

CREATE OR REPLACE FUNCTION depstore.origin_of(corpus_id integer, sentence_part integer, token bigint)
RETURNS TABLE (source text, document text, metadata jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT (SELECT name FROM depstore.stored_sources WHERE corpus = corpus_id AND id = p.source), document, metadata
    FROM depstore.stored_passages p WHERE part = sentence_part AND first <= token ORDER BY first DESC LIMIT 1;
END;

-- For each of some tokens of a sentence that starts at `first`: how many characters precede it, and its end.
-- The words of a multiword token share its place: it is the piece of the first, and the others' are empty.
CREATE OR REPLACE FUNCTION depstore.marks_of(pieces text[], first bigint, tokens bigint[]) RETURNS integer[]
LANGUAGE plpgsql STABLE PARALLEL SAFE STRICT AS $$
DECLARE
    marks integer[];
    token bigint;
    piece integer;
    start integer;
BEGIN
    FOREACH token IN ARRAY tokens LOOP
        piece := token - first + 1;
        WHILE piece > 1 AND pieces[piece] = '' LOOP
            piece := piece - 1;
        END LOOP;
        start := length(array_to_string(pieces[:piece - 1], ''));
        marks := marks || ARRAY[[start, start + length(rtrim(coalesce(pieces[piece], ''), ' '))]];
    END LOOP;
    RETURN marks;
END $$;

-- A sentence with two of its words in square brackets. They may be the same.
CREATE OR REPLACE FUNCTION depstore.marked(sentence text, start integer, stop integer, start_2 integer, stop_2 integer)
RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE STRICT AS $$
BEGIN
    sentence := overlay(sentence PLACING ']' FROM greatest(stop, stop_2) + 1 FOR 0);
    sentence := overlay(sentence PLACING '[' FROM greatest(start, start_2) + 1 FOR 0);
    IF start <> start_2 THEN
        sentence := overlay(sentence PLACING ']' FROM least(stop, stop_2) + 1 FOR 0);
        sentence := overlay(sentence PLACING '[' FROM least(start, start_2) + 1 FOR 0);
    END IF;
    RETURN sentence;
END $$;
