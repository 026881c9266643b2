-- Small corpora share partitions, in which their parts are negative: see depstore/load/_writing/sharing.py.
-- Their rows go in the transaction that changes or drops the corpus. Readers that began before it still see them.

CREATE OR REPLACE FUNCTION depstore.delete_shared_rows() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    unused record;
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
        EXECUTE format('DELETE FROM depstore.%I WHERE part = %s', 'stored_' || unused.name, unused.before);
    END LOOP;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER delete_shared_rows AFTER UPDATE OR DELETE ON depstore.stored_corpora
FOR EACH ROW EXECUTE FUNCTION depstore.delete_shared_rows();
