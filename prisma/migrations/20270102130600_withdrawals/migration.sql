CREATE TABLE "withdrawal" (
    "event_id" TEXT COLLATE "C" NOT NULL,
    "operation_id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "reason" TEXT NOT NULL,
    "actor" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "withdrawal_pkey" PRIMARY KEY ("event_id", "operation_id")
);

CREATE INDEX "withdrawal_operation_id_event_id_idx" ON "withdrawal" ("operation_id", "event_id") WHERE "operation_id" <> '';
