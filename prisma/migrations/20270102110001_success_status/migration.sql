ALTER TABLE "delivery" ADD COLUMN "success_status" SMALLINT;

CREATE TABLE "success_range" (
    "status" INTEGER NOT NULL,
    "endpoint_id" TEXT COLLATE "C" NOT NULL,
    "from_id" TEXT COLLATE "C" NOT NULL,
    "below_id" TEXT COLLATE "C" NOT NULL,

    CONSTRAINT "success_range_pkey" PRIMARY KEY ("status", "endpoint_id")
);
