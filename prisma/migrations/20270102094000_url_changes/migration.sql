ALTER TABLE "endpoint" ADD COLUMN "url_changed_at" TIMESTAMPTZ(3);
