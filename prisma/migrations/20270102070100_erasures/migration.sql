CREATE TABLE "erasure" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "last_event_id" TEXT COLLATE "C" NOT NULL,
    "actor" JSONB NOT NULL,
    "requested_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "stage" TEXT NOT NULL DEFAULT 'deliveries',
    "cursor" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "erasure_pkey" PRIMARY KEY ("tenant_id")
);

-- An erasure that was cut short before this table existed left events older than its audit entry. If the id is in use again,
-- only those from before the new tenant count.
INSERT INTO "erasure" ("tenant_id", "last_event_id", "actor", "requested_at")
SELECT asked."target_id", newest."id", asked."actor", asked."created_at"
FROM (
    SELECT DISTINCT ON (a."target_id") a."target_id", a."actor", a."created_at",
        CASE WHEN t."id" IS NULL THEN 'infinity' ELSE least(a."created_at", t."created_at") END AS "before"
    FROM "audit_entry" a LEFT JOIN "tenant" t ON t."id" = a."target_id"
    WHERE a."action" = 'tenant.erased'
    ORDER BY a."target_id", a."id" DESC
) asked
CROSS JOIN LATERAL (
    SELECT "id" FROM "event"
    WHERE "tenant_id" = asked."target_id" AND "created_at" < asked."before"
        -- The oldest event is looked at first, so that a tenant with nothing left over is not read through.
        AND (SELECT "created_at" FROM "event" WHERE "tenant_id" = asked."target_id" ORDER BY "id" LIMIT 1) < asked."before"
    ORDER BY "id" DESC LIMIT 1
) newest;

DELETE FROM "idempotency_key" k USING "erasure" e
WHERE k."tenant_id" = e."tenant_id" AND k."operation" NOT BETWEEN 'publish' AND 'publish~' AND k."created_at" < e."requested_at";
