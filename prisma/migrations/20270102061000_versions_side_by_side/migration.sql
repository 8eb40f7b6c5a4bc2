ALTER TABLE "installation" ADD COLUMN "policy_edition" INTEGER NOT NULL DEFAULT 0;

ALTER TABLE "worker" ADD COLUMN "keeps_routines" BOOLEAN NOT NULL DEFAULT false;
