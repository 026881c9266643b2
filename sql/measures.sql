-- The association measures. Each takes a 2x2 table as its first cell and its margins:
-- o is the count, r the row's total, c the column's total, and n the table's.
-- They are single expressions, so the planner inlines them. Arguments are float8 because bigint products overflow.

CREATE OR REPLACE FUNCTION depstore.llr(o float8, r float8, c float8, n float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 2 * sign(o * n - r * c) * abs(
    o * ln(o * n / (r * c))
    + CASE WHEN r > o THEN (r - o) * ln((r - o) * n / (r * (n - c))) ELSE 0 END
    + CASE WHEN c > o THEN (c - o) * ln((c - o) * n / ((n - r) * c)) ELSE 0 END
    + CASE WHEN n + o > r + c THEN (n - r - c + o) * ln((n - r - c + o) * n / ((n - r) * (n - c))) ELSE 0 END
);

CREATE OR REPLACE FUNCTION depstore.pmi(o float8, r float8, c float8, n float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(o * n / (r * c)) / ln(2::float8);

CREATE OR REPLACE FUNCTION depstore.log_dice(o float8, r float8, c float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 14 + ln(2 * o / (r + c)) / ln(2::float8);

-- How many doublings commoner it is in the column than outside it. A count of 0 is taken as a half.
CREATE OR REPLACE FUNCTION depstore.log_ratio(o float8, r float8, c float8, n float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(greatest(o, 0.5) * (n - c) / (greatest(r - o, 0.5) * c)) / ln(2::float8);

CREATE OR REPLACE FUNCTION depstore.per_million(o float8, c float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1e6 * o / c;

CREATE OR REPLACE FUNCTION depstore.measure(name text, o float8, r float8, c float8, n float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN name = 'llr' THEN depstore.llr(o, r, c, n)
    WHEN name = 'ppmi' THEN greatest(depstore.pmi(o, r, c, n), 0)
    WHEN name = 'lmi' THEN o * depstore.pmi(o, r, c, n)
    WHEN name = 'log_dice' THEN depstore.log_dice(o, r, c)
    WHEN name = 'count' THEN o
END;

-- A context's id packs its other word, its relation, its direction (0 is down), and the space of the words that
-- have it. depstore/_ids.py packs it the same way.
CREATE OR REPLACE FUNCTION depstore.context_id(other integer, relation integer, direction integer, space integer)
RETURNS bigint LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (other::bigint << 32) + (relation << 3) + (direction << 2) + space;

CREATE OR REPLACE FUNCTION depstore.context_parts(id bigint)
RETURNS TABLE (other integer, relation integer, direction integer, space integer)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT (id >> 32)::integer, (id & 4294967295)::integer >> 3, (id >> 2 & 1)::integer, (id & 3)::integer;
END;
