ALTER TABLE "delivery" ADD COLUMN "early_probes" INTEGER NOT NULL DEFAULT 0, ADD COLUMN "recovered_at" TIMESTAMPTZ(3);
ALTER TABLE "delivery" ALTER "early_probes" SET STATISTICS 0, ALTER "recovered_at" SET STATISTICS 0;

ALTER TABLE "later" ADD COLUMN "lost" BOOLEAN NOT NULL DEFAULT false;
ALTER TABLE "later" ALTER "lost" SET STATISTICS 0;

CREATE TABLE "circuit" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "failures" INTEGER NOT NULL,
    "delivery_ids" TEXT[] COLLATE "C",
    "gone" BOOLEAN NOT NULL,
    "opened_at" TIMESTAMPTZ(3),
    "next_probe_at" TIMESTAMPTZ(3),
    "probes" INTEGER NOT NULL DEFAULT 0,
    "probe_position" BIGINT NOT NULL DEFAULT 0,
    "last_early_probe_id" TEXT COLLATE "C" NOT NULL DEFAULT '',

    CONSTRAINT "circuit_pkey" PRIMARY KEY ("endpoint_id")
) WITH (fillfactor = 70, vacuum_truncate = off);

CREATE TABLE "recovery" (
    "id" BIGSERIAL NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "by_change" BOOLEAN NOT NULL,
    "cursor" TEXT COLLATE "C" NOT NULL DEFAULT '',
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "recovery_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "pace" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "sent_until" DOUBLE PRECISION NOT NULL DEFAULT 0,

    CONSTRAINT "pace_pkey" PRIMARY KEY ("endpoint_id")
) WITH (fillfactor = 50, vacuum_truncate = off);

CREATE INDEX "circuit_next_probe_at_idx" ON "circuit"("next_probe_at") WHERE (next_probe_at IS NOT NULL);

ALTER TABLE "circuit" ADD CONSTRAINT "circuit_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "pace" ADD CONSTRAINT "pace_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The lowest limit is about one request a day.
UPDATE "endpoint" SET "rate_limit_per_second" = 0.00001 WHERE "rate_limit_per_second" < 0.00001;
INSERT INTO "pace" ("endpoint_id") SELECT "id" FROM "endpoint" WHERE "rate_limit_per_second" IS NOT NULL;
