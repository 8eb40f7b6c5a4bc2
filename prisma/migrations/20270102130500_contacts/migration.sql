CREATE TYPE "contact_status" AS ENUM ('pending', 'confirmed', 'unsubscribed');

CREATE TYPE "contact_source" AS ENUM ('operator', 'portal');

CREATE TABLE "contact" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "email" TEXT COLLATE "C" NOT NULL,
    "locale" TEXT NOT NULL,
    "status" "contact_status" NOT NULL,
    "source" "contact_source" NOT NULL,
    "removed" BOOLEAN NOT NULL DEFAULT false,
    "confirmation_hash" TEXT COLLATE "C",
    "confirmation_expires_at" TIMESTAMPTZ(3),
    "unsubscribe_hash" TEXT COLLATE "C" NOT NULL,
    "sealed_unsubscribe_token" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "contact_pkey" PRIMARY KEY ("id")
);

CREATE UNIQUE INDEX "contact_confirmation_hash_key" ON "contact"("confirmation_hash");

CREATE UNIQUE INDEX "contact_unsubscribe_hash_key" ON "contact"("unsubscribe_hash");

CREATE UNIQUE INDEX "contact_tenant_id_email_key" ON "contact"("tenant_id", "email");

ALTER TABLE "contact" ADD CONSTRAINT "contact_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenant"("id") ON DELETE CASCADE ON UPDATE CASCADE;
