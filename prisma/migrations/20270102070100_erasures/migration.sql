CREATE TABLE "erasure" (
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "last_event_id" TEXT COLLATE "C" NOT NULL,
    "actor" JSONB NOT NULL,
    "requested_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "stage" TEXT NOT NULL DEFAULT 'deliveries',
    "cursor" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "erasure_pkey" PRIMARY KEY ("tenant_id")
);

-- An erasure that was cut short before this table existed left events with no tenant. If the id is in use again, only the
-- web processes' clocks could say whose an event is, and nothing is deleted on a guess.
INSERT INTO "erasure" ("tenant_id", "last_event_id", "actor", "requested_at")
SELECT asked."target_id", newest."id", asked."actor", asked."created_at"
FROM (
    SELECT DISTINCT ON ("target_id") "target_id", "actor", "created_at" FROM "audit_entry"
    WHERE "action" = 'tenant.erased' AND NOT EXISTS (SELECT FROM "tenant" t WHERE t."id" = "target_id")
    ORDER BY "target_id", "id" DESC
) asked
CROSS JOIN LATERAL (SELECT "id" FROM "event" WHERE "tenant_id" = asked."target_id" ORDER BY "id" DESC LIMIT 1) newest;

DELETE FROM "idempotency_key" k USING "erasure" e
WHERE k."tenant_id" = e."tenant_id" AND k."operation" NOT BETWEEN 'publish' AND 'publish~' AND k."created_at" < e."requested_at";
