ALTER TABLE "endpoint" ADD COLUMN "cap_lifted_until" TIMESTAMPTZ(3);
