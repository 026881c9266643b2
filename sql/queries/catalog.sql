-- name: state
SELECT id, name, generation, dependency_part, measure, top, rules, language, examples, words, dependencies, space_totals,
    sentence_part, excerpt_part
FROM depstore.stored_corpora WHERE name = %s;

-- name: sources
SELECT id, name, is_stream, digest, scheme, language, sentences, tokens, skipped, has_sentences
FROM depstore.stored_sources WHERE corpus = %s ORDER BY id;

-- name: list_sources
SELECT source, sentences, tokens, skipped, scheme, language, has_sentences
FROM depstore.sources WHERE corpus = %s ORDER BY loaded, source COLLATE "C";

-- name: relations
SELECT id, name, total FROM depstore.stored_relations WHERE corpus = %(id)s ORDER BY id;

-- name: leftovers
-- The partitions that this role may drop, that no corpus points to, and that no live load is writing.
-- A placeholder is one of them once its table has another partition.
SELECT t.relname, t.relispartition
FROM pg_class t
CROSS JOIN LATERAL (SELECT substring(t.relname FROM '^stored_[a-z]+_([0-9]{1,9})$')::integer) n (part)
WHERE t.relnamespace = 'depstore'::regnamespace AND t.relkind = 'r' AND n.part IS NOT NULL
    AND pg_has_role(t.relowner, 'USAGE') AND current_setting('transaction_read_only') = 'off'
    AND (n.part <> 0 OR EXISTS (
        SELECT FROM pg_inherits own JOIN pg_inherits other USING (inhparent)
        WHERE own.inhrelid = t.oid AND other.inhrelid <> t.oid
    ))
    AND NOT EXISTS (
        SELECT FROM depstore.stored_corpora c
        WHERE n.part = CASE
            WHEN t.relname ~ '_dependencies_' THEN c.dependency_part
            WHEN t.relname ~ '_(originals|sentences|passages|occurrences)_' THEN c.sentence_part
            WHEN t.relname ~ '_(examples|excerpts)_' THEN c.excerpt_part
            ELSE c.generation
        END
    )
    AND NOT EXISTS (
        SELECT FROM pg_locks l
        WHERE l.locktype = 'advisory' AND l.classid = %(lock)s::oid AND l.objid = n.part::oid
            AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )
UNION ALL
-- A shared partition takes a run of parts. It goes once no corpus has one of them, and no load can get one.
SELECT t.relname, t.relispartition
FROM pg_class t
CROSS JOIN LATERAL (SELECT substring(t.relname FROM '^stored_[a-z]+_shared_([0-9]{1,6})$')::integer) n (run)
WHERE t.relnamespace = 'depstore'::regnamespace AND t.relkind = 'r'
    AND pg_has_role(t.relowner, 'USAGE') AND current_setting('transaction_read_only') = 'off'
    AND n.run < (SELECT max(abs(generation)) FROM depstore.stored_corpora) / %(shared)s - 1
    AND NOT EXISTS (
        SELECT FROM depstore.stored_corpora, unnest(ARRAY[generation, dependency_part, sentence_part]) AS part
        WHERE part < 0 AND -part / %(shared)s = n.run
    )
    AND NOT EXISTS (
        SELECT FROM pg_locks l
        WHERE l.locktype = 'advisory' AND l.classid = %(lock)s::oid AND l.objid::bigint / %(shared)s = n.run
            AND l.database = (SELECT oid FROM pg_database WHERE datname = current_database())
    );

-- name: with_deleted_text
-- The shared partitions that the trigger in sharing.sql has marked, each with one of its indexes.
SELECT t.relname, (SELECT min(i.relname::text) FROM pg_index, pg_class i WHERE indrelid = t.oid AND i.oid = indexrelid)
FROM pg_class t
WHERE t.relnamespace = 'depstore'::regnamespace AND t.relname ~ '^stored_[a-z]+_shared_[0-9]+$'
    AND pg_has_role(t.relowner, 'USAGE') AND current_setting('transaction_read_only') = 'off'
    AND obj_description(t.oid, 'pg_class') = 'Its files hold deleted text.';

-- name: bloated
-- The shared partitions that autovacuum would clean.
SELECT relname FROM pg_stat_all_tables
WHERE schemaname = 'depstore' AND relname ~ '^stored_[a-z]+_shared_[0-9]+$' AND n_dead_tup > n_live_tup / 5;

