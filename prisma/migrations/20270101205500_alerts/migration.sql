CREATE TABLE "outage" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "failed_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),
    "announced" BOOLEAN NOT NULL DEFAULT false,
    "announced_at" TIMESTAMPTZ(3),

    CONSTRAINT "outage_pkey" PRIMARY KEY ("endpoint_id")
);

CREATE TABLE "loss" (
    "id" BIGSERIAL NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "reason" "delivery_reason" NOT NULL,
    "count" INTEGER NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "loss_pkey" PRIMARY KEY ("id")
) WITH (vacuum_truncate = off, autovacuum_vacuum_cost_delay = 0);

CREATE TABLE "loss_total" (
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "reason" "delivery_reason" NOT NULL,
    "count" INTEGER NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "announced_at" TIMESTAMPTZ(3),

    CONSTRAINT "loss_total_pkey" PRIMARY KEY ("endpoint_id", "reason")
);

CREATE TABLE "alert_clock" (
    "name" TEXT NOT NULL,
    "next_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "alert_clock_pkey" PRIMARY KEY ("name")
);

ALTER TABLE "outage" ADD CONSTRAINT "outage_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "loss_total" ADD CONSTRAINT "loss_total_endpoint_id_fkey" FOREIGN KEY ("endpoint_id") REFERENCES "endpoint"("id") ON DELETE CASCADE ON UPDATE CASCADE;
