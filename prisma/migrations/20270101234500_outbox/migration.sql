CREATE TABLE "outbox" (
    "xid" BIGINT NOT NULL,
    "event_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "type" TEXT COLLATE "C" NOT NULL,
    "channels" TEXT[] COLLATE "C",
    "occurred_at" TIMESTAMPTZ(3),
    "published_at" TIMESTAMPTZ(3) NOT NULL,
    "idempotency_key" TEXT COLLATE "C",
    "payload" TEXT NOT NULL,

    CONSTRAINT "outbox_pkey" PRIMARY KEY ("xid","event_id")
) WITH (
    vacuum_truncate = off, autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 5000,
    autovacuum_vacuum_cost_delay = 0, autovacuum_analyze_threshold = 2000000000
);

CREATE UNIQUE INDEX "outbox_tenant_id_idempotency_key_key" ON "outbox"("tenant_id", "idempotency_key") WHERE (idempotency_key IS NOT NULL);

-- A payload lives here for moments, so compressing it would only cost time.
ALTER TABLE "outbox" ALTER "payload" SET STORAGE EXTERNAL;

-- When a publisher last woke the workers, in epoch milliseconds. A sequence, because setting one locks nobody out.
CREATE SEQUENCE "outbox_rung_at";
