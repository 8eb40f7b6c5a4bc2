ALTER TABLE "delivery_policy" ADD COLUMN "replay_after_expiry" BOOLEAN NOT NULL DEFAULT true;

-- Cufy's rule has no second window, and a policy made from Cufy's keeps to it.
WITH RECURSIVE "family" AS (
    SELECT "name" FROM "delivery_policy" WHERE "name" = 'cufy'
    UNION
    SELECT "child"."name" FROM "delivery_policy" "child" JOIN "family" ON "child"."extends" = "family"."name"
)
UPDATE "delivery_policy" SET "replay_after_expiry" = false WHERE "name" IN (SELECT "name" FROM "family");
