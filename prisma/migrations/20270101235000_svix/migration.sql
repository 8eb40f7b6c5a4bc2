ALTER TABLE "tenant"
    ADD COLUMN "metadata" JSON NOT NULL DEFAULT '{}',
    ADD COLUMN "changed_at" TIMESTAMPTZ(3);

ALTER TABLE "endpoint" ADD COLUMN "uid" TEXT COLLATE "C";

CREATE UNIQUE INDEX "endpoint_tenant_id_uid_key" ON "endpoint"("tenant_id", "uid") WHERE (uid IS NOT NULL);

ALTER TABLE "event" ADD COLUMN "uid" TEXT COLLATE "C";
ALTER TABLE "event" ALTER "uid" SET STATISTICS 0;

UPDATE "delivery_policy" SET "definition" = jsonb_set(
    "definition"::jsonb,
    '{headers}',
    ("definition"::jsonb -> 'headers') || '{"id_copy": null, "timestamp_copy": null, "signature_copy": null}'
)::json;
