-- A word's best partners in a relation, found without weighing them all.
--
-- A partner scores highest if it occurs with no other word. So the commonest few are scored first, and any partner
-- whose count could not beat them even then is never read. Two indexes list the dependencies of count 4 or more by count.

-- By ids: the partners seen at least `fewest` times. Direction 0 gives a head's dependents.
CREATE OR REPLACE FUNCTION depstore.partners(
    dependency_part integer, word integer, relation_id integer, direction integer, fewest bigint
) RETURNS TABLE (other integer, count bigint, transitive bigint)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT dependent, count, transitive FROM depstore.stored_dependencies
    WHERE direction = 0 AND fewest >= 4 AND part = dependency_part AND head = word AND relation = relation_id
        AND count >= fewest AND count >= 4
    UNION ALL
    SELECT head, count, transitive FROM depstore.stored_dependencies
    WHERE direction = 1 AND fewest >= 4 AND part = dependency_part AND dependent = word AND relation = relation_id
        AND count >= fewest AND count >= 4
    UNION ALL
    SELECT dependent, count, transitive FROM depstore.stored_dependencies
    WHERE direction = 0 AND fewest < 4 AND part = dependency_part AND head = word AND relation = relation_id
        AND count >= fewest
    UNION ALL
    SELECT head, count, transitive FROM depstore.stored_dependencies
    WHERE direction = 1 AND fewest < 4 AND part = dependency_part AND dependent = word AND relation = relation_id
        AND count >= fewest;
END;

-- A word's total in a relation, as its head (0) or its dependent (1). It is kept on the contexts that it gives others.
CREATE OR REPLACE FUNCTION depstore.margin(generation integer, word integer, relation_id integer, direction integer)
RETURNS TABLE (margin float8)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT relation_total::float8 FROM depstore.stored_contexts
    WHERE part = generation AND id BETWEEN depstore.context_id(word, relation_id, 1 - direction, 0)
        AND depstore.context_id(word, relation_id, 1 - direction, 3)
    ORDER BY id LIMIT 1;
END;

-- By ids: the `topn` best of them, best first. `total` is the relation's.
CREATE OR REPLACE FUNCTION depstore.best_partners(
    generation integer, dependency_part integer, word integer, relation_id integer, direction integer, total float8,
    ranking text, topn bigint, fewest bigint
) RETURNS TABLE (
    other integer, lemma text, pos text, count bigint, transitive bigint, llr float8, log_dice float8, score float8
) LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_column
DECLARE
    own float8 := (SELECT margin FROM depstore.margin(generation, word, relation_id, direction));
    to_beat float8;
    sample float8 := 2 * topn::float8;
    enough bigint;
    middle bigint;
BEGIN
    IF own IS NULL OR topn = 0 THEN
        RETURN;
    END IF;
    WHILE own > 2 * sample LOOP
        SELECT depstore.measure(ranking, x.count, own, m.margin, total) - 1e-6 INTO to_beat
        FROM (
            (SELECT dependent, count FROM depstore.stored_dependencies
            WHERE direction = 0 AND part = dependency_part AND head = word AND relation = relation_id AND count >= 4
            ORDER BY count DESC LIMIT sample)
            UNION ALL
            (SELECT head, count FROM depstore.stored_dependencies
            WHERE direction = 1 AND part = dependency_part AND dependent = word AND relation = relation_id AND count >= 4
            ORDER BY count DESC LIMIT sample)
        ) x (other, count), depstore.margin(generation, x.other, relation_id, 1 - direction) m
        WHERE x.count >= fewest ORDER BY 1 DESC OFFSET topn - 1 LIMIT 1;
        enough := own;
        WHILE to_beat IS NOT NULL AND fewest < enough LOOP
            middle := (fewest + enough) / 2;
            IF middle > 0 AND depstore.measure(ranking, middle, own, middle, total) >= to_beat THEN
                enough := middle;
            ELSE
                fewest := middle + 1;
            END IF;
        END LOOP;
        -- The commonest objects of a verb such as `include` are common with any verb, so more of them are tried.
        EXIT WHEN own < 500 * sample * fewest;
        sample := 8 * sample;
    END LOOP;
    RETURN QUERY
    SELECT best.other, w.lemma, w.pos, best.count, best.transitive,
        depstore.llr(best.count, best.heads, best.dependents, total), depstore.log_dice(best.count, own, best.margin),
        best.score
    FROM (
        SELECT x.*, m.margin, t.*, depstore.measure(ranking, x.count, t.heads, t.dependents, total) AS score
        FROM depstore.partners(dependency_part, word, relation_id, direction, fewest) x,
            depstore.margin(generation, x.other, relation_id, 1 - direction) m,
            LATERAL (
                SELECT CASE direction WHEN 0 THEN own ELSE m.margin END, CASE direction WHEN 0 THEN m.margin ELSE own END
                OFFSET 0
            ) t (heads, dependents)
        ORDER BY score DESC, x.count DESC FETCH FIRST (coalesce(topn, 9223372036854775807)) ROWS WITH TIES
    ) best
    CROSS JOIN LATERAL (SELECT lemma, pos FROM depstore.stored_words WHERE part = generation AND id = best.other OFFSET 0) w
    ORDER BY best.score DESC, best.count DESC, w.lemma COLLATE "C", w.pos COLLATE "C" LIMIT topn;
END $$;

-- The first rows of the view `preferences` for one head or, if `inverse`, for one dependent.
CREATE OR REPLACE FUNCTION depstore.top_preferences(
    corpus text, word text, relation text, topn bigint DEFAULT 10, inverse boolean DEFAULT false,
    measure text DEFAULT 'llr', pos text DEFAULT NULL
) RETURNS TABLE (
    head text, head_pos text, dependent text, dependent_pos text, count bigint, llr float8, log_dice float8,
    transitive bigint
) LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 10 SET plan_cache_mode = force_generic_plan SET jit = off AS $$
#variable_conflict use_variable
BEGIN
    IF (measure IN ('llr', 'log_dice', 'count') AND coalesce(topn, 0) >= 0) IS NOT TRUE THEN
        RAISE invalid_parameter_value USING
            MESSAGE = 'The measure must be llr, log_dice or count, and topn must not be negative.';
    END IF;
    RETURN QUERY
    SELECT CASE WHEN inverse THEN b.lemma ELSE w.lemma END, CASE WHEN inverse THEN b.pos ELSE w.pos END,
        CASE WHEN inverse THEN w.lemma ELSE b.lemma END, CASE WHEN inverse THEN w.pos ELSE b.pos END,
        b.count, b.llr, b.log_dice, b.transitive
    FROM depstore.readable_corpora c
    JOIN depstore.stored_relations r ON r.corpus = c.id AND r.name = relation
    CROSS JOIN LATERAL (
        SELECT s.id, s.lemma, s.pos FROM depstore.stored_words s
        WHERE s.part = c.generation AND s.lemma = word AND s.pos = coalesce(pos, s.pos) OFFSET 0
    ) w
    CROSS JOIN LATERAL depstore.best_partners(
        c.generation, c.dependency_part, w.id, r.id, inverse::integer, r.total, measure, topn, 1
    ) b
    WHERE c.name = corpus
    ORDER BY b.score DESC, b.count DESC, b.lemma COLLATE "C", b.pos COLLATE "C", w.pos COLLATE "C" LIMIT topn;
END $$;
