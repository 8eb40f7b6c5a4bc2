CREATE TABLE "pause" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C",
    "endpoint_id" TEXT COLLATE "C",
    "by_customer" BOOLEAN NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "pause_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "pause_tenant_id_ended_at_idx" ON "pause"("tenant_id", "ended_at");
CREATE INDEX "pause_in_force_idx" ON "pause"("created_at") WHERE (ended_at IS NULL);

ALTER TABLE "pause" ADD CONSTRAINT "pause_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
