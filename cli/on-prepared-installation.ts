import { setTimeout } from "node:timers/promises";
import { databaseTroubleSchema } from "@/lib/contracts/history/statistics";
import { prepareInstallation } from "@/lib/domain/installation/prepare";
import { holdsSecretKey, WRONG_KEY } from "@/lib/domain/installation/secret-key";
import { outageOf } from "@/lib/platform/database/errors";
import { explainRefusal } from "@/lib/platform/database/grants";
import type { Services } from "@/lib/platform/services";

const RETRY_MS = 1000;

async function prepareOnceWritable(services: Services, signal: AbortSignal): Promise<void> {
  while (await setTimeout(RETRY_MS, true, { signal }).catch(() => false)) {
    try {
      return await prepareInstallation(services);
    } catch (err) {
      services.log.warn({ err }, "Started on a database that takes no writes; trying again until it does");
    }
  }
}

/**
 * Prepares the installation, and runs `work`. One that is only read-only or out of disk is prepared later, because a
 * process that would not start could show nobody why.
 */
export async function onPreparedInstallation<T>(services: Services, work: () => Promise<T>): Promise<T> {
  const { db, cipher, settings } = services;
  const prepared = await prepareInstallation(services).then(
    () => true,
    async (error: Error) => {
      const canWait =
        databaseTroubleSchema.safeParse(outageOf(error)).success && (await db.prisma.installation.count()) > 0;
      return canWait ? false : explainRefusal(settings.databaseUrl)(error);
    },
  );
  if (prepared) return work();
  if (!(await holdsSecretKey(db.prisma, cipher))) throw new Error(WRONG_KEY);
  const done = new AbortController();
  const preparing = prepareOnceWritable(services, done.signal);
  try {
    return await work();
  } finally {
    done.abort();
    await preparing;
  }
}
