ALTER TABLE "delivery"
    ADD COLUMN "deferrals" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "waited_ms" BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN "expired_at" TIMESTAMPTZ(3);
ALTER TABLE "delivery"
    ALTER "deferrals" SET STATISTICS 0, ALTER "waited_ms" SET STATISTICS 0, ALTER "expired_at" SET STATISTICS 0;

ALTER TABLE "circuit"
    ADD COLUMN "next_look_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    ADD COLUMN "waits" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "waiting_since" TIMESTAMPTZ(3),
    ADD COLUMN "wait_until" TIMESTAMPTZ(3);

CREATE INDEX "circuit_next_look_at_idx" ON "circuit"("next_look_at") WHERE (opened_at IS NOT NULL);
CREATE INDEX "circuit_wait_until_idx" ON "circuit"("wait_until") WHERE (wait_until IS NOT NULL);

ALTER TABLE "loss" ADD COLUMN "delivery_ids" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[];
ALTER TABLE "loss_total" ADD COLUMN "delivery_ids" TEXT[] COLLATE "C" DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "worker" ADD COLUMN "own_failure" TEXT;

ALTER TABLE "delivery_policy" ADD COLUMN "replay_after_expiry" BOOLEAN NOT NULL DEFAULT true;

-- Cufy's rule has no second window, and a policy made from Cufy's keeps to it.
WITH RECURSIVE "family" AS (
    SELECT "name" FROM "delivery_policy" WHERE "name" = 'cufy'
    UNION
    SELECT "child"."name" FROM "delivery_policy" "child" JOIN "family" ON "child"."extends" = "family"."name"
)
UPDATE "delivery_policy" SET "replay_after_expiry" = false WHERE "name" IN (SELECT "name" FROM "family");
