ALTER TABLE "recovery" ADD COLUMN "replay_id" TEXT COLLATE "C";
