-- What `precompute` stores. Its rows name the generation that they were computed from, and show only while that is
-- the corpus's own. The load that ends it also deletes them.

CREATE OR REPLACE VIEW depstore.thesaurus AS
SELECT c.name AS corpus, w.lemma, w.pos, n.rank::integer, o.lemma AS neighbour, o.pos AS neighbour_pos, n.score
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
JOIN depstore.stored_neighbours x ON x.corpus = c.id AND x.generation = c.generation AND x.word = w.id
CROSS JOIN LATERAL unnest(x.neighbours, x.scores) WITH ORDINALITY AS n (word, score, rank)
CROSS JOIN LATERAL (SELECT lemma, pos FROM depstore.stored_words WHERE part = c.generation AND id = n.word OFFSET 0) o
WHERE w.tie IS NOT NULL;

CREATE OR REPLACE VIEW depstore.word_senses AS
SELECT c.name AS corpus, w.lemma, w.pos, x.sense, x.share, x.count, x.neighbours, x.frames, x.examples,
    coalesce(x.shown_by, w.lemma || '/' || w.pos) AS shown_by
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
JOIN depstore.stored_senses x ON x.corpus = c.id AND x.generation = c.generation AND x.word = w.id
WHERE w.tie IS NOT NULL;

CREATE OR REPLACE VIEW depstore.sense_collocates AS
SELECT c.name AS corpus, w.lemma, w.pos, x.sense, k.rank::integer, k.parts ->> 0 AS relation,
    k.parts ->> 1 AS direction, k.parts ->> 2 AS other, k.parts ->> 3 AS other_pos,
    coalesce(x.shown_by, w.lemma || '/' || w.pos) AS shown_by
FROM depstore.readable_corpora c
LEFT JOIN LATERAL (SELECT *, c.id AS tie FROM depstore.stored_words) w ON w.part = c.generation
JOIN depstore.stored_senses x ON x.corpus = c.id AND x.generation = c.generation AND x.word = w.id
CROSS JOIN LATERAL jsonb_array_elements(x.collocates) WITH ORDINALITY AS k (parts, rank)
WHERE w.tie IS NOT NULL;
