-- Reading the stored sentences. "The sentences" in docs/architecture.md describes their bytes.

-- The big-endian number in 4 or 8 bytes, the first of which has `skip` before it.
CREATE OR REPLACE FUNCTION depstore.int4_at(data bytea, skip integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ('x' || encode(substring(data FROM skip + 1 FOR 4), 'hex'))::bit(32)::integer;

CREATE OR REPLACE FUNCTION depstore.int8_at(data bytea, skip integer) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ('x' || encode(substring(data FROM skip + 1 FOR 8), 'hex'))::bit(64)::bigint;

-- The hits in a value of stored_dependencies.hits, or in a slice of one, numbered from 0.
CREATE OR REPLACE FUNCTION depstore.dependency_hits(hits bytea)
RETURNS TABLE (number integer, key integer, surface integer, head bigint, dependent bigint)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT n, depstore.int4_at(hit, 0), depstore.int4_at(hit, 4), place >> 24, (place >> 24) + (place & 16777215) - 8388608
    FROM generate_series(0, length(hits) / 16 - 1) AS n,
        LATERAL (SELECT substring(hits FROM 16 * n + 1 FOR 16) OFFSET 0) h (hit),
        LATERAL (SELECT depstore.int8_at(hit, 8) OFFSET 0) p (place);
END;

-- The sentence that holds a token. `tokens` are its pieces of text, each with the space after it.
CREATE OR REPLACE FUNCTION depstore.sentence_at(sentence_part integer, token bigint)
RETURNS TABLE (first bigint, tokens text[], line bigint, sent_id text, source integer, document text, metadata jsonb)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT s.first + s.starts[n], string_to_array(split_part(s.text, E'\n', n), E'\t'), s.lines[n],
        nullif(split_part(s.ids, E'\n', n), ''), p.source, p.document, p.metadata
    FROM (
        SELECT first, starts, lines, ids, text, width_bucket((token - first)::integer, starts) AS n
        FROM depstore.stored_sentences WHERE part = sentence_part AND first <= token ORDER BY first DESC LIMIT 1
    ) s, (
        SELECT source, document, metadata
        FROM depstore.stored_passages WHERE part = sentence_part AND first <= token ORDER BY first DESC LIMIT 1
    ) p;
END;

-- How many characters of a sentence precede a token, and its end. Tokens count from 1. The words of a multiword token
-- share its place: it is the piece of the first, and the others' are empty.
CREATE OR REPLACE FUNCTION depstore.token_span(tokens text[], token integer)
RETURNS TABLE (start integer, stop integer)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT before, before + length(rtrim(coalesce(tokens[piece], ''), ' '))
    FROM (
        SELECT CASE WHEN tokens[token] <> '' THEN token
            ELSE (SELECT coalesce(max(n), 1) FROM generate_series(1, token) AS n WHERE tokens[n] <> '') END
        OFFSET 0
    ) p (piece),
        LATERAL (SELECT length(array_to_string(tokens[:piece - 1], '')) OFFSET 0) b (before);
END;
