-- name: need_sentences
SELECT FROM depstore.corpus_named(%(name)s, true);

-- name: concordance
SELECT * FROM depstore.concordance(
    %(name)s, %(phrase)s, %(limit)s, %(skip)s, %(filters)s::jsonb, %(frame)s, %(sort)s, %(seed)s
);

-- name: hit_count
SELECT depstore.hit_count(%(name)s, %(phrase)s, %(filters)s::jsonb, %(frame)s);

-- name: good_examples
-- Each sentence once for each pair of words to mark in it, which are numbered from 1.
SELECT pair.place - 1,
    depstore.marked(sentence, marks[head][1], marks[head][2], marks[dependent][1], marks[dependent][2]),
    source, line, sentence, marks[head][1], marks[head][2], marks[dependent][1], marks[dependent][2]
FROM depstore.good_examples(%(name)s, %(phrase)s, %(limit)s),
    unnest(%(heads)s::integer[], %(dependents)s::integer[]) WITH ORDINALITY AS pair (head, dependent, place)
ORDER BY rank, pair.place;

-- name: kept_examples
SELECT marked, source, line, sentence, head_start, head_end, dependent_start, dependent_end FROM depstore.examples
WHERE corpus = %(name)s AND head = %(head)s AND head_pos = %(head_pos)s AND relation = %(relation)s
    AND dependent = %(dependent)s AND dependent_pos = %(dependent_pos)s
ORDER BY rank;

-- name: frames
-- Each row also has the sum over all the frames that have the slots.
SELECT frame, count, share, example, (sum(count) OVER ())::bigint FROM depstore.frames
WHERE corpus = %(name)s AND lemma = %(lemma)s AND pos = %(pos)s AND string_to_array(frame, ' ') @> %(slots)s::text[]
ORDER BY count DESC, frame COLLATE "C" LIMIT %(limit)s;

-- name: frame_names
SELECT frame FROM depstore.frames WHERE corpus = %(name)s AND lemma = %(lemma)s AND pos = %(pos)s
ORDER BY count DESC, frame COLLATE "C";

-- name: documents
-- A document passes a filter if any of its sentences does.
SELECT source, document, sentences, tokens, metadata, count(*) OVER () FROM depstore.documents
WHERE corpus = %(name)s AND (%(filters)s::jsonb IS NULL OR (source, coalesce(document, '')) IN (
    SELECT source, coalesce(document, '') FROM depstore.passages
    WHERE corpus = %(name)s
        AND (SELECT depstore.tokens_passing(depstore.corpus_named(%(name)s, true), %(filters)s::jsonb)) @> first
))
ORDER BY source COLLATE "C", document COLLATE "C" LIMIT %(limit)s;

-- name: metadata
SELECT key, value, sentences, tokens
FROM (
    SELECT *, row_number() OVER (PARTITION BY key ORDER BY tokens DESC, value COLLATE "C") AS rank
    FROM depstore.metadata WHERE corpus = %(name)s AND key = coalesce(%(key)s, key)
) ranked
WHERE rank <= %(limit)s ORDER BY key COLLATE "C", rank;

-- name: metadata_keys
SELECT DISTINCT jsonb_object_keys(metadata) COLLATE "C" FROM depstore.passages WHERE corpus = %(name)s
UNION SELECT 'document' FROM depstore.passages WHERE corpus = %(name)s AND document IS NOT NULL
UNION SELECT 'source' ORDER BY 1;

-- name: values_of_key
-- Some of them, and first any that are wanted.
SELECT value
FROM depstore.passages,
    unnest(ARRAY[depstore.value_for(%(key)s, source, document, metadata), metadata ->> %(key)s]) AS value
WHERE corpus = %(name)s AND value IS NOT NULL
GROUP BY value ORDER BY value <> ALL (%(wanted)s::text[]), value COLLATE "C" LIMIT %(limit)s;

-- name: verdicts
-- For each passage in order: its sentences, and 1 if they pass the filter.
SELECT array_agg(sentences ORDER BY first), array_agg((
    (SELECT depstore.tokens_passing(depstore.corpus_named(%(name)s, true), %(filters)s::jsonb)) @> first
)::integer ORDER BY first)
FROM depstore.stored_passages WHERE part = %(sentence_part)s;

-- name: frequencies
SELECT * FROM depstore.frequencies(%(name)s, %(phrase)s, %(key)s, %(filters)s::jsonb);

-- name: keywords
SELECT * FROM depstore.keywords(%(name)s, %(other)s, %(limit)s, %(min_count)s);
