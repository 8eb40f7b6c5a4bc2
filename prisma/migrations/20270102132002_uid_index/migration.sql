-- Finds a uid with no tenant given. Building it here stops every publish with a key, so a large table is left to a worker.
-- Until that is done, such a look-up reads the table: it is slower, and finds the same.
DO $$
BEGIN
    IF pg_relation_size('idempotency_key') < 32 * 1024 * 1024 THEN
        CREATE INDEX "idempotency_key_uid_idx" ON "idempotency_key"("key") WHERE (operation = 'publish_uid');
    ELSE
        INSERT INTO "deferred_index" VALUES ('idempotency_key_uid_idx', 'idempotency_key', $i$(key) WHERE operation = 'publish_uid'$i$);
    END IF;
END $$;
