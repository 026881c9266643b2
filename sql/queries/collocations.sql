-- name: preferences
SELECT lemma, pos, count, llr, log_dice FROM depstore.best_partners(
    %(generation)s, %(dependency_part)s, %(word)s, %(relation)s, %(direction)s, %(total)s, %(by)s, %(limit)s, 1
);

-- name: paradigmatic_class
SELECT * FROM depstore.paradigmatic_class(%(name)s, %(space)s, %(relation)s, %(direction)s, %(lemma)s, %(pos)s)
LIMIT %(limit)s;
