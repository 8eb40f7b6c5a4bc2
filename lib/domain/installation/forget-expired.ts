import type { Database } from "@/lib/platform/database/connect";
import { databaseNow } from "@/lib/platform/database/sql";

const HOUR_MS = 3_600_000;

/** Removes credentials and bookkeeping that have served their purpose. It never touches the history. */
export async function forgetExpired({ prisma }: Database): Promise<void> {
  const now = await databaseNow(prisma);
  const expired = { where: { expires_at: { lt: now } } };
  await prisma.endpointSecret.deleteMany(expired);
  await prisma.idempotencyKey.deleteMany(expired);
  await prisma.apiKey.deleteMany(expired);
  await prisma.operatorLink.deleteMany(expired);
  await prisma.mail.deleteMany(expired);
  await prisma.signInTries.deleteMany(expired);
  await prisma.operatorSession.deleteMany({ where: { expiresAt: { lt: now } } });
  await prisma.worker.deleteMany({ where: { seen_at: { lt: new Date(now.getTime() - HOUR_MS) } } });
}