-- name: add_placeholders
-- An empty partition, numbered 0, for each table that has none. The planner would else take a view for empty, and
-- leave the check in readable_corpora out of the plan.
DO $$
DECLARE bare record;
BEGIN
    FOR bare IN
        SELECT relname, relowner FROM pg_class t
        WHERE relnamespace = 'depstore'::regnamespace AND relkind = 'p'
            AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = t.oid)
    LOOP
        EXECUTE format(
            'CREATE TABLE depstore.%1$I PARTITION OF depstore.%2$I FOR VALUES IN (0);
            ALTER TABLE depstore.%1$I REPLICA IDENTITY FULL, OWNER TO %3$s',
            bare.relname || '_0', bare.relname, bare.relowner::regrole
        );
    END LOOP;
END $$;

-- name: older_snapshots
-- The other sessions that may not see what was committed before the given transaction.
SELECT pid FROM pg_stat_activity
WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
    AND age(backend_xmin) >= age(%s::xid);

-- name: readers
-- The other transactions that have used a partitioned table.
SELECT l.virtualtransaction
FROM pg_locks l
JOIN pg_class t ON t.oid = l.relation AND t.relnamespace = 'depstore'::regnamespace AND t.relkind = 'p'
WHERE l.database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND l.pid <> pg_backend_pid();

-- name: unanalyzed
-- The tables of a restored store that this role may analyze. Autovacuum never analyzes partitioned ones.
SELECT relname FROM pg_class
WHERE oid = ANY (
        '{depstore.stored_corpora, depstore.stored_relations, depstore.stored_words, depstore.stored_forms,
        depstore.stored_dependencies, depstore.stored_contexts, depstore.stored_vectors, depstore.stored_sentences,
        depstore.stored_passages, depstore.stored_occurrences, depstore.stored_examples, depstore.stored_excerpts,
        depstore.stored_factors, depstore.stored_holders}'
        ::regclass[]
    )
    AND reltuples < 0 AND pg_has_role(relowner, 'USAGE') AND current_setting('transaction_read_only') = 'off'
    AND EXISTS (SELECT FROM depstore.stored_corpora);

-- name: owner
SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = 'depstore.stored_corpora'::regclass;

-- name: become_owner
-- For the rest of the transaction, if this role may. If not, its first change says what it lacks.
SELECT set_config('role', pg_get_userbyid(relowner), true)
FROM pg_class WHERE oid = 'depstore.stored_corpora'::regclass AND pg_has_role(relowner, 'USAGE');

-- name: lock_out_readers
-- A statement that waits for readers before an upgrade starts. To wait half way through would deadlock with them.
-- The tables are in the order in which a snapshot takes them.
SELECT 'LOCK TABLE depstore.stored_words, depstore.stored_corpora' || coalesce(string_agg(', ' || oid::regclass, ''), '')
FROM pg_class WHERE relnamespace = 'depstore'::regnamespace AND relkind = 'v';

-- name: relation_ids
SELECT ARRAY(SELECT oid::bigint FROM pg_class WHERE relnamespace = 'depstore'::regnamespace);

-- name: new_grants
-- Statements that let the readers of stored_corpora read the tables and views that are not among the old ones.
SELECT format(
    'GRANT SELECT ON %%s TO %%s', t.oid::regclass, CASE a.grantee WHEN 0 THEN 'PUBLIC' ELSE a.grantee::regrole::text END
)
FROM pg_class t, pg_class corpora, aclexplode(corpora.relacl) a
WHERE t.relnamespace = 'depstore'::regnamespace AND t.relkind IN ('r', 'p', 'v') AND t.oid::bigint <> ALL (%(old)s)
    AND corpora.oid = 'depstore.stored_corpora'::regclass AND a.privilege_type = 'SELECT';

-- name: info
SELECT v.corpus, v.sentences, v.tokens, v.words, v.dependencies, v.measure, v.top, v.examples, s.*
FROM depstore.corpora v
CROSS JOIN LATERAL (
    SELECT coalesce(array_agg(DISTINCT scheme) FILTER (WHERE scheme <> ''), '{}') AS schemes,
        coalesce(array_agg(DISTINCT language) FILTER (WHERE language <> ''), '{}') AS languages,
        array_agg(source ORDER BY loaded, source COLLATE "C") AS sources
    FROM depstore.sources WHERE corpus = v.corpus
) s
WHERE v.corpus = coalesce(%(corpus)s, v.corpus)
ORDER BY v.corpus COLLATE "C";
