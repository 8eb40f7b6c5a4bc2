ALTER TABLE "circuit"
    ADD COLUMN "next_look_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    ADD COLUMN "waits" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "waiting_since" TIMESTAMPTZ(3),
    ADD COLUMN "wait_until" TIMESTAMPTZ(3);

CREATE INDEX "circuit_next_look_at_idx" ON "circuit"("next_look_at") WHERE (opened_at IS NOT NULL);
CREATE INDEX "circuit_wait_until_idx" ON "circuit"("wait_until") WHERE (wait_until IS NOT NULL);
