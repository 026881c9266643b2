-- name: preferences
SELECT dependent, dependent_pos, count, llr, log_dice FROM depstore.preferences
WHERE corpus = %(name)s AND head = %(lemma)s AND head_pos = %(pos)s AND relation = %(relation)s
ORDER BY CASE %(by)s WHEN 'count' THEN count WHEN 'llr' THEN llr ELSE log_dice END DESC,
    count DESC, dependent COLLATE "C", dependent_pos COLLATE "C"
LIMIT %(limit)s;

-- name: inverse_preferences
SELECT head, head_pos, count, llr, log_dice FROM depstore.preferences
WHERE corpus = %(name)s AND dependent = %(lemma)s AND dependent_pos = %(pos)s AND relation = %(relation)s
ORDER BY CASE %(by)s WHEN 'count' THEN count WHEN 'llr' THEN llr ELSE log_dice END DESC,
    count DESC, head COLLATE "C", head_pos COLLATE "C"
LIMIT %(limit)s;

-- name: paradigmatic_class
SELECT * FROM depstore.paradigmatic_class(%(name)s, %(space)s, %(relation)s, %(direction)s, %(lemma)s, %(pos)s)
LIMIT %(limit)s;
