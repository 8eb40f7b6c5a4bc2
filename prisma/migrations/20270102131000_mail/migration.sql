ALTER TABLE "outage"
    ADD COLUMN "mailed" BOOLEAN NOT NULL DEFAULT false,
    ADD COLUMN "mailed_at" TIMESTAMPTZ(3),
    ADD COLUMN "theirs" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "loss_total"
    ADD COLUMN "mail_count" INTEGER NOT NULL DEFAULT 0,
    ADD COLUMN "mail_since" TIMESTAMPTZ(3),
    ADD COLUMN "mailed_at" TIMESTAMPTZ(3);

ALTER TABLE "alert_clock" ADD COLUMN "tenant_id" TEXT COLLATE "C";

CREATE TABLE "mail" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C",
    "link_id" TEXT COLLATE "C",
    "recipient" TEXT NOT NULL,
    "topic" TEXT,
    "sealed_content" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "server_failed" BOOLEAN NOT NULL DEFAULT false,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "mail_pkey" PRIMARY KEY ("id")
);

CREATE INDEX "mail_tenant_id_recipient_id_idx" ON "mail"("tenant_id", "recipient", "id");

CREATE TABLE "mailer" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "mailer_pkey" PRIMARY KEY ("id")
);

ALTER TABLE "mail" ADD CONSTRAINT "mail_link_id_fkey" FOREIGN KEY ("link_id") REFERENCES "operator_link"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "mail" ADD CONSTRAINT "mail_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
ALTER TABLE "alert_clock" ADD CONSTRAINT "alert_clock_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
