-- name: association
-- A measure's value for counts that are not stored, from each one's row and column totals and the grand total.
SELECT array_agg(depstore.measure(%(measure)s, cell.o, cell.r, cell.c, %(total)s::float8) ORDER BY cell.place)
FROM unnest(%(counts)b::float8[], %(rows)b::float8[], %(columns)b::float8[]) WITH ORDINALITY AS cell (o, r, c, place);
