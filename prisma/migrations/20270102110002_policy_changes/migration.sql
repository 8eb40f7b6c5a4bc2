CREATE TABLE "policy_changes" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "count" INTEGER NOT NULL,

    CONSTRAINT "policy_changes_pkey" PRIMARY KEY ("id")
);
