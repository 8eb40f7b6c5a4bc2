CREATE TABLE "deferred_index" (
    "name" TEXT COLLATE "C" NOT NULL,
    "table_name" TEXT NOT NULL,
    "definition" TEXT NOT NULL,

    CONSTRAINT "deferred_index_pkey" PRIMARY KEY ("name")
);

-- A first success changes none of these values, and an ordinary delivery is in none of these indexes.
INSERT INTO "deferred_index" VALUES
    ('delivery_reason_id_idx', 'delivery', $$(reason, id) WHERE reason IS NOT NULL AND id <> ''$$),
    ('delivery_last_error_id_idx', 'delivery', $$(last_error, id) WHERE last_error IS NOT NULL AND id <> ''$$),
    ('delivery_trigger_id_idx', 'delivery', $$(trigger, id) WHERE trigger <> 'automatic' AND id <> ''$$);

ALTER TABLE "delivery" ALTER "reason" SET STATISTICS -1, ALTER "last_error" SET STATISTICS -1, ALTER "trigger" SET STATISTICS -1;

-- Building an index here stops the table's writes, so a large table's are left to a worker, which builds them beside the writes.
DO $$
DECLARE
    small record;
BEGIN
    FOR small IN DELETE FROM "deferred_index" WHERE pg_relation_size("table_name"::regclass) < 32 * 1024 * 1024 RETURNING *
    LOOP
        EXECUTE format('CREATE INDEX %I ON %I %s', small.name, small.table_name, small.definition);
    END LOOP;
END $$;
