ALTER TABLE "event" ADD COLUMN "withdrawn_at" TIMESTAMPTZ(3);
ALTER TABLE "event" ALTER "withdrawn_at" SET STATISTICS 0;
