ALTER TABLE "recovery" DROP COLUMN "replay_id";
