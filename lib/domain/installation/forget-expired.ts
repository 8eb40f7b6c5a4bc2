import type { Database } from "@/lib/platform/database/connect";

const HOUR_MS = 3_600_000;

/** Removes credentials and bookkeeping that have served their purpose. It never touches the history. */
export async function forgetExpired({ prisma }: Database): Promise<void> {
  // By the database's clock, which dated them.
  await prisma.$executeRaw`delete from chasqui.endpoint_secret where expires_at < now()`;
  const expired = { where: { expires_at: { lt: new Date() } } };
  await prisma.idempotencyKey.deleteMany(expired);
  await prisma.apiKey.deleteMany(expired);
  await prisma.operatorLink.deleteMany(expired);
  await prisma.signInTries.deleteMany(expired);
  await prisma.operatorSession.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  await prisma.worker.deleteMany({ where: { seen_at: { lt: new Date(Date.now() - HOUR_MS) } } });
}
