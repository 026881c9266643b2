-- Small corpora share partitions, in which their parts are negative: see depstore/load/_writing/sharing.py.
-- Their rows go in the transaction that changes or drops the corpus. Readers that began before it still see them.
-- A partition that loses sentences is marked, so that a sweep writes its files anew without them.

CREATE OR REPLACE FUNCTION depstore.delete_shared_rows() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    unused record;
    emptied oid;
BEGIN
    FOR unused IN
        SELECT before, unnest(tables) AS name
        FROM (
            VALUES (OLD.generation, NEW.generation, '{words, forms, contexts, vectors, holders, factors}'::text[]),
                (OLD.dependency_part, NEW.dependency_part, '{dependencies}'),
                (OLD.sentence_part, NEW.sentence_part, '{originals, sentences, passages, occurrences}')
        ) parts (before, after, tables)
        WHERE before < 0 AND before IS DISTINCT FROM after
    LOOP
        EXECUTE format(
            'WITH gone AS (DELETE FROM depstore.%I WHERE part = %s RETURNING tableoid) SELECT min(tableoid) FROM gone',
            'stored_' || unused.name, unused.before
        ) INTO emptied;
        IF emptied IS NOT NULL AND unused.name IN ('originals', 'sentences', 'passages') THEN
            EXECUTE format('COMMENT ON TABLE %s IS %L', emptied::regclass, 'Its files hold deleted text.');
        END IF;
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_shared_rows AFTER UPDATE OR DELETE ON depstore.stored_corpora
FOR EACH ROW EXECUTE FUNCTION depstore.delete_shared_rows();
