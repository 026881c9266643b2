-- name: factors
SELECT number, data FROM depstore.stored_factors
WHERE part = %(generation)s AND kind = %(kind)s AND number = ANY (%(numbers)b);

-- name: without_factors
SELECT name FROM depstore.stored_corpora c
WHERE NOT EXISTS (SELECT FROM depstore.stored_factors WHERE part = c.generation) ORDER BY id;

-- name: without_holders
SELECT name FROM depstore.stored_corpora c
WHERE NOT EXISTS (SELECT FROM depstore.stored_holders WHERE part = c.generation) ORDER BY id;
