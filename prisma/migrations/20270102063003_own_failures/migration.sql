ALTER TABLE "worker" ADD COLUMN "own_failure" TEXT;
