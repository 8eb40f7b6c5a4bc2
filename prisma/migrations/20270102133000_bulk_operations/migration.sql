CREATE TYPE "bulk_action" AS ENUM ('retry', 'cancel', 'replay', 'withdraw');

-- The first release feeds only the rows that have one in "replay" too. Newer rows have none, so it leaves them alone.
ALTER TABLE "bulk_replay"
    DROP CONSTRAINT "bulk_replay_id_fkey",
    DROP COLUMN "retried_ids",
    ALTER "tenant_id" DROP NOT NULL,
    ALTER "since" DROP NOT NULL,
    ADD COLUMN "action" "bulk_action" NOT NULL DEFAULT 'replay',
    ADD COLUMN "endpoint_id" TEXT COLLATE "C",
    ADD COLUMN "filter" JSONB NOT NULL DEFAULT '{}',
    ADD COLUMN "reason" TEXT,
    ADD COLUMN "actor" JSONB,
    ADD COLUMN "by_customer" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "listed" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "matched" INTEGER,
    ADD COLUMN "processed" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "created_at" TIMESTAMPTZ(3),
    ADD COLUMN "undone_at" TIMESTAMPTZ(3);

UPDATE "bulk_replay" b SET ("endpoint_id", "reason", "actor", "created_at") = (
    SELECT "endpoint_id", "reason", "actor", "created_at" FROM "replay" WHERE "id" = b."id");

ALTER TABLE "bulk_replay" ALTER "reason" SET NOT NULL, ALTER "actor" SET NOT NULL, ALTER "created_at" SET NOT NULL;

-- The same for the rows that the first release adds while it runs beside this one.
CREATE FUNCTION "complete_bulk_replay"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    SELECT endpoint_id, reason, actor, created_at INTO NEW.endpoint_id, NEW.reason, NEW.actor, NEW.created_at
    FROM chasqui.replay WHERE id = NEW.id;
    RETURN NEW;
END $$;

REVOKE ALL ON FUNCTION "complete_bulk_replay" FROM PUBLIC;

CREATE TRIGGER "complete_bulk_replay" BEFORE INSERT ON "bulk_replay"
    FOR EACH ROW WHEN (NEW."actor" IS NULL) EXECUTE FUNCTION "complete_bulk_replay"();

CREATE TABLE "bulk_batch" (
    "operation_id" TEXT COLLATE "C" NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "action" "bulk_action" NOT NULL,
    "number" INTEGER NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "ids" TEXT[] COLLATE "C",
    "size" INTEGER NOT NULL,
    "taken" INTEGER NOT NULL DEFAULT 0,
    "open" BOOLEAN NOT NULL DEFAULT true,

    CONSTRAINT "bulk_batch_pkey" PRIMARY KEY ("operation_id", "endpoint_id", "action", "number")
);

-- Compressing the ids would take longer than writing them.
ALTER TABLE "bulk_batch" ALTER "ids" SET STORAGE EXTERNAL;

CREATE INDEX "bulk_batch_open_idx" ON "bulk_batch"("operation_id", "endpoint_id", "action", "number") WHERE (open);

CREATE INDEX "bulk_batch_endpoint_id_action_operation_id_idx" ON "bulk_batch"("endpoint_id", "action", "operation_id");

CREATE INDEX "bulk_replay_tenant_id_id_idx" ON "bulk_replay"("tenant_id", "id");

CREATE INDEX "bulk_replay_endpoint_id_id_idx" ON "bulk_replay"("endpoint_id", "id");

ALTER TABLE "bulk_replay" ADD CONSTRAINT "bulk_replay_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "bulk_batch" ADD CONSTRAINT "bulk_batch_operation_id_fkey" FOREIGN KEY ("operation_id") REFERENCES "bulk_replay"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "bulk_batch" ADD CONSTRAINT "bulk_batch_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;
