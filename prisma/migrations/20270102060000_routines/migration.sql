CREATE TABLE "routine" (
    "name" TEXT COLLATE "C" NOT NULL,
    "needed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "routine_pkey" PRIMARY KEY ("name")
);
